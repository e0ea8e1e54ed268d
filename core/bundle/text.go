package bundle

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search/words"
)

// block is an entry as it will be written: redacted, and perhaps cut.
type block struct {
	*candidate
	title, description, text string
	cut                      bool
	conflicts                []conflict
}

func (p *packer) newBlock(c *candidate) *block {
	b := &block{candidate: c, title: oneLine(c.Title), description: oneLine(c.Description), text: strings.TrimSpace(safe(c.Text))}
	// Many titles and descriptions are only the start of the text.
	start := memory.Normalize(strings.ReplaceAll(b.text[:min(len(b.text), 1000)], "**", ""))
	echoes := func(line string) bool {
		return strings.HasPrefix(strings.TrimLeft(start, "#>-*+ "), memory.Normalize(strings.TrimSuffix(line, "…")))
	}
	if echoes(b.title) || b.description != "" && strings.HasPrefix(strings.ReplaceAll(b.description, "**", ""), strings.TrimSuffix(b.title, "…")) {
		b.title = ""
	}
	if b.title == "" {
		b.title = oneLine(c.Section)
	}
	if len(b.text) <= shortEntry/2 && echoes(b.description) {
		b.description = ""
	}
	return b
}

func (b *block) disputes(e *memory.Entry) bool {
	return slices.ContainsFunc(b.conflicts, func(c conflict) bool { return c.other == e })
}

// safe makes stored text fit to leave: no control characters, no secrets, and no way to end the bundle early.
func safe(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r >= 0x202A && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
	return defuse(secret.Redact(text))
}

func oneLine(text string) string { return strings.Join(strings.Fields(safe(text)), " ") }

func (p *packer) write(b *block, words *phrases) string {
	var labels []string
	if b.Sticky {
		labels = append(labels, words.sticky)
	}
	if p.NameProjects {
		labels = append(labels, oneLine(b.ProjectName))
	}
	if b.Kind != "" {
		labels = append(labels, oneLine(b.Kind))
	}
	if !b.Confirmed().IsZero() {
		labels = append(labels, words.age(memory.DaysBetween(b.Confirmed(), p.Now)))
	}
	var out strings.Builder
	for _, line := range []string{strings.TrimSpace("[" + strings.Join(labels, " · ") + "] " + b.title), b.description, b.text} {
		if line != "" {
			out.WriteString("\n" + line)
		}
	}
	out.WriteString("\n")
	if b.cut {
		fmt.Fprintf(&out, words.cut, oneLine(whereToRead(b.Entry)))
	}
	for _, c := range b.conflicts {
		out.WriteString(words.conflictLine(b.Entry, c))
	}
	return out.String()
}

func whereToRead(e *memory.Entry) string {
	if e.Shape == memory.Record {
		return "memtend show " + e.ID
	}
	return e.Path
}

func (p *packer) size(b *block) int { return p.measure(p.write(b, &english)) }

func (p *packer) text() string {
	if len(p.blocks) == 0 {
		return ""
	}
	words := &english
	if mostlyChinese(p.blocks) {
		words = &chinese
	}
	var body strings.Builder
	var ages []int
	for _, b := range p.blocks {
		body.WriteString(p.write(b, words))
		if !b.Confirmed().IsZero() {
			ages = append(ages, memory.DaysBetween(b.Confirmed(), p.Now))
		}
	}
	opening := words.opening(ages)
	if len(p.leftOut) == 0 {
		return wrap(opening + body.String())
	}
	// The count always fits; titles are added while there is room.
	room := p.MaxChars - p.measure(wrap(opening+body.String()+words.leftOutLine(len(p.leftOut), nil)))
	var titles []string
	for _, e := range p.leftOut[:min(len(p.leftOut), 8)] {
		title := oneLine(e.Title)
		if room -= p.measure(title + "; "); room >= 0 && title != "" {
			titles = append(titles, title)
		}
	}
	return wrap(opening + body.String() + words.leftOutLine(len(p.leftOut), titles))
}

// largestFrame is the most that a bundle needs besides its entries.
func largestFrame() string {
	return wrap(english.opening([]int{100_000, 100_001}) + english.leftOutLine(1_000_000, nil))
}

// mostlyChinese counts an entry as Chinese when it has more Han characters than
// other words, since such notes are full of code. Kana mark it as Japanese.
func mostlyChinese(blocks []*block) bool {
	count := 0
	for _, b := range blocks {
		han, kana, others, inWord := 0, 0, 0, false
		for _, r := range b.description + b.text {
			isHan := words.IsHan(r)
			letter := !isHan && unicode.IsLetter(r)
			switch {
			case isHan:
				han++
			case words.IsKana(r):
				kana++
			case letter && !inWord:
				others++
			}
			inWord = letter
		}
		if han > others && han > 4*kana {
			count++
		}
	}
	return 2*count > len(blocks)
}

func (o Options) measure(text string) int {
	if !o.UTF16 {
		return utf8.RuneCountInString(text)
	}
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
