package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query is what a person typed into the search box.
type Query struct {
	// Filters are for the caller to apply: the index knows only words.
	Filters []Filter
	// MinScore is how much a document must bear on a question, as Rank scores it, to match without having every word.
	MinScore float64
	clauses  []clause
}

// Filter is a "name:value" or "-name:value" of a query. Its value may be empty while it is being typed.
type Filter struct {
	Name, Value string
	Negated     bool
}

// clause is one word or quoted phrase of a query.
type clause struct {
	text    string
	quoted  bool
	negated bool
	open    bool // still being typed: nothing follows it
}

// Parse reads a query. Every text is one: an unclosed quote runs to the end, and
// a "name:" that is not among filters is an ordinary word, as in a URL.
func Parse(text string, filters []string) Query {
	var q Query
	for {
		if text = strings.TrimLeftFunc(text, unicode.IsSpace); text == "" {
			return q
		}
		var c clause
		// --force and -> are things to find.
		if !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "->") {
			text, c.negated = strings.CutPrefix(text, "-")
		}
		name, rest := cutFilter(text, filters)
		c.text, text, c.quoted, c.open = cutValue(rest)
		switch {
		case name != "":
			q.Filters = append(q.Filters, Filter{name, c.text, c.negated})
		case strings.TrimSpace(c.text) != "":
			q.clauses = append(q.clauses, c)
		}
	}
}

// cutFilter also takes the full-width colon that a Chinese keyboard types.
func cutFilter(text string, filters []string) (name, rest string) {
	if colon := strings.IndexAny(text, ":："); colon > 0 {
		if name = strings.ToLower(text[:colon]); slices.Contains(filters, name) {
			_, size := utf8.DecodeRuneInString(text[colon:])
			return name, text[colon+size:]
		}
	}
	return "", text
}

func cutValue(text string) (value, rest string, quoted, open bool) {
	isQuote := func(r rune) bool { return r == '"' || r == '“' || r == '”' }
	ends := unicode.IsSpace
	if first, size := utf8.DecodeRuneInString(text); isQuote(first) {
		text, quoted, ends = text[size:], true, isQuote
	}
	end := strings.IndexFunc(text, ends)
	if end < 0 {
		return text, "", quoted, true
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	return text[:end], text[end+size:], quoted, false
}

// Words is the text that the query asks for, without its syntax and exclusions.
func (q Query) Words() string {
	var words []string
	for _, c := range q.clauses {
		if !c.negated {
			words = append(words, c.text)
		}
	}
	return strings.Join(words, " ")
}

// Empty reports whether the query has nothing but filters.
func (q Query) Empty() bool { return len(q.clauses) == 0 }
