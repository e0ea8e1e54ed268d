package lang

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memtend/config"
	"memtend/core/memory"
)

func chinese(t *testing.T) Language {
	t.Helper()
	language, err := Load(config.Environment{}, "zh")
	if err != nil {
		t.Fatal(err)
	}
	return language
}

func TestAProblemIsTranslatedAndItsValuesAreNot(t *testing.T) {
	language := chinese(t)
	for english, want := range map[string]string{
		"open /a: b/c.md: permission denied; nothing was changed": "open /a: b/c.md: 没有权限；没有改动任何内容",
		"/notes/what must be done: permission denied":             "/notes/what must be done: 没有权限",
		"a.md: not UTF-8 text; save it as UTF-8\nfile exists":     "a.md: 不是 UTF-8 文本；请另存为 UTF-8\n文件已存在",
		"a fault of some library; nothing was changed":            "a fault of some library；没有改动任何内容",
		`unknown command "lsit" for "memtend"`:                    `"memtend" 没有 "lsit" 这个命令`,
		// The user's text reads like ours.
		`"x: permission denied" is not a kind; use one of damaged`:  `"x: permission denied" 不是类型；请使用以下之一：damaged`,
		"file exists has no MEMORY.md, so there is nothing to slim": "file exists 没有 MEMORY.md，无需精简",
		"100%s has no MEMORY.md, so there is nothing to slim":       "100%s 没有 MEMORY.md，无需精简",
	} {
		if got := language.Problem(english); got != want {
			t.Errorf("%q\n got %q\nwant %q", english, got, want)
		}
		if got := (Language{}).Problem(english); got != english {
			t.Errorf("English %q became %q", english, got)
		}
	}
}

func TestWhatCannotBeReadOneWayStaysEnglish(t *testing.T) {
	language := chinese(t)
	for _, english := range []string{
		"", "exit status unknown", "toml: keys must be unique; no: more",
		"a belongs to b belongs to c; unpin it here, or pin it from there",
		strings.Repeat("a: b; ", 300), strings.Repeat("a long: b; ", mostJoints/2),
	} {
		if got := language.Problem(english); got != english {
			t.Errorf("%q became %q", english, got)
		}
	}
}

// A format that another one shadows would have its Chinese and never show it.
func TestEveryProblemIsReadAsItself(t *testing.T) {
	language := chinese(t)
	for _, p := range language.problems {
		printed := func(form template, nested string) string {
			text := form.literals[0]
			for i, v := range form.verbs {
				sample := map[byte]string{'d': "%d", 'g': "0.%d", 'q': `"v%d"`}[p.english.verbs[v.value].letter]
				if sample == "" {
					sample = "v%d"
				}
				if sample = fmt.Sprintf(sample, v.value); slices.Contains(p.translated.verbs, verb{v.value, 'w'}) {
					sample = nested
				}
				text += sample + form.literals[i+1]
			}
			return text
		}
		english, want := printed(p.english, "context canceled"), printed(p.translated, "已取消")
		if got := language.Problem(english); got != want {
			t.Errorf("%q\n got %q\nwant %q", english, got, want)
		}
	}
}

func TestOnlyMemtendsOwnLabelsAndKindsAreTranslated(t *testing.T) {
	language := chinese(t)
	const text = "Request: Fix: the login\nFailed: `make` (passed later)\nNotes: Next: none"
	own := &memory.Entry{Kind: memory.KindSummary, Actor: memory.Hook}
	if got := language.Labelled(own, text); got != "请求：Fix: the login\n失败：`make`（后来通过）\nNotes: Next: none" {
		t.Errorf("a summary reads %q", got)
	}
	if got := language.Labelled(&memory.Entry{Kind: memory.KindSummary, Actor: memory.Person}, text); got != text {
		t.Errorf("the user's text reads %q", got)
	}
	if got := language.Kind("feedback") + language.Kind("archive"); got != "反馈archive" {
		t.Errorf("kinds read %q", got)
	}
}
