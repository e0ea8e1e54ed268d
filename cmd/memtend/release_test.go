//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

// release is a computer on which release aa2f4fc was used. The fixture's first lines say how.
type release struct {
	*computer
	fixture map[string]file
}

const (
	// releaseHome stands for the home in the fixture.
	releaseHome = "/home/user"
	// releaseActions is how many of the fixture's actions are in force. One more was done and undone.
	releaseActions = 26
)

// openRelease lays out one of the fixture's two homes, "home" or "before".
func openRelease(t *testing.T, home string) release {
	archive, err := txtar.ParseFile("testdata/release/aa2f4fc.txtar")
	must(t, err)
	r := release{newComputer(t), map[string]file{}}
	r.env.WorkDir = filepath.Join(r.env.Home, "code", "ferry")
	for _, packed := range archive.Files {
		name, date, _ := strings.Cut(packed.Name, " ")
		modified, _ := time.Parse(time.RFC3339, date)
		r.fixture[r.relocate(name)] = file{r.relocate(string(packed.Data)), 0o600, modified}
	}
	for path, content := range r.under(home) {
		if strings.Contains(path, "/reviews/") {
			snapshot := []byte(strings.TrimSuffix(content.text, "\n"))
			content.text = string(binary.BigEndian.AppendUint32(snapshot, crc32.ChecksumIEEE(snapshot)))
		}
		r.now = content.modified
		r.write(path, content.text)
	}
	r.now = time.Date(2026, 12, 27, 12, 0, 0, 0, time.UTC)
	r.git("init", "-q", "--template=")
	r.git("remote", "add", "origin", "https://example.com/harbour/ferry.git")
	return r
}

// under returns one of the fixture's homes, by path from "~".
func (r release) under(home string) map[string]file {
	files := map[string]file{}
	for name, content := range r.fixture {
		if rest, ok := strings.CutPrefix(name, home+"/"); ok {
			files["~/"+rest] = content
		}
	}
	return files
}

// keptBytes are a file's bytes as the journal and the snapshot keep them.
var keptBytes = regexp.MustCompile(`"data":"([^"]+)"`)

// relocate gives what the release would have written in this home. It shares no code with memtend, so that
// a change to a hash or a checksum there cannot go unnoticed.
func (r release) relocate(text string) string {
	hash := func(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }
	paths := strings.NewReplacer(releaseHome, r.env.Home, slug(releaseHome), slug(r.env.Home),
		"ROOT-HASH", hash(r.env.WorkDir), "REVIEW-HASH", hash(r.env.WorkDir+"\x00\x00ferry"))
	return keptBytes.ReplaceAllStringFunc(paths.Replace(text), func(field string) string {
		data, err := base64.StdEncoding.DecodeString(keptBytes.FindStringSubmatch(field)[1])
		must(r.t, err)
		return `"data":"` + base64.StdEncoding.EncodeToString([]byte(paths.Replace(string(data)))) + `"`
	})
}

// listed is what `list --json` must go on saying of an entry.
type listed struct {
	ID, Project, Source, Kind, Status, Key, Text string
	SupersededBy                                 string `json:"superseded_by"`
	Sticky                                       bool
	Tags                                         []string
}

func (r release) listedByRelease() (entries []listed) {
	for line := range strings.Lines(r.fixture["entries.jsonl"].text) {
		var entry listed
		must(r.t, json.Unmarshal([]byte(line), &entry))
		entries = append(entries, entry)
	}
	return entries
}

// list returns the entries of all projects, retired ones too. Nothing may be warned of.
func (c *computer) list() (all []listed) {
	for _, scope := range [][]string{nil, {"is:retired"}} {
		got := c.run("", append([]string{"list", "--all", "--json"}, scope...)...)
		var entries []listed
		if err := json.Unmarshal([]byte(got.stdout), &entries); err != nil || got.stderr != "" {
			c.t.Fatal(err, got)
		}
		all = append(all, entries...)
	}
	return all
}

func sameEntries(t *testing.T, want, got []listed) {
	t.Helper()
	lines := func(entries []listed) string {
		var lines []string
		for _, entry := range entries {
			lines = append(lines, fmt.Sprintf("%+v\n", entry))
		}
		return strings.Join(slices.Sorted(slices.Values(lines)), "")
	}
	if diff := udiff.Unified("want", "got", lines(want), lines(got)); diff != "" {
		t.Error(diff)
	}
}

// sameFiles compares the person's own files, in their bytes and mtimes, with one of the fixture's homes.
func (r release) sameFiles(home string) {
	r.t.Helper()
	// A team store is a log, which undo adds to.
	logs := regexp.MustCompile(`^~/\.(cache|local)|/\.git$|/\.memtend/ferry-`)
	want, got := r.under(home), r.files(logs)
	maps.DeleteFunc(want, func(path string, _ file) bool { return logs.MatchString(path) })
	for path, content := range want {
		if got[path].text != content.text || !got[path].modified.Equal(content.modified) {
			r.t.Errorf("%s is\n%v\nand should be\n%v", path, got[path], content)
		}
		delete(got, path)
	}
	for path := range got {
		r.t.Errorf("%s should not be there", path)
	}
}

func TestWhatTheReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	sameEntries(t, r.listedByRelease(), r.list())
	if history := r.succeed("history", "--all"); strings.Count(history, "\n") != releaseActions+2 {
		t.Error(history)
	}
	r.sameFiles("home")
}

func TestEachStepOfTheReleaseCanBeUndoneAndRedone(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	for action := releaseActions; action > 0; action-- {
		r.succeed("history", "--all", strconv.Itoa(action))
		r.succeed("undo", "--all")
	}
	r.sameFiles("before")
	sameEntries(t, openRelease(t, "before").list(), r.list())
	for range releaseActions {
		r.succeed("redo", "--all")
	}
	r.sameFiles("home")
	sameEntries(t, r.listedByRelease(), r.list())
}

func TestWhatTheReleaseUndidCanBeRedone(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	r.succeed("redo")
	if archived := r.succeed("list", "is:archived"); !strings.Contains(archived, "Bicycles on board") {
		t.Error(archived)
	}
}

func TestWhatTheReleaseRetiredCanBeRestored(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	for _, title := range []string{
		"Old pier", "Ask before", "The kiosk", "Installer", "No mocks", "Replies", "The cafe",
	} {
		r.succeed("restore", "--yes", r.entryID(title))
	}
	retired := r.succeed("list", "is:retired")
	if strings.Count(retired, "\n") != 1 || !strings.Contains(retired, "5432") {
		t.Errorf("only a key's old value should still be retired:\n%s", retired)
	}
	before, now := r.under("before"), r.files(unpinned)
	lines := func(content file) []string { return slices.Sorted(strings.Lines(content.text)) }
	for _, name := range []string{"pier.md", "yarn.md", "mocks.md", "replies.md", "MEMORY.md"} {
		path := r.env.Short(filepath.Join(r.memoryDir(), name))
		if !slices.Equal(lines(now[path]), lines(before[path])) {
			t.Errorf("%s is\n%s\nand was\n%s", path, now[path].text, before[path].text)
		}
	}
	if path := "~/code/ferry/CLAUDE.md"; now[path].text != before[path].text {
		t.Errorf("%s is\n%s", path, now[path].text)
	}
}

func TestWhatTheReleaseDismissedStaysDismissed(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	for action, quote := range map[string]string{"16": "kept for 7 days", "17": "2026-12-05"} {
		if found := r.succeed("check"); strings.Contains(found, quote) {
			t.Errorf("%q is back:\n%s", quote, found)
		}
		r.succeed("undo", action)
		if found := r.succeed("check"); !strings.Contains(found, quote) {
			t.Errorf("%q is no finding even without its dismissal:\n%s", quote, found)
		}
	}
}

func TestTheReleasesSettingsStillApply(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	r.succeed("tag", r.entryID("Fares"), "winter")
	if got := r.run("", "tag", r.entryID("Fares"), "unlisted"); !strings.Contains(got.stderr, "tag_whitelist") {
		t.Error(got)
	}
	// The project's own ttl_days is 90, and that of the others 45.
	for _, expired := range []bool{false, true} {
		r.now = r.now.AddDate(0, 0, 60)
		if swept := r.succeed("clean", "--dry-run"); strings.Contains(swept, "Crossings") != expired {
			t.Errorf("on %v: %s", r.now, swept)
		}
	}
}

func TestTheReleasesExportImportsWhole(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "before")
	must(t, os.RemoveAll(r.memoryDir()))
	r.write("~/export.jsonl", r.fixture["export.jsonl"].text)
	r.succeed("import", "~/export.jsonl")
	r.succeed("adopt", "--take", "--yes")
	// A repository's own files travel with the repository.
	elsewhere := func(entry listed) bool {
		return entry.Project == "diary" || entry.Source == "instructions" ||
			strings.HasPrefix(entry.Text, "Releases are cut")
	}
	sameEntries(t, slices.DeleteFunc(r.listedByRelease(), elsewhere), slices.DeleteFunc(r.list(), elsewhere))
	if archived := r.succeed("list", "is:archived"); !strings.Contains(archived, "Ask before changing the schema") {
		t.Error(archived)
	}
}

func TestTheReleasesSnapshotBringsBackADeletedNote(t *testing.T) {
	t.Parallel()
	r := openRelease(t, "home")
	path := filepath.Join(r.memoryDir(), "logs-long.md")
	must(t, os.Remove(path))
	program := exec.Command("memtend")
	program.Env, program.Dir = r.env.Vars, r.env.WorkDir
	term := onTerminal(t, program)
	term.await("Audit request") // a title that only the snapshot still holds
	term.press("quit", "")
	must(t, program.Wait())
	if archived := r.succeed("list", "is:archived", "--json"); !strings.Contains(archived, "kept for 30 days") {
		t.Error(archived)
	}
}
