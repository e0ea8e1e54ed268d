package bundle

import (
	"slices"
	"strings"

	"memtend/core/memory"
)

// packer fills a bundle. Sizes are measured in English, which is never shorter than the Chinese.
type packer struct {
	Material
	Options
	result Bundle

	room    int
	doubts  doubts
	blocks  []*block // what went in
	settled map[string]bool
	passed  []passedOver
	leftOut []*memory.Entry // for lack of room
}

// passedOver is a match that is not to go in, unless it was picked.
type passedOver struct {
	*candidate
	reason memory.Message
}

func newPacker(m Material, o Options) *packer {
	return &packer{Material: m, Options: o, settled: map[string]bool{}}
}

func (p *packer) pack(l lists) {
	p.room = p.MaxChars - p.frameSize(len(l.sticky) > 0)
	fixed, matches := slices.Concat(l.sticky, l.picked), p.contenders(l.matches)
	p.examine(slices.Concat(fixed, matches))
	p.placeSticky(l.sticky)
	for _, c := range l.picked {
		p.place(wish{candidate: c, limit: p.MaxChars})
	}
	for _, w := range p.wishes(p.current(matches, fixed)) {
		p.place(w)
	}
	slices.SortStableFunc(p.passed, func(a, b passedOver) int { return bestFirst(a.candidate, b.candidate) })
	for _, out := range p.passed {
		p.omit(out.candidate, out.reason)
	}
	for _, c := range l.misses {
		p.omit(c, c.bar)
	}
}

// examine asks for findings only about the few entries that could go in.
func (p *packer) examine(candidates []*candidate) {
	var entries []*memory.Entry
	news := false
	for _, c := range candidates {
		id, _, _ := strings.Cut(c.ID, partMark)
		if entry := p.ByID(id); entry != nil && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
		news = news || p.Given[c.ID] != Whole
	}
	if news {
		p.doubts = doubtsOf(p.Findings(entries), entries, p.ByID)
	}
}

// placeSticky goes from the shortest up, so that one long entry cannot push out many short ones.
func (p *packer) placeSticky(sticky []*candidate) {
	byLength := func(a, b *candidate) int { return len(a.Text) - len(b.Text) }
	for _, c := range slices.SortedStableFunc(slices.Values(sticky), byLength) {
		p.place(wish{candidate: c, limit: p.MaxChars})
	}
	p.result.StickyOver = len(p.leftOut) > 0 ||
		slices.ContainsFunc(p.blocks, func(b *block) bool { return b.form != Whole && p.Forms[b.ID] != Sections })
	slices.SortFunc(p.blocks, func(a, b *block) int { return bestFirst(a.candidate, b.candidate) })
}

func (p *packer) place(w wish) {
	switch {
	case p.settled[w.ID]:
		return
	case slices.Contains(p.Dropped, w.ID):
		p.settled[w.ID] = true
		p.result.Omitted = append(p.result.Omitted, Omission{w.Entry, w.score, memory.Say("ticked out"), true})
		return
	case p.Given[w.ID] > Line:
		p.omit(w.candidate, memory.Say("the conversation has it already"))
		return
	}
	b := p.shape(w)
	switch size := p.size(b); {
	case b.form <= p.Given[w.ID]:
		p.omit(w.candidate, memory.Say("the conversation has it already"))
	case size > p.room:
		p.leftOut = append(p.leftOut, w.Entry)
		p.omit(w.candidate, memory.Say("over the budget"))
	default:
		p.room, p.blocks, p.settled[w.ID] = p.room-size, append(p.blocks, b), true
		p.omitRepeats(w.candidate, repeatOf(w.candidate))
	}
}

// shape gives an entry the fullest form that its limit and the room allow.
func (p *packer) shape(w wish) *block {
	whole := p.newBlock(w.candidate)
	size, limit := p.size(whole), w.limit
	isPart := func(e *memory.Entry) bool { return strings.HasPrefix(e.ID, w.ID+partMark) }
	switch wanted := p.Forms[w.ID]; {
	case wanted == Whole:
		limit = p.MaxChars
	case slices.ContainsFunc(p.Lead, isPart):
		return whole.asLine()
	case wanted != Absent:
		limit = min(closeMatch, size-1)
	case p.measure(whole.text) <= tinyEntry:
		limit = max(limit, size)
	}
	if size <= min(limit, p.room) {
		return whole
	}
	if w.weaker && p.Forms[w.ID] != Whole {
		limit = min(limit, closeMatch)
	}
	main := limit > closeMatch
	if main && p.Relevance != nil { // what cannot go in whole must not crowd out the rest
		limit = min(limit, max(closeMatch, p.MaxChars/2))
	}
	if main || limit > tinyEntry && p.Relevance != nil {
		if shorter := p.asSections(whole, min(limit, p.room), main, w.weaker); shorter != nil {
			return shorter
		}
	}
	if line := whole.asLine(); p.size(line) < size {
		return line
	}
	return whole
}

func (p *packer) omit(c *candidate, reason memory.Message) {
	if !p.settled[c.ID] {
		p.settled[c.ID] = true
		p.result.Omitted = append(p.result.Omitted, Omission{c.Entry, c.score, reason, false})
		p.omitRepeats(c, reason)
	}
}

// omitRepeats accounts for the exact repeats of c, up to a number that a person would read.
func (p *packer) omitRepeats(c *candidate, reason memory.Message) {
	for _, e := range c.repeats[:min(len(c.repeats), maxMisses)] {
		p.omit(&candidate{Entry: e, score: c.score}, reason)
	}
}

func (p *packer) finish() *Bundle {
	place := func(b *block) int {
		if n := slices.Index(p.Order, b.ID); n >= 0 {
			return n
		}
		return len(p.Order)
	}
	slices.SortStableFunc(p.blocks, func(a, b *block) int { return place(a) - place(b) })
	voice := &english
	if isChinese(p.Task) || mostlyChinese(p.blocks) {
		voice = &chinese
	}
	for _, b := range p.blocks {
		p.result.Included = append(p.result.Included, Item{b.Entry, b.score, b.form, p.write(b, voice)})
	}
	made := &p.result
	made.Text = p.text(voice)
	made.Chars, made.Tokens, made.Budget = p.measure(made.Text), memory.Tokens(made.Text), p.MaxChars
	return made
}
