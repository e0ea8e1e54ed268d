package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/textfile"
)

const (
	maxLine     = textfile.MaxNote * 4
	maxWarnings = 20 // for one log
)

// Envelope is what every line of a log has. A line with Undo or Redo says
// nothing else: it voids, or reinstates, that action's lines in the same file.
type Envelope struct {
	Version int    `json:"v"`
	Action  string `json:"action,omitempty"`
	Undo    string `json:"undo,omitempty"`
	Redo    string `json:"redo,omitempty"`

	Path string `json:"-"`
	Line int    `json:"-"`
}

func (e *Envelope) envelope() *Envelope { return e }

// line is a Record or a Mark.
type line[Item any] interface {
	*Item
	envelope() *Envelope
	complete(fileTime time.Time) error
}

// readLog returns a log's lines that are in force. A bad line is reported, skipped and kept.
func readLog[Item any, Line line[Item]](path string) ([]Item, []memory.Warning) {
	data, info, err := textfile.ReadBytes(path, textfile.MaxLog)
	if err != nil {
		return nil, []memory.Warning{textfile.Warn(path, err)}
	}
	return parseLog[Item, Line](path, data, info.ModTime())
}

func parseLog[Item any, Line line[Item]](path string, data []byte, fileTime time.Time) ([]Item, []memory.Warning) {
	var items []Item
	var warnings []memory.Warning
	void := map[string]bool{}
	for number, text := range textfile.Lines(data) {
		item, err := parseLine[Item, Line](text, fileTime)
		switch envelope := Line(&item).envelope(); {
		case err != nil:
			warnings = append(warnings, memory.Warning{Path: path, Line: number, Problem: err.Error()})
		case envelope.Undo != "":
			void[envelope.Undo] = true
		case envelope.Redo != "":
			delete(void, envelope.Redo)
		default:
			envelope.Path, envelope.Line = path, number
			items = append(items, item)
		}
	}
	if extra := len(warnings) - maxWarnings; extra > 0 {
		problem := fmt.Sprintf("%d more bad lines; correct or delete them", extra)
		warnings = append(warnings[:maxWarnings], memory.Warning{Path: path, Problem: problem})
	}
	return slices.DeleteFunc(items, func(item Item) bool { return void[Line(&item).envelope().Action] }), warnings
}

func parseLine[Item any, Line line[Item]](text []byte, fileTime time.Time) (item Item, err error) {
	if len(text) > maxLine {
		return item, errors.New("the line is longer than the limit of 16 MiB; shorten or delete it")
	}
	if !utf8.Valid(text) {
		return item, errors.New("the line is not UTF-8; save the file as UTF-8, or delete the line")
	}
	err = json.Unmarshal(text, &item)
	envelope := Line(&item).envelope()
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrongType.Field != "" {
		err = fmt.Errorf("%q cannot be a %s", strings.TrimPrefix(wrongType.Field, "Envelope."), wrongType.Value)
	} else if _, broken := errors.AsType[*json.SyntaxError](err); broken || ok {
		err = errors.New("the line is not one JSON object")
	}
	switch {
	case envelope.Version > Version:
		return item, fmt.Errorf("the line has format %d, from a newer memtend; upgrade to read it", envelope.Version)
	case err == nil && envelope.Undo == "" && envelope.Redo == "":
		err = Line(&item).complete(fileTime)
	}
	if err != nil {
		return item, fmt.Errorf("%w; correct or delete the line", err)
	}
	return item, nil
}

// appendLine adds one line to a log, as part of the draft's action.
func appendLine[Item any, Line line[Item]](draft *change.Draft, path string, item Item) error {
	*Line(&item).envelope() = Envelope{Version: Version, Action: draft.ID}
	text, err := Encode(item)
	if err == nil && len(text) > maxLine {
		err = errors.New("the text is longer than the limit of 16 MiB; split it")
	}
	if err != nil {
		return err
	}
	undo, _ := Encode(Envelope{Version: Version, Undo: draft.ID})
	redo, _ := Encode(Envelope{Version: Version, Redo: draft.ID})
	return draft.Append(change.Append{Path: path, Lines: text, Undo: undo, Redo: redo})
}

// Encode writes one line of a log, with its line end.
func Encode[Item any](item Item) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(item)
	return text.String(), err
}

// Time is written as RFC 3339, and read in any spelling that cannot be mistaken.
type Time struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) error {
	text := strings.TrimSpace(string(bytes.Trim(data, `"`)))
	if text == "" || text == "null" {
		return nil
	}
	var err error
	t.Time, err = textfile.ParseTime(text, time.Local)
	return err
}

// Tags are written as a list, and read from a list or from words between commas.
type Tags []string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tags) UnmarshalJSON(data []byte) error {
	var list []string
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		list = strings.Split(joined, ",")
	} else if json.Unmarshal(data, &list) != nil {
		return errors.New("the tags are not a list of texts")
	}
	for _, tag := range list {
		tag = strings.ToLower(strings.TrimSpace(tag))
		if tag != "" {
			*t = append(*t, tag)
		}
	}
	return nil
}
