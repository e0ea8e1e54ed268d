package bundle

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/memory"
)

// candidate is an entry in the running.
type candidate struct {
	*memory.Entry
	score   float64
	repeats []*memory.Entry // older entries that say exactly the same
	// bar is why it is no match; its Format is empty when it is one.
	bar     memory.Message
	overlap *Overlap // once it was asked for
}

// lists are the entries in the running, each list best first. A picked entry may be in two.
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
		factor *= 1.3
	case "question", "summary":
		factor *= 0.85
	}
	if e.Traits().Indexed && audit.IsHistory(e) { // the story of past work meets many words, and binds nobody
		factor *= 0.8
	}
	if e.Preloaded { // Claude has read it, so it must not crowd out the note that it sums up
		factor *= 0.75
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
		matches := relevance > 0 && o.admits(e)
		if !picked && !sticky && !matches || !o.allows(e) {
			continue
		}
		c := &candidate{Entry: e, score: adjusted(relevance, e, m.Now)}
		if sticky && (picked || !e.Sensitive) {
			l.sticky = append(l.sticky, c)
			continue
		}
		if picked {
			l.picked = append(l.picked, &candidate{Entry: e, score: c.score})
		}
		if c.bar = o.barOf(c, m.Relevance != nil); c.bar.Format != "" {
			l.misses = append(l.misses, c)
		} else if matches {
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

func (o Options) allows(e *memory.Entry) bool { return o.Allow == nil || o.Allow(e) }

func (o Options) admits(e *memory.Entry) bool {
	isKind := func(kind string) bool { return strings.EqualFold(kind, e.Kind) }
	return !e.Retired() && (len(o.Kinds) == 0 || slices.ContainsFunc(o.Kinds, isKind)) &&
		(len(o.Tags) == 0 || slices.ContainsFunc(o.Tags, e.HasTag))
}

func (o Options) narrowed() bool { return len(o.Kinds)+len(o.Tags) > 0 }

func (o Options) barOf(c *candidate, hasTask bool) memory.Message {
	switch {
	case c.Sensitive:
		return memory.Say("marked sensitive")
	case c.Traits().Instructs, c.Preloaded && !hasTask && !o.narrowed():
		return memory.Say("Claude Code loads it anyway")
	case c.Status == memory.Expired:
		return memory.Say("expired")
	case c.Status == memory.Proposed:
		return memory.Say("proposed, not yet accepted")
	case hasTask && c.score < o.MinScore:
		return memory.Say("below min_score")
	case c.SetAside():
		return memory.Say("in an archive folder, or a sync tool's conflict copy")
	case c.IsOwnSummary() && !hasTask && !o.narrowed():
		return memory.Say("not the last work")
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
