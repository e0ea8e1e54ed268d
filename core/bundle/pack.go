package bundle

import (
	"slices"

	"memtend/core/memory"
)

const (
	// shortEntry is the size up to which an entry goes in whole or not at all.
	shortEntry = 600
	// With no task a bundle is an overview, so no entry takes more than a tenth of it. With one, a third.
	overviewShares, taskShares = 10, 3
	overviewRound              = 16 // entries compared at a time when there is no task
	spareMatches               = 2  // compared besides those wanted, to stand in for repeats
	maxMisfits                 = 12 // entries tried in vain before the bundle counts as full
)

// packer fills a bundle. Sizes are measured in English, which is never shorter than the Chinese.
type packer struct {
	Material
	Options
	result Bundle

	room    int
	slots   int // matches still wanted
	misfits int
	blocks  []*block // what went in
	placed  map[string]*block
	settled map[string]bool
	leftOut []*memory.Entry // for lack of room

	newer     map[string][]*candidate // the likely, whole duplicates of an entry, newest first
	conflicts map[string][]conflict
}

// conflict is one side's view of an open conflict.
type conflict struct {
	other  *memory.Entry
	quote  string // what the other side says
	likely bool
}

func newPacker(m Material, o Options) *packer {
	p := &packer{Material: m, Options: o, slots: o.TopK, placed: map[string]*block{}, settled: map[string]bool{}}
	p.room = o.MaxChars - p.measure(largestFrame())
	if m.Relevance == nil {
		p.slots = len(m.Entries)
	}
	return p
}

func (p *packer) pack(l lists) {
	fixed := slices.DeleteFunc(slices.Concat(l.sticky, l.picked), p.dropped)
	queue := l.matches
	// Duplicates and conflicts are looked for only among the few entries that could go in next.
	for first := true; first || len(queue) > 0 && p.slots > 0 && p.misfits < maxMisfits; first = false {
		size := min(p.slots, len(queue)) + spareMatches
		if p.Relevance == nil {
			size = overviewRound
		}
		round := queue[:min(len(queue), max(size, len(p.settled)))]
		p.compare(slices.Concat(fixed, round))
		p.placeFixed(fixed)
		for n, c := range round {
			p.placeMatch(c, len(queue)-n)
		}
		fixed, queue = nil, queue[len(round):]
	}
	for n, c := range queue {
		if p.slots > 0 {
			p.omitForRoom(c)
		} else if n < maxMisses {
			p.omit(c, memory.Say("past top_k"))
		}
	}
	for _, c := range l.misses {
		p.omit(c, c.bar)
	}
}

// compare looks for duplicates and conflicts among some candidates and what is already in.
func (p *packer) compare(candidates []*candidate) {
	for _, b := range p.blocks {
		candidates = append(candidates, b.candidate)
	}
	p.newer, p.conflicts = map[string][]*candidate{}, map[string][]conflict{}
	if len(candidates) < 2 {
		return
	}
	byID, entries := map[string]*candidate{}, make([]*memory.Entry, len(candidates))
	for i, c := range candidates {
		byID[c.ID], entries[i] = c, c.Entry
	}
	for _, finding := range p.Pairs(entries) {
		likely := finding.Confidence == memory.Likely
		for _, side := range finding.Evidence {
			for _, other := range slices.Backward(finding.Evidence) {
				switch {
				case side.Entry == other.Entry || side.Side == other.Side:
				case finding.Kind == memory.Duplicate && likely && side.Whole && other.Side > side.Side:
					p.newer[side.Entry] = append(p.newer[side.Entry], byID[other.Entry])
				case finding.Kind == memory.Conflict:
					p.conflicts[side.Entry] = append(p.conflicts[side.Entry], conflict{byID[other.Entry].Entry, other.Quote, likely})
				}
			}
		}
	}
}

// placeFixed puts in the sticky and picked entries: whole if they fit, else with the longest cut alike.
func (p *packer) placeFixed(fixed []*candidate) {
	var sticky, picked []*block
	for _, c := range fixed {
		if b := p.newBlock(c); c.Sticky {
			sticky = append(sticky, b)
		} else {
			picked = append(picked, b)
		}
	}
	for _, blocks := range [][]*block{sticky, picked} {
		limit, allFit := p.fairShare(blocks)
		for _, b := range blocks {
			p.result.StickyOver = p.result.StickyOver || b.Sticky && !allFit
			p.place(b, limit)
		}
	}
}

