//go:build unix

package core

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/textfile"
)

func TestFilesThatAreNotNotesAreWarnings(t *testing.T) {
	w := newWorld(t)
	w.note("good", "Fine", "Still read.", 1)
	in := func(name string) string { return filepath.Join(w.Memory, name) }
	w.ok(errors.Join(
		syscall.Mkfifo(in("pipe.md"), 0o600), os.Symlink("/dev/zero", in("device.md")),
		os.Symlink("loop.md", in("loop.md")),
		os.Symlink(".", in("again")), os.Truncate(w.Note("huge.md", "", 1), textfile.MaxNote+1),
		os.WriteFile(in("gbk.md"), []byte{0xD6, 0xD0, 0xCE, 0xC4}, 0o600)))
	w.Note("mac.md", "one\rtwo\r", 1)
	w.File("CLAUDE.md", "- Cycle.\n\n@a.md\n")
	w.File("a.md", "@CLAUDE.md\n\n@1.md\n")
	for n := range 5 {
		w.File(fmt.Sprint(n, ".md"), fmt.Sprint("@", n+1, ".md\n"))
	}
	equal(w, len(w.search("")), 2)
	w.contains(fmt.Sprint(w.load().Warnings), "pipe.md: not a plain file", "device.md: not a plain file", "loop.md",
		"huge.md: larger than the limit of 4 MiB", "gbk.md: not UTF-8", "mac.md: its lines end in CR",
		"4.md: more than 4 imports deep")
}

func TestAClonedRepositoryCannotReachOutside(t *testing.T) {
	w := newWorld(t)
	outside := w.Write("private/diary.md", "- The diary's words.\n")
	ran := filepath.Join(w.Env.Home, "ran")
	script := w.File("hook.sh", "#!/bin/sh\ntouch "+ran+"\n")
	w.File("gone/file.go", "func oldFunctionName() {}\n")
	w.File(".gitattributes", "* diff=evil filter=evil\n")
	w.File("CLAUDE.md", "- Inside.\n\n@~/private/diary.md\n")
	w.File(".claude/settings.json", `{"autoMemoryDirectory": "~/private"}`)
	w.ok(errors.Join(os.Chmod(script, 0o700), os.Symlink(outside, filepath.Join(w.Dir, "CLAUDE.local.md")),
		os.Symlink(filepath.Dir(outside), filepath.Join(w.Dir, ".claude", "rules")),
		os.Symlink(filepath.Dir(outside), filepath.Join(w.Dir, catalog.TeamFolder))))
	w.commit("start")
	w.Git("rm", "-qr", "gone")
	w.commit("remove")
	for _, setting := range []string{
		"core.fsmonitor", "core.pager", "diff.external", "diff.evil.textconv", "filter.evil.clean",
	} {
		w.Git("config", setting, script)
	}
	w.Note("MEMORY.md", "- [Up](../../../../private/diary.md) — leads out\n", 1)
	w.note("old", "Code", "Call `oldFunctionName` in `gone/file.go`.", 1)

	before := w.Snapshot(filepath.Dir(outside))
	loaded, stale := w.findings(memory.Stale)
	equal(w, len(stale) > 0 && !w.Exists(ran), true)
	w.contains(strings.Join(w.search(""), "\n")+w.recall("diary words"), "!diary's")
	w.fails(
		second(loaded.Edit.Promote(having(loaded, "Call")[0], loaded.Sources.InstructionFiles(loaded.Project)[1], "")),
		"leads outside")
	w.fails(second(loaded.Edit.Init(true, false)), "leads outside")
	w.archive("leads out")
	equal(w, w.Snapshot(filepath.Dir(outside)), before)

	w.settings("[projects.shop]\ntrust_repo = true\n")
	w.entry("diary's")
}

func TestAReadOnlyFolderChangesNothing(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write to a read-only folder")
	}
	w := furnished(t)
	w.ok(os.Chmod(w.Memory, 0o500))
	defer os.Chmod(w.Memory, 0o700) //nolint:errcheck // the home's removal reports it
	before := w.precious()
	loaded, found := w.find("with npm")
	plan, err := loaded.Edit.Archive(found, memory.Person)
	w.ok(err)
	w.fails(w.curator().Apply(t.Context(), plan), w.Memory, "make the folder writable")
	equal(w, w.precious(), before)
}

func TestALinkedNoteStaysALink(t *testing.T) {
	w := newWorld(t)
	target, link := w.Write("dotfiles/style.md", "Indent with tabs.\n"), filepath.Join(w.Memory, "style.md")
	w.ok(os.Symlink(target, link))
	loaded, found := w.find("tabs")
	w.apply(loaded.Edit.Rewrite(found[0], "Indent with tabs.\n", "Indent with spaces.\n"))
	equal(w, w.Read(target), "Indent with spaces.\n")
	w.archive("spaces")
	equal(w, w.Exists(target) && !w.Exists(link), true)
}
