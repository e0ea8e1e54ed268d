package memory

import (
	"fmt"
	"time"
)

// Message is a sentence for the person, kept apart from its values so that the
// screen can translate it. Format is an English literal whose only verbs are %s.
type Message struct {
	Format string   `json:"format"`
	Args   []string `json:"args,omitempty"`
}

// Say makes a Message.
func Say(format string, args ...string) Message { return Message{Format: format, Args: args} }

// String is the message in English.
func (m Message) String() string { return m.In(m.Format) }

// In fills a translation of Format with the message's values.
func (m Message) In(format string) string {
	values := make([]any, len(m.Args))
	for i, arg := range m.Args {
		values[i] = arg
	}
	return fmt.Sprintf(format, values...)
}

// Warning is a file, or a line of one, that could not be used. The rest still loads.
type Warning struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Problem string `json:"problem"` // the cause, then the next step
}

func (w Warning) String() string {
	if w.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", w.Path, w.Line, w.Problem)
	}
	return w.Path + ": " + w.Problem
}

// Day is the unit of every age and time to live.
const Day = 24 * time.Hour

// DaysBetween counts the whole days from then to now, never below zero.
func DaysBetween(then, now time.Time) int { return max(0, int(now.Sub(then)/Day)) }

// Verbatim makes a Message of a text that is not to be translated.
func Verbatim(text string) Message { return Message{Format: "%s", Args: []string{text}} }
