package edit

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// rank says how long a part stays in an index. The lowest leaves first.
type rank uint8

const (
	oldWork    rank = iota // a dated section, a log, finished work
	details                // facts written into the index itself
	noteLines              // the lines of other notes
	preference             // how the user wants things done
	sticky
)

var (
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(20\d\d)[-/.年](\d\d?)(?:[-/.月](\d\d?))?`)
	})
	oldWorkHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`(?i)\b(session \d|session log|changelog|history|done|completed|finished|archived?)\b|已完成|历史|日志`)
	})
	preferenceHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(preferences?|feedback|rules?|principles?|conventions?)\b|偏好|反馈|规则|约定`)
	})
)

// indexPart is a block of an index that moves as one.
type indexPart struct {
	*markdown.Block
	title      string
	rank       rank
	listsNotes bool      // it is an index line
	dated      time.Time // by its heading, or by its notes
	updated    time.Time
}

func (p indexPart) height() int { return p.Last - p.Line + 1 }

// subject names what a part is about, if a heading or its note's title says so.
func (p indexPart) subject() string {
	if section := sectionAbove(p.Block); p.Kind != markdown.Section && section != nil && section.Level > 1 {
		return secret.Redact(section.Title)
	}
	if p.Kind == markdown.Section || p.listsNotes {
		return p.title
	}
	return ""
}

// parts divides the index into what may move, in the order in which it is to leave.
func (s slimmer) parts(keep []string) ([]indexPart, error) {
	blocks := s.document.Blocks
	if title := s.document.Title(); title != nil {
		blocks = title.Children
	}
	d := divider{slimmer: s, keep: keep, kept: map[string]bool{}}
	parts := d.divide(blocks)
	for _, heading := range keep {
		if !d.kept[strings.ToLower(heading)] {
			return nil, fmt.Errorf("%s has no section or line %q to keep; `memtend slim --dry-run` shows them",
				s.index.Path, heading)
		}
	}
	slices.SortStableFunc(parts, func(a, b indexPart) int {
		larger := 0
		if a.rank == details && a.Kind == markdown.Section && b.Kind == markdown.Section {
			larger = (b.End - b.Start) - (a.End - a.Start)
		}
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.Kind, a.Kind), a.dated.Compare(b.dated), larger,
			b.Line-a.Line)
	})
	return parts, nil
}

type divider struct {
	slimmer
	keep []string
	kept map[string]bool // those of keep that name something
}

func (d divider) keeps(title string) bool {
	found := slices.ContainsFunc(d.keep, func(kept string) bool { return strings.EqualFold(kept, title) })
	if found {
		d.kept[strings.ToLower(title)] = true
	}
	return found
}

func (d divider) divide(blocks []*markdown.Block) (parts []indexPart) {
	for _, block := range blocks {
		part := d.describe(block)
		if block.Kind == markdown.Hidden || block.Kind == markdown.Rule || d.keeps(part.title) {
			continue
		}
		keptBefore := len(d.kept)
		inner := d.divide(block.Children)
		holdsKept := len(d.kept) > keptBefore
		// A section moves in pieces when it is large, or has something that is to stay longer.
		// A dated one is never torn.
		large := 2*part.height() > d.lines || 2*(block.End-block.Start) > d.units
		mixed := slices.ContainsFunc(inner, func(p indexPart) bool { return p.rank != part.rank && p.rank > details })
		// What follows a section's only link speaks of that note.
		lists := func(p indexPart) bool { return p.listsNotes }
		if len(inner) > 0 && lists(inner[0]) && !slices.ContainsFunc(inner[1:], lists) {
			mixed = false
		}
		whole := block.Kind == markdown.Item || datePattern().MatchString(block.Title) || len(inner) == 0 ||
			!large && !mixed
		switch {
		case !whole || holdsKept && block.Kind == markdown.Section && !datePattern().MatchString(block.Title):
			parts = append(parts, inner...)
		case !holdsKept:
			for _, p := range inner {
				if p.rank == sticky || p.rank > part.rank && part.rank != oldWork {
					part.rank = p.rank
				}
			}
			parts = append(parts, part)
		}
	}
	return lastNumberFirst(parts)
}

// lastNumberFirst makes a numbered list leave from its end, so that no line has to be renumbered.
func lastNumberFirst(parts []indexPart) []indexPart {
	var later *indexPart
	for i := range slices.Backward(parts) {
		part := &parts[i]
		if !part.Numbered {
			later = nil
			continue
		}
		part.dated = time.Time{}
		if later != nil && later.Parent == part.Parent {
			part.rank, part.listsNotes = max(part.rank, later.rank), later.listsNotes
		}
		later = part
	}
	return parts
}

// describe ranks a block by its headings and by the entries that its own first line has or lists.
func (d divider) describe(block *markdown.Block) indexPart {
	part := indexPart{Block: block, rank: details}
	part.title = secret.Redact(cmp.Or(block.Title, markdown.Title(d.document.Of(block))))
	if info, err := os.Stat(d.index.Path); err == nil {
		part.updated = info.ModTime()
	}
	for above := block; above != nil && above != d.document.Title() && part.rank == details; above = above.Parent {
		if date := datePattern().FindStringSubmatch(above.Title); date != nil {
			part.rank = oldWork
			part.dated, _ = time.Parse("2006 1 2", date[1]+" "+date[2]+" "+cmp.Or(date[3], "1"))
		} else if oldWorkHeading().MatchString(above.Title) {
			part.rank = oldWork
		}
	}
	if part.rank == details && preferenceHeading().MatchString(block.Trail()) {
		part.rank = preference
	}
	for _, entry := range d.index.Entries {
		listed := slices.ContainsFunc(entry.Pointers, func(p memory.Pointer) bool {
			return p.Path == d.index.Path && p.Line == block.Line
		})
		if !listed && (entry.Path != d.index.Path || entry.Line != block.Line) {
			continue
		}
		if listed {
			part.title, part.listsNotes, part.dated = secret.Redact(entry.Title), true, entry.Updated
		}
		switch {
		case entry.Sticky:
			part.rank = sticky
		case entry.IsPreference():
			part.rank = max(part.rank, preference)
		case listed && part.rank == details:
			part.rank = noteLines
		}
	}
	return part
}
