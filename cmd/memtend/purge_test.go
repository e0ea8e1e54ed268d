//go:build unix

package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	pangolin = "The pangolin ward closes in spring, says the board"
	password = "Zq7madeUp91xKv"
)

func (s *scene) pathOf(id string) string {
	var entry struct{ Path string }
	must(s.t, json.Unmarshal([]byte(s.succeed("show", id, "--json")), &entry))
	return entry.Path
}

// found returns the id of a search's best match.
func (s *scene) found(query string) string {
	s.t.Helper()
	var entries []struct{ ID string }
	must(s.t, json.Unmarshal([]byte(s.succeed("search", query, "--json")), &entries))
	if len(entries) == 0 {
		s.t.Fatalf("nothing matches %q", query)
	}
	return entries[0].ID
}

// export leaves copies of every entry in the journal, and none elsewhere.
func (s *scene) export() {
	s.succeed("export", "--format", "markdown", "--out", "~/out/vault", "--yes")
	s.succeed("export", "--out", "~/out/all.jsonl", "--yes")
	s.succeed("recall", "--task", "pangolin ward", "--out", "~/out/bundle.md", "--yes")
	must(s.t, os.RemoveAll(s.env.Abs("~/out")))
}

func (s *scene) ruleOf(text string) string {
	s.write("CLAUDE.md", s.read("CLAUDE.md")+"- "+text+"\n")
	return s.entryID(text[:12])
}

// purge also wants the preview to have named each file that changed.
func (s *scene) purge(args ...string) string {
	s.t.Helper()
	args = append([]string{"purge"}, args...)
	preview, before := s.succeed(append(args, "--dry-run")...), s.files(caches)
	asked := s.run("n\n", args...).stderr
	s.succeed(append(args, "--yes")...)
	after := s.files(caches)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		named := filepath.Base(path)
		if strings.Contains(path, "/journal/") {
			named = "steps of history"
		}
		onlyGrew := strings.HasPrefix(after[path].text, before[path].text)
		if !onlyGrew && withoutAppends(after[path].text) != withoutAppends(before[path].text) {
			says(s.t, preview, named)
			says(s.t, asked, named)
		}
	}
	return preview
}

// withoutAppends leaves out what a step appended to logs, which undo does not need and every purge drops.
func withoutAppends(step string) string {
	return regexp.MustCompile(`"bytes":("[^"]*"|null)|"crc":\d+`).ReplaceAllString(step, "")
}

// Each of these gives an entry a past, in which "pangolin" was copied, and returns its id.
var pasts = map[string]func(*scene) string{
	"a note that was archived and restored": func(s *scene) string {
		return s.after("restore", s.after("archive", s.noteOf(pangolin)))
	},
	"an archived note": func(s *scene) string { return s.after("archive", s.after("pin", s.noteOf(pangolin))) },
	"a note that was reworded": func(s *scene) string {
		id := s.after("pin", s.noteOf(pangolin))
		s.export()
		s.edit(id, "Nothing is known about the ward.\n")
		return id
	},
	"a note whose index line its neighbour remembers": func(s *scene) string {
		s.write(filepath.Join(s.memoryDir(), "ward.md"), "---\nname: Ward\n---\n"+pangolin+"\n")
		index := filepath.Join(s.memoryDir(), "MEMORY.md")
		s.write(index, s.read(index)+"- [Ward](ward.md) — the pangolin news\n")
		s.after("archive", s.note())
		s.write(index, strings.Replace(s.read(index), "the pangolin news", "news", 1))
		return s.entryID("Ward")
	},
	"a note that shares its line in a hub": func(s *scene) string {
		s.write(filepath.Join(s.memoryDir(), "ward.md"), "---\nname: Ward\n---\n"+pangolin+"\n")
		s.write(filepath.Join(s.memoryDir(), "tax.md"), "---\nname: Tax\n---\nTax is rounded.\n")
		s.noteOf("- [Tax](tax.md) — rounded; [Ward](ward.md) — the pangolin news")
		s.after("archive", s.entryID("Tax"))
		return s.entryID("Ward")
	},
	"a note that was renamed outside": func(s *scene) string {
		old := s.pathOf(s.after("pin", s.noteOf(pangolin)))
		s.endReview()
		must(s.t, os.Rename(old, filepath.Join(s.memoryDir(), "new.md")))
		return s.entryID(strings.TrimSuffix(filepath.Base(old), ".md"))
	},
	"a note with an edit that could not be saved": func(s *scene) string {
		id := s.noteOf(pangolin)
		editor := `edit() { echo 'And a pangolin more.' >>"$1"; echo Meanwhile. >>` + s.pathOf(id) + "; }; edit"
		s.env = s.env.With("EDITOR", editor)
		says(s.t, s.run("", "edit", id).stderr, "Your text is kept")
		return id
	},
	"a note that was adopted": func(s *scene) string {
		file := s.noteFromElsewhere()
		s.write(file, strings.Replace(s.read(file), `"text":"`, `"text":"`+pangolin+" ", 1))
		s.succeed("import", file)
		s.succeed("adopt", "--take", "--yes")
		must(s.t, os.Remove(s.env.Abs(file)))
		return s.found("pangolin")
	},
	"a rule that was reworded, archived and restored": func(s *scene) string {
		s.edit(s.after("pin", s.ruleOf(pangolin)), "- Our pangolins stay.\n")
		s.after("archive", s.rule())
		return s.after("restore", s.after("archive", s.entryID("Our pangolins")))
	},
	"an archived rule": func(s *scene) string {
		id := s.ruleOf(pangolin)
		s.after("archive", s.rule())
		return s.after("archive", id)
	},
	"a record that was undone, recorded again and edited": func(s *scene) string {
		s.recordOf(pangolin)
		s.succeed("undo")
		id := s.after("pin", s.entryID(s.recordOf(pangolin)))
		s.export()
		s.edit(id, "Nothing is known about the ward.")
		return id
	},
	"a record from a conversation": func(s *scene) string {
		s.run("Remember that "+pangolin+".\n", "listen", "--yes")
		return s.found("pangolin")
	},
}

