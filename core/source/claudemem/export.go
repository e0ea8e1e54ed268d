package claudemem

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"memtend/core/memory"
)

// ErrNotExport means that a text is some other kind of file.
var ErrNotExport = errors.New("not an export of claude-mem")

// ParseExport reads the JSON that claude-mem exports. Each entry has the name of
// its project in ProjectName, and is not yet identified. A bad row is a warning.
func ParseExport(path, text string) ([]*memory.Entry, []memory.Warning, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, nil, ErrNotExport
	}
	file := exportFile{path: path, text: text, line: 1}
	tables := map[json.Token]string{"observations": observations, "summaries": summaries}
	for decoder.More() {
		key, err := decoder.Token()
		if table := tables[key]; err == nil && table != "" {
			file.recognised = true
			err = file.readRows(decoder, table)
		} else if err == nil {
			file.recognised = file.recognised || key == "exportedAt"
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			file.warn(decoder.InputOffset(),
				fmt.Sprintf("the JSON breaks off here (%v), so the rest was not read; export it again", err))
			break
		}
	}
	if !file.recognised {
		return nil, nil, ErrNotExport
	}
	return file.entries, file.warnings, nil
}

type exportFile struct {
	path, text string
	recognised bool
	entries    []*memory.Entry
	warnings   []memory.Warning
	// line is the number of the line at offset counted.
	line, counted int
}

func (f *exportFile) readRows(decoder *json.Decoder, table string) error {
	if open, err := decoder.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('[') {
		return errors.New("the rows are not a list")
	}
	for decoder.More() {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		start := decoder.InputOffset() - int64(len(raw))
		var r row
		err := json.Unmarshal(raw, &r)
		switch wrong, _ := errors.AsType[*json.UnmarshalTypeError](err); {
		case !bytes.HasPrefix(raw, []byte("{")):
			f.warn(start, "this row is not a JSON object; correct it or remove it")
		case wrong != nil:
			f.warn(start,
				fmt.Sprintf("this row's %s is a JSON %s; correct it or remove the row", wrong.Field, wrong.Value))
		case r.owner() == "" || r.Epoch <= 0:
			f.warn(start, "this row lacks project or created_at_epoch; add it or remove the row")
		case r.owner() != ownTraffic:
			if entry := r.entry(table, f.path); entry != nil {
				entry.ProjectName, entry.Line = r.owner(), f.lineAt(start)
				f.entries = append(f.entries, entry)
			}
		}
	}
	_, err := decoder.Token()
	return err
}

func (f *exportFile) warn(offset int64, problem string) {
	f.warnings = append(f.warnings, memory.Warning{Path: f.path, Line: f.lineAt(offset), Problem: problem})
}

// lineAt is called with rising offsets.
func (f *exportFile) lineAt(offset int64) int {
	f.line += strings.Count(f.text[f.counted:offset], "\n")
	f.counted = int(offset)
	return f.line
}
