// Package report holds the JSON that the commands and the MCP tools share.
// Scripts depend on it: a field may be added, but never renamed or removed.
package report

import (
	"math"
	"time"

	"memtend/core/bundle"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/timeline"
)

// Writer turns core's types into reports. It redacts secrets and private spans unless Reveal is set.
type Writer struct{ Reveal bool }

// Text is stored text as it may leave.
func (w Writer) Text(stored string) string {
	if w.Reveal {
		return stored
	}
	return secret.Redact(stored)
}

// Entry is one memory.
type Entry struct {
	ID           string            `json:"id"`
	Project      string            `json:"project"`
	Source       memory.SourceName `json:"source"`
	Path         string            `json:"path"`
	Line         int               `json:"line"`
	Kind         string            `json:"kind"`
	Title        string            `json:"title"`
	Description  string            `json:"description,omitempty"`
	Text         string            `json:"text"`
	Tags         []string          `json:"tags"`
	Sticky       bool              `json:"sticky"`
	Global       bool              `json:"global,omitempty"`
	Status       memory.Status     `json:"status"`
	Updated      string            `json:"updated"`
	Key          string            `json:"key,omitempty"`
	Session      string            `json:"session_id,omitempty"`
	SupersededBy string            `json:"superseded_by,omitempty"`
	Score        *float64          `json:"score,omitempty"`
	Form         string            `json:"form,omitempty"` // in a bundle: "whole", "sections" or "line"
}

// NearestShown is how many similar entries go with one that is shown.
const NearestShown = 3

// Shown is an entry with those most like it.
type Shown struct {
	Entry
	Nearest []Neighbour `json:"nearest"`
}

// Neighbour names a similar entry.
type Neighbour struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Title string `json:"title"`
}

// Shown reports one entry with its nearest.
func (w Writer) Shown(entry *memory.Entry, nearest []*memory.Entry) Shown {
	return Shown{w.Entry(entry), Each(nearest, func(near *memory.Entry) Neighbour {
		reported := w.Entry(near)
		return Neighbour{reported.ID, reported.Path, reported.Title}
	})}
}

// Entry reports one entry.
func (w Writer) Entry(entry *memory.Entry) Entry {
	return Entry{
		ID: entry.ID, Project: entry.ProjectName, Source: entry.Source, Path: entry.Path, Line: entry.Line,
		Kind: entry.Kind, Title: w.Text(entry.Title), Description: w.Text(entry.Description), Text: w.Text(entry.Text),
		Tags: Each(entry.Tags, w.Text), Sticky: entry.Sticky, Global: entry.Global() || entry.StickyGlobal,
		Status: entry.Status, Updated: entry.Updated.UTC().Format(time.RFC3339), Key: w.Text(entry.Key),
		Session: entry.Session, SupersededBy: entry.SupersededBy,
	}
}

// Scored reports an entry with its score.
func (w Writer) Scored(entry *memory.Entry, score float64) Entry {
	reported := w.Entry(entry)
	reported.Score = new(math.Round(score*1e4) / 1e4)
	return reported
}

// Each converts a list. The result is never nil, so an empty one is written as [].
func Each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Recall is a bundle.
type Recall struct {
	Text     string     `json:"text"`
	Chars    int        `json:"chars"`
	Tokens   int        `json:"tokens"`
	Included []Entry    `json:"included"`
	Omitted  []Omission `json:"omitted"`
}

// Omission is an entry that a bundle left out.
type Omission struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Recall reports a bundle.
func (w Writer) Recall(made *bundle.Bundle) Recall {
	return Recall{
		made.Text, made.Chars, made.Tokens,
		Each(made.Included, func(item bundle.Item) Entry {
			included := w.Scored(item.Entry, item.Score)
			included.Form = item.Form.String()
			return included
		}),
		Each(made.Omitted, func(out bundle.Omission) Omission { return Omission{out.Entry.ID, out.Reason.String()} }),
	}
}

// Finding is something that may need the person.
type Finding struct {
	ID         string             `json:"id"`
	Kind       memory.FindingKind `json:"kind"`
	Confidence memory.Confidence  `json:"confidence"`
	Rule       memory.Rule        `json:"rule"`
	Headline   string             `json:"headline"`
	Reason     string             `json:"reason"`
	Evidence   []Evidence         `json:"evidence"`
	Fixable    bool               `json:"fixable"`
	Verdict    *Verdict           `json:"verdict,omitempty"`
}

