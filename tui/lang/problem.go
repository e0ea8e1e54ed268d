package lang

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Problem translates the finished text of an error, a warning or a line of doctor, by finding the formats that
// made it. Those stay plain English in core, where caches, JSON and models get them too.
//
// Values are copied as they are. Only where a translation has %w is the value read as a problem in its turn.
func (l Language) Problem(english string) string {
	if l.IsEnglish() {
		return english
	}
	lines := strings.Split(english, "\n")
	for i, line := range lines {
		lines[i] = (&reader{l, map[string]reading{}}).read(line).text
	}
	return strings.Join(lines, "\n")
}

// verb is a place for a value in a format.
type verb struct {
	value  int // which one, from 0
	letter byte
}

// template is a format in pieces: a literal before each verb, and one at the end.
type template struct {
	literals []string
	verbs    []verb
}

var verbSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(?:\[(\d)\])?[-#\d.]*([a-z%])`) })

func parse(format string) template {
	t, end, next := template{literals: []string{""}}, 0, 0
	for _, at := range verbSyntax().FindAllStringSubmatchIndex(format, -1) {
		t.literals[len(t.verbs)] += format[end:at[0]]
		end = at[1]
		if format[at[4]] == '%' {
			t.literals[len(t.verbs)] += "%"
			continue
		}
		if at[2] >= 0 {
			next = int(format[at[2]] - '1')
		}
		t.verbs, t.literals = append(t.verbs, verb{next, format[at[4]]}), append(t.literals, "")
		next++
	}
	t.literals[len(t.verbs)] += format[end:]
	return t
}

// pattern is one format with its translation.
type pattern struct {
	english, translated template
	letters             int // in the English literals
}

func patterns(translations map[string]string) (all []pattern) {
	for _, format := range slices.Sorted(maps.Keys(translations)) {
		english := parse(format)
		all = append(all, pattern{english, parse(translations[format]), letters(strings.Join(english.literals, ""))})
	}
	// Of two readings that account for as much, the first is taken.
	slices.SortStableFunc(all, func(a, b pattern) int { return b.letters - a.letters })
	return all
}

func letters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// fill yields each set of values with which the template prints a text.
func (t template) fill(text string, values []string, yield func(values []string)) {
	at := len(values)
	rest, fits := strings.CutPrefix(text, t.literals[at])
	if !fits {
		return
	}
	if at == len(t.verbs) {
		if rest == "" {
			yield(values)
		}
		return
	}
	for end := range len(rest) + 1 {
		if strings.HasPrefix(rest[end:], t.literals[at+1]) && t.verbs[at].prints(rest[:end]) {
			t.fill(rest[end:], append(values, rest[:end]), yield)
		}
	}
}

func (v verb) prints(value string) bool {
	var err error
	switch v.letter {
	case 'q':
		_, err = strconv.Unquote(value)
	case 'd', 'g':
		_, err = strconv.ParseFloat(value, 64)
	}
	return err == nil
}

// reading is a translation of a text, with the number of its letters that formats account for.
type reading struct {
	text      string
	explained int
}

// reader reads one line, and remembers the parts that it has tried.
type reader struct {
	Language
	tried map[string]reading
}

// Past these a line is a tool's output and no sentence, and trying every way to cut it would be slow.
const (
	longestProblem = 2000 // bytes
	mostJoints     = 16   // colons and semicolons
)

// read takes the reading that accounts for most of the text.
func (r *reader) read(text string) reading {
	if known, ok := r.tried[text]; ok {
		return known
	}
	best := reading{text: text}
	if len(text) > longestProblem || strings.Count(text, ": ")+strings.Count(text, "; ") > mostJoints {
		return best
	}
	r.tried[text] = best
	if sentence := r.sentences[text]; sentence != "" && strings.Contains(text, " ") {
		best = reading{sentence, letters(text)}
	}
	for _, p := range r.problems {
		if found := r.readAs(p, text); found.explained > best.explained {
			best = found
		}
	}
	r.tried[text] = best
	return best
}

// readAs gives up where a value holds the format's own words, since it cannot tell whose they are.
func (r *reader) readAs(p pattern, text string) (best reading) {
	lacks := func(literal string) bool { return !strings.Contains(text, literal) }
	if literals := p.english.literals; slices.ContainsFunc(literals, lacks) ||
		!strings.HasSuffix(text, literals[len(literals)-1]) {
		return best
	}
	ambiguous := false
	p.english.fill(text, nil, func(values []string) {
		found := reading{p.translated.literals[0], p.letters}
		for i, verb := range p.translated.verbs {
			value := reading{text: values[verb.value]}
			if verb.letter == 'w' {
				value = r.read(value.text)
			}
			found.text += value.text + p.translated.literals[i+1]
			found.explained += value.explained
		}
		switch cmp.Compare(found.explained, best.explained) {
		case 1:
			best, ambiguous = found, false
		case 0:
			ambiguous = ambiguous || found.text != best.text
		}
	})
	if ambiguous {
		return reading{}
	}
	return best
}
