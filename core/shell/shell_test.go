package shell

import (
	"strings"
	"testing"

	"memtend/core/testhome"
)

func TestADraftIsAbandonedUnlessItIsSavedWithSomeText(t *testing.T) {
	testhome.NeedsUnix(t, "sh")
	env := testhome.New(t).Project("shop").Env
	for editor, want := range map[string]Edited{
		`true`:                            {"Draft.\n", true},
		`/bin/sh -c ': > "$0"'`:           {"", true},
		`/bin/sh -c 'echo Draft. > "$0"'`: {"Draft.\n", false},
		`/bin/sh -c 'echo More. >> "$0"'`: {"Draft.\nMore.\n", false},
	} {
		draft, err := NewDraft(env, editor, "Draft.\n", 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := draft.Read(draft.Editor.Run()); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", editor, got, err)
		}
	}
}

func TestOnlyAKnownEditorIsToldTheLine(t *testing.T) {
	for editor, want := range map[string]string{
		"/usr/bin/vim -n": "+7 f.md", "code --wait": "--goto f.md:7", "hx": "f.md:7", "sed -i s/a/b/": "f.md",
		`"C:/Program Files/VS Code/Code.cmd" -w`: "--goto f.md:7",
	} {
		if got := strings.Join(atLine(editor, "f.md", 7), " "); got != want {
			t.Errorf("%s gets %q, want %q", editor, got, want)
		}
	}
}
