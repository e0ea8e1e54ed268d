package textfile

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`) })

// JSONStrings returns what each string of a JSON or JSONL text says, with its escapes undone.
func JSONStrings(text string) (values []string) {
	MapJSONStrings(text, func(value string) string {
		values = append(values, value)
		return value
	})
	return values
}

// MapJSONStrings passes what each string of a JSON or JSONL text says through change.
// Every other byte stays, and so does a string that comes back the same.
func MapJSONStrings(text string, change func(string) string) string {
	return jsonString().ReplaceAllStringFunc(text, func(literal string) string {
		var value string
		if json.Unmarshal([]byte(literal), &value) != nil {
			return literal
		}
		changed := change(value)
		if changed == value {
			return literal
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(changed) // a string always encodes
		return strings.TrimSuffix(out.String(), "\n")
	})
}
