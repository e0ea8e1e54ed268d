package exchange

import (
	"slices"
	"testing"
)

func TestAListsMarkupIsNoFact(t *testing.T) {
	const code, table = "```sh\nmake test\n```", "| Name | Port |\n|---|---|\n| api | 8080 |"
	for text, want := range map[string][]string{
		"One.\nTwo.\n\n---\n\nThree.":                {"One.", "Two.", "Three."},
		"    One.\n    Two.\n":                       {"One.", "Two."},
		"# Rules\n• One.\n1、Two.\n":                  {"One.", "Two."},
		"Rules\n=====\nOne.\n<!-- mine -->\n":        {"One."},
		"---\nname: rules\n---\nOne.\n":              {"One."},
		"- One, which\n  goes on.\n  - Two.\n":       {"One, which\n  goes on.", "Two."},
		"Run:\n" + code + "\n\n" + table + "\n\nEnd": {"Run:", code, table, "End"},
	} {
		if got := listedFacts(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
