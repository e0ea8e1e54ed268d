package gitfacts

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/secret"
)

// whereabouts tells, for some terms, which files have them and which edits lost them.
type whereabouts struct {
	*inquiry
	holders map[term][]file
	losses  map[term][]loss // newest first
}

type loss struct {
	commit commit
	*edit
}

// termsOf returns the terms on which a question's answer turns.
func termsOf(q Question) []term {
	switch q.Kind {
	case Script:
		return []term{termOf(offers, q.Name)}
	case Setting:
		return []term{settingTerm(q.Name, q.Detail), settingTerm(q.Name, "")}
	default:
		return []term{termOf(uses, q.Name), termOf(defines, q.Name), termOf(defines, otherVisibility(q.Name))}
	}
}

// otherVisibility takes off or puts on the underscore that marks a name as private.
func otherVisibility(name string) string {
	if public, private := strings.CutPrefix(name, "_"); private {
		return public
	}
	return "_" + name
}

func (in *inquiry) locate(questions []Question) (w whereabouts, ok bool) {
	if len(questions) == 0 || !in.readCode() {
		return w, false
	}
	wanted := map[term]bool{}
	for _, q := range questions {
		for _, t := range termsOf(q) {
			wanted[t] = true
		}
	}
	w = whereabouts{in, map[term][]file{}, map[term][]loss{}}
	for _, f := range in.files {
		terms := in.known.Terms[f]
		for i := range terms.size() {
			if t := terms.at(i); wanted[t] {
				w.holders[t] = append(w.holders[t], f)
			}
		}
		for name := range namesIn([]byte(f.Path)) { // a module is known by its file's name
			if t := termOf(uses, name.text); wanted[t] {
				w.holders[t] = append(w.holders[t], f)
			}
		}
	}
	for c, e := range in.edits() {
		for i := range e.Lost.size() {
			if t := e.Lost.at(i); wanted[t] {
				w.losses[t] = append(w.losses[t], loss{c, e})
			}
		}
	}
	return w, true
}

func (in *inquiry) answerCode(questions []Question, facts Facts) {
	w, ok := in.locate(questions)
	if !ok {
		return
	}
	answerers := map[Kind]func(Question) Answer{
		Script: w.script, Identifier: w.identifier, Definition: w.definition, Setting: w.setting,
	}
	for _, q := range questions {
		if answer := answerers[q.Kind](q); answer.State != Unknown {
			facts[q] = answer
		}
	}
}

func (w whereabouts) script(q Question) Answer {
	offered := termOf(offers, q.Name)
	switch {
	case len(w.holders[offered]) > 0:
		return Answer{State: Present}
	case len(w.losses[offered]) == 0:
		return Answer{}
	}
	return w.removal(w.losses[offered][0], offered, q.Name, true)
}

func (w whereabouts) identifier(q Question) Answer {
	used, defined := termOf(uses, q.Name), termOf(defines, q.Name)
	switch {
	case len(w.holders[used]) > 0:
		return Answer{State: Present}
	case len(w.losses[defined]) > 0:
		lost := w.losses[defined][0]
		answer := w.removal(lost, defined, q.Name, true)
		if twin := otherVisibility(q.Name); answer.State == Gone && w.introduced(lost.commit, twin) {
			answer.Successor = twin
		}
		return answer
	case len(w.losses[used]) > 0:
		return w.removal(w.losses[used][0], used, q.Name, false)
	}
	return Answer{}
}

// introduced reports whether a commit brought a name into a file that defines it today.
func (w whereabouts) introduced(c commit, name string) bool {
	homes := w.holders[termOf(defines, name)]
	return slices.ContainsFunc(w.known.Commits[c.id].Edits, func(e edit) bool {
		return slices.ContainsFunc(homes, func(f file) bool { return f.Path == e.Path }) &&
			hasWord(w.text(e.After), name) && !hasWord(w.text(e.Before), name)
	})
}

// removal reads the edit that lost a name's term, which also rules out a mere clash of hashes.
func (w whereabouts) removal(lost loss, t term, name string, defined bool) Answer {
	before, after := w.text(lost.Before), w.text(lost.After)
	_, line := formatOf(lost.Path).find(before, t)
	if !bytes.Contains(line, []byte(name)) {
		return Answer{}
	}
	answer := Answer{State: Gone, Commit: lost.commit.cited(), File: lost.Path, Defined: defined}
	successor := replacement(string(line), name, before, after)
	own := defined || name == strings.ToUpper(name) // using another table or option renames nothing
	if own && shareWord(name, successor) && w.stillHas(lost.Path, successor) {
		answer.Successor = successor
	}
	return answer
}

