package core

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"memtend/core/audit"
	"memtend/core/capture"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/secret"
	"memtend/core/setup"
	"memtend/core/source/claudecode"
	"memtend/core/testhome"
)

// seeds are given to every fuzz target; each parser must take the others' input too.
var seeds = []string{
	"",
	"\ufeff---\r\nname: \"a \"b\"\ndescription: >\n  x\nmetadata:\n  tags: [a, {b}]\n---\n# H\n- one\n  two\n\n```\n- code\n",
	"- [A](a.md) — hook\n  wrapped\n<!-- c -->\n- `b.md`: 长。@docs/x.md [[a]]",
	"Never use `npm`; migrated from A to B by 2026-03-05. 端口 8080，不要。",
	`{"v":1,"op":"pin","project":"global","targets":[{"locator":"a"}],"content":"x","timestamp":"2026/1/2","refs":"a,b"}`,
	`{"observations":[{"id":1,"project":"p","title":"t","created_at_epoch":1}],"hooks":{"Stop":[]}}`,
	`[{"fact":"x","status":"active"}]`, "##0 and ##a", "2026. A year", `kind:x -"a b" 用户 getUserByID older:`,
	"User: remember that <private>x</PRIVATE> the password is hunter2x9!\nClaude: ok",
	`{"type":"user","message":{"content":[{"type":"text","text":"记住：用 pnpm"}]}}`,
}

func fuzz(f *testing.F, check func(t *testing.T, text string)) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
			check(t, text)
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	fuzz(f, func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		if body, _ := markdown.ParseFront(text).Body(text); !strings.Contains(text, body) {
			t.Errorf("the body %q is not in the text", body)
		}
		for _, passage := range markdown.Passages(text, nil) {
			if !strings.HasPrefix(strings.Join(lines[passage.Line-1:], "\n"), passage.Text) {
				t.Errorf("%q is not at line %d", passage.Text, passage.Line)
			}
		}
		for _, link := range claudecode.Links("/m/MEMORY.md", lines) {
			if link.End > len(lines[link.Line-1]) || link.Line+link.Lines-1 > len(lines) {
				t.Errorf("%+v is outside the text", link)
			}
		}
		if meter := claudecode.Measure(text, false); meter.Loaded > meter.Units {
			t.Errorf("%+v", meter)
		}
	})
}

func FuzzSentencesAndFindings(f *testing.F) {
	fuzz(f, func(t *testing.T, text string) {
		entries := []*memory.Entry{
			{ID: "a", Text: text, Shape: memory.Note}, {
				ID: "b", Text: "Never " + text, Description: text, Shape: memory.Note,
			},
		}
		for _, finding := range audit.Check(entries) {
			for _, evidence := range finding.Evidence {
				if !strings.Contains(entries[1].Text, evidence.Quote) {
					t.Errorf("%q is not a quote", evidence.Quote)
				}
			}
		}
	})
}

func FuzzSecrets(f *testing.F) {
	fuzz(f, func(t *testing.T, text string) {
		left := secret.Redact("<private>marker-7</private>" + text)
		if strings.Contains(left, "marker-7") && !strings.Contains(text, "marker-7") {
			t.Errorf("a private span is left in %q", left)
		}
	})
}

func FuzzQueries(f *testing.F) {
	w := &world{Project: testhome.New(f).Project("shop"), t: f}
	w.Note("seeds.md", strings.Join(seeds, " "), 1)
	finder := w.load().Recall
	fuzz(f, func(t *testing.T, text string) {
		_, searchErr := finder.Search(t.Context(), recall.Query{Text: text, Early: true})
		_, recallErr := finder.Bundle(t.Context(), finder.Request(text))
		if err := errors.Join(searchErr, recallErr); err != nil {
			t.Error(err)
		}
	})
}

func FuzzConversations(f *testing.F) {
	fuzz(f, func(t *testing.T, text string) {
		stream := capture.Stream{
			Now: time.Now, Resume: func(string) *capture.Conversation { return &capture.Conversation{} },
		}
		_, err := stream.Consume(strings.NewReader(text))
		err = errors.Join(err, stream.Drain(true, func(conversation *capture.Conversation) error {
			if slices.ContainsFunc(conversation.Take(), func(c capture.Candidate) bool {
				return strings.TrimSpace(c.Text) == ""
			}) {
				return errors.New("an empty candidate")
			}
			return nil
		}))
		if err != nil {
			t.Error(err)
		}
	})
}

// FuzzFiles saves one text as every kind of file, and needs the other memory to load all the same.
func FuzzFiles(f *testing.F) {
	fuzz(f, func(t *testing.T, text string) {
		w := newWorld(t)
		w.Note("sound.md", "A sound note.\n", 1)
		w.Note("MEMORY.md", text, 1)
		for _, name := range []string{
			"CLAUDE.md", ".claude/settings.json", ".claude/memory/areas/topics/t/items.json",
			".claude/memory/memory/2026-06-14.md",
		} {
			w.File(name, text)
		}
		for _, name := range []string{"global/a.jsonl", "marks/global/a.jsonl"} {
			w.Write(filepath.Join(w.Env.DataDir, "store", name), text)
		}
		w.entry("A sound note")
		_, _, _ = w.load().Exchange.Import(w.Write("import", text)) // it may refuse, but not panic
		w.Write(".claude/settings.json", text)
		_, _ = setup.Install(w.Env, setup.Target{Program: "/bin/memtend"})
	})
}
