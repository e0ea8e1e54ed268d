package exchange

import (
	"slices"
	"strings"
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
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := listedFacts(saved); !slices.Equal(got, want) {
				t.Errorf("%q gives %q", saved, got)
			}
		}
	}
}
