//go:build unix

package shell

import (
	"testing"

	"memtend/core/testhome"
)

func TestADraftIsAbandonedUnlessItIsSavedWithSomeText(t *testing.T) {
	env := testhome.New(t).Project("shop").Env
	for editor, want := range map[string]Edited{
		`true`:                            {"Draft.\n", true},
		`/bin/sh -c ': > "$0"'`:           {"", true},
		`/bin/sh -c 'echo Draft. > "$0"'`: {"Draft.\n", false},
		`/bin/sh -c 'echo More. >> "$0"'`: {"Draft.\nMore.\n", false},
	} {
		draft, err := NewDraft(env, editor, "Draft.\n")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := draft.Read(draft.Editor.Run()); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", editor, got, err)
		}
	}
}
