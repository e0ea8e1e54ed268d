//go:build windows || darwin

package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

func TestAnIndexLineInAnotherCaseBelongsToItsNote(t *testing.T) {
	w := newWorld(t)
	w.Note("fonts.md", "Fonts are self-hosted.\n", 1)
	w.Note("MEMORY.md", "- [Type](Fonts.md) — where they come from\n", 1)
	if _, faults := w.findings(memory.IndexFault); len(faults) > 0 {
		t.Errorf("faults: %+v", faults)
	}
	w.archive("self-hosted")
	if strings.Contains(w.index(), "Fonts.md") {
		t.Errorf("the line stays: %s", w.index())
	}
}

func TestAFolderNamedInAnotherCaseIsItsDirectorysOwn(t *testing.T) {
	w := newWorld(t)
	w.ok(os.RemoveAll(filepath.Dir(w.Memory)))
	folder := filepath.Join(w.Env.ClaudeDir(), "projects", strings.ToLower(claudecode.Slug(w.Dir)))
	w.Write(filepath.Join(folder, "memory", "fonts.md"), "Fonts are self-hosted.\n")
	for _, from := range []*world{w, w.other("blog")} {
		if _, found := from.everywhere().find("self-hosted"); len(found) != 1 || found[0].ProjectName != "shop" {
			t.Errorf("from %s: %+v", from.Dir, found)
		}
	}
}
