package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/claudecode"
)

// SlimLines is how long Claude Code asks for an index to be once it nears its limit.
const SlimLines = 140

// SlimRequest says how far to slim an index.
type SlimRequest struct {
	Lines int      // it also gets as large a share of the limit on characters
	Keep  []string // the titles of parts, or the headings of sections, that stay in place
}

// Slimmed is what slimming does to an index.
type Slimmed struct {
	Moved []MovedPart
	Index string // what will still load
	claudecode.Meter
}

// MovedPart is a section or line that leaves the index.
type MovedPart struct {
	Title string
	Lines int
	File  string // the name of the file that takes it
	Line  int    // where it starts in the index
	Text  string // masked where only the rest of the index shows it to be secret
	// Section is the one that it leaves, when that does not move whole. It has no File.
	Section *MovedPart
}

// NeedsSlimming reports whether an index is longer than Claude Code asks for.
func NeedsSlimming(meter claudecode.Meter) bool {
	return meter.Lines > SlimLines || meter.Units > unitsFor(SlimLines)
}

// unitsFor is as large a share of the limit on characters as some lines are of theirs.
func unitsFor(lines int) int { return lines * claudecode.MaxIndexUnits / claudecode.MaxIndexLines }

// Slim moves whole sections and lines of the current project's index, word for word, into files that it links to.
func (o Organizer) Slim(request SlimRequest) (*change.Plan, Slimmed, error) {
	index := o.Editor.Sources.MainIndex(o.Editor.Catalog)
	if index == nil {
		return nil, Slimmed{}, fmt.Errorf("%s has no MEMORY.md, so there is nothing to slim",
			o.Editor.Catalog.Project.Name)
	}
	a := o.Editor.Begin()
	slimmed, err := slim(a, *index, request)
	if err != nil {
		return nil, slimmed, err
	}
	plan, err := a.Plan(slimTitle(*index, slimmed))
	return plan, slimmed, err
}

func slimTitle(index catalog.Index, slimmed Slimmed) memory.Message {
	return memory.Say("Slimmed MEMORY.md from %s to %s lines", strconv.Itoa(index.Lines), strconv.Itoa(slimmed.Lines))
}

// slimmer chooses what leaves one index.
type slimmer struct {
	index        catalog.Index
	document     *markdown.Document
	lines, units int // the limits
	// ownFiles gives each longer section a note of its own, which costs an index line but is easier to find.
	ownFiles bool
}

// outgoing is a new note, and the parts of the index that it takes.
type outgoing struct {
	note  *memory.Entry
	parts []indexPart
}

func slim(a *Action, index catalog.Index, request SlimRequest) (Slimmed, error) {
	text, err := a.Draft.Read(index.Path)
	if err != nil {
		return Slimmed{}, err
	}
	s := slimmer{index, markdown.Parse(text), request.Lines, unitsFor(request.Lines), true}
	parts, err := s.parts(request.Keep)
	if err != nil {
		return Slimmed{}, err
	}
	notes, fits := s.choose(parts)
	if !fits {
		s.ownFiles = false
		notes, fits = s.choose(parts)
	}
	var slimmed Slimmed
	secrets, sections := secret.Scan(text), map[*markdown.Block]*MovedPart{}
	describe := func(block *markdown.Block, title string) *MovedPart {
		quote := secrets.Quote(block.Start, block.End)
		return &MovedPart{Title: title, Lines: block.Last - block.Line + 1, Line: block.Line, Text: quote}
	}
	for _, out := range notes {
		out.note.Text = s.textOf(out.parts)
		if err := addNote(a.Draft, filepath.Dir(index.Path), out.note); err != nil {
			return slimmed, err
		}
		for _, part := range out.parts {
			moved := describe(part.Block, part.title)
			moved.File = filepath.Base(out.note.Path)
			if section := sectionAbove(part.Block); section != nil && section != s.document.Title() {
				if sections[section] == nil {
					sections[section] = describe(section, secret.Redact(section.Title))
				}
				moved.Section = sections[section]
			}
			slimmed.Moved = append(slimmed.Moved, *moved)
		}
	}
	slimmed.Index = s.without(notes)
	slimmed.Meter = claudecode.Measure(slimmed.Index, index.Agent != "")
	if !fits {
		a.Draft.Note(memory.Say("What stays in place is still over the limit; keep less, or shorten it"))
	}
	a.Confirm = true
	return slimmed, a.Draft.Write(index.Path, slimmed.Index)
}

