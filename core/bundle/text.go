package bundle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search/words"
)

// block is an entry as it will be written: redacted, and perhaps shortened.
type block struct {
	*candidate
	form                     Form
	title, description, text string
}

const (
	longestGist = 240 // characters of a description, or a quote, that a line gives
	mostMarks   = 3
)

func (p *packer) newBlock(c *candidate) *block {
	fit := func(text string) string { return defuse(p.Redact(c.Entry, printable(text))) }
	b := &block{
		candidate: c, form: Whole, title: words.OneLine(fit(c.Title)), description: words.OneLine(fit(c.Description)),
		text: unwrap(strings.TrimSpace(fit(c.Text))),
	}
	// Many titles and descriptions are only the start of the text.
	plain := func(text string) string {
		return strings.TrimLeft(memory.Normalize(strings.NewReplacer("**", "", "`", "").Replace(text)), "#>-*+ ")
	}
	start := plain(b.text[:min(len(b.text), 4*longestGist)])
	starts := func(text, line string) bool {
		return strings.HasPrefix(text, plain(strings.TrimRight(line, "….。")))
	}
	if starts(start, b.title) || b.description != "" && starts(plain(b.description), b.title) {
		b.title = words.OneLine(fit(c.Section))
	}
	if starts(start, b.description) {
		b.description = ""
	}
	return b
}

// asLine keeps only what the entry says it is about.
func (b *block) asLine() *block {
	line := *b
	if line.description == "" {
		line.description = oneLine(cmp.Or(b.Description, b.Title))
	}
	if line.description == line.title {
		line.description = ""
	}
	line.form, line.description, line.text = Line, clip(line.description), ""
	return &line
}