// Evidence is one quoted place.
type Evidence struct {
	Entry string `json:"entry"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Quote string `json:"quote"`
	Proof bool   `json:"proof,omitempty"`
}

// Verdict is the second opinion on a pair.
type Verdict struct {
	Answer string `json:"answer"`
	Reason string `json:"reason"`
}

// Finding reports one finding.
func (w Writer) Finding(f memory.Finding) Finding {
	return Finding{
		f.ID, f.Kind, f.Confidence, f.Rule, w.Text(f.Headline.String()), w.Text(f.Reason.String()),
		Each(f.Evidence, func(e memory.Evidence) Evidence {
			return Evidence{e.Entry, e.Path, e.Line, w.Text(e.Quote), e.Proof}
		}),
		edit.Fixable(&f), (*Verdict)(f.Verdict),
	}
}

// Event is an entry on a timeline, with the ids of those that it is tied to.
type Event struct {
	Entry
	Match      bool     `json:"match"`
	Links      []string `json:"links"`
	Backlinks  []string `json:"backlinks"`
	Supersedes []string `json:"supersedes"`
	Repeats    []string `json:"repeats"`
}

// Event reports one event.
func (w Writer) Event(event timeline.Event) Event {
	id := func(entry *memory.Entry) string { return entry.ID }
	return Event{
		w.Entry(event.Entry), event.Match, Each(event.Links, id), Each(event.Backlinks, id), Each(event.Supersedes, id),
		Each(event.Repeats, id),
	}
}

// Plan is a change that was made or, in a dry run, would be.
type Plan struct {
	Title   string   `json:"title"`
	Applied bool     `json:"applied"`
	Entries []string `json:"entries"`
	Files   []string `json:"files"`
	Notes   []string `json:"notes"`
	Diff    string   `json:"diff"`
}

// Plan reports a plan. Its diff is given by the caller, who knows which files are of interest.
func (w Writer) Plan(plan *change.Plan, applied bool, diff string) Plan {
	files := Each(plan.Edits, func(edit change.Edit) string { return w.Text(edit.Path) })
	files = append(files, Each(plan.Appends, func(added change.Append) string { return w.Text(added.Path) })...)
	notes := Each(plan.Notes, func(note memory.Message) string { return w.Text(note.String()) })
	return Plan{w.Text(plan.Title.String()), applied, append([]string{}, plan.Entries...), files, notes, diff}
}

// Step is one line of history.
type Step struct {
	Number  int          `json:"number"`
	Action  int          `json:"action"`
	Verb    change.Verb  `json:"verb"`
	Time    string       `json:"time"`
	Title   string       `json:"title"`
	Actor   memory.Actor `json:"actor"`
	Entries []string     `json:"entries"`
	Files   []string     `json:"files"`
}

// Step reports one step.
func (w Writer) Step(step change.Step) Step {
	return Step{
		step.Number, step.Action, step.Verb, step.Time.UTC().Format(time.RFC3339), w.Text(step.Title.String()),
		step.Actor, append([]string{}, step.Entries...), Each(step.Paths, w.Text),
	}
}

// Offer is a note from another machine.
type Offer struct {
	ID      string       `json:"id"`
	Kind    replica.Kind `json:"kind"`
	Project string       `json:"project"`
	Path    string       `json:"path"`
	Diff    string       `json:"diff"`
}

// Offer reports one offer.
func (w Writer) Offer(offer exchange.Offer) Offer {
	return Offer{
		offer.ID(), offer.Kind, offer.Project.Name, offer.Path, change.Diff([]change.Edit{offer.Edit()}, w.Text),
	}
}

// Meaning says which model is in use.
type Meaning struct {
	On    bool   `json:"on"`
	Model string `json:"model"`
}

// File is one file of memory.
type File struct {
	Path    string        `json:"path"`
	Project string        `json:"project"`
	Kind    string        `json:"kind"`
	Bytes   int           `json:"bytes"`
	Tokens  int           `json:"tokens"`
	Updated string        `json:"updated"`
	Loads   catalog.Loads `json:"loads"`
	Entries int           `json:"entries"`
}

// File reports one file.
func (w Writer) File(file catalog.File) File {
	updated := file.Updated.UTC().Format(time.RFC3339)
	return File{
		file.Path, file.Project, w.Text(file.Kind), file.Bytes, file.Tokens, updated, file.Loads, len(file.Entries),
	}
}
