package claim

import (
	"slices"
	"strings"
)

// ScopesDiffer is true of staging against production, of step 1 against step 2, and of two dates.
func ScopesDiffer(a, b *Claim) bool {
	return slices.ContainsFunc(a.values, func(v value) bool {
		if v.kind != scopeValue {
			return false
		}
		_, differs := pair{a: a, b: b}.rivalOf(v)
		return differs
	})
}

// HeadingsDiffer reports whether two headings put what is under them in different places or versions.
func HeadingsDiffer(a, b *Claim) bool {
	if a.Text == b.Text {
		return false
	}
	ours, theirs := a.versions(), b.versions()
	sameVersion := slices.ContainsFunc(ours, func(version string) bool { return slices.Contains(theirs, version) })
	return ScopesDiffer(a, b) || len(ours) > 0 && len(theirs) > 0 && !sameVersion || a.opensLimit() && b.opensLimit()
}

// Limits is true of a heading that says where or when the text under it holds.
func (c *Claim) Limits() bool {
	return c.opensLimit() || len(c.versions()) > 0 ||
		slices.ContainsFunc(c.values, func(v value) bool { return v.kind == scopeValue })
}

// opensLimit is true of "On the server" and "When releasing".
func (c *Claim) opensLimit() bool { return c.Has(condition) || c.opening&limit != 0 }

// versions leaves out short numbers, which only count the headings.
func (c *Claim) versions() []string {
	const shortest = 3
	return slices.DeleteFunc(c.numbers(), func(number string) bool { return len(number) < shortest })
}

// oneIsScoped is true when one sentence names a place, such as staging, and the other does not.
func (p pair) oneIsScoped() bool {
	scoped := func(a, b *Claim) bool {
		return slices.ContainsFunc(a.values, func(v value) bool {
			return v.kind == scopeValue && !b.mentions(v.word.term)
		})
	}
	return scoped(p.a, p.b) || scoped(p.b, p.a)
}

// written returns the words that stand in the text.
func (c *Claim) written() []word {
	return slices.DeleteFunc(slices.Clone(c.words), func(w word) bool { return w.is(implied) })
}

func hasTerm(words []word, term Term) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.term == term })
}

// subject is the first word that says what the sentence is about, leaving out those in skip. It is zero if none does.
func (c *Claim) subject(skip []word) word {
	for _, w := range c.words {
		if !w.is(weak|implied) && !hasTerm(skip, w.term) {
			return w
		}
	}
	return word{}
}

// subjectsDiffer is true when each sentence opens with a word that the other lacks.
func (p pair) subjectsDiffer(skip []word) bool {
	ours, theirs := p.a.subject(skip), p.b.subject(skip)
	return ours != word{} && theirs != word{} && !p.b.mentions(ours.term) && !p.a.mentions(theirs.term)
}

// modifiersDiffer is true of "audit logs" against "access logs": different words
// before one noun, in sentences that share little else. Words in skip do not count.
func (p pair) modifiersDiffer(skip []word) bool {
	const outweighs = 4 // shared words, for each such noun
	a, b := p.a.written(), p.b.written()
	modified := func(words []word, i int, other *Claim) bool {
		return words[i].is(attached) && !other.mentions(words[i-1].term) && !hasTerm(skip, words[i-1].term)
	}
	var nouns float32
	for i := 1; i < len(a); i++ {
		if !modified(a, i, p.b) {
			continue
		}
		for j := 1; j < len(b); j++ {
			if b[j].term == a[i].term && modified(b, j, p.a) && a[i-1].traits&b[j-1].traits&weak == 0 {
				nouns++
				break
			}
		}
	}
	return nouns*outweighs >= p.shared
}

// fillsOneTemplate is true of "no emoji in docs" against "no slang in docs":
// one frame with something else put into it.
func (p pair) fillsOneTemplate() bool {
	const (
		frameShare = 0.75 // of what the sentences share
		longFrame  = 7    // so many words in common are no coincidence
	)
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
	return frame >= frameShare*p.shared && p.shared < longFrame && fills(a, p.b) && fills(b, p.a)
}

// swapsRoles is true of "prefer tabs over spaces" against "prefer spaces over
// tabs": the same words around two that have changed places.
func (p pair) swapsRoles() bool {
	a, b := p.a.written(), p.b.written()
	if len(a) != len(b) {
		return false
	}
	var differing []int
	for i := range a {
		if a[i].term != b[i].term {
			differing = append(differing, i)
		}
	}
	if len(differing) != 2 {
		return false
	}
	first, second := a[differing[0]], a[differing[1]]
	between := p.a.Text[min(first.end, second.start):second.start]
	inOneList := strings.ContainsAny(between, ",、和与或/") ||
		strings.Contains(between, " and ") || strings.Contains(between, " or ")
	return first.term == b[differing[1]].term && second.term == b[differing[0]].term &&
		!second.is(attached) && !inOneList
}
