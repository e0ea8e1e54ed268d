package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"memtend/core/textfile"
)

// document is a JSON file that is edited without disturbing a byte around the edit.
type document struct {
	root    hujson.Value
	newline string // empty in a file written on one line
	indent  string
	// blanks holds the text of each container that was empty before we added to
	// it, by JSON pointer. Removal puts these back, and drops the ones that we made.
	blanks map[string]string
}

// path leads from the root through object members.
type path []string

func (p path) pointer() string {
	var pointer strings.Builder
	for _, name := range p {
		pointer.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(name))
	}
	return pointer.String()
}

func (p path) parent() (path, string) { return p[:len(p)-1], p[len(p)-1] }

func (p path) child(name string) path { return append(slices.Clip(p), name) }

func parseDocument(text string) (*document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{\n}\n"
	}
	root, err := textfile.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON (%w); repair it and try again", err)
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("not a JSON object; repair it and try again")
	}
	doc := &document{root: root, newline: "\n", indent: "  ", blanks: map[string]string{}}
	if len(object.Members) > 0 {
		before := object.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(before, '\n'); at < 0 {
			doc.newline, doc.indent = "", ""
		} else if indent := before[at+1:]; len(bytes.TrimSpace(indent)) == 0 {
			doc.indent = string(indent)
		}
	}
	return doc, nil
}

func (d *document) find(at path) *hujson.Value { return d.root.Find(at.pointer()) }

// decode fills target from a value, and reports whether there was one of that shape.
func decode[T any](value *hujson.Value, target *T) bool {
	if value == nil {
		return false
	}
	standard := value.Clone()
	standard.Standardize()
	return json.Unmarshal(standard.Pack(), target) == nil
}

// add appends JSON text to the container at a path, which is made if it is
// missing: under a name to an object, or with no name to an array.
func (d *document) add(at path, name string, text []byte) error {
	container := d.find(at)
	if container == nil {
		parent, last := at.parent()
		empty := "{}"
		if name == "" {
			empty = "[]"
		}
		if err := d.add(parent, last, []byte(empty)); err != nil {
			return err
		}
		container = d.find(at)
		delete(d.blanks, at.pointer())
	} else if isEmpty(container) && len(at) > 0 {
		d.blanks[at.pointer()] = hujson.Value{Value: container.Value}.String()
	}
	value, err := d.layOut(text, len(at)+1)
	if err != nil {
		return err
	}
	before, closing := hujson.Extra(d.margin(len(at)+1)), d.margin(len(at))
	if object, ok := container.Value.(*hujson.Object); ok && name != "" {
		if count := len(object.Members); count == 0 {
			object.AfterExtra = hujson.Extra(cmp.Or(string(object.AfterExtra), closing))
		} else {
			keepTrailingComma(object.Members[count-1].Value, &value)
		}
		if d.newline != "" {
			value.BeforeExtra = hujson.Extra(" ")
		}
		key := hujson.Value{BeforeExtra: before, Value: hujson.String(name)}
		object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: value})
		return nil
	}
	if array, ok := container.Value.(*hujson.Array); ok && name == "" {
		if count := len(array.Elements); count == 0 {
			array.AfterExtra = hujson.Extra(cmp.Or(string(array.AfterExtra), closing))
		} else {
			keepTrailingComma(array.Elements[count-1], &value)
		}
		value.BeforeExtra = before
		array.Elements = append(array.Elements, value)
		return nil
	}
	return fmt.Errorf("%q is not of the type that Claude Code expects; repair it and try again", strings.Join(at, "."))
}

// keepTrailingComma ends a container as it ended before: hujson writes a comma
// after the last value when that value's AfterExtra is not nil.
func keepTrailingComma(wasLast hujson.Value, last *hujson.Value) {
	switch {
	case wasLast.AfterExtra == nil:
		last.AfterExtra = nil
	case last.AfterExtra == nil:
		last.AfterExtra = hujson.Extra{}
	}
}

// without deletes the items of a container whose value is unwanted.
func without[T any](items []T, valueOf func(*T) *hujson.Value, unwanted func(*hujson.Value) bool) []T {
	var kept []T
	for i := range items {
		if !unwanted(valueOf(&items[i])) {
			kept = append(kept, items[i])
		}
	}
	if len(kept) > 0 {
		keepTrailingComma(*valueOf(&items[len(items)-1]), valueOf(&kept[len(kept)-1]))
	}
	return kept
}

// deleteFrom takes the unwanted values out of an object or array, and reports whether there were any.
func deleteFrom(container *hujson.Value, unwanted func(*hujson.Value) bool) bool {
	if container == nil {
		return false
	}
	before := size(container)
	switch value := container.Value.(type) {
	case *hujson.Object:
		value.Members = without(value.Members, func(m *hujson.ObjectMember) *hujson.Value { return &m.Value }, unwanted)
	case *hujson.Array:
		value.Elements = without(value.Elements, func(e *hujson.Value) *hujson.Value { return e }, unwanted)
	}
	return size(container) < before
}

// remove deletes the value at a path, then the containers that this leaves empty.
func (d *document) remove(at path) {
	parent, _ := at.parent()
	target := d.find(at)
	deleteFrom(d.find(parent), func(value *hujson.Value) bool { return value == target })
	d.prune(parent)
}

// prune takes an emptied container back to what it was before we added to it.
func (d *document) prune(at path) {
	container := d.find(at)
	if len(at) == 0 || !isEmpty(container) {
		return
	}
	if blank, err := textfile.ParseJSON(d.blanks[at.pointer()]); err == nil {
		container.Value = blank.Value
		delete(d.blanks, at.pointer())
		return
	}
	d.remove(at)
}

func isEmpty(container *hujson.Value) bool { return size(container) == 0 }

// size counts a container's items, and is -1 for any other value.
func size(container *hujson.Value) int {
	switch value := container.Value.(type) {
	case *hujson.Object:
		return len(value.Members)
	case *hujson.Array:
		return len(value.Elements)
	}
	return -1
}

func (d *document) margin(depth int) string { return d.newline + strings.Repeat(d.indent, depth) }

// layOut indents compact JSON text as the rest of the file is.
func (d *document) layOut(text []byte, depth int) (hujson.Value, error) {
	if d.newline == "" {
		return hujson.Parse(text)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, text, strings.Repeat(d.indent, depth), d.indent); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(indented.Bytes())
}
