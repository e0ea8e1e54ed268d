package stale

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

var pullRequest = regexp.MustCompile(`(?i)\b(?:PR|pull request)(?: ?#| )(\d+)`) // PR2 is a step of a plan

// openWork returns the pull requests and branches of a sentence that calls its work open.
func (s *statement) openWork() (found []citation) {
	if !s.has(open) || s.has(done|condition) {
		return nil
	}
	for _, at := range pullRequest.FindAllStringSubmatchIndex(s.text, -1) {
		question := gitfacts.Question{Kind: gitfacts.PullRequest, Name: s.text[at[2]:at[3]]}
		found = append(found, citation{Question: question, start: at[0], end: at[1]})
	}
	for t := range s.tokens() {
		// Branches with plain names, such as develop, are merged again and again.
		if strings.Contains(t.text, "/") && isPath(t.text, true) || t.code && strings.Contains(t.text[1:], "-") {
			found = append(
				found,
				citation{gitfacts.Question{Kind: gitfacts.Branch, Name: t.text}, t.start, t.end(), t.code},
			)
		}
	}
	return found
}

// mergedWork reports a pull request or branch that is called open, and that git has merged.
func (c *checker) mergedWork(s *statement) {
	for _, cited := range s.openWork() {
		fact, name := c.facts[cited.Question], s.text[cited.start:cited.end]
		// Work that is open after a merge, in a note that knows of the merge, is other work.
		knows := slices.ContainsFunc(s.doc.statements, func(other *statement) bool {
			return other.has(done) && audit.ContainsName(other.text, name)
		})
		if fact.State != gitfacts.Gone || knows {
			continue
		}
		c.report(s.doc.entry, s.evidence(name), cause{
			key: "merged " + fact.Commit.Hash, since: fact.Commit.When, rule: ruleMerged, firm: true,
			commit:   fact.Commit.Hash,
			headline: memory.Say("%s was merged", name),
			reason:   memory.Say("Commit %s merged %s on %s: %s", around(fact.Commit, name)...),
		})
	}
}

// partOfWork matches what stands before "complete" in "Phase 2 complete", and no date.
var partOfWork = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Za-z] ?\d\d?[a-z]?[ *:]*$`)
})

// stamp returns the word with which a paragraph opens to mark its note's work as done:
// in capitals, alone, or after "Status".
func (s *statement) stamp() string {
	const mostWordsBefore = 2
	if s.part != inBody || !s.opens || s.item && !s.gist() || s.has(open|condition) {
		return ""
	}
	for _, found := range s.signs {
		before, word, after := s.text[:found.start], s.text[found.start:found.end], strings.TrimLeft(
			s.text[found.end:],
			"*",
		)
		if found.cue != done || s.follows(denies, found.start, 1) || partOfWork().MatchString(before) {
			continue
		}
		shouted := isWordByte(word[0]) && before+word == strings.ToUpper(before+word) &&
			isShort(before, mostWordsBefore)
		alone := isShort(before, 0) &&
			(after == "" || after[0] != ' ' && strings.ContainsAny(firstWord(after), ".:。：（"))
		if s.givesStatus() && s.gist() || shouted || alone && s.gist() {
			return word
		}
	}
	return ""
}

func (s *statement) givesStatus() bool {
	return startsWith(strings.TrimLeft(lowerASCII(s.text), "*"), "status")
}

// finishedWork reports a note whose first or last paragraph calls its work done,
// while its top or its index line does not.
func (c *checker) finishedWork(doc *document) {
	entry := doc.entry
	if entry.Shape != memory.Note || entry.Sticky || entry.Traits().Instructs {
		return
	}
	last := 0
	for _, s := range doc.statements {
		last = max(last, s.block)
	}
	at := slices.IndexFunc(
		doc.statements,
		func(s *statement) bool { return (s.gist() || s.block == last) && s.stamp() != "" },
	)
	if at < 0 {
		return
	}
	closing, announced := doc.statements[at], false
	for _, s := range doc.statements {
		if s == closing || !s.gist() {
			continue
		}
		announced = announced || s.has(done|open)
		if s.has(open) && !s.has(done) {
			c.report(entry, s.evidence(s.words(open)), cause{
				key: "closed " + entry.ID, since: entry.Updated, rule: ruleClosed, firm: true,
				headline: memory.Say("Done by now: %s", audit.Brief(entry.Title)),
				reason:   memory.Say("It calls work open that %s says is done", audit.Label(entry)),
				proof:    []memory.Evidence{closing.proof(closing.stamp())},
			})
		}
	}
	lesson := entry.IsPreference() || entry.Kind == "reference"
	// A note with a status tracks work. A bare "FIXED" often heads what the work taught.
	tracksWork := closing.givesStatus() || closing.isWholeEntry()
	if announced || lesson || !closing.gist() || !tracksWork {
		return
	}
	whole := closing.evidence(closing.stamp())
	whole.Whole = true
	c.report(entry, whole, cause{
		key: "finished " + entry.ID, since: entry.Updated, rule: ruleFinished,
		headline: memory.Say("Finished: %s", audit.Brief(entry.Title)),
		reason:   memory.Say("It is marked \"%s\", which its index line does not say", closing.stamp()),
	})
}
