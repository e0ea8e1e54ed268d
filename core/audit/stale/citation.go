package stale

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/core/gitfacts"
)

// citation is something in a sentence that the repository can be asked about.
type citation struct {
	gitfacts.Question
	start, end int
	code       bool // it is set as code
}

// token is a run of text that may be a name.
type token struct {
	text  string
	start int
	code  bool
}

func (t token) end() int { return t.start + len(t.text) }

// tokens splits at spaces, quotes and brackets. Outside code, a name is in ASCII.
func (s *statement) tokens() iter.Seq[token] {
	return func(yield func(token) bool) {
		code, start := s.part == inCode, 0
		for at, r := range s.text + " " {
			if r < utf8.RuneSelf && (isWordByte(byte(r)) || strings.ContainsRune(`./:@~#\`, r)) ||
				code && (unicode.IsLetter(r) || strings.ContainsRune("*<>{}$…", r)) {
				continue
			}
			text := strings.TrimRight(s.text[start:at], ".:")
			if text != "" && !yield(token{text, start, code}) {
				return
			}
			_, size := utf8.DecodeRuneInString(s.text[min(at, len(s.text)):])
			start, code = at+size, code != (r == '`' && s.part != inCode)
		}
	}
}

func (s *statement) findCitations() (found []citation) {
	for t := range s.tokens() {
		if !strings.Contains(t.text, "://") {
			found = append(found, s.namesIn(t)...)
		}
	}
	found = append(found, s.scripts()...)
	return slices.DeleteFunc(found, func(c citation) bool { return s.rulesOut(c.start) })
}

// rulesOut reports whether the name at a place, or the code that it is part of, comes after a "not".
func (s *statement) rulesOut(at int) bool {
	if strings.Count(s.text[:at], "`")%2 == 1 {
		at = strings.LastIndexByte(s.text[:at], '`')
	}
	return s.follows(denies, at, 1)
}

var codeSpan = regexp.MustCompile("`[^`]*(?:`|$)")

// inRemark reports whether the name at a place comes up in the course of a remark in brackets.
// Brackets that list names, or that send the reader to one, hold no remark.
func (s *statement) inRemark(at int) bool {
	const mostWordsOfLabel = 2
	before := codeSpan.ReplaceAllString(s.text[:at], " ")
	opening := strings.LastIndexAny(before, "(（")
	if s.part == inCode || opening <= strings.LastIndexAny(before, ")）") {
		return false
	}
	words := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && !unicode.IsLetter(r) || strings.ContainsRune("(,;", r) {
			return ' '
		}
		return r
	}, before[opening:])
	return !isShort(words, mostWordsOfLabel) && cuesOf(signsIn(words))&points == 0
}

// namesIn reads a path, with perhaps a name after it as in main.go:run, or else the identifiers in a token.
func (s *statement) namesIn(t token) (found []citation) {
	cite := func(kind gitfacts.Kind, name string) {
		start := t.start + strings.Index(t.text, name)
		found = append(found, citation{gitfacts.Question{Kind: kind, Name: name}, start, start + len(name), t.code})
	}
	file, rest, _ := strings.Cut(strings.TrimPrefix(t.text, "./"), ":")
	file, _, _ = strings.Cut(file, "#")
	switch {
	case isPath(file, t.code) && (s.part != inCode || strings.Contains(file, "/")):
		cite(gitfacts.Path, strings.TrimRight(file, "/"))
	case strings.ContainsAny(t.text, `/\*…`):
		return nil
	default:
		rest = t.text
	}
	if s.part == inCode { // a sample names its own variables
		return found
	}
	isGap := func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) }
	for word := range strings.FieldsFuncSeq(rest, isGap) {
		// Prose bends a name, into a plural for one, unless its spelling marks it as code.
		marked := t.code || strings.Contains(word, "_") || strings.HasPrefix(s.text[t.end():], "()")
		if marked && gitfacts.IsIdentifier(word) {
			cite(gitfacts.Identifier, word)
		}
	}
	return found
}

// isPath is true of what may be a path inside the repository. Outside code, and/or is none.
func isPath(name string, code bool) bool {
	const longestEnding = len(".gradle")
	if name == "" || strings.ContainsAny(name[:1], "/~-@") || strings.Contains(name, "..") ||
		strings.ContainsAny(name, `*<>{}$…\`) {
		return false
	}
	ending := path.Ext(name)
	typed := len(ending) > 1 && len(ending) <= longestEnding && 'a' <= ending[1] && ending[1] <= 'z' &&
		ending == strings.ToLower(ending) && !strings.Contains(ending, "_")
	return typed || code && (strings.Contains(name, "/") || name[0] == '.' && len(name) > 1)
}

var scriptCall = regexp.MustCompile(
	"(?:(?:npm|pnpm|yarn|bun) run|(?:^|`|&& |\\$ )(?:make|just|pnpm|yarn)) (\\w[\\w:-]*)",
)

// runners spare most sentences the pattern: each of its matches has one.
var runners = []string{"npm run ", "bun run ", "make ", "just ", "pnpm ", "yarn "}

// scripts finds the build in "npm run build" and, in code, in "make build".
func (s *statement) scripts() (found []citation) {
	if !slices.ContainsFunc(runners, func(runner string) bool { return strings.Contains(s.text, runner) }) {
		return nil
	}
	text := strings.NewReplacer("pnpm run ", " npm run ", "yarn run ", " npm run ").Replace(s.text) // the same length
	for _, at := range scriptCall.FindAllStringSubmatchIndex(text, -1) {
		call := text[at[0]:at[1]]
		if s.part == inCode || call[0] == '`' || strings.Contains(call, " run ") || at[0] > 0 {
			question := gitfacts.Question{Kind: gitfacts.Script, Name: strings.TrimRight(text[at[2]:at[3]], ":")}
			found = append(found, citation{question, at[0], at[1], true})
		}
	}
	return found
}

func (s *statement) cited(kind gitfacts.Kind) iter.Seq[citation] {
	return func(yield func(citation) bool) {
		for _, c := range s.citations {
			if c.Kind == kind && !yield(c) {
				return
			}
		}
	}
}
