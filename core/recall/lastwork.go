package recall

import (
	"slices"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/search/words"
)

// recentDays is how long a new conversation hears of the last work unasked. It spans a long weekend.
const recentDays = 7

// lastWork returns the summary of this worktree's latest real work since a time. A conversation that
// only talked stands in when there is none. The list is empty or has one entry.
func (f *Finder) lastWork(since time.Time, request Request) []*memory.Entry {
	var last *memory.Entry
	for _, entry := range f.catalog.Current().Entries {
		ours := entry.Traits().Own && entry.Kind == memory.KindSummary && !catalog.IsTeam(entry)
		if !ours || entry.Status != memory.Active || entry.Worktree != f.catalog.Project.WorktreeName() ||
			entry.Updated.Before(since) || request.session != "" && entry.Session == request.session {
			continue
		}
		if last == nil || last.Idle && !entry.Idle || last.Idle == entry.Idle && !entry.Updated.Before(last.Updated) {
			last = entry
		}
	}
	if last == nil {
		return nil
	}
	return []*memory.Entry{last}
}

// lead returns the last work, where a request calls for it.
func (f *Finder) lead(request Request) []*memory.Entry {
	switch {
	case len(request.Kinds)+len(request.Tags) > 0 || request.continued:
		return nil
	case strings.TrimSpace(request.Task) == "":
		return f.lastWork(f.catalog.Now.AddDate(0, 0, -recentDays), request)
	case asksForLastWork(request.Task):
		return f.lastWork(time.Time{}, request)
	}
	return nil
}

// withLastWork puts the last work first among the hits of a search.
func (f *Finder) withLastWork(hits []Hit, admits func(*memory.Entry) bool) []Hit {
	last := f.lastWork(time.Time{}, Request{})
	if len(last) == 0 || !admits(last[0]) {
		return hits
	}
	hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Entry == last[0] })
	return slices.Insert(hits, 0, Hit{Entry: last[0], Score: 1})
}

// earlierWork are folded phrases that point at an earlier conversation, and name none of its words.
var earlierWork = []string{
	"last time", "last session", "last conversation", "previous session", "previous conversation",
	"left off", "leave off", "where were we", "where did we stop", "were we working on",
	"we do yesterday", "we fix yesterday",
	"上次", "上一次", "上回", "上个会话", "做到哪", "进行到哪", "昨天做", "昨天修", "昨天改", "前回", "지난번",
}

func asksForLastWork(task string) bool {
	const longestQuestion = 400 // bytes; a longer text only happens to hold the phrase
	if len(task) > longestQuestion {
		return false
	}
	task = words.Fold(task)
	return slices.ContainsFunc(earlierWork, func(phrase string) bool { return strings.Contains(task, phrase) })
}
