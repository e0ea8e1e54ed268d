package claudecode

import (
	"strings"
	"unicode/utf16"

	"memtend/core/markdown"
	"memtend/core/textfile"
)

// Claude Code loads this much of an index. A unit is one UTF-16 code unit.
const (
	MaxIndexLines = 200
	MaxIndexUnits = 25000
)

// Meter is an index as Claude Code counts it.
type Meter struct {
	Lines, Units int // of the whole index
	Loaded       int // the units that reach Claude
	// Cut is the number, in the file, of the first line that does not load whole; 0 when all do.
	Cut int
}

// Measure counts an index's text, given with its own line ends. A subagent's
// index is verbatim: its front matter and comments count too.
func Measure(text string, verbatim bool) Meter {
	lines := sentLines(text, verbatim)
	meter := Meter{Lines: len(lines)}
	for i, line := range lines {
		meter.Units += min(i, 1) + Units(line.text)
		if meter.Cut == 0 && (i >= MaxIndexLines || meter.Units > MaxIndexUnits) {
			meter.Cut = line.number
		}
		if meter.Cut == 0 || i == 0 {
			meter.Loaded = min(meter.Units, MaxIndexUnits)
		}
	}
	return meter
}

type sentLine struct {
	number int
	text   string
}

// sentLines are the lines that Claude Code would send, were there no limit.
func sentLines(text string, verbatim bool) []sentLine {
	raw, plain := strings.Split(text, "\n"), textfile.LF(text)
	kinds, first := markdown.Classify(strings.Split(plain, "\n")), 0
	if !verbatim && strings.HasPrefix(plain, "---") { // below a blank line it is text to Claude Code
		first = markdown.ParseFront(plain).Lines
	}
	var lines []sentLine
	afterComment := false
	for i := first; i < len(raw); i++ {
		line, blank := raw[i], strings.TrimSpace(raw[i]) == ""
		afterComment = !verbatim && (kinds[i] == markdown.Comment || afterComment && blank)
		if afterComment || blank && len(lines) == 0 {
			continue
		}
		_, rest, closed := strings.Cut(line, "-->")
		if closed && !verbatim && kinds[i] == markdown.Plain && strings.HasPrefix(line, "<!--") {
			line = rest
		}
		lines = append(lines, sentLine{i + 1, line})
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1].text) == "" {
		lines = lines[:len(lines)-1]
	}
	if last := len(lines) - 1; last >= 0 {
		lines[0].text = strings.TrimLeft(lines[0].text, " \t\r")
		lines[last].text = strings.TrimRight(lines[last].text, " \t\r")
	}
	return lines
}

// Units is a text's length as Claude Code counts it.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
