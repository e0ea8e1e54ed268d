package stale

import (
	"regexp"
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

var (
	number = regexp.MustCompile(`\bv?(\d+(?:[._,]\d+)*)`)
	// versioned matches "React 18", "`zod@4.1`" and "Version: 2.1.0", and not a bound such as "Node 18+".
	versioned = regexp.MustCompile("(@?[A-Za-z][\\w./-]*)[`*:]*[ @][`*(^~]*v?(\\d+(?:\\.\\d+)*)(?:[^\\w+%.-]|\\.x|\\.?$)")
)

// settings returns the numbers that the sentence gives to a constant, and the versions that it gives to anything.
func (s *statement) settings() (found []citation) {
	if s.part == inCode || !strings.ContainsAny(s.text, "0123456789") {
		return nil
	}
	cite := func(name string, start, end int) {
		value := strings.NewReplacer("_", "", ",", "").Replace(s.text[start:end])
		question := gitfacts.Question{Kind: gitfacts.Setting, Name: name, Detail: value}
		found = append(found, citation{Question: question, start: start, end: end})
	}
	for t := range s.tokens() {
		if gitfacts.IsIdentifier(t.text) || strings.EqualFold(t.text, "version") && t.code && s.has(current) {
			for _, at := range number.FindAllStringSubmatchIndex(s.text, -1) {
				cite(t.text, at[2], at[3])
			}
		}
	}
	for _, at := range versioned.FindAllStringSubmatchIndex(s.text, -1) {
		name := s.text[at[2]:at[3]]
		if name[0] != '@' {
			name = name[strings.LastIndexByte(name, '/')+1:]
		}
		// A manifest's "version" is the project's own, and most sentences that give one date an event by it.
		if !s.follows(since, at[0], 0) && (!strings.EqualFold(name, "version") || s.follows(current, at[0], 1)) {
			cite(name, at[4], at[5])
		}
	}
	return found
}

// changedSettings reports a value that the repository once had, and has since changed.
func (c *checker) changedSettings(s *statement) {
	settings := s.settings()
	for _, cited := range settings {
		fact := c.facts[cited.Question]
		knowsBetter := slices.ContainsFunc(settings, func(other citation) bool {
			return other.Name == cited.Name && c.facts[other.Question].State == gitfacts.Present
		})
		if fact.State != gitfacts.Gone || knowsBetter || s.doc.knowsValue(cited.Name, fact.Successor) {
			continue
		}
		c.report(s.doc.entry, s.evidence(s.text[cited.start:cited.end]), cause{
			key: "changed " + strings.ToLower(cited.Name), since: fact.Commit.When, rule: ruleChanged, firm: s.timeless(),
			commit:   fact.Commit.Hash,
			headline: memory.Say("%s is now %s, not %s", cited.Name, fact.Successor, cited.Detail),
			reason:   memory.Say("Commit %s changed %s from %s on %s: %s", around(fact.Commit, cited.Name, cited.Detail)...),
			proof:    lineProof(fact.Line, fact.Successor),
		})
	}
}

// knowsValue reports whether the entry gives a name its present value, or the start of that version.
func (d *document) knowsValue(name, value string) bool {
	return slices.ContainsFunc(d.statements, func(s *statement) bool {
		return audit.ContainsName(s.text, name) && slices.ContainsFunc(number.FindAllStringSubmatch(s.text, -1), func(n []string) bool {
			return strings.HasPrefix(value+".", n[1]+".")
		})
	})
}
