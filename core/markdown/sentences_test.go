package markdown

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var cases = map[string][]string{
	"Use pnpm. Never npm!":                          {"Use pnpm.", "Never npm!"},
	"See src/a.go, e.g. line 3. v1.2 is out.":       {"See src/a.go, e.g. line 3.", "v1.2 is out."},
	"Run `go vet . && echo Done. Ok` first. Then":   {"Run `go vet . && echo Done. Ok` first.", "Then"},
	"先跑测试。再提交！**不要**强推":                             {"先跑测试。", "再提交！", "**不要**强推"},
	"**Never force-push.** It loses work.":          {"**Never force-push.**", "It loses work."},
	"# Title. More\n\n- one\n  goes on\n2. two":     {"Title. More", "one\n  goes on", "two"},
	"Title. More\n===\n•\tone\n1、二":                 {"Title. More", "one", "二"},
	"Short line\nAnother line":                      {"Short line", "Another line"},
	"Do it:\n```sh\na. B\n\n# c\n```\nDone.":        {"Do it:", "```sh\na. B\n\n# c\n```", "Done."},
	"| a. B | c |\n|---|---|\n---":                  {"| a. B | c |"},
	"Wait (it is slow. Really) for it. (Or not.) X": {"Wait (it is slow. Really) for it.", "(Or not.)", "X"},
	"[Why? Because](a.md) — hook":                   {"[Why? Because](a.md) — hook"},
	"> Quoted one.\r\n> Quoted two.\r\n":            {"Quoted one.", "Quoted two."},
	"The release job builds every target and then uploads them to\nGitHub.\n**Why:** speed": {
		"The release job builds every target and then uploads them to\nGitHub.", "**Why:** speed",
	},
}

func TestSentences(t *testing.T) {
	for text, want := range cases {
		var got []string
		for _, s := range Sentences(text) {
			got = append(got, s.In(text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("Sentences(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestKindsAndBlocks(t *testing.T) {
	got := Sentences("# A\n- B. C.\n\n```\nx")
	want := []Sentence{{2, 3, 0, 0, Heading}, {6, 8, 1, 1, Item}, {9, 11, 1, 1, Item}, {13, 18, 3, 2, Code}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzSentences(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range Sentences(text) {
			if s.Start < end || s.End <= s.Start || s.Line != strings.Count(text[:s.Start], "\n") {
				t.Fatalf("%+v is empty, overlaps or has the wrong line", s)
			}
			if utf8.ValidString(text) && !utf8.ValidString(s.In(text)) {
				t.Fatalf("%+v cuts a character", s)
			}
			end = s.End
		}
	})
}
