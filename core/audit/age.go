package audit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/memory"
	"memtend/core/secret"
)

const (
	ruleExpired memory.Rule = "expired"
	ruleOld     memory.Rule = "old"
)

// Aged reports an entry that has expired, or a project note that nobody has
// edited, kept or read for ttlDays. Age alone is never more than possible.
func Aged(entry *memory.Entry, ttlDays int, now time.Time) (memory.Finding, bool) {
	if entry.Sticky || entry.Retired() || now.Before(entry.SnoozedUntil) || entry.Updated.IsZero() {
		return memory.Finding{}, false
	}
	age := memory.DaysBetween(entry.Confirmed(), now)
	f := memory.Finding{Kind: memory.Stale, Confidence: memory.Possible}
	switch {
	case entry.Status == memory.Expired:
		f.Rule = ruleExpired
		f.Reason = memory.Say("Not edited or kept for %s days, so it is left out of recall", strconv.Itoa(age))
	case entry.Traits().Indexed && entry.Kind == memory.KindProject && !IsHistory(entry) &&
		memory.Outlived(entry.Confirmed(), now, ttlDays) && memory.Outlived(entry.LastUsed, now, ttlDays):
		f.Rule = ruleOld
		f.Reason = memory.Say("A note on work in hand that has not changed for %s days", strconv.Itoa(age))
	default:
		return f, false
	}
	f.Headline = memory.Say("%s days old: %s", strconv.Itoa(age), Brief(entry.Title))
	f.Evidence = []memory.Evidence{Opening(entry)}
	return Identified(f), true
}

// Opening quotes an entry's description or first line, to stand for all of it.
func Opening(entry *memory.Entry) memory.Evidence {
	at := location{entry.Path, entry.DescriptionLine, entry.Description}
	if at.text == "" {
		text := strings.TrimLeft(entry.Text, " \t\n")
		line, _, _ := strings.Cut(text, "\n")
		// a key may run over several lines
		if spans := secret.Find(text); len(spans) > 0 && spans[0].Start < len(line) {
			line = text[:max(len(line), spans[0].End)]
		}
		at = locate(entry, strings.Count(entry.Text[:len(entry.Text)-len(text)], "\n"), line)
	}
	e := at.evidence(entry)
	e.Whole = true
	return e
}

// WithoutMereAge drops the finding that an entry is old where an earlier one has evidence that it is stale.
func WithoutMereAge(findings []memory.Finding) []memory.Finding {
	stale := map[string]bool{}
	return slices.DeleteFunc(findings, func(f memory.Finding) bool {
		if f.Kind == memory.Stale && f.Confidence == memory.Likely {
			for _, e := range f.StaleText() {
				stale[e.Entry] = true
			}
		}
		return f.Rule == ruleOld && stale[f.Evidence[0].Entry]
	})
}
