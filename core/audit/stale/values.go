package stale

import (
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// numbers returns those that start a word or follow its "v": 5, 1,000, 2.1.0.
func (s *statement) numbers() (found []token) {
	text := s.text
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isDigit(text[at]) {
			at++
			if at+1 < len(text) && strings.IndexByte("._,", text[at]) >= 0 && isDigit(text[at+1]) {
				at++
			}
		}
		before := strings.TrimSuffix(text[:start], "v")
		inRange := strings.HasSuffix(before, "–") || strings.HasPrefix(text[at:], "–")
		if at > start && !inRange && (before == "" || !isWordByte(before[len(before)-1])) {
			found = append(found, token{text: text[start:at], start: start})
		}
	}
	return found
}

// versioned returns the name in "React 18", "`zod@4.1`" and "Version: 2.1.0".
// A bound such as "Node 18+" and a measure such as "in 20ms" have none.
func (s *statement) versioned(number token) (name token) {
	before := strings.TrimRight(strings.TrimSuffix(s.text[:number.start], "v"), "`*(^~")
	after := s.text[number.end():]
	if !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "@") ||
		after != "" && (isWordByte(after[0]) || after[0] == '+' || after[0] == '%') {
		return token{}
	}
	before = strings.TrimRight(before[:len(before)-1], "`*:")
	start := len(before)
	for start > 0 && (isWordByte(before[start-1]) || strings.IndexByte("./@", before[start-1]) >= 0) {
		start--
	}
	name = token{text: before[start:], start: start}
	if !strings.HasPrefix(name.text, "@") { // a module goes by the end of its path
		name.text = name.text[strings.LastIndexByte(name.text, '/')+1:]
	}
	return name
}

// settings returns the numbers that the sentence gives to a constant, and the versions that it gives to anything.
func (s *statement) settings() (found []citation) {
	numbers := s.numbers()
	if s.part == inCode || len(numbers) == 0 {
		return nil
	}
	cite := func(name string, number token) {
		value := strings.ReplaceAll(strings.ReplaceAll(number.text, "_", ""), ",", "")
		question := gitfacts.Question{Kind: gitfacts.Setting, Name: name, Detail: value}
		found = append(found, citation{Question: question, start: number.start, end: number.end()})
	}
	for t := range s.tokens() {
		if gitfacts.IsIdentifier(t.text) || strings.EqualFold(t.text, "version") && t.code && s.has(current) {
			for _, number := range numbers {
				cite(t.text, number)
			}
		}
	}
	for _, number := range numbers {
		name := s.versioned(number)
		// A manifest's "version" is the project's own, and most sentences that give one date an event by it.
		dates := strings.EqualFold(name.text, "version") && !s.follows(current, name.start, 1)
		if name.text != "" && !dates && !s.follows(since, name.start, 0) {
			cite(name.text, number)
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
		inRange := strings.HasSuffix(s.text[:cited.start], "^") && sameMajor(cited.Detail, fact.Successor)
		if fact.State != gitfacts.Gone || knowsBetter || inRange || s.mentions() ||
			s.doc.knowsValue(cited.Name, fact.Successor) {
			continue
		}
		written := s.text[cited.start:cited.end]
		known := c.report(s.doc.entry, s.evidence(written), cause{
			rename: &memory.Rename{From: written, To: fact.Successor},
			key:    "changed " + strings.ToLower(cited.Name), commit: fact.Commit.Hash,
			since: fact.Commit.When, rule: memory.ValueChanged, firm: true,
			headline: memory.Say("%s is now %s, not %s", cited.Name, fact.Successor, cited.Detail),
			reason: memory.Say(
				"Commit %s changed %s from %s on %s: %s",
				around(fact.Commit, cited.Name, cited.Detail)...),
			proof: lineProof(fact.Line, fact.Successor),
		})
		// A version brings facts of its own, and among several numbers the others may depend on this one.
		assigned := strings.HasSuffix(strings.TrimRight(s.text[:cited.start], " =:"), cited.Name)
		plain := gitfacts.IsIdentifier(cited.Name) && !strings.Contains(written, ".") &&
			(len(s.numbers()) == 1 || assigned && strings.Count(s.text, written) == 1)
		if known != nil && known.rename != nil && (!plain || known.rename.From != written) {
			known.rename = nil
		}
	}
}

// sameMajor reports whether a range such as ^1.2.0 takes in a later version.
func sameMajor(least, version string) bool {
	major, _, _ := strings.Cut(least, ".")
	return major != "0" && strings.HasPrefix(version, major+".")
}

// knowsValue reports whether the entry gives a name its present value, or the start of that version.
func (d *document) knowsValue(name, value string) bool {
	starts := func(number token) bool { return strings.HasPrefix(value+".", number.text+".") }
	return slices.ContainsFunc(d.statements, func(s *statement) bool {
		return audit.ContainsName(s.text, name) && slices.ContainsFunc(s.numbers(), starts)
	})
}
