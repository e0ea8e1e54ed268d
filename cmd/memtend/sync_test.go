//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// twoMachines have clones of one repository, and have synced with one remote.
func twoMachines(t *testing.T) (laptop, desktop *scene) {
	t.Parallel()
	laptop, desktop = newScene(t), newScene(t)
	desktop.words = 5000
	remote := t.TempDir()
	laptop.git("init", "-q", "--bare", "--template=", remote)
	for _, s := range []*scene{laptop, desktop} {
		s.git("remote", "add", "origin", "https://example.com/team/shop.git")
		s.write(s.env.SettingsFile(), "sync_notes = true\n")
		s.succeed("sync", remote)
	}
	return laptop, desktop
}

func syncInTurn(machines ...*scene) (said string) {
	for _, s := range machines {
		said += s.succeed("sync")
	}
	return said
}

// says wants a text to have each of some words, or to lack those that start with "!".
func says(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if word, lacks := strings.CutPrefix(word, "!"); strings.Contains(text, word) == lacks {
			t.Fatalf("has %q: %t, in\n%s", word, lacks, text)
		}
	}
}

func (s *scene) edit(id, text string) {
	s.t.Helper()
	if got := s.run(text, "edit", id, "--yes"); got.status != 0 {
		s.t.Fatal(got)
	}
}

func TestOnlyAPurgeDeletesOnAnotherMachine(t *testing.T) {
	laptop, desktop := twoMachines(t)
	laptop.succeed("record", "--sticky", "The pangolin sleeps by day.")
	backup := laptop.files(caches)
	laptop.recordOf("Fonts are self-hosted.")
	syncInTurn(laptop, desktop)
	desktop.succeed("purge", desktop.entryID("The pangolin"), "--yes")
	syncInTurn(desktop)
	laptop.restore(backup)
	syncInTurn(laptop, desktop)
	for _, s := range []*scene{laptop, desktop} {
		says(t, s.succeed("export"), "self-hosted", "!pangolin")
	}
}

func TestAnEditThatLosesToAnotherMachinesIsProposedOnBoth(t *testing.T) {
	laptop, desktop := twoMachines(t)
	id := laptop.entryID(laptop.recordOf("Backups run at noon"))
	syncInTurn(laptop, desktop)
	laptop.edit(id, "Backups run at sunrise")
	desktop.now = desktop.now.AddDate(0, 0, 1)
	desktop.edit(id, "Backups run at midnight")
	says(t, syncInTurn(laptop, desktop, laptop), "proposed entry: “Backups run at sunrise”")
	for _, s := range []*scene{laptop, desktop} {
		says(t, s.succeed("list", "is:proposed"), "sunrise", "!midnight")
		says(t, s.succeed("show", id), "midnight")
	}
}

// shareNote gives both machines a note, and returns its name.
func shareNote(laptop, desktop *scene, text string) string {
	laptop.write(filepath.Join(laptop.memoryDir(), "runner.md"), text)
	syncInTurn(laptop, desktop)
	desktop.succeed("adopt", "--take", "--yes")
	syncInTurn(desktop, laptop)
	return "runner.md"
}

func TestADeletedNoteIsOfferedBackOnlyForAReason(t *testing.T) {
	for name, reason := range map[string]func(laptop, desktop *scene){
		"it changes elsewhere": func(laptop, desktop *scene) {
			laptop.write(filepath.Join(laptop.memoryDir(), "runner.md"), "Tests run with the new runner.\n")
			syncInTurn(laptop, desktop)
		},
		"it is imported": func(laptop, desktop *scene) {
			desktop.write("~/export.jsonl", laptop.succeed("export"))
			desktop.succeed("import", "~/export.jsonl")
		},
		"its folder is lost": func(_, desktop *scene) {
			must(desktop.t, os.RemoveAll(desktop.memoryDir()))
			syncInTurn(desktop)
		},
	} {
		t.Run(name, func(t *testing.T) {
			laptop, desktop := twoMachines(t)
			note := shareNote(laptop, desktop, "Tests run with the old runner.\n")
			must(t, os.Remove(filepath.Join(desktop.memoryDir(), note)))
			syncInTurn(desktop, laptop, desktop)
			says(t, desktop.succeed("adopt"), "!"+note)
			reason(laptop, desktop)
			says(t, desktop.succeed("adopt"), note)
		})
	}
}

func TestANoteThatBothChangedIsMergedAndThenNewerThanBoth(t *testing.T) {
	laptop, desktop := twoMachines(t)
	note := shareNote(laptop, desktop, "Shared.\n")
	laptop.write(filepath.Join(laptop.memoryDir(), note), "Shared.\nFrom the laptop.\n")
	desktop.write(filepath.Join(desktop.memoryDir(), note), "Shared.\nFrom the desktop.\n")
	syncInTurn(laptop, desktop)
	const marked = "Shared.\n<<<<<<< this machine\nFrom the desktop.\n=======\n" +
		"From the laptop.\n>>>>>>> the other machine\n"
	says(t, desktop.run(marked, "adopt", "--merge").stderr, "still has a line", "Your text is kept")
	says(t, desktop.run("", "adopt", "--merge").stdout, marked, "Nothing to change")
	desktop.run("Shared.\nFrom both.\n", "adopt", "--merge")
	syncInTurn(desktop, laptop)
	says(t, desktop.succeed("adopt"), "No notes")
	says(t, laptop.succeed("adopt"), "newer", "+From both.", "!both-changed")
	desktop.succeed("undo")
	says(t, desktop.read(filepath.Join(desktop.memoryDir(), note)), "From the desktop.")
}

func TestImportPutsAProjectsRecordsInItsOwnStore(t *testing.T) {
	laptop, desktop := twoMachines(t)
	laptop.recordOf("The ward has a night rota.")
	desktop.write(desktop.env.SettingsFile(), "[projects.shop]\nmemory_dir = \"~/own\"\n")
	desktop.write("~/export.jsonl", laptop.succeed("export"))
	desktop.succeed("record", "The shop is known here.")
	shop := desktop.env.WorkDir
	desktop.write(filepath.Join(desktop.memoryDir(), "..", "talk.jsonl"), `{"type":"user","cwd":"`+shop+`"}`+"\n")
	desktop.env.WorkDir = desktop.env.Home
	desktop.succeed("import", "~/export.jsonl")
	says(t, desktop.succeed("list", "--project", shop), "night rota")
}
