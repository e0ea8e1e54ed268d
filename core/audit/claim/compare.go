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
	Polarity  // one asks for what the other forbids
	TwoValues // one subject, two values
	Rivals    // two tools for one job
	OpenDone  // one calls work open that the other calls done
)

// Verdict is the result of comparing two sentences.
type Verdict struct {
	Relation Relation
	Strength float32 // how much of their weight the sentences share, from 0 to 1
	// Firm says that the words leave no doubt, if both are about one subject and scope.
	Firm bool
	// Tally says that the two values count things, which there may have been more of on another day.
	Tally    bool
	deciding [2]span
}

// Contradicts reports whether the sentences cannot both hold.
func (v Verdict) Contradicts() bool { return v.Relation > Repeat }

// Deciding returns the bytes of the first (0) or second (1) sentence on which a contradiction turns.
func (v Verdict) Deciding(sentence int) (start, end int) {
	return v.deciding[sentence].start, v.deciding[sentence].end
}

// Thresholds on the share of their weight that two sentences have in common.
const (
	leastRepeat = 0.45
	firmRepeat  = 0.7
	contained   = 0.85 // of the shorter one
	leastClash  = 0.3
	firmClash   = 0.65
)

// Weights of shared words.
const (
	oneWord     = 0.9
	enoughWords = 1.5 // fewer may be chance
)

// pair is two claims with what every test needs to know of them.
type pair struct {
	a, b   *Claim
	shared float32
}

func (p pair) swapped() pair { return pair{p.b, p.a, p.shared} }

func (p pair) either(cues Cue) bool { return p.a.Has(cues) || p.b.Has(cues) }

// within is the share of the shorter sentence that the longer has.
func (p pair) within() float32 { return p.shared / min(p.a.Mass, p.b.Mass) }

// overlap sets shared weight half against the shorter sentence and half against both.
func overlap(shared, massA, massB float32) float32 {
	both := float32(math.Sqrt(float64(massA * massB)))
	return min(1, (shared/min(massA, massB)+shared/both)/2)
}

// Compare says whether two weighed claims repeat or contradict each other.
func Compare(a, b *Claim) Verdict {
	p := pair{a, b, Shared(a, b)}
	if p.shared == 0 || ScopesDiffer(a, b) {
		return Verdict{}
	}
	if v := p.contradiction(); v.Relation != Unrelated {
		return v
	}
	return p.repeat()
}

// repeat finds none where anything hints at a contradiction.
func (p pair) repeat() Verdict {
	strength := overlap(p.shared, p.a.Mass, p.b.Mass)
	if p.shared < oneWord || strength < leastRepeat && (strength < leastClash || !p.sameBan()) {
		return Verdict{}
	}
	if p.a.Has(open) != p.b.Has(open) || p.opposed() || p.swapsRoles() || len(p.clashes()) > 0 {
		return Verdict{}
	}
	if p.fillsOneTemplate() || p.within() < contained && (p.excepts() || p.modifiersDiffer(nil)) {
		return Verdict{}
	}
	return Verdict{Relation: Repeat, Strength: strength, Firm: strength >= firmRepeat && p.shared >= enoughWords}
}

// excepts is true when only one sentence carves a case out of a rule.
func (p pair) excepts() bool { return p.a.Has(exception) != p.b.Has(exception) }

// rejects reports whether a denial is about this term, which the sentence nowhere affirms.
func (t Weighted) rejects() bool { return t.traits&(focus|affirmed) == focus }

// sameBan is true when both sentences forbid the same thing.
func (p pair) sameBan() bool {
	return slices.ContainsFunc(p.a.Terms, func(t Weighted) bool { return t.rejects() && p.b.find(t.Term).rejects() })
}

// opposed is true when one sentence denies what the other only affirms.
func (p pair) opposed() bool {
	if p.a.Has(gate) && p.b.Has(gate) { // "never unless asked" is "only when asked"
		return false
	}
	oneNegated := p.a.Has(not) != p.b.Has(not) && p.a.Has(Denies) != p.b.Has(Denies)
	return p.firstRejects() || p.swapped().firstRejects() ||
		oneNegated && p.shared >= contained*max(p.a.Mass, p.b.Mass)
}

// firstRejects is true when the first sentence rules out a word that the second only affirms.
func (p pair) firstRejects() bool {
	return slices.ContainsFunc(p.a.Terms, func(t Weighted) bool {
		return t.rejects() && p.b.find(t.Term).traits&(denied|affirmed) == affirmed
	})
}
