package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"memtend/core/textfile"
)

// rebaseJSON is Rebase for JSON. It carries over whole members and elements, so the result is valid.
// An absent file counts as an empty object.
func rebaseJSON(base, wanted, current string) (string, bool) {
	var values [3]hujson.Value
	for i, text := range []string{base, wanted, current} {
		value, err := textfile.ParseJSON(cmp.Or(text, "{}"))
		if err != nil {
			return "", false
		}
		values[i] = value
	}
	merged := &values[2]
	if !rebaseValue(&values[0], &values[1], merged) {
		return "", false
	}
	return merged.String(), true
}

// rebaseValue changes current in place.
func rebaseValue(base, wanted, current *hujson.Value) bool {
	switch {
	case compact(base) == compact(wanted), compact(current) == compact(wanted):
		return true
	case compact(current) == compact(base):
		current.Value = wanted.Value
		return true
	case base.Value.Kind() != current.Value.Kind(), wanted.Value.Kind() != current.Value.Kind():
		return false
	}
	switch container := current.Value.(type) {
	case *hujson.Object:
		return rebaseObject(base.Value.(*hujson.Object), wanted.Value.(*hujson.Object), container)
	case *hujson.Array:
		return rebaseArray(base.Value.(*hujson.Array), wanted.Value.(*hujson.Array), container)
	}
	return false
}

func rebaseObject(base, wanted, current *hujson.Object) bool {
	inBase, inWanted, inCurrent := members(base), members(wanted), members(current)
	var kept []hujson.ObjectMember
	for _, member := range current.Members {
		was, wants := inBase[nameOf(member)], inWanted[nameOf(member)]
		switch {
		case was != nil && wants != nil:
			if !rebaseValue(was, wants, &member.Value) {
				return false
			}
		case compact(was) == compact(&member.Value):
			continue
		case was != nil, wants != nil && compact(wants) != compact(&member.Value):
			return false
		}
		kept = append(kept, member)
	}
	for _, member := range wanted.Members {
		switch was := inBase[nameOf(member)]; {
		case inCurrent[nameOf(member)] != nil:
		case was == nil:
			kept = append(kept, member)
		case compact(was) != compact(&member.Value):
			return false
		}
	}
	current.Members = kept
	if len(kept) > 0 {
		dropTrailingComma(&kept[len(kept)-1].Value, &current.AfterExtra)
	}
	return true
}

// rebaseArray treats each element as one line.
func rebaseArray(base, wanted, current *hujson.Array) bool {
	byLine := map[string]hujson.Value{}
	asLines := func(array *hujson.Array) string {
		var lines strings.Builder
		for _, element := range array.Elements {
			line := compact(&element)
			byLine[line] = element
			lines.WriteString(line + "\n")
		}
		return lines.String()
	}
	merged, ok := Rebase(asLines(base), asLines(wanted), asLines(current))
	current.Elements = nil
	for _, line := range splitLines(merged) {
		current.Elements = append(current.Elements, byLine[line])
	}
	if count := len(current.Elements); count > 0 {
		dropTrailingComma(&current.Elements[count-1], &current.AfterExtra)
	}
	return ok
}

// dropTrailingComma is needed because hujson writes a comma after a last value that has space after it.
func dropTrailingComma(last *hujson.Value, beforeClosing *hujson.Extra) {
	*beforeClosing, last.AfterExtra = slices.Concat(last.AfterExtra, *beforeClosing), nil
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

func members(object *hujson.Object) map[string]*hujson.Value {
	byName := map[string]*hujson.Value{}
	for i, member := range object.Members {
		byName[nameOf(member)] = &object.Members[i].Value
	}
	return byName
}

// compact is a value without spaces or comments, and empty for none.
func compact(value *hujson.Value) string {
	if value == nil {
		return ""
	}
	bare := value.Clone()
	bare.Minimize()
	return bare.String()
}
