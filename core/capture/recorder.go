package capture

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/markdown"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source/store"
)

// A long conversation's summary is stored after each of its first turns, and then only now and then.
const (
	eagerSummaries = 20
	summaryPause   = 10 * time.Minute
)

// Recorder stores what conversations have gained, in a catalog's current project.
type Recorder struct {
	*edit.Editor
	Journal *change.Journal
}

// Gain is what to store of one conversation.
type Gain struct {
	*Conversation
	More   []Candidate // besides those that the conversation found itself
	Ended  bool
	DryRun bool
}

// Store stores a conversation's candidates, and its summary when that is due. It returns the plan that did.
func (r *Recorder) Store(ctx context.Context, gain Gain) (*change.Plan, error) {
	a := r.Begin()
	a.Actor = memory.Hook
	r.retireNoted(a, gain.Conversation)
	added, err := r.addCandidates(a, gain.Session, r.unnoted(append(gain.Take(), gain.More...), gain.writes))
	if err := cmp.Or(err, r.addSummary(a, gain)); err != nil {
		return nil, err
	}
	plan, err := a.Plan(memory.Say("Captured from a conversation: %s", strconv.Itoa(len(added))))
	if err != nil || gain.DryRun {
		return plan, err
	}
	if err := r.Journal.Apply(ctx, plan); err != nil {
		return nil, err
	}
	var passages []string
	for _, candidate := range added {
		if r.keepsPassage(candidate) {
			passages = append(passages, candidate.Passage)
		}
	}
	OpenPassages(r.Sources.Env).Keep(passages)
	OpenSessions(r.Sources.Env).Save(gain.Conversation)
	return plan, nil
}

// unnoted leaves out what Claude has written into its own memory, so that there is one copy, and the person
// can be rid of it in one place. What Claude may have written is only proposed.
func (r *Recorder) unnoted(candidates []Candidate, writes []write) (kept []Candidate) {
	for _, candidate := range candidates {
		coverage := coverageOf(candidate.Text, candidate.Time, writes, r.Catalog.Entries)
		candidate.Asked = candidate.Asked && coverage == uncovered
		if coverage != covered {
			kept = append(kept, candidate)
		}
	}
	return kept
}

// retireNoted archives what was captured earlier in a conversation, once Claude has made a note of it.
func (r *Recorder) retireNoted(a *edit.Action, conversation *Conversation) {
	for _, entry := range r.Catalog.Current().Entries {
		captured := entry.Actor == memory.Hook && entry.Session == conversation.Session && !entry.IsOwnSummary()
		untouched := !entry.Retired() && !r.Catalog.Current().Marks.Has(marks.KeyOf(entry))
		if captured && untouched &&
			coverageOf(entry.Text, entry.Updated, conversation.writes, r.Catalog.Entries) == covered {
			a.Mark(store.Mark{Op: store.Archive}, entry)
		}
	}
}

func (r *Recorder) keepsPassage(candidate Candidate) bool {
	return r.Catalog.Settings.KeepRaw && candidate.Passage != ""
}

func (r *Recorder) addCandidates(a *edit.Action, session string, candidates []Candidate) (
	added []Candidate, err error,
) {
	if len(candidates) == 0 {
		return nil, nil
	}
	known := wordings(slices.Concat(r.Catalog.Global().Entries, r.Catalog.Current().Entries))
	for _, candidate := range candidates {
		wording := Wording(candidate.Text)
		record := store.Record{
			ID: memory.Hash(session, wording), Session: session, Timestamp: store.Time{Time: candidate.Time},
			Actor: memory.Hook, Kind: string(candidate.Kind), Content: candidate.Text, Status: memory.Proposed,
		}
		if candidate.Asked {
			record.Status = ""
		}
		if r.keepsPassage(candidate) {
			record.Raw = PassageName(candidate.Passage)
		}
		entry := r.Sources.Store.Entry(record, r.Catalog.Project)
		switch same := known[wording]; {
		case r.Catalog.Current().Marks.Purged(entry):
		case same != nil && candidate.Asked && (same.Status == memory.Proposed || same.Status == memory.Expired):
			a.Mark(store.Mark{Op: store.Keep}, same)
		case same == nil || candidate.Asked && same.Retired():
			if err := r.Sources.Store.Add(a.Draft, r.Catalog.Project, record); err != nil {
				return nil, err
			}
			a.Concern(entry)
			known[wording], added = entry, append(added, candidate)
		}
	}
	return added, nil
}

// wordings finds entries by the wording of all their text or of one sentence. A live entry goes before a retired one.
func wordings(entries []*memory.Entry) map[string]*memory.Entry {
	known := map[string]*memory.Entry{}
	for _, entry := range entries {
		if entry.Kind == memory.KindSummary {
			continue
		}
		texts := []string{entry.Text, entry.Description}
		if !entry.Traits().Foreign {
			for _, sentence := range markdown.Sentences(entry.Text) {
				texts = append(texts, sentence.In(entry.Text))
			}
		}
		for _, text := range texts {
			if wording := Wording(text); known[wording] == nil || known[wording].Retired() {
				known[wording] = entry
			}
		}
	}
	return known
}

func (r *Recorder) addSummary(a *edit.Action, gain Gain) error {
	record := store.Record{
		ID: memory.Hash("summary", gain.Session), Session: gain.Session, Timestamp: store.Time{Time: gain.Last},
		Kind: memory.KindSummary, Content: strings.TrimSpace(gain.Summary()), Actor: memory.Hook,
		Worktree: r.Catalog.Project.WorktreeName(), Idle: !gain.Progress.withTurn().worked(),
	}
	entry := r.Sources.Store.Entry(record, r.Catalog.Project)
	stored := r.Catalog.ByID(entry.ID)
	due := gain.Ended || gain.Stores < eagerSummaries || r.Catalog.Now.Sub(gain.Stored) >= summaryPause
	unchanged := stored != nil && stored.Text == record.Content && stored.Idle == record.Idle
	if !due || record.Content == "" || unchanged || r.Catalog.Current().Marks.Purged(entry) {
		return nil
	}
	if stored != nil {
		record.Revision = 1 // among these the latest wins
	}
	gain.Stored, gain.Stores = r.Catalog.Now, gain.Stores+1
	return r.Sources.Store.Add(a.Draft, r.Catalog.Project, record)
}

// Passage returns the exchange that an entry was captured from, or "" when none is kept.
func (r *Recorder) Passage(entry *memory.Entry) string {
	if entry.Raw == "" {
		return ""
	}
	return OpenPassages(r.Sources.Env).Read(entry.Raw)
}
