package edit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Fixable reports whether Fix can settle a finding.
func Fixable(finding *memory.Finding) bool {
	repairable := []memory.Rule{
		memory.Orphan, memory.Dangling, memory.ListedTwice, memory.Stranded, memory.PastCut, memory.InlineFacts,
	}
	return finding.Rename != nil || len(finding.Fixes) > 0 || slices.Contains(repairable, finding.Rule)
}

// Fix applies the renames, or the repairs to an index, that findings propose.
func (e *Editor) Fix(ctx context.Context, findings []memory.Finding) (*change.Plan, error) {
	a := e.Begin()
	var renamed []*memory.Entry
	var title memory.Message
	renames := map[*memory.Entry][]memory.Rename{}
	var unworded []*WordingError
	for _, f := range findings {
		var err error
		switch stale := e.Catalog.Quoted(f.StaleText()); {
		case !Fixable(&f):
			err = fmt.Errorf("%s has no fix that is safe to apply; edit, archive or dismiss instead", f.ID)
		case len(f.Fixes) > 0:
			title, err = memory.Say("Fixed: %s", Brief(f.Fixes[0].Label)), a.applyFix(f.Fixes[0])
		case f.Rename != nil && len(stale) > 0:
			for _, entry := range stale {
				swaps, wording := swapsIn(entry, f)
				if wording != nil {
					unworded = append(unworded, wording)
					continue
				}
				if renames[entry] == nil {
					renamed = append(renamed, entry)
				}
				renames[entry] = append(renames[entry], swaps...)
			}
			title = memory.Say("Wrote %s for %s", f.Rename.To, f.Rename.From)
		default:
			title, err = indexEditor{a}.repair(ctx, f)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(findings) == 1 && len(renamed) == 0 && len(unworded) > 0 {
		return nil, unworded[0]
	}
	for _, wording := range unworded {
		a.Draft.Note(wording.note())
	}
	if len(findings) > 1 { // one finding is one decision, however many files it reaches
		renamed = a.changeable(renamed)
	}
	for _, entry := range renamed {
		if err := a.applySwaps(entry, renames[entry]); err != nil {
			return nil, err
		}
	}
	if len(findings) != 1 {
		title = memory.Say("Fixed %s findings", strconv.Itoa(len(findings)))
	}
	return a.Plan(title)
}

// Raise moves an entry's lines to the top of the index, where Claude Code is sure to load them.
func (e *Editor) Raise(entry *memory.Entry) (*change.Plan, error) {
	lines := memory.Pointer{Path: entry.Path, Line: entry.Line, Text: entry.Text}
	if len(entry.Pointers) > 0 {
		lines = entry.Pointers[0]
	} else if entry.Shape != memory.Passage || !entry.Traits().Indexed || entry.Retired() {
		return nil, fmt.Errorf("%s has no line in an index; `memtend check` lists what can be fixed", entry.ID)
	}
	a := e.Begin()
	top, text := lines.Path, lines.Text
	if index, ok := (indexEditor{a}).indexOf(entry); ok && !claudecode.IsIndex(top) { // from a hub
		top = index.Path
		if filepath.Dir(top) != filepath.Dir(lines.Path) {
			text = claudecode.IndexLine(top, entry)
		}
	}
	_, err := source.ReplaceLines(a.Draft, lines.Path, lines.Line, lines.Text, "")
	if err := cmp.Or(err, claudecode.ListFirst(a.Draft, top, text)); err != nil {
		return nil, err
	}
	a.Concern(entry)
	a.Confirm = entry.Shared
	return a.Plan(memory.Say("Moved “%s” to the top of the index", Brief(entry.Title)))
}

// indexEditor repairs what keeps notes from reaching Claude.
type indexEditor struct{ *Action }

// repair fixes one index fault, and says what it did.
func (x indexEditor) repair(ctx context.Context, fault memory.Finding) (memory.Message, error) {
	entries := x.catalog.Quoted(fault.Evidence)
	count := strconv.Itoa(len(entries))
	switch fault.Rule {
	case memory.Dangling:
		x.Confirm = true // such a line may be the only place where its fact is written
		sameLine := func(a, b memory.Evidence) bool { return a.Line == b.Line }
		lines := slices.CompactFunc(slices.Clone(fault.Evidence), sameLine)
		count = strconv.Itoa(len(lines))
		return memory.Say("Archived index lines that led nowhere: %s", count), each(lines, x.archiveDeadLinks)
	case memory.ListedTwice:
		return memory.Say("Removed index lines that stood twice: %s",
			strconv.Itoa(len(fault.Evidence))), x.cutLines(fault)
	case memory.Orphan:
		return memory.Say("Added notes to the index: %s", count), each(entries, x.list)
	case memory.PastCut, memory.InlineFacts:
		for _, p := range x.catalog.Parts {
			for _, index := range x.sources.Indexes(p) {
				if index.Path == fault.Evidence[0].Path {
					slimmed, err := slim(x.Action, index, SlimRequest{Lines: SlimLines})
					return slimTitle(index, slimmed), err
				}
			}
		}
		return memory.Message{}, &change.ChangedError{Path: fault.Evidence[0].Path}
	}
	stranded := slices.DeleteFunc(x.sources.Projects().Stranded(ctx, x.catalog.Project), func(p memory.Project) bool {
		return filepath.Join(p.Folder, "memory") != fault.Evidence[0].Path
	})
	return memory.Say("Moved stranded memory into %s", x.catalog.Project.Name), each(stranded, x.reattach)
}

// cutLines removes the quoted lines of an index, the last first so that the others stay where they are.
func (x indexEditor) cutLines(fault memory.Finding) error {
	path := fault.Evidence[0].Path
	text, _, err := textfile.Read(path, textfile.MaxNote) // a quote may be masked
	if err != nil {
		return err
	}
	for _, note := range x.catalog.Quoted(fault.Evidence) {
		x.Concern(note)
		x.Confirm = x.Confirm || note.Shared
	}
	lines := strings.Split(text, "\n")
	for _, e := range slices.Backward(fault.Evidence) {
		same := func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(lines[e.Line-1]) }
		if e.Line > len(lines) || !slices.ContainsFunc(lines[:e.Line-1], same) {
			return &change.ChangedError{Path: path}
		}
		if _, err := source.ReplaceLines(x.Draft, path, e.Line, lines[e.Line-1], ""); err != nil {
			return err
		}
	}
	return nil
}

// archiveDeadLinks takes the dead links of one index line to the archive, and leaves whatever else the line says.
func (x indexEditor) archiveDeadLinks(line memory.Evidence) error {
	text, _, err := textfile.Read(line.Path, textfile.MaxNote) // the quote may be masked, and the draft's lines move
	if err != nil {
		return err
	}
	owner := x.catalog.ByID(line.Entry)
	for _, link := range claudecode.Links(line.Path, strings.Split(text, "\n")) {
		if link.Line != line.Line || !link.Dead(line.Path) {
			continue
		}
		cuts, err := claudecode.Unlink(x.Draft, line.Path, link.Target)
		if err != nil {
			return err
		}
		for _, cut := range cuts {
			if err := x.archiveLink(cut, owner); err != nil {
				return err
			}
		}
	}
	return nil
}

// archiveLink files a cut as the entry that it was, or else as a passage of its own. The owner is the entry
// that its line belonged to, if any: often the live note that is listed beside it.
func (x indexEditor) archiveLink(cut source.Cut, owner *memory.Entry) error {
	removal := source.Removal{Cuts: []source.Cut{cut}}
	if owner == nil || cut.Left != "" && cut.Alone == "" {
		return nil // only the link's marks went
	}
	x.Concern(owner)
	if owner.Shape == memory.Passage && cut.Left == "" && cut.Own() == owner.Text {
		if owner.Sticky {
			x.Mark(store.Mark{Op: store.Archive}, owner)
		}
		return x.keepInArchive(owner, nil, removal)
	}
	text, file := cmp.Or(cut.Alone, cut.Own()), owner.File()
	if owner.Shape == memory.Note {
		inside, _ := filepath.Rel(filepath.Dir(owner.Path), cut.Path)
		file = path.Join(path.Dir(file), filepath.ToSlash(inside))
	}
	index := memory.Entry{
		Source: owner.Source, Kind: "fact", Path: cut.Path, Locator: file, Updated: owner.Updated, Shared: owner.Shared,
	}
	passage := markdown.Passage{Line: cut.Line, Text: text, Key: markdown.PassageKey(text)}
	return x.keepInArchive(source.PassageEntry(passage, index, x.catalog.PartOf(owner).Project), nil, removal)
}

func (x indexEditor) indexOf(entry *memory.Entry) (catalog.Index, bool) {
	for _, index := range x.sources.Indexes(x.catalog.PartOf(entry)) {
		if change.Within(filepath.Dir(index.Path), entry.Path) {
			return index, true
		}
	}
	return catalog.Index{}, false
}

func (x indexEditor) list(note *memory.Entry) error {
	index, ok := x.indexOf(note)
	if !ok {
		return nil
	}
	x.Concern(note)
	x.Confirm = x.Confirm || note.Shared
	if err := claudecode.List(x.Draft, index.Path, claudecode.IndexLine(index.Path, note)); err != nil {
		return err
	}
	text, err := x.Draft.Read(index.Path)
	if claudecode.Measure(text, index.Agent != "").Cut > 0 {
		return fmt.Errorf("%s is full, so lines past its cut would never load; run `memtend slim` first", index.Path)
	}
	return err
}

// freePath numbers a file's name until nothing has it.
func freePath(draft *change.Draft, path string) (string, error) {
	stem, extension := strings.TrimSuffix(path, filepath.Ext(path)), filepath.Ext(path)
	for n := 2; ; n++ {
		if taken, err := draft.Content(path); taken == nil {
			return path, err
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}
