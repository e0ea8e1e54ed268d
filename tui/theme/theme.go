// Package theme holds the screen's styles for dark, light and colourless terminals.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Theme names styles by their use. Body text has none: it is the terminal's own.
type Theme struct {
	// Mono says that there is no colour, so symbols must carry the meaning.
	Mono bool

	Strong, Emphasis, Struck, Muted, Border *lipgloss.Style
	Accent, Heading, Key, Tab, Selected     *lipgloss.Style
	Good, Warn, Bad, Special                *lipgloss.Style
	Code, Link, Match                       *lipgloss.Style
	Removed, Added, Deciding                *lipgloss.Style
}

// palette holds 256-colour indexes, which survive tmux and SSH unchanged.
type palette struct {
	muted, border, accent, onAccent, selected, onSelected string
	good, warn, bad, special, code, removed, added        string
}

// Terminal is what decides the theme.
type Terminal struct {
	Setting    string // "dark", "light" or "auto"
	Light      bool   // it said that its background is
	NoColour   bool
	FewColours bool
}

// Theme returns the theme that suits the terminal.
func (t Terminal) Theme() *Theme {
	chosen := Dark()
	switch {
	case t.NoColour:
		chosen = Mono()
	case t.Setting == "light", t.Setting == "auto" && t.Light:
		chosen = Light()
	}
	if t.FewColours { // sixteen colours have no quiet background
		chosen.Selected, chosen.Border = Mono().Selected, Mono().Border
	}
	return chosen
}

// Dark suits a dark background.
func Dark() *Theme {
	return coloured(palette{
		muted: "246", border: "240", accent: "111", onAccent: "234", selected: "238", onSelected: "255",
		good: "114", warn: "221", bad: "210", special: "183", code: "180", removed: "52", added: "22",
	})
}

// Light suits a light background.
func Light() *Theme {
	return coloured(palette{
		muted: "242", border: "249", accent: "25", onAccent: "231", selected: "153", onSelected: "232",
		good: "28", warn: "130", bad: "160", special: "91", code: "94", removed: "224", added: "194",
	})
}

// Mono uses no colour at all.
func Mono() *Theme {
	plain := lipgloss.NewStyle()
	bold, faint, reverse := new(plain.Bold(true)), new(plain.Faint(true)),
		new(plain.Reverse(true).Bold(true).Faint(false))
	return &Theme{
		Mono:   true,
		Strong: bold, Emphasis: new(plain.Italic(true)), Struck: new(plain.Strikethrough(true)), Muted: faint,
		Border: faint,
		Accent: &plain, Heading: bold, Key: bold, Tab: reverse, Selected: reverse,
		Good: &plain, Warn: &plain, Bad: bold, Special: &plain,
		Code: &plain, Link: new(plain.Underline(true)), Match: new(bold.Underline(true)),
		Removed: &plain, Added: &plain, Deciding: new(bold.Underline(true)),
	}
}

func coloured(p palette) *Theme {
	ink := func(index string) lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Color(index)) }
	on := func(front, back string) lipgloss.Style { return ink(front).Background(lipgloss.Color(back)) }
	t := Mono()
	t.Mono = false
	t.Muted, t.Border, t.Accent = new(ink(p.muted)), new(ink(p.border)), new(ink(p.accent))
	t.Heading, t.Key = new(t.Accent.Bold(true)), new(t.Accent.Bold(true))
	t.Tab, t.Selected = new(on(p.onAccent, p.accent).Bold(true)), new(on(p.onSelected, p.selected).Bold(true))
	t.Good, t.Warn, t.Bad, t.Special = new(ink(p.good)), new(ink(p.warn)), new(ink(p.bad)), new(ink(p.special))
	t.Code, t.Link, t.Match = new(ink(p.code)), t.Accent, new(t.Warn.Bold(true))
	t.Removed, t.Added = new(on(p.onSelected, p.removed)), new(on(p.onSelected, p.added))
	return t
}

// ASCII swaps each symbol that the screen draws for an ASCII character of the
// same width, for terminals that lack the symbols or draw them double width.
func ASCII(frame string) string {
	return strings.NewReplacer(
		"╭", "+", "╮", "+", "╰", "+", "╯", "+", "┼", "+", "─", "-", "│", "|", "┃", "#",
		"▸", ">", "▰", "#", "▱", ".", "■", "#", "·", "-", "…", "~", "•", "*", "›", ">",
		"≠", "X", "✓", "+", "✗", "x", "→", ">", "↑", "^", "↓", "v", "●", "@", "▶", "+", "▼", "v", "▌", "|",
		"±", "~",
	).Replace(frame)
}
