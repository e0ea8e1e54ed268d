package bundle

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"memtend/core/memory"
)

// candidate is an entry in the running.
type candidate struct {
	*memory.Entry
	score   float64
	repeats []*memory.Entry // older entries that say exactly the same
	// bar is why it cannot go in unless picked; its Format is empty when it can.
	bar memory.Message
}

// lists are the entries in the running, each list best first.
type lists struct {
	sticky, picked, matches []*candidate
	misses                  []*candidate // barred, but worth showing
}

const (
	// neutral is the relevance of every entry when there is no task.
	neutral   = 0.5
	maxMisses = 20
	// freshDays is the age at which half of the bonus for freshness is gone.
	freshDays = 30
)

// adjusted moves a relevance by what is known about the entry besides its words.
// It scales the odds, so the result stays between 0 and 1, and it is gentle: it
// orders close matches and does not overturn clear ones.
func adjusted(relevance float64, e *memory.Entry, now time.Time) float64 {
	factor := 1 + 0.1*math.Exp2(-float64(memory.DaysBetween(e.Confirmed(), now))/freshDays)
	switch e.Kind {
	case "feedback", "preference", "user", "decision":
		factor *= 1.15
	case "question", "summary":
		factor *= 0.85
	}
	if len(e.Tags) > 0 {
		factor *= 1.05
	}
	if e.Uses > 0 {
		factor *= 1 + 0.03*min(math.Log2(1+float64(e.Uses)), 4)
	}
	return relevance * factor / (1 - relevance + relevance*factor)
}

func shortlist(m Material, o Options) (l lists) {
	for _, e := range o.Lead {
		l.picked = append(l.picked, &candidate{Entry: e, score: 1})
	}
	for i, e := range m.Entries {
		relevance := neutral
		if m.Relevance != nil {
			relevance = m.Relevance[i]
		}
		picked, sticky := slices.Contains(o.Picked, e.ID), e.Sticky && !e.Retired() && e.Status != memory.Proposed
		if !picked && !sticky && (relevance == 0 || !o.admits(e)) || o.Allow != nil && !o.Allow(e) ||
			slices.ContainsFunc(o.Lead, func(lead *memory.Entry) bool { return lead.ID == e.ID }) {
			continue
		}
		c := &candidate{Entry: e, score: adjusted(relevance, e, m.Now)}
		if !picked {
			c.bar = barOf(c, sticky, m.Relevance != nil && c.score < o.MinScore)
		}
		switch {
		case c.bar.Format != "":
			l.misses = append(l.misses, c)
		case sticky:
			l.sticky = append(l.sticky, c)
		case picked:
			l.picked = append(l.picked, c)
		default:
			l.matches = append(l.matches, c)
		}
	}
	l.matches = foldRepeats(l.matches)
	for _, list := range [][]*candidate{l.sticky, l.matches, l.misses} {
		slices.SortFunc(list, bestFirst)
	}
	l.misses = l.misses[:min(len(l.misses), maxMisses)]
	return l
}

func (o Options) admits(e *memory.Entry) bool {
	among := func(names []string) func(string) bool {
		return func(name string) bool {
			return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
		}
	}
	return !e.Retired() && (len(o.Kinds) == 0 || among(o.Kinds)(e.Kind)) &&
		(len(o.Tags) == 0 || slices.ContainsFunc(e.Tags, among(o.Tags)))
}

func barOf(c *candidate, sticky, weak bool) memory.Message {
	switch {
	case c.Sensitive:
		return memory.Say("marked sensitive")
	case sticky:
	case c.Source == memory.Instructions:
		return memory.Say("Claude Code loads it anyway")
	case c.Status == memory.Expired:
		return memory.Say("expired")
	case c.Status == memory.Proposed:
		return memory.Say("proposed, not yet accepted")
	case weak:
		return memory.Say("below min_score")
	}
	return memory.Message{}
}

func bestFirst(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return NewestFirst(a.Entry, b.Entry)
}

// NewestFirst orders entries by date, and those of one date by id.
func NewestFirst(a, b *memory.Entry) int {
	if order := b.Updated.Compare(a.Updated); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// Wording is what exact repeats have in common.
type Wording struct{ section, summary, text string }

// WordingOf leaves out a note's title, which may be only the name of its file.
func WordingOf(e *memory.Entry) Wording {
	w := Wording{e.Section, e.Description, strings.TrimSpace(e.Text)}
	if w.summary == "" && (e.Shape == memory.Record || w.text == "") {
		w.summary = e.Title
	}
	return w
}

// foldRepeats lets the newest of each set of exact repeats stand for it, so that
// thousands of copies of one row take one place and one comparison.
func foldRepeats(matches []*candidate) (distinct []*candidate) {
	seen := map[Wording]*candidate{}
	for _, c := range matches {
		wording := WordingOf(c.Entry)
		first, repeated := seen[wording]
		if !repeated {
			seen[wording], distinct = c, append(distinct, c)
			continue
		}
		if NewestFirst(c.Entry, first.Entry) < 0 {
			first.Entry, c.Entry = c.Entry, first.Entry
		}
		first.score, first.repeats = max(first.score, c.score), append(first.repeats, c.Entry)
	}
	return distinct
}
