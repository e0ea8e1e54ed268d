package claim

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

type valueKind uint8

const (
	noValue     valueKind = iota
	scopeValue            // says where the sentence holds: staging, step 2
	rivalValue            // one of the tools for a job
	choiceValue           // one of a listed set
	numberValue
	dateValue
	placeValue // a path, an address or a region
	personValue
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

// absorb makes the next tokens part of the first.
func absorb(tokens []token, count int) {
	tokens[0].end = max(tokens[0].end, tokens[count].end)
	for i := 1; i <= count; i++ {
		tokens[i] = token{atom: atom{kind: wordAtom}, sense: unlisted, clause: tokens[i].clause}
	}
}

// readNumbers finds the dates, quantities and places among tokens.
func readNumbers(text string, tokens []token) {
	port := slices.ContainsFunc(tokens, func(t token) bool { return t.meaning == "port" })
	for i := range tokens {
		t := &tokens[i]
		if date, length := readDate(tokens[i:]); length > 0 {
			absorb(tokens[i:], length-1)
			t.setValue(dateValue, "date", date)
			t.cue &^= exception // the month of May
			continue
		}
		switch {
		case t.kind == numberAtom:
			readQuantity(text, tokens, i, port)
		case t.sense.number > 0 && i+1 < len(tokens) && (tokens[i+1].sense.unit != "" || t.kind == wordAtom && tokens[i+1].topical()):
			t.text = strconv.Itoa(int(t.sense.number))
			readQuantity(text, tokens, i, false)
		case t.kind == nameAtom && t.value == noValue:
			readPlace(t)
		}
	}
}

func readQuantity(text string, tokens []token, i int, port bool) {
	t := &tokens[i]
	previous, next := token{sense: unlisted}, token{sense: unlisted}
	if i > 0 {
		previous = tokens[i-1]
	}
	if i+1 < len(tokens) {
		next = tokens[i+1]
	}
	amount, err := strconv.ParseFloat(t.text, 64)
	switch {
	case previous.cue&label != 0:
		t.setValue(scopeValue, previous.text, t.text)
	case next.sense.unit == "hour" || strings.Contains(t.text, ":"):
		t.setValue(numberValue, "hour", strings.TrimSuffix(t.text, ":00"))
	case next.sense.unit != "" && err == nil:
		t.setValue(numberValue, next.sense.unit, strconv.FormatFloat(amount*next.sense.size, 'f', -1, 64))
		absorb(tokens[i:], 1)
	case port && err == nil && amount >= 22:
		t.setValue(numberValue, "port", t.text)
	case previous.topical() && previous.kind != charAtom && (previous.is(named) || previous.value != noValue || isUpper(text[previous.start])):
		t.setValue(numberValue, previous.meaning, t.text)
	case next.topical() && next.kind != numberAtom:
		t.setValue(numberValue, next.meaning, t.text)
	default:
		t.setValue(numberValue, bareNumber, t.text)
	}
}

func readPlace(t *token) {
	host, port, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(t.text, "http://"), "https://"), ":")
	port, _, _ = strings.Cut(port, "/")
	switch _, err := strconv.Atoi(port); {
	case err == nil && (host == "localhost" || host == "127.0.0.1" || host == "0.0.0.0"):
		t.setValue(numberValue, "port", port)
	case t.text[0] == '#' && isDigit(t.text[len(t.text)-1]):
		t.setValue(scopeValue, "#", t.text)
	case strings.Contains(t.text, "://"):
		t.setValue(placeValue, "address", t.text)
	case strings.Contains(t.text, "@") && t.text[0] != '@':
		t.setValue(placeValue, "mail", t.text)
	case strings.Contains(t.text, "/"):
		t.setValue(placeValue, "path"+path.Ext(strings.TrimRight(t.text, "/")), strings.TrimRight(strings.TrimPrefix(t.text, "./"), "/"))
	case strings.Count(t.text, "-") > 1 && isDigit(t.text[len(t.text)-1]):
		t.setValue(placeValue, "region", t.text)
	}
}

