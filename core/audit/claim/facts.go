package claim

import (
	"iter"
	"slices"
	"strings"
	"time"
)

// Names returns the paths and identifiers that the sentence relies on, as
// written. One that it rules out is not among them.
func (c *Claim) Names() []string {
	var names []string
	for _, w := range c.words {
		if w.is(named) && !w.is(implied|focus) {
			names = append(names, c.quote(w))
		}
	}
	return names
}

// Rejects reports whether the sentence rules out a word.
func (c *Claim) Rejects(text string) bool {
	return slices.ContainsFunc(c.words, func(w word) bool { return w.is(denied) && c.quote(w) == text })
}

// Forbids is true of a heading or lead-in such as "Never:" or "What not to do".
func (c *Claim) Forbids() bool {
	const longest = 4
	return c.Has(Denies) && (len(c.words) <= longest || c.words[len(c.words)-1].is(denied))
}

// Apart reports whether two headings, which may be nil, name different scopes,
// such as staging and production, or versions 1.19 and 1.20.
func Apart(a, b *Claim) bool {
	if a == nil || b == nil {
		return false
	}
	ours, theirs := a.numbers(), b.numbers()
	return pair{a: a, b: b}.scopesDiffer() || ours != "" && theirs != "" && ours != theirs && sharedWords(a, b) > 0
}

func (c *Claim) numbers() (all string) {
	for _, v := range c.values {
		if v.kind == numberValue {
			all += v.is + " "
		}
	}
	return all
}

// sharedWords counts without weights, which headings do not have.
func sharedWords(a, b *Claim) (count int) {
	for _, w := range a.words {
		if !w.is(valued) && slices.ContainsFunc(b.words, func(other word) bool { return other.term == w.term }) {
			count++
		}
	}
	return count
}

// Renamings yields each old name with its successor. An arrow between two names
// counts only where the sentence, or its note, is about renaming.
func (c *Claim) Renamings(noteIsAboutRenaming bool) iter.Seq2[string, string] {
	return func(yield func(old, successor string) bool) {
		if c.Has(Example|Open|Condition) && !c.Has(Renamed) {
			return
		}
		pairs := c.arrows
		if !c.Has(Renamed) && !noteIsAboutRenaming {
			pairs = nil
		}
		if change := c.change; change != nil && change.replaced && len(c.arrows) == 0 {
			pairs = [][2]word{{change.old, change.successor}}
		}
		for _, names := range pairs {
			if names[0].is(named) && names[1].is(named) && sameShape(c.quote(names[0]), c.quote(names[1])) && !yield(c.quote(names[0]), c.quote(names[1])) {
				return
			}
		}
	}
}

// sameShape is true of two flags, two constants, two files or two plain identifiers.
func sameShape(a, b string) bool {
	shape := func(name string) [3]bool {
		return [3]bool{name[0] == '-', name == strings.ToUpper(name), strings.ContainsAny(name, "./")}
	}
	return a != b && shape(a) == shape(b)
}

// Stamp returns the word with which a sentence marks its subject as finished or
// retired: in capitals, in brackets, or alone at the start or after "Status:".
func (c *Claim) Stamp() (string, bool) {
	if c.status == "" || c.Has(Open|Condition|gate) || !c.Has(Done|Gone) {
		return "", false
	}
	before, after, _ := strings.Cut(c.Text, c.status)
	before, after = strings.TrimRight(before, "* "), strings.TrimLeft(after, "* ")
	opens := strings.Trim(before, "*✅ ") == "" || strings.ContainsAny(lastRune(before), "([（【—:：")
	closes := after == "" || strings.ContainsAny(string([]rune(after)[:1]), ")]）】—:：.。,，(（2")
	shouted := c.status == strings.ToUpper(c.status) && isLetter(c.status[0]) && (opens || closes)
	return c.status, shouted || opens && closes || strings.HasPrefix(strings.ToLower(strings.TrimLeft(before, "*")), "status")
}

func lastRune(text string) string {
	runes := []rune(text)
	return string(runes[len(runes)-1:])
}

// Absence is something that a sentence says does not exist.
type Absence struct {
	Text  string
	Paths []string // any of which would show that it does
}

// readAbsences reads "there is no Makefile" and "`docs/api.md` does not exist yet".
func readAbsences(text string, tokens []token, cues Cue) []Absence {
	if cues&Denies == 0 || cues&(Condition|gate|Example) != 0 {
		return nil
	}
	var absences []Absence
	for i, t := range tokens {
		bare := t.text == "no" && cues&Rule == 0 || t.text == "没有" || t.text == "还没有"
		if t.cue&missing == 0 && !bare {
			continue
		}
		at := i + 1
		if at == len(tokens) || tokens[at].meaning == "" {
			at = i - 1
		}
		if at < 0 || at < i && bare || !standsAlone(tokens, at, i) {
			continue
		}
		thing := tokens[at]
		written := text[thing.start:thing.end]
		paths := words().markers[thing.meaning]
		if paths != nil && t.cue&missing == 0 && cues&Open == 0 && i > 0 {
			continue // "no CI" in passing may mean no CI run
		}
		if paths == nil && thing.kind == nameAtom && strings.Contains(written, "/") {
			paths = []string{strings.Trim(written, "/")}
		}
		if paths != nil {
			absences = append(absences, Absence{written, paths})
		}
	}
	return absences
}

// standsAlone is false of "no CI changes" and of "no tests in docs/".
func standsAlone(tokens []token, at, cue int) bool {
	if at < cue || at+1 == len(tokens) {
		return at == 0 || at > cue || tokens[at-1].text != "in"
	}
	next := tokens[at+1]
	return next.kind == markAtom || next.cue&Open != 0 || slices.Contains([]string{"exists", "directory", "folder", "file", "configured", "here", "目录", "文件"}, next.text)
}

// Date is a day that a sentence names.
type Date struct {
	Text       string // as written
	Due        bool   // something holds until then, or must be done by then
	year       int    // 0 when left out
	month, day int
}

// End is when the day is over. Without a year it is the first such day that was not long past when written.
func (d Date) End(written time.Time) time.Time {
	in := func(year int) time.Time {
		return time.Date(year, time.Month(d.month), d.day+1, 0, 0, 0, 0, written.Location())
	}
	if d.year != 0 {
		return in(d.year)
	}
	if end := in(written.Year()); end.After(written.AddDate(0, -3, 0)) {
		return end
	}
	return in(written.Year() + 1)
}
