package markdown

import (
	"strconv"
	"strings"
)

// Front is a file's front matter, read line by line. A YAML library would
// reject or silently cut about one real file in sixteen.
type Front struct {
	Lines  int // how many lines it takes, both rules included; 0 when there is none
	Fields []Field
	// Unclosed says that the file opens like front matter that never ends.
	Unclosed bool
}

// Field is a key at the top level or under "metadata".
type Field struct {
	Key   string // in lower case
	Value string
	Items []string // of a block list
	Line  int      // from 1
	Lines int
}

// ParseFront reads the front matter of a text with LF line ends.
func ParseFront(text string) Front {
	var front Front
	var opened bool
	var parent string
	keyIndent, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimRight(line, " \t\n")
		trimmed := strings.TrimLeft(line, " \t")
		indent := len(line) - len(trimmed)
		key, value, isField := cutField(trimmed)
		last := len(front.Fields) - 1
		switch {
		case trimmed == "":
		case !opened && line != "---":
			return Front{}
		case !opened:
			opened = true
		case line == "---":
			return front.closed(number)
		case strings.HasPrefix(trimmed, "#") && (indent == 0 || last < 0 || front.Fields[last].Value == ""):
		case isField && (indent == 0 || parent == "metadata" && (keyIndent == 0 || indent <= keyIndent)):
			if keyIndent = indent; indent == 0 {
				parent = key
			}
			front.Fields = append(front.Fields, Field{Key: key, Value: value, Line: number, Lines: 1})
		case last < 0:
			return Front{} // a rule above prose
		default:
			front.Fields[last].extend(trimmed, number)
		}
	}
	return Front{Unclosed: len(front.Fields) > 0}
}

func cutField(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	ok = ok && key != "" && !strings.ContainsAny(key, " \t\"'`*[") && !strings.HasPrefix(value, "//")
	return strings.ToLower(key), strings.TrimSpace(value), ok
}

func (f *Field) extend(line string, number int) {
	f.Lines = number - f.Line + 1
	if item, ok := strings.CutPrefix(line, "- "); ok && f.Value == "" {
		f.Items = append(f.Items, unquote(strings.TrimSpace(item)))
		return
	}
	if len(f.Value) <= 2 && strings.Trim(f.Value, "|>+-") == "" {
		f.Value = line
		return
	}
	f.Value += " " + line
}

func (f Front) closed(lines int) Front {
	f.Lines = lines
	for i := range f.Fields {
		f.Fields[i].Value = unquote(f.Fields[i].Value)
	}
	return f
}

// unquote takes off the quotes around a whole value, and leaves a value that merely starts with one.
func unquote(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] {
		return value
	}
	switch value[0] {
	case '\'':
		return strings.ReplaceAll(value[1:len(value)-1], "''", "'")
	case '"':
		if plain, err := strconv.Unquote(value); err == nil {
			return plain
		}
		return value[1 : len(value)-1]
	}
	return value
}

// Get returns the first field with this key, flat or nested.
func (f Front) Get(key string) Field {
	for _, field := range f.Fields {
		if field.Key == key {
			return field
		}
	}
	return Field{}
}

// List reads the field as a block list, a list in brackets or words between commas.
func (f Field) List() []string {
	items := f.Items
	depth, start := 0, 0
	value := f.Value
	if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
		value = value[1 : len(value)-1]
	}
	for i, r := range value + "," {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && depth <= 0:
			if item := unquote(strings.TrimSpace(value[start:i])); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

// Body returns the text after the front matter without blank lines at either end, and its first line's number.
func (f Front) Body(text string) (body string, line int) {
	line = 1
	for text != "" {
		first, rest, _ := strings.Cut(text, "\n")
		if line > f.Lines && strings.TrimSpace(first) != "" {
			break
		}
		text, line = rest, line+1
	}
	return strings.TrimRight(text, " \t\n"), line
}

// FieldLine writes one field, quoting the value where YAML would misread it.
func FieldLine(key, value string) string {
	if value == "" || strings.ContainsAny(value[:1], "\"'`[{*&!|>%@#- ") || strings.ContainsAny(value, "\n\r") ||
		strings.Contains(value, ": ") || strings.Contains(value, " #") || strings.HasSuffix(value, ":") || strings.HasSuffix(value, " ") {
		value = strconv.Quote(value)
	}
	return key + ": " + value
}
