package claim

import (
	"iter"
	"slices"
)

const denials = not | notAfter | instead | without

// clauses yields the tokens of each clause.
func clauses(tokens []token) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for len(tokens) > 0 {
			end := 1
			for end < len(tokens) && tokens[end].clause == tokens[0].clause {
				end++
			}
			if !yield(tokens[:end]) {
				return
			}
			tokens = tokens[end:]
		}
	}
}

func indexCue(tokens []token, cues Cue) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.cue&cues != 0 })
}

// markDenials marks the words that the sentence forbids or denies, and returns its cues.
func markDenials(tokens []token) Cue {
	var cues Cue
	listing := false
	for clause := range clauses(tokens) {
		switch at := indexCue(clause, denials); {
		case at >= 0:
			cues |= denyClause(clause, at)
			listing = clause[len(clause)-1].is(denied)
		case listing && continuesList(clause):
			deny(clause)
			setFocus(clause)
		default:
			listing = false
			denyOrigin(clause)
		}
		for _, t := range clause {
			if t.cue&done != 0 && t.is(denied) { // "is not fixed"
				t.cue = open
			}
			cues |= t.cue
		}
	}
	return cues
}

// denyClause applies the denial at the given token, and returns what that adds to the cues.
func denyClause(clause []token, at int) Cue {
	cues, end := Denies, len(clause)
	for i := at + 1; i < end; i++ {
		// "Never push without asking" and "不测试不许合并" allow the deed on a condition.
		if clause[i].cue&(gate|without) != 0 || clause[i].cue&not != 0 && clause[i].kind == charAtom {
			cues, end = cues|gate, i
		} else if clause[i].cue&instead != 0 {
			end = i
		}
	}
	before, after := clause[:at], clause[at+1:end]
	deny(after)
	if clause[at].cue&not != 0 {
		deny(before)
	}
	if slices.ContainsFunc(after, token.topical) {
		setFocus(after)
	} else if clause[at].cue&not != 0 { // "console.log is banned"
		setFocus(before)
	}
	return cues
}

// denyOrigin denies X in "moved from X to Y".
func denyOrigin(clause []token) {
	if at := indexCue(clause, from); at >= 0 && at+1 < len(clause) && indexCue(clause, moved) >= 0 {
		deny(clause[at+1 : at+2])
		setFocus(clause[at+1 : at+2])
	}
}

func deny(tokens []token) {
	for i := range tokens {
		tokens[i].traits = tokens[i].traits&^affirmed | denied
	}
}

// setFocus marks the first token with a topic.
func setFocus(tokens []token) {
	if at := slices.IndexFunc(tokens, token.topical); at >= 0 {
		tokens[at].traits |= focus
	}
}

// continuesList is true of the later items in "no passwords, tokens or keys".
func continuesList(clause []token) bool {
	if clause[0].text != "," || indexCue(clause, grammar) >= 0 {
		return false
	}
	return len(clause) == 2 || slices.ContainsFunc(clause, func(t token) bool { return t.text == "or" })
}