// clip shortens a gist at the end of a sentence, or else of a word, unless that would lose most of it.
func clip(text string) string {
	runes := []rune(text)
	if len(runes) <= longestGist {
		return text
	}
	text = string(runes[:longestGist])
	for _, end := range []string{". ", "。", "; ", "；", " ", "，"} {
		if at := strings.LastIndex(text, end); at > len(text)/3 {
			return strings.TrimSpace(text[:at+len(end)]) + " …"
		}
	}
	return text + "…"
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r >= 0x202A && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// oneLine makes stored text fit to leave: no control characters, no secrets, and no way to end the bundle early.
func oneLine(text string) string { return words.OneLine(defuse(secret.Redact(printable(text)))) }

// unwrap joins the lines of Chinese that were broken at a margin, which may be in the middle of a word.
func unwrap(text string) string {
	const narrowestMargin = 30 // characters, most of them two columns wide
	if !strings.ContainsFunc(text, words.IsHan) {
		return text
	}
	lines := strings.Split(text, "\n")
	kinds := markdown.Classify(lines)
	var joined strings.Builder
	for i, line := range lines {
		if i > 0 {
			above, rest := lines[i-1], strings.TrimLeft(line, " ")
			last, _ := utf8.DecodeLastRuneInString(above)
			first, _ := utf8.DecodeRuneInString(rest)
			prose := kinds[i] == markdown.Plain && !strings.HasPrefix(above, "#") && !strings.HasPrefix(above, "    ")
			if prose && utf8.RuneCountInString(above) >= narrowestMargin && words.IsHan(first) &&
				(words.IsHan(last) || last == '，' || last == '、') && !startsWithLabel(rest) {
				line = rest
			} else {
				joined.WriteByte('\n')
			}
		}
		joined.WriteString(line)
	}
	return joined.String()
}

// startsWithLabel is true of "原因：…".
func startsWithLabel(line string) bool {
	const longestLabel = 6
	label, _, found := strings.Cut(strings.Replace(line, ":", "：", 1), "：")
	return found && utf8.RuneCountInString(label) <= longestLabel
}

func (p *packer) write(b *block, voice *phrases) string {
	head := strings.TrimSpace("[" + strings.Join(p.labels(b, voice), " · ") + "] " + b.title)
	where := oneLine(whereToRead(b.Entry))
	lines := slices.Concat([]string{head, b.description}, p.warnings(b, voice), []string{b.text})
	switch b.form {
	case Line:
		if b.title != "" && b.description != "" {
			head += " —"
		}
		lines[0], lines[1] = strings.TrimSpace(head+" "+b.description)+" "+fmt.Sprintf(voice.pointer, where), ""
	case Sections:
		lines = append(lines, fmt.Sprintf(voice.shortened, where))
	}
	return "\n" + strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n") + "\n"
}

func (p *packer) labels(b *block, voice *phrases) (labels []string) {
	if b.Sticky {
		labels = append(labels, voice.sticky)
	}
	if p.NameProjects {
		labels = append(labels, oneLine(b.ProjectName))
	}
	if b.IsOwnSummary() {
		labels = append(labels, voice.lastWork)
	} else if b.Kind != "" {
		labels = append(labels, oneLine(b.Kind))
	}
	if !b.Confirmed().IsZero() {
		labels = append(labels, voice.age(memory.DaysBetween(b.Confirmed(), p.Now)))
	}
	return labels
}

// warnings are the marks on the text that a block shows.
func (p *packer) warnings(b *block, voice *phrases) (lines []string) {
	id, _, _ := strings.Cut(b.ID, partMark)
	for _, m := range p.doubts.marks[id] {
		quote := oneLine(secret.RedactWithin(b.Text, m.quote))
		if !m.whole && !strings.Contains(oneLine(b.description+"\n"+b.text), quote) {
			continue
		}
		var line string
		switch {
		case m.rival != nil:
			line = p.conflictLine(b, m, voice)
		case m.whole || b.form == Line: // a line is too short to need quoting
			line = fmt.Sprintf(voice.staleWhole, oneLine(m.stale.String()))
		default:
			line = fmt.Sprintf(voice.stale, oneLine(m.stale.String()), clip(quote))
		}
		if len(lines) < mostMarks && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *packer) conflictLine(b *block, m mark, voice *phrases) string {
	other := fmt.Sprintf(voice.older, m.rival.Updated.Format(time.DateOnly))
	if m.rival.ID == b.ID {
		other = voice.itself
	} else if NewestFirst(m.rival, b.Entry) < 0 {
		other = fmt.Sprintf(voice.newer, m.rival.Updated.Format(time.DateOnly))
	}
	line := fmt.Sprintf(voice.conflict, other)
	if m.rival.Sensitive || !m.rival.Preloaded && !p.allows(m.rival) {
		return line
	}
	whole := m.rival.Description + "\n" + m.rival.Text
	return line + fmt.Sprintf(voice.says, clip(cmp.Or(oneLine(secret.RedactWithin(whole, m.rivalQuote)), "…")))
}

func whereToRead(e *memory.Entry) string {
	switch e.Shape {
	case memory.Record:
		return "`memtend show " + e.ID + "`"
	case memory.Passage:
		return fmt.Sprintf("%s:%d", e.Path, e.Line)
	}
	return e.Path
}

func (p *packer) size(b *block) int { return p.measure(p.write(b, &english)) }

func (p *packer) text(voice *phrases) string {
	const mostTitles = 8
	if len(p.blocks) == 0 {
		return ""
	}
	var written strings.Builder
	written.WriteString(voice.opening)
	if slices.ContainsFunc(p.blocks, func(b *block) bool { return b.Sticky }) {
		written.WriteString(voice.stickyHolds)
	}
	written.WriteString("\n")
	above := ""
	for _, item := range p.result.Included {
		// Bullets of one section stand under one heading.
		head, rest, _ := strings.Cut(item.Text[1:], "\n")
		if item.Entry.Shape != memory.Passage || item.Entry.Section == "" || markdown.BulletWidth(rest) == 0 {
			head = ""
		}
		if head != "" && head == above {
			written.WriteString(rest)
		} else {
			written.WriteString(item.Text)
		}
		above = head
	}
	body := written.String()
	if len(p.leftOut) == 0 {
		return wrap(body)
	}
	// The count always fits; titles are added while there is room.
	room := p.MaxChars - p.measure(wrap(body+voice.leftOutLine(len(p.leftOut), nil)))
	var titles []string
	for _, e := range p.leftOut[:min(len(p.leftOut), mostTitles)] {
		title := oneLine(e.Title)
		if room -= p.measure(title + "; "); room >= 0 && title != "" {
			titles = append(titles, title)
		}
	}
	return wrap(body + voice.leftOutLine(len(p.leftOut), titles))
}

// frameSize is the most that a bundle needs besides its entries.
func (o Options) frameSize(sticky bool) int {
	frame := wrap(english.opening + "\n" + english.leftOutLine(math.MaxInt16, nil))
	if sticky {
		frame += english.stickyHolds
	}
	return o.measure(frame)
}

func mostlyChinese(blocks []*block) bool {
	count := 0
	for _, b := range blocks {
		if isChinese(b.Description + b.Text) {
			count++
		}
	}
	return 2*count > len(blocks)
}

// isChinese is true of a text that has more Han characters than other words,
// since notes and tasks are full of code. Kana mark it as Japanese.
func isChinese(text string) bool {
	const sample = 4 << 10 // bytes
	han, kana, others, inWord := 0, 0, 0, false
	for _, r := range text[:min(len(text), sample)] {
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
	return han > others && han > 4*kana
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
