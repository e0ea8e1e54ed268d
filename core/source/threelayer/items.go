package threelayer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"memtend/core/textfile"
)

// The loader of claude-memory-3layer sends an item only when its status is exactly statusActive.
const (
	statusActive     = "active"
	statusSuperseded = "superseded"
)

// item is one element of an items.json, with the places at which it can be edited.
type item struct {
	span
	line                                  int
	fact, timestamp, status, id, category field
}

// span is a range of bytes in a file's text.
type span struct{ start, end int }

// field is a member of an item. Its span is empty when the item lacks it.
type field struct {
	span
	value string
}

// syntaxError says where an items.json stops being JSON.
type syntaxError struct {
	line  int
	cause string
}

func (e *syntaxError) Error() string {
	return e.cause + "; correct it before 3layer's next write, which would replace the whole file"
}

// parseItems returns every element of the array. One that is not an object has no fact.
func parseItems(text string) ([]item, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	// hujson gives positions, but also accepts comments that 3layer's own parser does not.
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, &syntaxError{
			1 + strings.Count(text[:broken.Offset], "\n"), "not valid JSON (" + broken.Error() + ")",
		}
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, &syntaxError{1, err.Error()}
	}
	array, ok := root.Value.(*hujson.Array)
	if !ok {
		return nil, &syntaxError{1, "not a JSON array of facts"}
	}
	items := make([]item, len(array.Elements))
	line, counted := 1, 0
	for i, element := range array.Elements {
		items[i] = parseItem(element)
		at := max(items[i].start, items[i].fact.start)
		line += strings.Count(text[counted:at], "\n")
		items[i].line, counted = line, at
	}
	return items, nil
}

func parseItem(element hujson.Value) item {
	parsed := item{span: span{element.StartOffset, element.EndOffset}}
	object, ok := element.Value.(*hujson.Object)
	if !ok {
		return parsed
	}
	fields := map[string]*field{
		"fact": &parsed.fact, "timestamp": &parsed.timestamp, "status": &parsed.status,
		"id": &parsed.id, "category": &parsed.category,
	}
	for _, member := range object.Members {
		target := fields[strings.ToLower(member.Name.Value.(hujson.Literal).String())]
		if target == nil {
			continue
		}
		*target = field{span: span{member.Value.StartOffset, member.Value.EndOffset}}
		if literal, ok := member.Value.Value.(hujson.Literal); ok && (literal.Kind() == '"' || literal.Kind() == '0') {
			target.value = literal.String()
		}
	}
	return parsed
}

func (it item) text() string { return strings.TrimSpace(textfile.LF(it.fact.value)) }

// date is the item's timestamp, with the time of day from its id where the two agree.
func (it item) date(local *time.Location, fallback time.Time) (time.Time, error) {
	fromID, idErr := textfile.ParseTime(strings.TrimPrefix(it.id.value, "fact-"), local)
	if idErr == nil {
		fallback = fromID
	}
	if it.timestamp.value == "" {
		return fallback, nil
	}
	stamped, err := textfile.ParseTime(it.timestamp.value, local)
	if err != nil || idErr == nil && stamped.Format(time.DateTime) == fromID.Format(time.DateOnly)+" 00:00:00" {
		return fallback, err
	}
	return stamped, nil
}

// withFact returns text with the item reworded and, unless day is empty, dated to that day.
func withFact(text string, it item, fact, day string) string {
	// The later place is edited first, so that the earlier one stays where it is.
	switch {
	case day == "":
	case it.timestamp.end == 0:
		text = withMember(text, it, "timestamp", day)
	case it.timestamp.start > it.fact.start:
		text = splice(text, it.timestamp.span, quote(day))
	default:
		return splice(splice(text, it.fact.span, quote(fact)), it.timestamp.span, quote(day))
	}
	return splice(text, it.fact.span, quote(fact))
}

// withStatus returns text with the item's status set and every other byte as it was.
func withStatus(text string, it item, status string) string {
	if it.status.end > 0 {
		return splice(text, it.status.span, quote(status))
	}
	return withMember(text, it, "status", status)
}

// withMember adds a member after the item's fact, laid out as the fact is.
func withMember(text string, it item, name, value string) string {
	separator := " "
	if start := strings.LastIndexByte(text[:it.fact.start], '\n'); start > it.start {
		line := text[start+1:]
		separator = "\n" + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	return splice(text, span{it.fact.end, it.fact.end}, fmt.Sprintf(",%s%s: %s", separator, quote(name), quote(value)))
}

// without returns text with one item, and the comma that joined it, taken out.
func without(text string, items []item, it item) string {
	gone := it.span
	switch i := slices.Index(items, it); {
	case i+1 < len(items):
		gone.end = items[i+1].start
	case i > 0:
		gone.start = items[i-1].end
	default:
		gone = span{strings.IndexByte(text, '[') + 1, strings.LastIndexByte(text, ']')}
	}
	return splice(text, gone, "")
}

func splice(text string, old span, replacement string) string {
	return text[:old.start] + replacement + text[old.end:]
}

// quote writes a JSON string with raw UTF-8, as 3layer does.
func quote(value string) string { return string(hujson.String(value)) }
