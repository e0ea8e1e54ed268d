package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestJSONIsRefusedPastTheNestingLimit(t *testing.T) {
	nested := func(opening string, depth int) string {
		return strings.Repeat(opening, depth) + strings.Repeat("]", depth)
	}
	brackets := strings.Repeat("[", 200)
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"at the limit":               {nested("[", 100), nil},
		"past it":                    {nested("[", 101), ErrNesting},
		"long and flat":              {"[" + strings.Repeat("{},", 500) + "]", nil},
		"brackets in a string":       {`["\"` + brackets + `"]`, nil},
		"brackets in comments":       {"// " + brackets + "\n/*/" + brackets + "*/ {}", nil},
		"closers hidden in strings":  {nested(`["]\\",`, 101), ErrNesting},
		"closers hidden in comments": {nested("[/*]*/ //]\"\n", 101), ErrNesting},
	} {
		if _, err := ParseJSON(c.text); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
