package tui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"memtend/config"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/lang"
	"memtend/tui/text"
	"memtend/tui/theme"
)

// look is how things are worded and drawn.
type look struct {
	env      config.Environment
	settings config.Settings
	keys     *keys.Map
	language lang.Language
	theme    *theme.Theme

	light      bool // the terminal said that its background is
	fewColours bool
	revealed   bool // secrets are shown
}

func newLook(env config.Environment, settings config.Settings) (look, error) {
	l := look{env: env, settings: settings}
	var err error
	if l.keys, err = keys.Load(settings.Keys); err != nil {
		return l, fmt.Errorf("%s: %w", env.SettingsFile(), err)
	}
	l.language, err = lang.Load(env, settings.Language)
	l.pickTheme()
	return l, err
}

func (l *look) pickTheme() {
	switch {
	case l.env.Get("NO_COLOR") != "":
		l.theme = theme.Mono()
	case l.settings.Theme == "light", l.settings.Theme == "auto" && l.light:
		l.theme = theme.Light()
	default:
		l.theme = theme.Dark()
	}
	if l.fewColours { // sixteen colours have no quiet background
		plain := theme.Mono()
		l.theme.Selected, l.theme.Border = plain.Selected, plain.Border
	}
}

// t translates one of the screen's own sentences.
func (l *look) t(format string, args ...string) string {
	return l.language.Say(memory.Message{Format: format, Args: args})
}

// count is t for a sentence about n things.
func (l *look) count(n int, one, many string) string {
	if n == 1 {
		return l.language.Word(one)
	}
	return l.t(many, draw.Number(n))
}

// say translates a sentence from core, which may quote stored text.
func (l *look) say(message memory.Message) string { return l.masked(l.language.Say(message)) }

// masked is stored text as it may be shown. All stored text passes through here.
func (l *look) masked(stored string) string {
	if l.revealed {
		return stored
	}
	return secret.Redact(stored)
}

// maskedWithin masks a quote, and in it the secrets of the entry that it is from.
func (l *look) maskedWithin(quote string, entry *memory.Entry) string {
	if entry != nil && !l.revealed {
		for _, span := range secret.Find(entry.Text) {
			quote = strings.ReplaceAll(quote, entry.Text[span.Start:span.End], secret.Mask)
		}
	}
	return l.masked(quote)
}

func (l *look) entryTitle(entry *memory.Entry) string { return text.Line(l.masked(entry.Title)) }

// age is how long ago, in a few cells.
func (l *look) age(then time.Time) string {
	switch days := memory.DaysBetween(then, l.env.Now()); {
	case days == 0:
		return l.t("today")
	case days < 1000:
		return l.t("%sd", strconv.Itoa(days))
	default:
		return l.t("%sy", strconv.Itoa(days/365))
	}
}

// ago is how long ago, in words.
func (l *look) ago(then time.Time) string {
	days := memory.DaysBetween(then, l.env.Now())
	if days == 0 {
		return l.t("today")
	}
	return l.count(days, "1 day ago", "%s days ago")
}

func (l *look) date(then time.Time) string {
	return then.In(l.env.Now().Location()).Format(time.DateOnly)
}

// page collects the lines of a preview or a dialog.
type page struct {
	width  int
	brief  bool // drawn on every move of the cursor, so long texts are cut
	lines  []string
	cursor *tea.Position // where typing goes, in a dialog
}

func (p *page) add(lines ...string) { p.lines = append(p.lines, lines...) }

func (p *page) spans(spans text.Spans) { p.add(spans.Wrap(p.width)...) }

// words adds a paragraph, unless it is empty.
func (p *page) words(style *lipgloss.Style, paragraph string) {
	if paragraph != "" {
		p.spans(text.In(style, paragraph))
	}
}

// gap leaves one empty line, never two and never at the top.
func (p *page) gap() {
	if len(p.lines) > 0 && p.lines[len(p.lines)-1] != "" {
		p.add("")
	}
}

func (p *page) bullet(symbol text.Spans, spans text.Spans) {
	p.add(text.Hang(symbol.Render()+" ", text.Spaces(symbol.Width()+1), spans.Wrap(p.width-symbol.Width()-1))...)
}
