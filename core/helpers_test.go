package core

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"memtend/core/change"
	"memtend/core/check"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/review"
	"memtend/core/testhome"
)

// world is a project in a throw-away home. Each call opens it afresh, as a new process would.
type world struct {
	*testhome.Project
	t       testhome.T
	options Options
}

func newWorld(t *testing.T) *world { return &world{Project: testhome.New(t).Project("shop"), t: t} }

// other is another project in the same home.
func (w *world) other(name string) *world { return &world{Project: w.Home.Project(name), t: w.t} }

func (w *world) everywhere() *world {
	return &world{Project: w.Project, t: w.t, options: Options{All: true}}
}

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) curator() *Curator {
	w.t.Helper()
	curator, err := Open(context.Background(), w.Env, w.options)
	w.ok(err)
	return curator
}

func (w *world) load() *Loaded {
	w.t.Helper()
	loaded, err := w.curator().Load(context.Background())
	w.ok(err)
	return loaded
}

func (w *world) apply(plan *change.Plan, err error) *change.Plan {
	w.t.Helper()
	w.ok(err)
	w.ok(w.curator().Apply(context.Background(), plan))
	return plan
}

func (w *world) reverse(verb change.Verb) {
	w.t.Helper()
	_, err := w.curator().Reverse(context.Background(), verb, 0, false)
	w.ok(err)
}

// note writes a topic file and its index line.
func (w *world) note(name, description, body string, daysOld int) string {
	index := filepath.Join(w.Memory, "MEMORY.md")
	lines := ""
	if w.Exists(index) {
		lines = w.Read(index)
	}
	w.Note("MEMORY.md", fmt.Sprintf("%s- [%s](%s.md) — %s\n", lines, name, name, description), 1)
	return w.Note(name+".md",
		fmt.Sprintf("---\nname: %s\ndescription: %s\ntype: feedback\n---\n%s\n", name, description, body), daysOld)
}

func (w *world) index() string { return w.Read(filepath.Join(w.Memory, "MEMORY.md")) }

func (w *world) record(wanted edit.NewEntry) *memory.Entry {
	w.t.Helper()
	plan, entry, err := w.load().Edit.Record(wanted)
	w.apply(plan, err)
	return entry
}

// having returns the entries whose text has some words, live ones first.
func having(loaded *Loaded, words string) []*memory.Entry {
	var found []*memory.Entry
	for _, retired := range []bool{false, true} {
		for _, entry := range loaded.Entries {
			if entry.Retired() == retired && strings.Contains(entry.Text, words) {
				found = append(found, entry)
			}
		}
	}
	return found
}

// find loads memory and returns the first entry that has the words, in a list as actions take it.
func (w *world) find(words string) (*Loaded, []*memory.Entry) {
	w.t.Helper()
	loaded := w.load()
	found := having(loaded, words)
	if len(found) == 0 {
		w.t.Fatal("no entry has", words)
	}
	return loaded, found[:1]
}

func (w *world) entry(words string) *memory.Entry {
	w.t.Helper()
	_, found := w.find(words)
	return found[0]
}

func (w *world) archive(words string) {
	w.t.Helper()
	loaded, found := w.find(words)
	w.apply(loaded.Edit.Archive(found, memory.Person))
}

func (w *world) pin(words string, everywhere bool) {
	w.t.Helper()
	loaded, found := w.find(words)
	w.apply(loaded.Edit.Pin(found, everywhere))
}

// findings returns those of a kind.
func (w *world) findings(kind memory.FindingKind) (*Loaded, []memory.Finding) {
	w.t.Helper()
	loaded := w.load()
	findings, err := loaded.Check.Findings(context.Background(), check.Request{})
	w.ok(err)
	return loaded, slices.DeleteFunc(findings, func(f memory.Finding) bool { return f.Kind != kind })
}

// only returns the one finding of a kind.
func (w *world) only(kind memory.FindingKind) (*Loaded, []memory.Finding) {
	w.t.Helper()
	loaded, findings := w.findings(kind)
	if len(findings) != 1 {
		w.t.Fatal("want one", kind, "finding, got", findings)
	}
	return loaded, findings
}

func (w *world) recall(task string) string {
	w.t.Helper()
	loaded := w.load()
	made, err := loaded.Recall.Bundle(context.Background(), loaded.Recall.Request(task))
	w.ok(err)
	return made.Text
}

func (w *world) search(query string) (texts []string) {
	w.t.Helper()
	results, err := w.load().Recall.Search(context.Background(), recall.Query{Text: query})
	w.ok(err)
	for _, hit := range results.Hits {
		texts = append(texts, hit.Entry.Text)
	}
	return texts
}

func (w *world) settings(text string) { w.Write(w.Env.SettingsFile(), text) }

func (w *world) commit(message string) {
	if !w.Exists(filepath.Join(w.Dir, ".git")) {
		w.Git("init", "-q")
	}
	w.Git("add", "-A")
	w.Git("commit", "-q", "--allow-empty", "-m", message)
}

// contains checks that text has each wanted string, and none that starts with "!".
func (w *world) contains(text string, wanted ...string) {
	w.t.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == negated {
			w.t.Fatal(fmt.Sprintf("want %q in:\n%s", want, text))
		}
	}
}

func (w *world) fails(err error, wanted ...string) {
	w.t.Helper()
	if err == nil {
		w.t.Fatal("want an error with", wanted)
		return
	}
	w.contains(err.Error(), wanted...)
}

func equal[Value any](w *world, got, want Value) {
	w.t.Helper()
	if !reflect.DeepEqual(got, want) {
		w.t.Fatal(fmt.Sprintf("got  %+v\nwant %+v", got, want))
	}
}

func second[First any](_ First, err error) error { return err }

// summary is what a person would call the same memory, on any machine.
func summary(loaded *Loaded) (lines []string) {
	for _, e := range loaded.Entries {
		lines = append(lines,
			fmt.Sprint(e.ID, e.ProjectName, e.Kind, e.Title, e.Description, e.Text, e.Tags, e.Sticky, e.StickyGlobal,
				e.Status, e.SupersededBy, e.Updated.Unix(), e.KeptOn.Unix()))
	}
	slices.Sort(lines)
	return lines
}

func (w *world) changes(loaded *Loaded) review.Changes {
	w.t.Helper()
	changes, err := loaded.Review.Changes()
	w.ok(err)
	return changes
}
