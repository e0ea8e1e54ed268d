package claim

import (
	"slices"
	"strings"
)

// polarity looks for a clause that the first sentence forbids and the second asks for.
func (p pair) polarity() Verdict {
	var best Verdict
	if p.a.Has(gate) && (p.b.Has(gate|Condition) || p.within < 0.9) || p.b.Has(gate) && p.within < 0.9 {
		return best
	}
	for _, w := range p.a.words {
		if !w.is(focus) || p.a.find(w.term).traits&affirmed != 0 && w.is(aside) {
			continue
		}
		asked, ok := p.b.affirming(w.term)
		covered, weight := p.clauseAffirmed(w.clause)
		if !ok || covered < 0.55 {
			continue
		}
		strength := covered * (p.alike + p.within) / 2
		if weight < 1.5 {
			strength *= 0.8
		}
		if strength < 0.2 || strength <= best.Strength || p.subjectsDiffer(nil) {
			continue
		}
		firm := covered >= 0.8 && p.alike >= 0.5 && p.shared >= 1.5 && !p.either(gate|Past|Condition) && (!p.b.Has(Denies) || p.opposedBothWays()) && !p.oneIsScoped()
		best = Verdict{Relation: Polarity, Strength: strength, Firm: firm, Deciding: [2]string{p.a.denial(w), p.b.quote(asked)}}
	}
	return best
}

// opposedBothWays is true of "use X, not Y" against "use Y, not X". Two denials that are not so crossed may be one denial in two wordings.
func (p pair) opposedBothWays() bool {
	return slices.ContainsFunc(p.b.Terms, func(t Weighted) bool {
		return t.traits&focus != 0 && p.a.find(t.Term).traits&(affirmed|denied) == affirmed
	})
}

// bannedName looks for a rare piece of code that the first sentence rules out and the second
// uses. Two such sentences often share no other word, so this is never firm.
func (p pair) bannedName() Verdict {
	var best Verdict
	if !p.a.Has(not) || !p.a.Has(Rule) || p.b.Has(Denies) || p.alike >= 0.6 {
		return best
	}
	for _, w := range p.a.words {
		own := p.a.find(w.term)
		if !w.is(denied) || !w.is(named) || w.is(implied|aside) || own.traits&affirmed != 0 {
			continue
		}
		used, ok := p.b.affirming(w.term)
		if strength := own.Weight * own.Weight * (0.35 + 0.65*p.within); ok && !used.is(implied) && strength > best.Strength {
			best = Verdict{Relation: Polarity, Strength: strength, Deciding: [2]string{p.a.denial(w), p.b.quote(used)}}
		}
	}
	return best
}

// affirming returns a word that has the term, if the sentence never denies it.
func (c *Claim) affirming(term Term) (word, bool) {
	if c.find(term).traits&(affirmed|denied|aside) != affirmed {
		return word{}, false
	}
	return c.words[slices.IndexFunc(c.words, func(w word) bool { return w.term == term })], true
}

// clauseAffirmed is the share and the weight of a denied clause that the second sentence affirms.
func (p pair) clauseAffirmed(clause uint16) (share, weight float32) {
	var total float32
	for _, w := range p.a.words {
		if w.clause != clause || !w.is(denied) {
			continue
		}
		own := p.a.find(w.term).Weight
		total += own
		if p.b.find(w.term).traits&affirmed != 0 {
			weight += own
		}
	}
	return weight / total, weight
}

// denial quotes a denied word with the denial, when that stands just before it.
func (c *Claim) denial(w word) string {
	start := w.start
	for _, cue := range c.denials {
		if cue <= w.start && w.start-cue <= int32(len("should not use the ")) {
			start = cue
		}
	}
	return c.Text[start:w.end]
}

// oneIsScoped is true when one sentence names a place, such as staging, and the other does not.
func (p pair) oneIsScoped() bool {
	scoped := func(a, b *Claim) bool {
		return slices.ContainsFunc(a.values, func(v value) bool { return v.kind == scopeValue && !b.mentions(v.word.term) })
	}
	return scoped(p.a, p.b) || scoped(p.b, p.a)
}

// rivalOf returns the second sentence's value for the slot of v, if the two
// sentences agree on no value for that slot.
func (p pair) rivalOf(v value) (value, bool) {
	var rival value
	if v.word.is(denied) && v.kind != scopeValue && v.kind != numberValue && v.kind != dateValue {
		return rival, false
	}
	for _, theirs := range p.b.values {
		if !p.sameSlot(v, theirs) || theirs.word.is(denied) && v.kind != scopeValue && v.kind != numberValue && v.kind != dateValue {
			continue
		}
		if slices.ContainsFunc(p.a.values, func(ours value) bool {
			return agrees(ours, theirs) && (v.kind == scopeValue || ours.word.is(denied) == theirs.word.is(denied))
		}) {
			return value{}, false
		}
		if rival.kind == noValue && !agrees(v, theirs) {
			rival = theirs
		}
	}
	return rival, rival.kind != noValue
}

