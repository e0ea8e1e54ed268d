package claim

import "slices"

// A sentence with more clauses says several things, so a clash with it is never firm.
const mostPlainClauses = 3

func (p pair) contradiction() Verdict {
	if p.a.unlisted || p.b.unlisted || p.excepts() {
		return Verdict{}
	}
	v := p.eitherWay(pair.openDone)
	if v.Relation == Unrelated {
		v = p.twoValues()
	}
	if v.Relation == Unrelated {
		v = p.eitherWay(pair.polarity)
	}
	plain := max(p.a.clauses, p.b.clauses) <= mostPlainClauses && !p.either(Past|moved|example|condition|gate)
	v.Firm = v.Firm && plain && !p.oneIsScoped()
	return v
}

// eitherWay runs a test that looks from the first sentence to the second in both directions.
func (p pair) eitherWay(test func(pair) Verdict) Verdict {
	forth, back := test(p), test(p.swapped())
	if back.Strength <= forth.Strength {
		return forth
	}
	slices.Reverse(back.deciding[:])
	return back
}

// polarity looks for a clause that the first sentence forbids and the second asks for.
func (p pair) polarity() Verdict {
	const leastAffirmed, firmlyAffirmed = 0.55, 0.8 // of the forbidden clause
	if p.either(gate) && p.within() < contained || p.a.Has(gate) && p.b.Has(gate|condition) {
		return Verdict{}
	}
	var best Verdict
	for _, w := range p.a.words {
		if !w.is(focus) || w.is(aside) || p.b.find(w.term).traits&(affirmed|denied|aside) != affirmed {
			continue
		}
		share := p.clauseAffirmed(w.clause)
		strength := share * overlap(p.shared, p.a.Mass, p.b.Mass)
		if share < leastAffirmed || strength < max(leastClash, best.Strength) || p.modifiersDiffer(nil) {
			continue
		}
		// Two denials may be one denial in two wordings, unless they cross: "X, not Y" and "Y, not X".
		crossed := !p.b.Has(Denies) || p.swapped().firstRejects()
		asked := p.b.words[slices.IndexFunc(p.b.words, func(other word) bool { return other.term == w.term })]
		best = Verdict{
			Relation: Polarity, Strength: strength, deciding: [2]span{w.span, asked.span},
			Firm: share >= firmlyAffirmed && strength >= firmClash && p.shared >= enoughWords && crossed,
		}
	}
	return best
}

// clauseAffirmed is the share of a denied clause of the first sentence that the second
// affirms. It is 0 if the second rules out a word of it too.
func (p pair) clauseAffirmed(clause uint16) float32 {
	var total, agreed float32
	for _, w := range p.a.words {
		if w.clause != clause || !w.is(denied) {
			continue
		}
		weight := p.a.find(w.term).Weight
		total += weight
		switch theirs := p.b.find(w.term); {
		case theirs.rejects():
			return 0
		case theirs.traits&affirmed != 0:
			agreed += weight
		}
	}
	return agreed / total
}

// twoValues looks for one subject with two values. Sentences that differ in
// several values are about several subjects.
func (p pair) twoValues() Verdict {
	clashes := p.clashes()
	if len(clashes) != 1 {
		return Verdict{}
	}
	ours, theirs := clashes[0][0], clashes[0][1]
	values := []word{ours.word, theirs.word}
	restA, restB := p.a.massWithout(ours), p.b.massWithout(theirs)
	if restA <= 0 || restB <= 0 || p.subjectsDiffer(values) || p.modifiersDiffer(values) {
		return Verdict{}
	}
	if ours.kind == numberValue && !p.countOneThing(values, max(restA, restB)) {
		return Verdict{}
	}
	v := Verdict{Relation: TwoValues, Strength: overlap(p.shared, restA, restB), Tally: ours.word.is(tally)}
	v.deciding = [2]span{ours.word.span, theirs.word.span}
	// A bare number may count anything. A project has many paths, and one that opens its sentence is its subject.
	v.Firm = v.Strength >= firmClash && ours.slot == theirs.slot && ours.kind != placeValue
	switch {
	case ours.kind == rivalValue && v.Strength >= leastClash:
		v.Relation = Rivals
	case v.Strength < leastRepeat, ours.kind == placeValue && p.a.subject(nil).term == ours.word.term:
		return Verdict{}
	}
	return v
}

// countOneThing reports whether two sentences share a subject besides their numbers. A single
// word may be just the thing counted, so it must be most of what the longer one says.
func (p pair) countOneThing(numbers []word, longer float32) bool {
	shared := p.shared
	for _, number := range numbers {
		shared -= min(p.a.find(number.term).Weight, p.b.find(number.term).Weight)
	}
	return shared >= enoughWords || shared >= leastRepeat*longer
}

// massWithout is the weight of a sentence without its values for one slot.
func (c *Claim) massWithout(like value) (mass float32) {
	for _, t := range c.Terms {
		if !slices.ContainsFunc(c.values, func(v value) bool { return v.slot == like.slot && v.word.term == t.Term }) {
			mass += t.Weight
		}
	}
	return mass
}

// openDone looks for work that is open in the first sentence and done in the
// second. Words cannot prove that it is the same work, so this is never firm.
func (p pair) openDone() Verdict {
	if !p.a.Has(open) || p.a.Has(done) || !p.b.Has(done) || p.b.Has(open) || p.either(condition|gate) {
		return Verdict{}
	}
	strength := overlap(p.shared, p.a.Mass, p.b.Mass)
	if strength < leastClash || p.shared < enoughWords || p.modifiersDiffer(nil) || p.fillsOneTemplate() {
		return Verdict{}
	}
	return Verdict{Relation: OpenDone, Strength: strength, deciding: [2]span{p.a.status, p.b.status}}
}
