// Package text makes stored text safe to draw, and measures, cuts and wraps it
// by terminal cell.
package text

import (
	"strings"
	"unicode"
)

const (
	zeroWidthJoiner = '\u200d'
	emojiSelector   = '\ufe0f'
	controlPictures = '\u2400'
)

// Most text that is not ASCII lies between these, where nothing needs looking up.
const firstIdeograph, lastIdeograph = '\u3000', '\u9fff'

// Safe returns s with nothing that a terminal would obey. Control characters
// become visible, since the model reads them too. Only line breaks stay.
func Safe(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r >= ' ' && r < '\x7f' || r >= firstIdeograph && r <= lastIdeograph:
			return r
		case r == '\r':
			return -1
		case r < ' ':
			return controlPictures + r
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp), isTag(r):
			return unicode.ReplacementChar
		case r == zeroWidthJoiner, r == emojiSelector, isSkinTone(r):
			// Terminals disagree on the width of emoji built with these, which bends borders.
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\t", "    "))
}

// Line is Safe on one line, with each run of white space as one space.
func Line(s string) string { return Safe(strings.Join(strings.Fields(s), " ")) }

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// isTag reports the invisible copies of ASCII that can hide a whole sentence.
func isTag(r rune) bool { return r >= 0xe0000 && r <= 0xe007f }
