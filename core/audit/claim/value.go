package claim

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

type valueKind uint8

const (
	noValue     valueKind = iota
	scopeValue            // says where or when the sentence holds: staging, step 2, a date
	rivalValue            // one of the tools for a job
	choiceValue           // one of a listed set
	numberValue
	placeValue // a path or an address
)

// value is something that a sentence gives its subject. Two values can clash
// only when they have the same slot.
type value struct {
	kind valueKind
	slot string
	is   string
	word word
}

// bareNumber is the slot of a number with no unit and no name beside it.
const bareNumber = "number"

func (t *token) setValue(kind valueKind, slot, meaning string) {
	t.value, t.slot, t.meaning, t.traits = kind, slot, meaning, t.traits&^(weak|fragment)
}

// markValues finds the dates, quantities and places among tokens.
func markValues(text string, tokens []token) {
	aboutPort := slices.ContainsFunc(tokens, func(t token) bool { return t.meaning == "port" })
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.kind == numberAtom:
			markNumber(text, tokens, i, aboutPort)
		case t.sense.number != "" && i+1 < len(tokens) && (tokens[i+1].sense.unit != "" || t.kind == wordAtom):
			t.text = t.sense.number
			markNumber(text, tokens, i, false)
		case i > 0 && tokens[i-1].cue&label != 0 && t.end-t.start == 1 && isUpper(text[t.start]): // "option B"
			t.setValue(scopeValue, tokens[i-1].text, t.text)
		case i > 0 && i == len(tokens)-1 && tokens[i-1].text == "is" && t.sense == unknown && isProper(text, t):
			t.setValue(choiceValue, "name", t.meaning)
		case t.kind == nameAtom && t.value == noValue:
			markPlace(t)
		}
	}
}

// isProper is true of a word with a capital, and not in capitals.
func isProper(text string, t *token) bool {
	return t.kind == wordAtom && t.topical() && isUpper(text[t.start]) && !isUpper(text[t.end-1])
}

// markNumber gives a number the slot of what it measures or counts.
func markNumber(text string, tokens []token, i int, aboutPort bool) {
	const lowestPort, firstYear, lastYear = 22, 1990, 2047
	t, previous, next := &tokens[i], &token{sense: unknown}, &token{sense: unknown}
	if i > 0 {
		previous = &tokens[i-1]
	}
	if i+1 < len(tokens) {
		next = &tokens[i+1]
	}
	amount, err := strconv.ParseFloat(t.text, 64)
	_, notDate := time.Parse(time.DateOnly, t.text)
	switch {
	case notDate == nil || previous.slot == "month" || next.text == "月" || next.text == "日":
		t.setValue(scopeValue, "date", t.text)
	case previous.cue&label != 0, isTicket(text[:t.start]):
		t.setValue(scopeValue, previous.text, t.text)
	case next.sense.unit != "" && err == nil:
		t.setValue(numberValue, next.sense.unit, strconv.FormatFloat(amount*next.sense.size, 'f', -1, 64))
		t.end, next.meaning, next.joins = next.end, "", true
	case aboutPort && amount >= lowestPort:
		t.setValue(numberValue, "port", t.text)
	case firstYear <= amount && amount <= lastYear && amount != 2000 && !next.topical():
		t.setValue(scopeValue, "year", t.text)
	case previous.topical() && (previous.is(named) || previous.value != noValue || isUpper(text[previous.start])):
		t.setValue(numberValue, previous.meaning, t.text) // "Node 22"
	case next.topical() && next.kind != numberAtom:
		t.setValue(numberValue, counted(tokens[i+1:]), t.text)
		t.traits |= tally
	default:
		t.setValue(numberValue, bareNumber, t.text)
	}
}

// isTicket reports whether text ends as the key of a ticket such as OPS-12 starts.
func isTicket(text string) bool {
	key, ok := strings.CutSuffix(text, "-")
	return ok && len(key) > 1 && isUpper(key[len(key)-1]) && isUpper(key[len(key)-2])
}

// counted is the last word of the phrase after a number: "jobs" in "4 parallel jobs".
func counted(after []token) string {
	end := 1
	for end < len(after) && after[end].topical() && after[end].kind == wordAtom {
		end++
	}
	return after[end-1].meaning
}

func markPlace(t *token) {
	host, port, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(t.text, "http://"), "https://"), ":")
	port, _, _ = strings.Cut(port, "/")
	switch _, err := strconv.Atoi(port); {
	case err == nil && (host == "localhost" || host == "127.0.0.1"):
		t.setValue(numberValue, "port", port)
	case t.text[0] == '#' && isDigit(t.text[len(t.text)-1]):
		t.setValue(scopeValue, "#", t.text)
	case strings.Contains(t.text, "://"):
		t.setValue(placeValue, "address", t.text)
	case strings.Contains(t.text, "/"):
		name := strings.TrimRight(strings.TrimPrefix(t.text, "./"), "/")
		t.setValue(placeValue, "path"+path.Ext(name), name)
	}
}

// agrees is also true of 3.12 and 3.12.1, and of a path and its start or end.
func agrees(a, b value) bool {
	if len(a.is) > len(b.is) {
		a, b = b, a
	}
	switch a.kind {
	case numberValue:
		return a.is == b.is || strings.HasPrefix(b.is, a.is+".")
	case placeValue:
		return strings.HasSuffix(b.is, a.is) || strings.HasPrefix(b.is, a.is+"/")
	}
	return a.is == b.is
}

// rejected is true of npm in "not npm". A denied number or scope still counts: "no more than 50 lines".
func (v value) rejected() bool {
	return v.word.is(denied) && v.kind != scopeValue && v.kind != numberValue
}

// rivalOf returns the second sentence's value for the slot of v, if the two
// sentences agree on no value for that slot.
func (p pair) rivalOf(v value) (rival value, found bool) {
	if v.rejected() {
		return value{}, false
	}
	for _, theirs := range p.b.values {
		if !p.sameSlot(v, theirs) || theirs.rejected() {
			continue
		}
		if slices.ContainsFunc(p.a.values, func(ours value) bool { return agrees(ours, theirs) && !ours.rejected() }) {
			return value{}, false
		}
		if !found {
			rival, found = theirs, true
		}
	}
	return rival, found
}

func (p pair) sameSlot(a, b value) bool {
	if a.kind != b.kind || a.slot == b.slot {
		return a.kind == b.kind
	}
	// A lone number with nothing beside it may measure whatever the other does.
	return a.kind == numberValue && (a.slot == bareNumber || b.slot == bareNumber) &&
		len(p.a.numbers()) == 1 && len(p.b.numbers()) == 1
}

func (c *Claim) numbers() (numbers []string) {
	for _, v := range c.values {
		if v.kind == numberValue {
			numbers = append(numbers, v.is)
		}
	}
	return numbers
}

// clashes returns two values that disagree for each slot in which any do.
func (p pair) clashes() (clashes [][2]value) {
	for _, v := range p.a.values {
		known := slices.ContainsFunc(clashes, func(clash [2]value) bool { return clash[0].slot == v.slot })
		if rival, ok := p.rivalOf(v); ok && !known {
			clashes = append(clashes, [2]value{v, rival})
		}
	}
	return clashes
}
