package claim

import (
	"math"
	"slices"
)

// Relation is how two sentences stand to each other.
type Relation uint8

// Every relation after Repeat is a contradiction.
const (
	Unrelated Relation = iota
	Repeat
	Polarity   // one asks for what the other forbids
	TwoValues  // one subject, two values
	Rivals     // two tools for one job
	OpenDone   // the first side of the verdict that is Open is closed by the other
	Superseded // one uses what the other says is gone
)

// Verdict is the result of comparing two sentences.
type Verdict struct {
	Relation Relation
	Strength float32 // from 0 to 1, for ranking
	Firm     bool
	Deciding [2]string // the words of each sentence on which a contradiction turns
	Job      string    // what Rivals are for
	Covered  [2]float32
}

// Contradicts reports whether the sentences cannot both hold.
func (v Verdict) Contradicts() bool { return v.Relation > Repeat }

func (v Verdict) swapped() Verdict {
	v.Deciding[0], v.Deciding[1] = v.Deciding[1], v.Deciding[0]
	return v
}

// pair is two claims with what every test needs to know of them.
type pair struct {
	a, b    *Claim
	shared  float32
	alike   float32 // shared weight against both sentences
	within  float32 // shared weight against the shorter
	meaning float32 // closeness of their vectors; 0 without a model
}

func (p pair) swapped() pair {
	p.a, p.b = p.b, p.a
	return p
}

func (p pair) either(cues Cue) bool { return p.a.Has(cues) || p.b.Has(cues) }

// Compare says whether two weighed claims repeat or contradict each other.
// meaning is the cosine of their sentence vectors, or 0.
func Compare(a, b *Claim, meaning float32) Verdict {
	if a.Mass == 0 || b.Mass == 0 {
		return Verdict{}
	}
	p := pair{a: a, b: b, shared: Shared(a.Terms, b.Terms), meaning: meaning}
	p.alike, p.within = p.shared/geometricMean(a.Mass, b.Mass), p.shared/min(a.Mass, b.Mass)
	v := p.contradiction()
	if v.Relation == Unrelated {
		v = p.repeat()
	}
	v.Covered = [2]float32{p.shared / a.Mass, p.shared / b.Mass}
	return v
}

func geometricMean(a, b float32) float32 { return float32(math.Sqrt(float64(a * b))) }

// eitherWay runs a test that looks from the first sentence to the second in both directions.
func (p pair) eitherWay(test func(pair) Verdict) Verdict {
	forth, back := test(p), test(p.swapped())
	if back.Strength > forth.Strength {
		return back.swapped()
	}
	return forth
}

func (p pair) contradiction() Verdict {
	if p.scopesDiffer() {
		return Verdict{}
	}
	if v := p.eitherWay(pair.superseded); v.Relation != Unrelated {
		return v
	}
	if v := p.eitherWay(pair.openDone); v.Relation != Unrelated {
		return v
	}
	if p.a.Has(exception) != p.b.Has(exception) {
		return Verdict{}
	}
	if v := p.twoValues(); v.Relation != Unrelated {
		return v
	}
	if v := p.eitherWay(pair.polarity); v.Relation != Unrelated {
		return v
	}
	return p.eitherWay(pair.bannedName)
}

// repeat is careful to be Firm only where nothing hints at a contradiction.
func (p pair) repeat() Verdict {
	strength := max(p.alike, (p.alike+p.within)/2)
	if p.sameBan() {
		strength += 0.15
	}
	if p.meaning > closeMeaning {
		strength += p.meaning - closeMeaning
	}
	if strength < 0.4 || p.scopesDiffer() || p.a.Has(exception) != p.b.Has(exception) && p.within < 0.85 {
		return Verdict{}
	}
	if p.within < 0.85 && (p.fillsOneTemplate() || p.subjectsDiffer(nil)) {
		return Verdict{}
	}
	_, clashes := p.clash()
	agree := clashes == 0 && !p.opposed() && p.a.Has(Open) == p.b.Has(Open) && !p.reordersRoles()
	if !agree && p.alike < 0.6 {
		return Verdict{}
	}
	firm := agree && p.shared >= 1.5 && (p.within >= 0.85 && p.alike >= 0.5 || p.alike >= 0.7) && !p.fillsOneTemplate()
	return Verdict{Relation: Repeat, Strength: min(1, strength), Firm: firm}
}

// closeMeaning is the cosine above which sentence vectors count as evidence.
const closeMeaning = 0.5

// sameBan is true when both sentences forbid the same thing first.
func (p pair) sameBan() bool {
	return slices.ContainsFunc(p.a.Terms, func(t Weighted) bool {
		return t.traits&focus != 0 && t.traits&affirmed == 0 && p.b.find(t.Term).traits&(focus|affirmed) == focus
	})
}

// opposed is true when one sentence denies a word that the other only affirms.
func (p pair) opposed() bool {
	if p.a.Has(gate) && p.b.Has(gate) {
		return false
	}
	denies := func(a, b *Claim) bool {
		return slices.ContainsFunc(a.Terms, func(t Weighted) bool {
			return t.traits&(focus|affirmed) == focus && b.find(t.Term).traits&(denied|affirmed) == affirmed
		})
	}
	return denies(p.a, p.b) || denies(p.b, p.a) || p.a.Has(not) != p.b.Has(not) && p.a.Has(Denies) != p.b.Has(Denies) && p.alike > 0.9
}

// reordersRoles is true of "prefer tabs over spaces" against "prefer spaces
// over tabs": the same words around two that have changed places.
func (p pair) reordersRoles() bool {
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
	return first.term == b[differing[1]].term && second.term == b[differing[0]].term && !second.is(attached) && !joinsEquals(p.a.Text[min(first.end, second.start):second.start])
}
