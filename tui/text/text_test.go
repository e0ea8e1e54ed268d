package text

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestSafeShowsWhatATerminalWouldObey(t *testing.T) {
	for stored, want := range map[string]string{
		"a\x1b]52;c;eA==\ab": "a␛]52;c;eA==␇b",
		"\u009b31m\u202eok":  "�31m�ok",
		"one\r\n\ttwo":       "one\n    two",
		"⚠️ 👍🏽":              "⚠ 👍",
		"bad\xffbyte":        "bad�byte",
	} {
		if got := Safe(stored); got != want {
			t.Errorf("%q: got %q, want %q", stored, got, want)
		}
	}
}

func TestWrapFillsChineseLinesAndKeepsPunctuation(t *testing.T) {
	got := Plain("用 pnpm 安装所有依赖。Never npm.\n\nabcdefghijklmnopqrstuvwxyz").Wrap(20)
	want := []string{"用 pnpm 安装所有依", "赖。Never npm.", "", "abcdefghijklmnopqrst", "uvwxyz"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAStyleSurvivesALineBreak(t *testing.T) {
	bold := new(lipgloss.NewStyle().Bold(true))
	got := Plain("one two three four").Mark([]Range{{4, 13}}, bold).Wrap(10)
	want := []string{"one " + bold.Render("two"), bold.Render("three") + " four"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzWrapAndCutKeepInsideTheirWidth(f *testing.F) {
	for _, seed := range []string{"plain words here", "中文，夹着 English 和 🎉 emoji。", "👨‍👩‍👧 🇯🇵 e\u0301\x1b[2J",
		"한국어 문장\n   들여쓰기"} {
		for width := range uint8(12) {
			f.Add(seed, width)
		}
	}
	f.Fuzz(func(t *testing.T, stored string, extra uint8) {
		width := 4 + int(extra)
		lines := Plain(stored).Wrap(width)
		if got, want := strings.Join(strings.Fields(strings.Join(lines, "")), ""),
			strings.Join(strings.Fields(Safe(stored)), ""); got != want {
			t.Errorf("wrapping lost text: %q, want %q", got, want)
		}
		for _, line := range append(lines, Plain(Line(stored)).Cut(width).Render()) {
			if Width(line) > width || strings.ContainsFunc(line, unicode.IsControl) ||
				ansi.StringWidth(Fit(line, width)) != width {
				t.Errorf("width %d: %q", width, line)
			}
		}
	})
}

func TestASpanLooksAsLipGlossWouldDrawIt(t *testing.T) {
	plain := lipgloss.NewStyle()
	for _, style := range []lipgloss.Style{
		plain, plain.Bold(true), plain.Faint(true), plain.Italic(true), plain.Reverse(true), plain.Strikethrough(true),
		plain.Bold(true).Foreground(lipgloss.Color("111")).Background(lipgloss.Color("52")),
	} {
		if got, want := In(&style, "x").Render(), style.Render("x"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
