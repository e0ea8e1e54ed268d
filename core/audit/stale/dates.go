package stale

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/memory"
)

const monthName = `(?P<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var datePattern = regexp.MustCompile(`(?i)\b(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)\b` +
	`|(?:(?P<year>\d{4}) ?[年년] ?)?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号일]` +
	`|\b` + monthName + ` (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?P<year>\d{4}))?` +
	`|\b(?P<day>\d\d?)(?:st|nd|rd|th)? ` + monthName + `(?:,? (?P<year>\d{4}))?`)

// endOfDay is when a matched day is over. Without a year, it is the first such day that was not long past when written.
func endOfDay(match []string, written time.Time) time.Time {
	const months, longPast = "janfebmaraprmayjunjulaugsepoctnovdec", -3 // months
	parts := map[string]int{}
	for i, name := range datePattern.SubexpNames() {
		switch {
		case match[i] == "":
		case name == "name":
			parts["month"] = strings.Index(months, strings.ToLower(match[i]))/len(match[i]) + 1
		default:
			parts[name], _ = strconv.Atoi(match[i])
		}
	}
	in := func(year int) time.Time {
		return time.Date(year, time.Month(parts["month"]), parts["day"]+1, 0, 0, 0, 0, written.Location())
	}
	switch {
	case parts["year"] != 0:
		return in(parts["year"])
	case in(written.Year()).After(written.AddDate(0, longPast, 0)):
		return in(written.Year())
	}
	return in(written.Year() + 1)
}

// passedDate reports a deadline that is over. A date that was past when it was written dates an event,
// unless the entry is about that deadline.
func (c *checker) passedDate(s *statement) {
	if !s.has(due|dueAfter) || s.has(done) || s.recounts() || s.part == inCode {
		return
	}
	entry := s.doc.entry
	for _, at := range datePattern.FindAllStringIndex(s.text, -1) {
		date := s.text[at[0]:at[1]]
		if !s.follows(due, at[0], 1) && !s.precedes(dueAfter, at[1], 0) || s.inPath(at[0], at[1]) {
			continue
		}
		end := endOfDay(datePattern.FindStringSubmatch(date), entry.Updated)
		foreseen := end.After(entry.Updated.Add(memory.Day))
		aside := strings.LastIndexAny(s.text[:at[0]], "(（") > strings.LastIndexAny(s.text[:at[0]], ")）")
		if aside || !foreseen && (!s.gist() || s.ofItsDay()) || !c.hasPassed(end) {
			continue
		}
		c.report(entry, s.evidence(date), cause{
			key: "date " + entry.ID + date, since: end, rule: ruleDatePassed, firm: true,
			headline: memory.Say("%s has passed: %s", date, audit.Brief(entry.Title)),
			reason:   memory.Say("It looks ahead to a date that was %s days ago", days(end.Add(-memory.Day), c.now)),
		})
	}
}

// inPath reports whether a stretch of the sentence is only a part of a path, a file's name or an address.
func (s *statement) inPath(start, end int) bool {
	for t := range s.tokens() {
		if t.start <= start && end <= t.end() {
			return strings.ContainsAny(s.text[t.start:start]+s.text[end:t.end()], `/\.`)
		}
	}
	return false
}

// relativeDate reports a "tomorrow" or a "next week" that must be over. In a rule or a quotation it means any day.
func (c *checker) relativeDate(s *statement) {
	const afterTomorrow, afterNextWeek = 3, 14 // days
	entry := s.doc.entry
	standing := entry.Traits().Instructs || entry.IsPreference()
	if !s.has(tomorrow|nextWeek) || s.has(condition) || s.recounts() || s.part == inCode || standing ||
		s.mentions() && !s.gist() || entry.Updated.IsZero() {
		return
	}
	word, over := s.words(tomorrow|nextWeek), entry.Updated.AddDate(0, 0, afterTomorrow)
	if s.has(nextWeek) {
		over = entry.Updated.AddDate(0, 0, afterNextWeek)
	}
	if strings.ContainsAny(s.text, `"“「`) || !c.hasPassed(over) {
		return
	}
	c.report(entry, s.evidence(word), cause{
		key: "relative " + entry.ID, since: over, rule: ruleRelativeDate, firm: true,
		headline: memory.Say("\"%s\" has passed: %s", word, audit.Brief(entry.Title)),
		reason:   memory.Say("It says \"%s\", and was written on %s", word, entry.Updated.Format(time.DateOnly)),
	})
}

// hasPassed also notes a time to come, at which the findings will change.
func (c *checker) hasPassed(when time.Time) bool {
	if c.now.Before(when) {
		c.changesAt(when)
	}
	return !c.now.Before(when)
}

func days(from, to time.Time) string { return strconv.Itoa(memory.DaysBetween(from, to)) }
