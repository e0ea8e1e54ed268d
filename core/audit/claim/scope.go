package claim

import (
	"slices"
	"strings"
)

// written returns the words that stand in the text.
func (c *Claim) written() []word {
	return slices.DeleteFunc(slices.Clone(c.words), func(w word) bool { return w.is(implied) })
}

// joinsEquals is true of what stands between the items of a list.
func joinsEquals(between string) bool {
	return strings.ContainsAny(between, ",、和与或/") || strings.Contains(between, " and ") || strings.Contains(between, " or ")
}

// scopesDiffer is true of staging against production, and of step 1 against step 2.
func (p pair) scopesDiffer() bool {
	return slices.ContainsFunc(p.a.values, func(v value) bool {
		if v.kind != scopeValue {
			return false
		}
		_, differs := p.rivalOf(v)
		return differs
	})
}

// subjectsDiffer is true when the sentences are about different things of one
// kind: they open with different words, or put different ones before the same
// noun, as in "audit logs" and "access logs". Words in skip do not count.
func (p pair) subjectsDiffer(skip []word) bool {
	own := func(w word, other *Claim) bool {
		return !other.mentions(w.term) && !slices.ContainsFunc(skip, func(s word) bool { return s.term == w.term })
	}
	if len(skip) > 0 {
		leadA, okA := p.a.lead(skip)
		leadB, okB := p.b.lead(skip)
		if okA && okB && own(leadA, p.b) && own(leadB, p.a) {
			return true
		}
	}
	a, b := p.a.written(), p.b.written()
	var contrasted float32
	for i := 1; i < len(a); i++ {
		if !a[i].is(attached) || !own(a[i-1], p.b) {
			continue
		}
		for j := 1; j < len(b); j++ {
			if b[j].term == a[i].term && b[j].is(attached) && own(b[j-1], p.a) && a[i-1].traits&b[j-1].traits&weak == 0 {
				contrasted++
				break
			}
		}
	}
	return contrasted > 0 && contrasted*4 >= p.shared
}

// lead is the first word that says what the sentence is about.
func (c *Claim) lead(skip []word) (word, bool) {
	for _, w := range c.words {
		if !w.is(weak|implied) && !slices.ContainsFunc(skip, func(s word) bool { return s.term == w.term }) {
			return w, true
		}
	}
	return word{}, false
}

// fillsOneTemplate is true of "no emoji in docs" against "no slang in docs":
// one frame with something else put into it.
func (p pair) fillsOneTemplate() bool {
	a, b := p.a.written(), p.b.written()
	var frame float32
	for len(a) > 0 && len(b) > 0 && a[0].term == b[0].term {
		frame += p.a.find(a[0].term).Weight
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].term == b[len(b)-1].term {
		frame += p.a.find(a[len(a)-1].term).Weight
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	fills := func(words []word, other *Claim) bool {
		return slices.ContainsFunc(words, func(w word) bool { return !w.is(weak) && !other.mentions(w.term) })
	}
	const longFrame = 7 // so many words in common are no coincidence
	return frame >= 0.75*p.shared && p.shared < longFrame && fills(a, p.b) && fills(b, p.a)
}