// choose takes as few of the parts, in their order, as bring the index within its limits.
func (s slimmer) choose(parts []indexPart) (notes []outgoing, fits bool) {
	tooLong := func(count int) bool {
		meter := claudecode.Measure(s.without(s.group(parts[:count])), s.index.Agent != "")
		return meter.Lines > s.lines || meter.Units > s.units
	}
	if !tooLong(0) {
		return nil, true
	}
	count := sort.Search(len(parts), func(count int) bool { return !tooLong(count) })
	return s.group(parts[:count]), !tooLong(count)
}

// group shares parts out among new notes. Each note's description names what it holds, by whole titles.
func (s slimmer) group(parts []indexPart) []outgoing {
	const leastOwnFile, longestHook = 4, 120 // lines; bytes
	var notes []outgoing
	for _, part := range slices.SortedFunc(slices.Values(parts), func(a, b indexPart) int { return a.Line - b.Line }) {
		title := "More facts"
		switch {
		case part.rank == oldWork:
			title = "Earlier work"
		case part.listsNotes:
			title = "More notes"
		case s.ownFiles && part.Kind == markdown.Section && part.height() >= leastOwnFile:
			title = part.title
		}
		at := slices.IndexFunc(notes, func(out outgoing) bool { return out.note.Title == title })
		if at < 0 {
			path := filepath.Join(filepath.Dir(s.index.Path), claudecode.FileName(title))
			at, notes = len(notes),
				append(notes, outgoing{note: &memory.Entry{Title: title, Path: path, Kind: "reference"}})
		}
		notes[at].parts = append(notes[at].parts, part)
	}
	for _, out := range notes {
		var names []string
		for _, part := range out.parts {
			if part.updated.After(out.note.Updated) {
				out.note.Updated = part.updated
			}
			switch name := part.subject(); {
			case name == "" || slices.Contains(names, name) || slices.Contains(names, "…"):
			case len(strings.Join(names, "; "))+len(name) > longestHook:
				names = append(names, "…")
			default:
				names = append(names, name)
			}
		}
		out.note.Description = cmp.Or(strings.Join(names, "; "), out.note.Title)
	}
	return notes
}

// textOf writes parts word for word, each under the headings that it stood under.
func (s slimmer) textOf(parts []indexPart) string {
	var pieces []string
	written := map[*markdown.Block]bool{s.document.Title(): true}
	for len(parts) > 0 {
		section := sectionAbove(parts[0].Block)
		var headings []string
		for above := section; above != nil && !written[above]; above = sectionAbove(above) {
			written[above], headings = true, slices.Insert(headings, 0, s.document.Opening(above))
		}
		var blocks []*markdown.Block
		for len(parts) > 0 && sectionAbove(parts[0].Block) == section {
			blocks, parts = append(blocks, parts[0].Block), parts[1:]
		}
		pieces = append(append(pieces, headings...), s.document.Excerpt(blocks...))
	}
	return strings.Join(pieces, "\n\n")
}

func sectionAbove(block *markdown.Block) *markdown.Block {
	for block = block.Parent; block != nil && block.Kind != markdown.Section; {
		block = block.Parent
	}
	return block
}

// without is the index with a line for each new note in place of its parts.
func (s slimmer) without(notes []outgoing) string {
	var blocks []*markdown.Block
	var lines []string
	for _, out := range notes {
		lines = append(lines, claudecode.IndexLine(s.index.Path, out.note))
		for _, part := range out.parts {
			blocks = append(blocks, part.Block)
		}
	}
	rest := markdown.Parse(s.document.Cut(blocks...).Rest)
	return claudecode.WithLines(rest, "Moved out of this index", strings.Join(lines, "\n"))
}
