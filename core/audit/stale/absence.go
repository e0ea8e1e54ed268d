package stale

import (
	"maps"
	"strings"
	"sync"

	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// markers maps what a note may say a project lacks to the files that show it has one.
var markers = sync.OnceValue(func() map[string][]string { return maps.Collect(wordList("markers")) })

// absences reads "there is no Makefile", "no CI exists" and "`docs/api.md` does not exist yet".
func (s *statement) absences() (found []citation) {
	if !s.has(missing|denies) || s.has(condition) || s.part == inCode {
		return nil
	}
	for t := range s.tokens() {
		paths := markers()[strings.ToLower(t.text)]
		if paths == nil && t.code && strings.Contains(t.text, "/") && isPath(t.text, t.code) {
			paths = []string{strings.Trim(t.text, "/")}
		}
		if paths == nil || !s.calledAbsent(t) {
			continue
		}
		for _, path := range paths {
			found = append(
				found,
				citation{gitfacts.Question{Kind: gitfacts.Path, Name: path}, t.start, t.end(), t.code},
			)
		}
	}
	return found
}

// calledAbsent is false of "there are no CI changes" and of "`docs/` has no index".
func (s *statement) calledAbsent(t token) bool {
	rest := strings.TrimLeft(lowerASCII(s.text[t.end():]), "`* ")
	exists, ends := startsWith(rest, "exists") || startsWith(rest, "yet"), rest == "" || !isWordByte(rest[0])
	if s.follows(missing, t.start, 0) && (exists || ends) || s.follows(denies, t.start, 0) && exists {
		return true
	}
	for _, found := range s.signs {
		if found.cue == missing && found.start >= t.end() && isShort(s.text[t.end():found.start], 0) {
			return isShort(strings.Replace(s.text[found.end:], "yet", "", 1), 0)
		}
	}
	return false
}

// nowPresent reports a claim that something is missing which the repository has.
func (c *checker) nowPresent(s *statement) {
	for _, cited := range s.absences() {
		if fact := c.facts[cited.Question]; fact.State != gitfacts.Present || fact.File != cited.Name {
			continue
		}
		written := s.text[cited.start:cited.end]
		c.report(s.doc.entry, s.evidence(written), cause{
			key: "exists " + cited.Name, since: s.doc.entry.Updated, rule: ruleNowExists, firm: true,
			headline: memory.Say("%s exists now", cited.Name),
			reason:   memory.Say("It says that there is no %s, and the repository has %s", written, cited.Name),
		})
		return
	}
}
