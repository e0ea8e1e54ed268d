package textfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// MaxNesting is how deep the arrays and objects of a JSON file may go. The parser's stack grows with each level.
const MaxNesting = 100

// ErrNesting is the cause when a JSON file goes deeper than MaxNesting.
var ErrNesting = fmt.Errorf("nested deeper than the limit of %d levels", MaxNesting)

// ParseJSON reads JSON that may have comments and trailing commas, and keeps every byte of it.
func ParseJSON(text string) (hujson.Value, error) {
	if nestsTooDeep(text) {
		return hujson.Value{}, ErrNesting
	}
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		return value, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return value, nil
}

func nestsTooDeep(text string) bool {
	depth := 0
	closer := "" // what ends the string or comment that we are in
	for i := 0; i < len(text) && depth <= MaxNesting; i++ {
		switch rest := text[i:]; {
		case closer == `"` && rest[0] == '\\':
			i++
		case closer != "":
			if strings.HasPrefix(rest, closer) {
				i, closer = i+len(closer)-1, ""
			}
		case rest[0] == '"':
			closer = `"`
		case strings.HasPrefix(rest, "//"):
			closer = "\n"
		case strings.HasPrefix(rest, "/*"):
			i, closer = i+1, "*/"
		case rest[0] == '[', rest[0] == '{':
			depth++
		case rest[0] == ']', rest[0] == '}':
			depth--
		}
	}
	return depth > MaxNesting
}