var wordOfName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
})

// shareWord tells a rename from one declaration taking the place of another.
func shareWord(a, b string) bool {
	return slices.ContainsFunc(wordOfName().FindAllString(a, -1), func(word string) bool {
		return len(word) > 2 && strings.Contains(strings.ToLower(b), strings.ToLower(word))
	})
}

// replacement is the new word that stands where a name stood, in a line that is otherwise the same.
func replacement(line, name string, before, after []byte) (successor string) {
	head, tail, _ := strings.Cut(strings.TrimSpace(line), name)
	if len(head)+len(tail) <= 1 { // any line of one word would fit
		return ""
	}
	for candidate := range strings.Lines(string(after)) {
		rest, sameHead := strings.CutPrefix(strings.TrimSpace(candidate), head)
		word, sameTail := strings.CutSuffix(rest, tail)
		if !sameHead || !sameTail || word == "" || strings.ContainsAny(word, " \t\"'(),.") || hasWord(before, word) {
			continue
		}
		if successor != "" && successor != word {
			return ""
		}
		successor = word
	}
	return successor
}

func hasWord(text []byte, word string) bool {
	for offset := 0; ; {
		at := bytes.Index(text[offset:], []byte(word))
		if at < 0 {
			return false
		}
		start, end := offset+at, offset+at+len(word)
		if (start == 0 || letters[text[start-1]] == 0) && (end == len(text) || letters[text[end]] == 0) {
			return true
		}
		offset = end
	}
}

func (w whereabouts) stillHas(path, word string) bool {
	at := slices.IndexFunc(w.files, func(f file) bool { return f.Path == path })
	return at >= 0 && hasWord(w.text(w.files[at].Blob), word)
}

// definition finds a name that the cited file once defined and no longer has, and that one other file defines.
func (w whereabouts) definition(q Question) Answer {
	used, defined := termOf(uses, q.Name), termOf(defines, q.Name)
	cited := func(f file) bool { return endsWith(f.Path, q.Detail) }
	at := slices.IndexFunc(w.losses[defined], func(lost loss) bool { return endsWith(lost.Path, q.Detail) })
	homes := w.holders[defined]
	if at < 0 || len(homes) != 1 || slices.ContainsFunc(w.holders[used], cited) ||
		!slices.ContainsFunc(w.files, cited) {
		return Answer{}
	}
	lost := w.losses[defined][at]
	return Answer{
		State: Gone, Commit: lost.commit.cited(), File: lost.Path, Defined: true,
		Successor: homes[0].Path, Line: w.line(homes[0], defined),
	}
}

// setting finds a value that the repository once gave a name and now gives it nowhere.
func (w whereabouts) setting(q Question) Answer {
	stated, anyValue := settingTerm(q.Name, q.Detail), settingTerm(q.Name, "")
	homes := w.holders[anyValue]
	switch {
	case len(w.holders[stated]) > 0:
		return Answer{State: Present}
	case len(w.losses[stated]) == 0 || len(homes) == 0:
		return Answer{}
	}
	lost := w.losses[stated][0]
	at := slices.IndexFunc(homes, func(f file) bool { return f.Path == lost.Path })
	if at < 0 && len(homes) > 1 {
		return Answer{}
	}
	home := homes[max(at, 0)]
	line := w.line(home, anyValue)
	value := formatOf(home.Path).value([]byte(line.Text), q.Name)
	if value == "" {
		return Answer{}
	}
	return Answer{State: Gone, Commit: lost.commit.cited(), File: lost.Path, Successor: value, Line: line}
}

// line quotes the first line of a file that has a term.
func (w whereabouts) line(f file, t term) Line {
	const longest = 200 // bytes
	number, text := formatOf(f.Path).find([]byte(secret.Redact(string(w.text(f.Blob)))), t)
	text = bytes.TrimSpace(text)
	return Line{f.Path, number, strings.ToValidUTF8(string(text[:min(len(text), longest)]), "")}
}

func (f format) find(text []byte, t term) (number int, line []byte) {
	var terms []term
	for line := range bytes.Lines(text) {
		number++
		terms = f.terms(terms[:0], line)
		if slices.Contains(terms, t) {
			return number, line
		}
	}
	return 0, nil
}
