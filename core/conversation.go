package core

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/capture"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source/store"
)

// A long conversation's summary is stored after each of its first turns, and then only now and then.
const (
	eagerSummaries = 20
	summaryPause   = 10 * time.Minute
)

// captured plans storing what a conversation has gained: its candidates, and its summary when that is due or it has ended.
func (c *Catalog) captured(conversation *capture.Conversation, candidates []capture.Candidate, ended bool) (*change.Plan, error) {
	a := c.begin()
	count := a.addCandidates(conversation.Session, candidates)
	a.addSummary(conversation, ended)
	plan, err := a.plan(memory.Say("Captured from a conversation: %s", strconv.Itoa(count)))
	if err == nil {
		plan.Actor = memory.Hook
	}
	return plan, err
}

func (a *action) addCandidates(session string, candidates []capture.Candidate) (count int) {
	if len(candidates) == 0 {
		return 0
	}
	known := a.wordings()
	for _, candidate := range candidates {
		wording := capture.Wording(candidate.Text)
		record := store.Record{
			ID: memory.Hash(session, wording), Session: session, Timestamp: store.Time{Time: candidate.Time}, Actor: memory.Hook,
			Kind: string(candidate.Kind), Content: candidate.Text, Status: memory.Proposed,
		}
		if candidate.Asked {
			record.Status = ""
		}
		if a.Settings.KeepRaw && candidate.Passage != "" {
			record.Raw = capture.PassageName(candidate.Passage)
		}
		entry := a.store.Entry(record, a.Project)
		switch same, said := known[wording], a.current().said.of(entry); {
		case said != nil && said.purged:
		case same != nil && candidate.Asked && (same.Status == memory.Proposed || same.Status == memory.Expired):
			a.mark(store.Mark{Op: store.Keep}, same)
		case same != nil && (!candidate.Asked || !same.Retired()):
		case a.try(a.store.Add(a.draft, a.Project, record)):
			a.concern(entry)
			known[wording], count = entry, count+1
		}
	}
	return count
}

// wordings finds entries by the wording of all their text or of one sentence. A live entry goes before a retired one.
func (c *Catalog) wordings() map[string]*memory.Entry {
	known := map[string]*memory.Entry{}
	for _, entry := range slices.Concat(c.global().Entries, c.current().Entries) {
		texts := []string{entry.Text, entry.Description}
		if entry.Kind == "summary" {
			continue
		}
		if entry.Source != memory.ClaudeMem {
			for _, sentence := range markdown.Sentences(entry.Text) {
				texts = append(texts, sentence.In(entry.Text))
			}
		}
		for _, text := range texts {
			if wording := capture.Wording(text); known[wording] == nil || known[wording].Retired() {
				known[wording] = entry
			}
		}
	}
	return known
}

func (a *action) addSummary(conversation *capture.Conversation, ended bool) {
	record := store.Record{
		ID: memory.Hash("summary", conversation.Session), Session: conversation.Session, Timestamp: store.Time{Time: conversation.Last},
		Kind: "summary", Content: strings.TrimSpace(conversation.Summary()), Actor: memory.Hook,
	}
	entry := a.store.Entry(record, a.Project)
	stored, said := a.ByID(entry.ID), a.current().said.of(entry)
	due := ended || conversation.Stores < eagerSummaries || a.Now.Sub(conversation.Stored) >= summaryPause
	if !due || record.Content == "" || stored != nil && stored.Text == record.Content || said != nil && said.purged {
		return
	}
	if stored != nil {
		record.Revision = 1 // among these the latest wins
	}
	a.try(a.store.Add(a.draft, a.Project, record))
	conversation.Stored, conversation.Stores = a.Now, conversation.Stores+1
}

// Capture stores what a conversation has gained, and returns the plan that did.
func (c *Curator) Capture(ctx context.Context, conversation *capture.Conversation, more []capture.Candidate, ended, dryRun bool) (*change.Plan, error) {
	catalog, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	candidates := append(conversation.Take(), more...)
	plan, err := catalog.captured(conversation, candidates, ended)
	if err != nil || dryRun {
		return plan, err
	}
	if err := c.Apply(ctx, plan); err != nil {
		return nil, err
	}
	var passages []string
	for _, candidate := range candidates {
		if name := capture.PassageName(candidate.Passage); slices.ContainsFunc(plan.Appends, func(added change.Append) bool { return strings.Contains(added.Lines, name) }) {
			passages = append(passages, candidate.Passage)
		}
	}
	capture.OpenPassages(c.Env).Keep(passages)
	capture.OpenSessions(c.Env).Save(conversation)
	return plan, nil
}

// At returns a curator for the project of a directory, or this one when that is gone.
func (c *Curator) At(ctx context.Context, dir string) *Curator {
	if !isDir(dir) || c.options.Project != "" {
		return c
	}
	return c.In(c.identify(ctx, dir))
}

// Summary returns the summary of a conversation, or nil. With no session it is the project's latest.
func (c *Catalog) Summary(session string) (latest *memory.Entry) {
	for _, entry := range c.current().Entries {
		ours := entry.Source == memory.Store && entry.Kind == "summary" && !isTeam(entry) && entry.Status == memory.Active
		if ours && (session == "" || entry.Session == session) && (latest == nil || entry.Updated.After(latest.Updated)) {
			latest = entry
		}
	}
	return latest
}