func TestAPurgeNamesAndClearsEveryCopy(t *testing.T) {
	for name, past := range pasts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.endReview()
			id := past(s)
			s.export()
			s.purge(id)
			if holders := s.holding("pangolin"); len(holders) > 0 {
				t.Fatalf("still in %q", holders)
			}
			s.endReview()
			says(t, s.succeed("list", "is:any"), "!"+id)
		})
	}
}

func TestAPurgeLeavesOtherEntriesTheirTextAndTheirUndo(t *testing.T) {
	const shared = pangolin + " with DB_PASSWORD=" + password
	for name, create := range map[string]func(*scene) string{
		"a record": func(s *scene) string { return s.entryID(s.recordOf(shared)[:12]) },
		"a note":   func(s *scene) string { return s.noteOf(shared) },
		"a rule":   func(s *scene) string { return s.ruleOf(shared) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			id, archived, edited := create(s), s.noteOf("First.\n\n"+shared), s.noteOf(shared)
			paths := []string{s.pathOf(archived), s.pathOf(edited)}
			texts := []string{s.read(paths[0]), s.read(paths[1])}
			s.after("archive", archived)
			s.edit(edited, "Another text.\n")
			says(t, s.purge(id), "Other entries hold it too", archived)
			s.succeed("undo")
			s.succeed("undo")
			for i, path := range paths {
				says(t, s.read(path), texts[i])
			}
			says(t, s.read(filepath.Join(s.memoryDir(), "MEMORY.md")), "!purged", filepath.Base(paths[0]))
		})
	}
}

func TestAPurgeOfSecretsReachesEveryRetiredCopy(t *testing.T) {
	for name, flags := range map[string][]string{"of the secrets": {"--secrets"}, "of the whole entry": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			merged := s.noteOf("Reports run nightly.")
			leaking := s.noteOf("Reports log in with DB_PASSWORD=" + password + ".")
			record := s.entryID(s.recordOf("Staging has DB_PASSWORD=" + password)[:12])
			s.endReview()
			s.export()
			s.succeed("merge", merged, leaking, record, "--yes")
			s.purge(append(flags, merged)...)
			if holders := s.holding(password); len(holders) > 0 {
				t.Fatalf("still in %q", holders)
			}
			says(t, s.succeed("show", leaking), "Reports log in with DB_PASSWORD=[purged]")
		})
	}
}

func TestAPurgeOfSecretsTakesThemFromAnyFieldAndSparesPlainWords(t *testing.T) {
	s := newScene(t)
	other := s.after("archive", s.noteOf("We moved from mysql to postgres."))
	s.succeed("record", "--key", "DB_PASSWORD="+password, "Use postgres with POSTGRES_PASSWORD=postgres")
	id := s.entryID("Use postgres")
	s.purge("--secrets", id)
	says(t, s.succeed("export"), "Use postgres with POSTGRES_PASSWORD=[purged]", "mysql to postgres", "!"+password)
	s.succeed("restore", other)
}

func TestAPurgeOfSecretsKeepsTheIdOfALineWrittenByHand(t *testing.T) {
	s := newScene(t)
	log := s.pathOf(s.record())
	s.write(log, s.read(log)+`{"content": "Staging has DB_PASSWORD=`+password+`"}`+"\n")
	id := s.entryID("Staging")
	s.purge("--secrets", id)
	says(t, s.succeed("show", id), "DB_PASSWORD=[purged]")
}

func TestHistoryMasksASecretInTheNameOfAFile(t *testing.T) {
	s := newScene(t)
	s.succeed("export", "--out", "~/DB_PASSWORD="+password+" set.jsonl", "--yes")
	for _, args := range []string{"history --json", "history 1", "history 1 --json"} {
		says(t, s.succeed(arguments(args)...), "DB_PASSWORD=[redacted]", "!"+password)
	}
}
