package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Front is a file's front matter, read line by line. A YAML library would
// reject or silently cut about one real file in sixteen.
type Front struct {
	Lines  int // how many lines it takes, both rules included; 0 when there is none
	Fields []Field
	// Unclosed says that the file opens like front matter that never ends.
	Unclosed bool
	// Foreign says that it opens with front matter in TOML or JSON, which Claude Code does not write.
	Foreign bool
}

// Field is a key at the top level or under "metadata".
type Field struct {
	Key   string // in lower case
	Value string
	Items []string // of a block list
	Line  int      // from 1; 0 for one that shares its line, in braces
	Lines int

	more []string // the lines that carry the value on
}

// ParseFront reads the front matter of a text with LF line ends.
func ParseFront(text string) Front {
	var front Front
	var opened bool
	var parent string
	topIndent, keyIndent, number := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimRight(line, " \t\n")
		trimmed := strings.TrimLeft(line, " \t")
		indent := len(line) - len(trimmed)
		key, value, isField := cutField(trimmed)
		last := len(front.Fields) - 1
		if last < 0 {
			topIndent = indent
		}
		switch {
		case trimmed == "":
		case !opened && line != "---":
			return Front{Foreign: line == "+++"}
		case !opened:
			opened = true
		case line == "---":
			return front.closed(number)
		case trimmed[0] == '#' && (indent <= topIndent || front.Fields[last].isEmpty()):
		case isField && indent <= topIndent:
			parent, keyIndent = key, 0
			front.Fields = append(front.Fields, Field{Key: key, Value: value, Line: number, Lines: 1})
		case isField && parent == "metadata" && (keyIndent == 0 || indent <= keyIndent):
			keyIndent = indent
			front.Fields = append(front.Fields, Field{Key: key, Value: value, Line: number, Lines: 1})
		case last < 0:
			return Front{Foreign: trimmed[0] == '{'} // or else a rule above prose
		default:
			front.Fields[last].extend(trimmed, number)
		}
	}
	return Front{Unclosed: len(front.Fields) > 0}
}

func cutField(line string) (key, value string, ok bool) {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", "", false
	}
	mark, size := utf8.DecodeRuneInString(line[colon:])
	key, value = unquote(strings.TrimRight(line[:colon], " \t")), line[colon+size:]
	prose := mark != ':' && utf8.RuneCountInString(key) != len(key)
	ok = key != "" && !prose && !strings.ContainsAny(key, " \t\"'`*[{") && !strings.HasPrefix(value, "//")
	return strings.ToLower(key), strings.TrimSpace(value), ok
}

func (f *Field) isEmpty() bool { return f.Value == "" && f.more == nil }

func (f *Field) extend(line string, number int) {
	f.Lines = number - f.Line + 1
	if item, ok := strings.CutPrefix(line, "- "); ok && f.isEmpty() {
		f.Items = append(f.Items, unquote(withoutComment(f.Key, strings.TrimSpace(item))))
		return
	}
	f.more = append(f.more, line)
}

func (f Front) closed(lines int) Front {
	f.Lines = lines
	var inBraces []Field
	for i := range f.Fields {
		field := &f.Fields[i]
		if field.more != nil {
			if strings.Trim(field.Value, "|>+-") == "" {
				field.Value = ""
			}
			field.Value, field.more = strings.TrimSpace(field.Value+" "+strings.Join(field.more, " ")), nil
		}
		field.Value = unquote(withoutComment(field.Key, field.Value))
		if pairs, ok := strings.CutPrefix(field.Value, "{"); ok && field.Key == "metadata" {
			for _, pair := range splitList(strings.TrimSuffix(pairs, "}")) {
				if key, value, ok := cutField(pair); ok {
					inBraces = append(inBraces, Field{Key: key, Value: unquote(value)})
				}
			}
		}
	}
	f.Fields = append(f.Fields, inBraces...)
	return f
}

// withoutComment drops a comment after a value. Like Claude Code, it takes "#" in a name or description for a word,
// as in "fixes #12", and in tags it may open one.
func withoutComment(key, value string) string {
	mark := " #"
	if key == "tags" {
		mark = " # "
	}
	from := 0
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		from = strings.LastIndexByte(value, value[0])
		if !strings.HasPrefix(strings.TrimSpace(value[from+1:]), "#") {
			return value
		}
	} else if key == "name" || key == "description" {
		return value
	}
	if comment := strings.Index(value[from:], mark); comment >= 0 {
		return strings.TrimSpace(value[:from+comment])
	}
	return value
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
	items, value := slices.Clone(f.Items), f.Value
	if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
		value = value[1 : len(value)-1]
	}
	for _, item := range splitList(value) {
		if item = unquote(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// splitList cuts at the commas that stand outside brackets and braces.
func splitList(list string) []string {
	var items []string
	depth, start := 0, 0
	for i, r := range list {
		switch r {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',', '，', '、':
			if depth <= 0 {
				items, start = append(items, strings.TrimSpace(list[start:i])), i+utf8.RuneLen(r)
			}
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}

// Set returns the text with another value for a field that has lines of its own, and no other byte changed.
func (f Field) Set(text, value string) string {
	if f.Line == 0 {
		return text
	}
	lines := strings.Split(text, "\n")
	key := strings.TrimRight(lines[f.Line-1][:strings.IndexAny(lines[f.Line-1], ":：")], " \t")
	return strings.Join(slices.Replace(lines, f.Line-1, f.Line-1+f.Lines, FieldLine(key, value)), "\n")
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
		strings.Contains(value, ": ") || strings.Contains(value, " #") ||
		strings.HasSuffix(value, ":") || strings.HasSuffix(value, " ") {
		value = strconv.Quote(value)
	}
	return key + ": " + value
}
