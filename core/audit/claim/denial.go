package claim

import (
	"iter"
	"slices"
)

const denials = not | notAfter | instead | without | missing | Gone | dropped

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

// markDenials marks the words that the sentence forbids or denies, and returns its cues.
func markDenials(tokens []token) Cue {
	var cues Cue
	listing := false
	for clause := range clauses(tokens) {
		at := slices.IndexFunc(clause, func(t token) bool { return t.cue&denials != 0 })
		switch {
		case at >= 0:
			cues |= denyClause(clause, at)
			listing = clause[len(clause)-1].is(denied)
		case listing && continuesList(clause):
			deny(clause)
			setFocus(clause)
		default:
			listing = false
		}
		for _, t := range clause {
			if t.cue&Done != 0 && t.is(denied) { // "is not fixed"
				t.cue = Open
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
	whole := clause[at].cue&(not|Gone) != 0
	if !setFocus(after) && (whole || clause[at].cue&missing != 0) {
		setFocus(before)
		whole = true
	}
	if whole {
		deny(before)
	}
	return cues
}

func deny(tokens []token) {
	for i := range tokens {
		tokens[i].traits = tokens[i].traits&^affirmed | denied
	}
}

// setFocus marks the first token with a topic, and reports whether there is one.
func setFocus(tokens []token) bool {
	at := slices.IndexFunc(tokens, token.topical)
	if at >= 0 {
		tokens[at].traits |= focus
	}
	return at >= 0
}

// continuesList is true of the later items in "no passwords, tokens or keys".
func continuesList(clause []token) bool {
	if clause[0].text != "," {
		return false
	}
	count := 0
	for _, t := range clause {
		if t.cue&^Past != 0 {
			return false
		}
		if t.meaning != "" {
			count++
		}
	}
	return count == 1 && len(clause) == 2 || slices.ContainsFunc(clause, func(t token) bool { return t.text == "or" })
}
