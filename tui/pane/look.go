package pane

import (
	"fmt"
	"strconv"
	"time"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/lang"
	"memtend/tui/text"
	"memtend/tui/theme"
)

// Look is how things are worded and drawn. It is replaced, never changed.
type Look struct {
	Keys     *keys.Map
	Language lang.Language
	Theme    *theme.Theme
	Revealed bool // secrets are shown
	Mouse    bool // the screen takes the mouse
	env      config.Environment
}

// NewLook reads the settings for keys, language and mouse.
func NewLook(env config.Environment, settings config.Settings, colours *theme.Theme) (*Look, error) {
	bindings, err := keys.Load(settings.Keys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", env.SettingsFile(), err)
	}
	language, err := lang.Load(env, settings.Language)
	return &Look{Keys: bindings, Language: language, Theme: colours, Mouse: settings.Mouse, env: env}, err
}

// With returns a copy with a change.
func (l *Look) With(change func(*Look)) *Look {
	changed := *l
	change(&changed)
	return &changed
}

// T translates one of the screen's own sentences.
func (l *Look) T(format string, args ...string) string {
	return l.Language.Say(memory.Message{Format: format, Args: args})
}

// Count is T for a sentence about n things.
func (l *Look) Count(n int, one, many string) string {
	if n == 1 {
		return l.Language.Word(one)
	}
	return l.T(many, draw.Number(n))
}

// say translates a sentence from core, which may quote stored text.
func (l *Look) say(message memory.Message) string { return l.Masked(l.Language.Say(message)) }

// Problem translates an error, which may quote stored text.
func (l *Look) Problem(err error) string { return l.Language.Problem(l.Masked(err.Error())) }

// Masked is stored text as it may be shown. All stored text passes through here.
func (l *Look) Masked(stored string) string {
	if l.Revealed {
		return stored
	}
	return secret.Redact(stored)
}

func (l *Look) maskedFile(path, stored string) string { return change.MaskFile(path, stored, l.Masked) }

// maskedWithin masks a quote, and in it the secrets of the entry that it is from.
func (l *Look) maskedWithin(quote string, entry *memory.Entry) string {
	if entry == nil || l.Revealed {
		return l.Masked(quote)
	}
	return secret.RedactWithin(entry.Text, quote)
}

func (l *Look) entryTitle(entry *memory.Entry) string {
	return draw.Plain(text.Line(l.Language.Labelled(entry, l.Masked(entry.Title))))
}

// age is how long ago, in a few cells.
func (l *Look) age(then time.Time) string {
	const mostDays, daysInYear = 999, 365
	switch days := memory.DaysBetween(then, l.env.Now()); {
	case days == 0:
		return l.T("today")
	case days <= mostDays:
		return l.T("%sd", strconv.Itoa(days))
	default:
		return l.T("%sy", strconv.Itoa(days/daysInYear))
	}
}

// ago is how long ago, in words.
func (l *Look) ago(then time.Time) string {
	days := memory.DaysBetween(then, l.env.Now())
	if days == 0 {
		return l.T("today")
	}
	return l.Count(days, "1 day ago", "%s days ago")
}

func (l *Look) local(then time.Time) time.Time { return then.In(l.env.Now().Location()) }

func (l *Look) date(then time.Time) string { return l.local(then).Format(time.DateOnly) }
