package claim

import "slices"

// change is a sentence's news that one thing is gone, and perhaps what took its place.
type change struct {
	old, successor word
	replaced       bool // successor is known
}

func (r *Reader) word(t token) word {
	return word{r.term(t.meaning), int32(t.start), int32(t.end), t.clause, t.traits}
}

// readArrows returns the names on both sides of each arrow.
func (r *Reader) readArrows(tokens []token) [][2]word {
	var arrows [][2]word
	for i := 1; i+1 < len(tokens); i++ {
		if before, after := tokens[i-1], tokens[i+1]; tokens[i].text == "→" && before.topical() && after.topical() {
			arrows = append(arrows, [2]word{r.word(before), r.word(after)})
		}
	}
	return arrows
}

// readChange finds the old thing and its successor, and marks the old one as denied.
func (r *Reader) readChange(text string, tokens []token) *change {
	old, successor := findChange(text, tokens)
	if old < 0 || successor >= 0 && tokens[old].meaning == tokens[successor].meaning {
		return nil
	}
	deny(tokens[old : old+1])
	c := &change{old: r.word(tokens[old])}
	if successor >= 0 {
		c.successor, c.replaced = r.word(tokens[successor]), true
	}
	return c
}

func findChange(text string, tokens []token) (old, successor int) {
	has := func(cues Cue) int {
		return slices.IndexFunc(tokens, func(t token) bool { return t.cue&cues != 0 && (t.cue&Gone != 0 || !t.is(denied)) })
	}
	s := sides{text, tokens}
	verb, arrow := has(Renamed|moved), slices.IndexFunc(tokens, func(t token) bool { return t.text == "→" })
	if verb >= 0 {
		if arrow >= 0 {
			old, successor = s.before(arrow), s.after(arrow)
		} else {
			old, successor = s.around(verb)
		}
		if old >= 0 && successor >= 0 {
			return old, successor
		}
	}
	if at := has(replaces); at >= 0 && s.before(at) >= 0 {
		return s.after(at), s.before(at)
	}
	if at := has(dropped); at >= 0 {
		return s.after(at), -1
	}
	if at := has(Gone); at >= 0 {
		if successor = -1; verb > at {
			successor = s.after(verb)
		}
		return s.subject(at), successor
	}
	return -1, -1
}

// sides finds the things that a verb of change is about.
type sides struct {
	text   string
	tokens []token
}

// reach is how many tokens may stand between a verb and its thing.
const reach = 4

// thing is true of a token that names something: code, a listed tool, a number or a capitalised word.
func (s sides) thing(i int) bool {
	t := s.tokens[i]
	return t.topical() && t.value != dateValue && (t.is(named) || t.value > scopeValue || t.kind == wordAtom && isUpper(s.text[t.start]) && t.cue == 0)
}

func (s sides) step(from, by int) int {
	for i, left := from+by, reach; i >= 0 && i < len(s.tokens) && left > 0 && s.tokens[i].clause == s.tokens[from].clause; i, left = i+by, left-1 {
		if s.thing(i) {
			return i
		}
	}
	return -1
}

func (s sides) before(i int) int { return s.step(i, -1) }
func (s sides) after(i int) int  { return s.step(i, 1) }

// subject is the thing just before a verb, or the one before that when only a plain word is between.
func (s sides) subject(verb int) int {
	at := s.before(verb)
	if at < 0 || slices.ContainsFunc(s.tokens[max(0, at-2):at], func(t token) bool { return t.cue&(from|to) != 0 || t.text == "in" || t.text == "of" }) {
		return -1
	}
	return at
}

// around reads "moved from X to Y", "renamed X to Y", "X was replaced by Y" and "从 X 迁到 Y".
func (s sides) around(verb int) (old, successor int) {
	link := verb // Chinese verbs carry their "to"
	for i := verb + 1; i < len(s.tokens) && s.tokens[i].clause == s.tokens[verb].clause; i++ {
		if s.tokens[i].cue&to != 0 {
			link = i
			break
		}
	}
	for i := verb; i < link; i++ {
		if s.tokens[i].cue&from != 0 {
			return s.after(i), s.after(link)
		}
	}
	if old = s.before(link); link == verb && s.tokens[verb].kind != charAtom && s.tokens[verb].cue&Renamed == 0 {
		return -1, -1
	}
	return old, s.after(link)
}
