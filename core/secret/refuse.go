package secret

import (
	"fmt"
	"slices"

	"memtend/core/memory"
)

// Refuse fails when a text holds what must not reach a destination outside this machine. name says where the text is.
func Refuse(text, name, destination string) error {
	found := slices.DeleteFunc(Find(text), func(span Span) bool { return span.Confidence != memory.Likely })
	if len(Private(text)) > 0 {
		found = append(found, Span{Name: "private span"})
	}
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("%s holds a secret (%s), which must not reach %s; "+
		"take it out, with `memtend purge` if it is stored",
		name, found[0].Name, destination)
}
