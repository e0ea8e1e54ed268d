package bundle

import (
	"slices"

	"memtend/core/memory"
)

// How a match's score compares with the best one's.
const (
	tieShare   = 0.95 // from here up, it may as well be the best
	rivalShare = 0.9  // from here up, it leaves a weak best match in doubt
	closeShare = 0.85 // from here up, it gives text
	hookShare  = 0.8  // below this, a bundle that nobody asked for ends
	namedShare = 0.7  // from here up, it is worth a line if it names the task
	leastShare = 0.55 // below this, relevance has dropped and the bundle ends
)

// strongScore is where a match becomes strong. Below it, about half of the best matches are beside the point.
const strongScore = 0.38

// sureByMeaning is the score from which a best match shuts out weaker ones when meaning counts,
// since that lifts the wrong notes too.
const sureByMeaning = 0.55

// The most characters that an entry gets. One that needs more is shortened.
const (
	tinyEntry   = 400 // hardly longer than a line with its path
	closeMatch  = 2500
	shortNote   = 1200
	unaskedText = 4000
	tiedMatch   = 4000
	longNote    = 8000 // past this, a note has many subjects
)

// spareMatches are compared besides those wanted, to stand in for repeats and for what is out of date.
const spareMatches = 2

// wish is an entry that is to go in, and how many characters it may take.
type wish struct {
	*candidate
	limit int
	// weaker says that it follows a better match for the task.
	weaker bool
}

// contenders returns the first matches, which could go in, and omits the rest.
func (p *packer) contenders(matches []*candidate) (kept []*candidate) {
	slots := p.slots(spareMatches)
	for _, c := range matches {
		left, mayPass := slots.of(c), len(p.passed) < maxMisses
		switch {
		case *left <= 0 && mayPass:
			p.passed = append(p.passed, passedOver{c, memory.Say("past top_k")})
		case *left <= 0:
		case p.Unasked && p.Relevance != nil && p.byChance(c):
			p.passed = append(p.passed, passedOver{c, memory.Say("shares only one word with the task")})
		default:
			kept = append(kept, c)
		}
		*left--
	}
	return kept
}

// slots counts the matches that are still wanted. With no task, standing preferences have places of their own.
type slots struct {
	preferences, others int
	apart               bool
}

func (p *packer) slots(spare int) *slots {
	switch {
	case p.Relevance != nil:
		return &slots{others: p.TopK + spare}
	case p.narrowed(): // all of a kind or tag were asked for
		const shortestBlock = 30
		return &slots{others: p.MaxChars / shortestBlock}
	}
	return &slots{preferences: 2*p.TopK + spare, others: p.TopK + spare, apart: true}
}

func (s *slots) of(c *candidate) *int {
	if s.apart && c.IsPreference() {
		return &s.preferences
	}
	return &s.others
}

// current leaves out the matches that are wholly out of date, and lets a newer entry stand for one that it repeats.
func (p *packer) current(matches, fixed []*candidate) []*candidate {
	present := slices.Concat(fixed, matches)
	matches = slices.DeleteFunc(matches, func(c *candidate) bool {
		if p.doubts.outdated[c.ID] {
			p.passed = append(p.passed, passedOver{c, memory.Say("out of date")})
			return true
		}
		for _, id := range p.doubts.newer[c.ID] {
			at := slices.IndexFunc(present, func(other *candidate) bool { return other.ID == id })
			if at >= 0 && !p.doubts.outdated[id] && !slices.Contains(p.Dropped, id) {
				present[at].score = max(present[at].score, c.score)
				p.passed = append(p.passed, passedOver{c, repeatOf(present[at])})
				return true
			}
		}
		return false
	})
	slices.SortStableFunc(matches, func(a, b *candidate) int {
		if p.Relevance == nil && a.IsPreference() != b.IsPreference() {
			if a.IsPreference() {
				return -1
			}
			return 1
		}
		return bestFirst(a, b)
	})
	return matches
}

// wishes takes matches in order until relevance drops.
func (p *packer) wishes(matches []*candidate) (wishes []wish) {
	slots, least := p.slots(0), leastShare
	if p.Unasked {
		least = hookShare
	}
	for rank, c := range matches {
		share := c.score / matches[0].score
		switch left := slots.of(c); {
		case *left <= 0:
			p.passed = append(p.passed, passedOver{c, memory.Say("past top_k")})
		case p.Relevance != nil && p.MinScore > 0 && share < least:
			p.passed = append(p.passed, passedOver{c, memory.Say("far behind the best match")})
		case p.Relevance != nil && p.MinScore > 0 && rank > 0 && !p.belongs(c, matches[0]):
			*left-- // one that is weaker still must not take its place
			p.passed = append(p.passed, passedOver{c, memory.Say("less to the point than the best match")})
		case p.Relevance != nil && rank == 0:
			*left--
			wishes = append(wishes, wish{candidate: c, limit: p.bestLimit(matches)})
		default:
			*left--
			wishes = append(wishes, wish{c, p.limit(c, rank, share), p.Relevance != nil})
		}
	}
	return wishes
}

// bestLimit is for the best match for a task. A weak one with a rival is wrong two times in three.
func (p *packer) bestLimit(matches []*candidate) int {
	const textShare = 2 // half of a frugal budget is always left for later lines
	best := matches[0]
	weak := best.score < strongScore
	inDoubt := weak && len(matches) > 1 && matches[1].score/best.score >= rivalShare
	switch {
	case p.Unasked && weak, inDoubt && p.byChance(best):
		return tinyEntry
	case p.Unasked:
		return max(tinyEntry, min(unaskedText, p.MaxChars/textShare))
	case inDoubt:
		return closeMatch
	case p.measure(best.Text) > longNote:
		return longNote
	}
	return p.MaxChars
}

// limit is for any other match.
func (p *packer) limit(c *candidate, rank int, share float64) int {
	const closeRanks = 3
	switch hasTask := p.Relevance != nil; {
	case p.Unasked:
	case !hasTask && (c.IsPreference() && rank < p.TopK || p.narrowed()):
		return closeMatch
	case !hasTask || rank >= closeRanks || share < closeShare || !p.onSubject(c):
	case c.score >= strongScore && share >= tieShare:
		return tiedMatch
	case c.score >= strongScore:
		return closeMatch
	case share >= tieShare:
		return shortNote
	}
	return tinyEntry
}

func repeatOf(c *candidate) memory.Message { return memory.Say("repeats the newer %s", c.ID) }