func (p pair) sameSlot(a, b value) bool {
	if a.kind != b.kind || a.slot == b.slot {
		return a.kind == b.kind
	}
	// A lone number with nothing beside it may measure whatever the other does.
	return a.kind == numberValue && (a.slot == bareNumber || b.slot == bareNumber) && p.a.count(numberValue) == 1 && p.b.count(numberValue) == 1
}

func (c *Claim) count(kind valueKind) int {
	count := 0
	for _, v := range c.values {
		if v.kind == kind {
			count++
		}
	}
	return count
}

// agrees is also true of 3.12 and 3.12.1, of a date with and without its year, and of a path and its end.
func agrees(a, b value) bool {
	if len(a.is) > len(b.is) {
		a, b = b, a
	}
	switch a.kind {
	case numberValue:
		return a.is == b.is || strings.HasPrefix(b.is, a.is+".")
	case dateValue, placeValue:
		return strings.HasSuffix(b.is, a.is) || strings.HasPrefix(b.is, a.is+"/")
	}
	return a.is == b.is
}

// clash returns the first two values that disagree, and in how many slots any do.
func (p pair) clash() (first [2]value, slots int) {
	var seen []string
	for _, v := range p.a.values {
		if v.kind == scopeValue || slices.Contains(seen, v.slot) {
			continue
		}
		if rival, ok := p.rivalOf(v); ok {
			if seen = append(seen, v.slot); len(seen) == 1 {
				first = [2]value{v, rival}
			}
		}
	}
	return first, len(seen)
}

// twoValues looks for one subject with two values. Sentences that differ in
// several values are about several subjects.
func (p pair) twoValues() Verdict {
	clash, slots := p.clash()
	ours, theirs := clash[0], clash[1]
	if slots != 1 || ours.kind == dateValue && (!p.either(Deadline|Schedule) || p.either(Past|Done)) {
		return Verdict{}
	}
	skip := []word{ours.word, theirs.word}
	restA, restB := p.a.massWithout(ours), p.b.massWithout(theirs)
	if restA <= 0 || restB <= 0 || p.subjectsDiffer(skip) {
		return Verdict{}
	}
	alike, within := min(1, p.shared/geometricMean(restA, restB)), min(1, p.shared/min(restA, restB))
	strength := (alike + within) / 2
	if p.meaning > closeMeaning {
		strength += (p.meaning - closeMeaning) / 2
	}
	v := Verdict{Relation: TwoValues, Strength: min(1, strength), Deciding: [2]string{p.a.quote(ours.word), p.b.quote(theirs.word)}}
	least, firm := float32(0.4), float32(0.6)
	switch ours.kind {
	case rivalValue:
		v.Relation, v.Job, least, firm = Rivals, ours.slot, 0.25, 0.5
	case placeValue:
		// A path that opens its sentence is the subject, not a value.
		if lead, _ := p.a.lead(nil); lead.term == ours.word.term {
			return Verdict{}
		}
		least, firm = 0.5, 0.85
	}
	if strength < least {
		return Verdict{}
	}
	v.Firm = (alike+within)/2 >= firm && !p.either(Past|Example|Change) && !p.oneIsScoped()
	return v
}

// massWithout is the weight of a sentence without its values for one slot.
func (c *Claim) massWithout(like value) float32 {
	mass := c.Mass
	for _, t := range c.Terms {
		if slices.ContainsFunc(c.values, func(v value) bool { return v.slot == like.slot && v.word.term == t.Term }) {
			mass -= t.Weight
		}
	}
	return mass
}

// openDone looks for work that is open in the first sentence and done in the second.
func (p pair) openDone() Verdict {
	if !p.a.Has(Open) || p.a.Has(Done) || !p.b.Has(Done) || p.b.Has(Open) || p.either(Condition|gate) {
		return Verdict{}
	}
	strength := (p.alike + p.within) / 2
	if strength < 0.28 || p.shared < 1.2 || p.subjectsDiffer(nil) || p.fillsOneTemplate() {
		return Verdict{}
	}
	return Verdict{
		Relation: OpenDone, Strength: strength, Firm: strength >= 0.5 && p.shared >= 1.5,
		Deciding: [2]string{p.a.status, p.b.status},
	}
}

// superseded looks for something that the first sentence says is gone and the second still uses.
func (p pair) superseded() Verdict {
	c := p.a.change
	if c == nil || p.b.Has(Change|Gone|Past) || c.replaced && p.b.mentions(c.successor.term) {
		return Verdict{}
	}
	used, ok := p.b.affirming(c.old.term)
	if !ok || used.is(implied) {
		return Verdict{}
	}
	sameKind := c.replaced && (c.old.is(valued) && c.successor.is(valued) || c.old.is(named) && c.successor.is(named))
	if !sameKind && !c.old.is(named|valued) && p.within < 0.5 {
		return Verdict{}
	}
	return Verdict{
		Relation: Superseded, Strength: 0.3 + p.within/2, Firm: sameKind && !p.a.Has(Condition|Open|Example),
		Deciding: [2]string{p.a.quote(c.old), p.b.quote(used)},
	}
}