// fairShare is the size to which the longest blocks must be cut for all to fit.
func (p *packer) fairShare(blocks []*block) (limit int, allFit bool) {
	sizes := make([]int, len(blocks))
	for i, b := range blocks {
		sizes[i] = p.size(b)
	}
	slices.Sort(sizes)
	room := p.room
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share, false
		}
		room -= size
	}
	return p.room, true
}

// placeMatch settles one match, of which waiting are left with it.
func (p *packer) placeMatch(c *candidate, waiting int) {
	if p.settled[c.ID] {
		return
	}
	for _, newer := range p.newer[c.ID] {
		if p.slots > 0 && !p.settled[newer.ID] {
			newer.score = max(newer.score, c.score)
			p.takeMatch(newer, waiting)
		}
		if p.placed[newer.ID] != nil {
			p.omit(c, repeatOf(newer))
			return
		}
	}
	p.takeMatch(c, waiting)
}

func (p *packer) takeMatch(c *candidate, waiting int) {
	switch {
	case p.dropped(c):
		p.slots-- // so that no unseen entry slips into its place
	case p.slots <= 0:
		p.omit(c, memory.Say("past top_k"))
	default:
		limit := p.MaxChars / overviewShares
		if p.Relevance != nil {
			limit = min(p.MaxChars/taskShares, p.room/min(p.slots, waiting))
		}
		if waiting <= overviewShares && p.Relevance == nil {
			limit = max(limit, p.room/waiting)
		}
		if p.place(p.newBlock(c), limit) {
			p.slots--
		}
	}
}

func (p *packer) dropped(c *candidate) bool {
	if !slices.Contains(p.Dropped, c.ID) {
		return false
	}
	p.omit(c, memory.Say("ticked out"))
	return true
}

// place puts a block in, cut to about limit if it is long, or else leaves it out.
func (p *packer) place(b *block, limit int) bool {
	// A doubtful conflict is worth a label only when the model will see both sides.
	answers := map[*block]conflict{}
	room := p.room
	for _, c := range p.conflicts[b.ID] {
		other := p.placed[c.other.ID]
		if b.disputes(c.other) || !c.likely && other == nil {
			continue
		}
		b.conflicts = append(b.conflicts, c)
		if other != nil && !other.disputes(b.Entry) {
			back := p.conflicts[other.ID]
			answers[other] = back[slices.IndexFunc(back, func(c conflict) bool { return c.other == b.Entry })]
			room -= p.measure(english.conflictLine(other.Entry, answers[other]))
		}
	}
	limit = min(max(limit, shortEntry), room)
	size := p.size(b)
	if size > limit && size > shortEntry && p.cut(b, limit) {
		size = p.size(b)
	} else if size > room {
		p.misfits++
		p.omitForRoom(b.candidate)
		return false
	}
	for other, c := range answers {
		other.conflicts = append(other.conflicts, c)
	}
	p.room, p.blocks, p.placed[b.ID], p.settled[b.ID] = room-size, append(p.blocks, b), b, true
	p.omitRepeats(b.candidate, repeatOf(b.candidate))
	return true
}

func (p *packer) omit(c *candidate, reason memory.Message) {
	p.settled[c.ID] = true
	p.result.Omitted = append(p.result.Omitted, Omission{c.Entry, c.score, reason})
	p.omitRepeats(c, reason)
}

func (p *packer) omitForRoom(c *candidate) {
	p.leftOut = append(p.leftOut, c.Entry)
	p.omit(c, memory.Say("over the budget"))
}

// omitRepeats accounts for the exact repeats of c, up to a number that a person would read.
func (p *packer) omitRepeats(c *candidate, reason memory.Message) {
	for _, e := range c.repeats[:min(len(c.repeats), maxMisses)] {
		p.result.Omitted = append(p.result.Omitted, Omission{e, c.score, reason})
	}
}

func repeatOf(c *candidate) memory.Message { return memory.Say("repeats the newer %s", c.ID) }

func (p *packer) finish() *Bundle {
	place := func(b *block) int {
		if n := slices.Index(p.Order, b.ID); n >= 0 {
			return n
		}
		return len(p.Order)
	}
	slices.SortStableFunc(p.blocks, func(a, b *block) int { return place(a) - place(b) })
	for _, b := range p.blocks {
		p.result.Included = append(p.result.Included, Item{b.Entry, b.score, b.cut})
	}
	text := p.text()
	p.result.Text, p.result.Chars, p.result.Tokens, p.result.Budget = text, p.measure(text), memory.Tokens(text), p.MaxChars
	return &p.result
}
