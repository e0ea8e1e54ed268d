package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for _, written := range []string{
		"description: Fixes #12: slow\ntype: feedback\ntags: [build, ci]",
		"description : Fixes #12: slow\nType : feedback\ntags : build，ci",
		"  description: Fixes #12: slow\n  metadata:\n    type: feedback\n  tags:\n  - build # why\n  - 'ci'",
		"description：Fixes #12: slow\ntype：feedback\ntags：build、ci",
		"# a note\ndescription: \"Fixes #12: slow\" # why\ntype: feedback # why\ntags: [build, ci] # why",
		"description: >-\n  Fixes #12:\n  slow\nmetadata: {tags: [build, ci], type: \"feedback\"}",
		"\"description\": 'Fixes #12: slow'\nmetadata: \n  type: feedback\n  tags: [\"build\",\n    \"ci\"]",
	} {
		text := "---\n" + written + "\n---\n\nBody.\n"
		front := ParseFront(text)
		body, _ := front.Body(text)
		got := append(front.Get("tags").List(), front.Get("description").Value, front.Get("type").Value, body)
		if want := []string{"build", "ci", "Fixes #12: slow", "feedback", "Body."}; !slices.Equal(got, want) {
			t.Errorf("%q is read as %q", written, got)
		}
		changed := ParseFront(front.Get("description").Set(text, "New: words"))
		if changed.Get("description").Value != "New: words" || changed.Get("type").Value != "feedback" {
			t.Errorf("%q with a new description is read as %+v", written, changed)
		}
	}
}

func TestWhatIsNoFrontMatter(t *testing.T) {
	for text, want := range map[string]Front{
		"---\nSome words.\n---\n":       {},
		"---\n注意：先测试\n---\n":            {},
		"---\nname: a\n\nBody.\n":       {Unclosed: true},
		"+++\nname = \"a\"\n+++\n":      {Foreign: true},
		"---\n{\"name\": \"a\"}\n---\n": {Foreign: true},
	} {
		if got := ParseFront(text); got.Lines != 0 || got.Unclosed != want.Unclosed || got.Foreign != want.Foreign {
			t.Errorf("%q is read as %+v", text, got)
		}
	}
}

func TestLongFrontMatterIsNotCopiedForEachLine(t *testing.T) {
	text := "---\ndescription: long\n" + strings.Repeat("  more words\n", 5000) + "---\n"
	if allocations := testing.AllocsPerRun(1, func() { ParseFront(text) }); allocations > 100 {
		t.Errorf("%v allocations", allocations)
	}
}
