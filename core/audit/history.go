package audit

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"memtend/core/memory"
)

// historyFolder matches a folder's name such as retros, session-summaries or old.
var historyFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/_ -])(retro|session|summar|archive|histor|journal|postmortem|incident|daily|` +
		`example|(logs?|old)($|[/_ -]))`)
})

// IsHistory is true of an entry that records what happened, and so cannot be
// out of date or wrong: a summary, a log of finished work, or a note in a folder of such.
func IsHistory(entry *memory.Entry) bool {
	finishedWork := entry.Traits().Foreign && slices.Contains([]string{"bugfix", "feature", "refactor"}, entry.Kind)
	folder := path.Dir(entry.File())
	return entry.Kind == memory.KindSummary || finishedWork ||
		entry.Traits().Indexed && folder != "." && historyFolder().MatchString(folder)
}

var diaryName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)20\d\d[-_]?[01]\d[-_]?[0-3]\d|sessions?[-_ ](log|summar|histor)`)
})

// IsDiary is true of a note such as audit-2026-03-02.md or session-log.md, which tells how things stood on a day.
// A preference holds for good, whatever its name.
func IsDiary(entry *memory.Entry) bool {
	return entry.Traits().Indexed && !entry.IsPreference() && diaryName().MatchString(path.Base(entry.File()))
}