// readDate reads 2026-03-05, March 5, 5 March 2026 or 2026年3月5日 as
// "2026-03-05" or "03-05", and says how many tokens that took.
func readDate(tokens []token) (string, int) {
	at := func(i int) token {
		if i < len(tokens) {
			return tokens[i]
		}
		return token{sense: unlisted}
	}
	if tokens[0].kind != numberAtom && tokens[0].sense.month == 0 {
		return "", 0
	}
	if date, err := time.Parse("2006-1-2", strings.ReplaceAll(tokens[0].text, ".", "-")); err == nil {
		return date.Format(time.DateOnly), 1
	}
	var year, month, day, length int
	if at(1).text == "年" || at(2).kind == numberAtom && len(at(0).text) == 4 && at(1).kind == numberAtom {
		year, length = whole(at(0)), 1
	}
	switch {
	case year > 0 && at(1).kind == numberAtom: // 2026/03/05
		month, day, length = whole(at(1)), whole(at(2)), 3
	case at(2*length+1).text == "月":
		month, day, length = whole(at(2*length)), whole(at(2*length+2)), 2*length+3
	case at(0).sense.month > 0:
		month, day, length = at(0).sense.month, whole(at(1)), 2
	default:
		month, day, length = at(1).sense.month, whole(at(0)), 2
	}
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return "", 0
	}
	if slices.Contains([]string{"日", "号", "st", "nd", "rd", "th"}, at(length).text) {
		length++
	}
	for skip := range 2 {
		if y := whole(at(length + skip)); year == 0 && y >= 2000 && y < 2100 && (skip == 0 || at(length).text == ",") {
			year, length = y, length+skip+1
		}
	}
	if year == 0 {
		return fmt.Sprintf("%02d-%02d", month, day), length
	}
	return fmt.Sprintf("%d-%02d-%02d", year, month, day), length
}

func whole(t token) int {
	number, _ := strconv.Atoi(t.text)
	return number
}

// readPeople finds who owns something or is called something: a word that no
// list knows, capitalised or in Chinese, next to a word such as "owner".
func readPeople(text string, tokens []token) {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.cue&owner != 0 })
	if at < 0 {
		return
	}
	tokens[at].meaning, tokens[at].traits = "owner", tokens[at].traits&^weak
	for i := range tokens {
		t := &tokens[i]
		if !t.topical() || t.sense.listed || t.is(named) || t.value != noValue {
			continue
		}
		if strings.HasPrefix(strings.TrimLeft(text[t.end:], "*"), ":") { // a label, such as "Role:"
			continue
		}
		first, _ := utf8.DecodeRuneInString(t.text)
		latin := t.kind == wordAtom && len(t.text) > 1 && isUpper(text[t.start]) && !isUpper(text[t.start+1]) && (i > 0 || at <= 2 && tokens[1].text != "name")
		if latin || t.kind == charAtom && words().surnames[first] && t.end-t.start == 2*utf8.RuneLen(first) && t.meaning != t.text {
			t.setValue(personValue, "person", t.meaning)
		}
	}
}

// readDates returns the days that the tokens name.
func readDates(text string, tokens []token) []Date {
	var dates []Date
	for i, t := range tokens {
		if t.value != dateValue {
			continue
		}
		date, parts := Date{Text: text[t.start:t.end]}, strings.Split(t.meaning, "-")
		date.year, _ = strconv.Atoi(strings.Join(parts[:len(parts)-2], ""))
		date.month, _ = strconv.Atoi(parts[len(parts)-2])
		date.day, _ = strconv.Atoi(parts[len(parts)-1])
		next := i + 1
		for next < len(tokens) && tokens[next].text == "" { // the rest of the date
			next++
		}
		date.Due = slices.ContainsFunc(tokens[max(0, i-3):i], func(t token) bool { return t.cue&Deadline != 0 }) ||
			i > 0 && slices.Contains([]string{"by", "before", "到", "至"}, tokens[i-1].text) ||
			next < len(tokens) && tokens[next].kind == charAtom && (tokens[next].cue&Deadline != 0 || strings.HasSuffix(tokens[next].text, "前"))
		dates = append(dates, date)
	}
	return dates
}
