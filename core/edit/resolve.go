package edit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
)

// Resolution is one way to settle a finding.
type Resolution struct {
	Label memory.Message
	// Side is the side of a pair that it keeps, or NoSide.
	Side int
	// Repairs says that it is a rename or a repair to an index, which takes no side and retires nothing.
	Repairs bool
	// Archives says that it takes a whole entry, because no block of that can go alone.
	Archives bool
	// Plan is what it would change. Where there is none, Err says why: a *WordingError asks for the editor.
	Plan *change.Plan
	Err  error
}

// NeedsWording reports whether only the person's editor can carry it out.
func (r Resolution) NeedsWording() bool {
	_, needed := errors.AsType[*WordingError](r.Err)
	return needed
}

const (
	// Newest asks Settle for the last side of each finding.
	Newest = -1
	// NoSide is the Side of a resolution that does not choose between sides.
	NoSide = -2
)

// Resolutions lists the ways to settle a finding, the best first. Dismissing it, and purging a secret, are not listed.
func (e *Editor) Resolutions(ctx context.Context, finding memory.Finding) []Resolution {
	var all []Resolution
	add := func(label memory.Message, side int, plan func([]memory.Finding) (*change.Plan, error)) {
		resolution := Resolution{Label: label, Side: side}
		resolution.Plan, resolution.Err = plan([]memory.Finding{finding})
		all = append(all, resolution)
	}
	repair := func(label memory.Message) {
		plan, err := e.Fix(ctx, []memory.Finding{finding})
		all = append(all, Resolution{Label: label, Side: NoSide, Repairs: true, Plan: plan, Err: err})
	}
	switch {
	case len(finding.Fixes) == 1 && finding.Kind == memory.IndexFault:
		repair(memory.Say("Make this change"))
	case len(finding.Fixes) > 0:
		for _, proposed := range finding.Fixes {
			add(memory.Verbatim(proposed.Label), NoSide, func([]memory.Finding) (*change.Plan, error) {
				a := e.Begin()
				if err := a.applyFix(proposed); err != nil {
					return nil, err
				}
				return a.Plan(memory.Say("Fixed: %s", Brief(proposed.Label)))
			})
		}
	case finding.Rule == memory.AcrossProjects:
		add(memory.Say("Make it sticky everywhere"), NoSide, func([]memory.Finding) (*change.Plan, error) {
			return e.Pin(e.Catalog.Quoted(finding.Evidence[len(finding.Evidence)-1:]), true)
		})
	case finding.IsPair():
		sides := finding.Sides()
		for _, side := range e.sidesToOffer(finding) {
			add(keepLabel(sides, side), side, func(f []memory.Finding) (*change.Plan, error) {
				if wording := e.losesInstruction(finding, side); wording != nil {
					return nil, wording
				}
				return e.Settle(f, side)
			})
		}
	case finding.Kind == memory.Stale:
		if rename := finding.Rename; rename != nil {
			repair(memory.Say("Write %s for %s", rename.To, rename.From))
		}
		add(staleLabel(finding), NoSide, e.RemoveStale)
	case Fixable(&finding):
		repair(memory.Say("Repair the index"))
	}
	for _, resolution := range all {
		if finding.Kind != memory.Duplicate || !resolution.NeedsWording() || resolution.Side == NoSide {
			continue
		}
		if whole, ok := e.archiving(finding, resolution.Side); ok {
			return append(all, whole)
		}
	}
	return all
}

// archiving gives up the one entry that the kept side of a duplicate largely repeats.
func (e *Editor) archiving(finding memory.Finding, kept int) (Resolution, bool) {
	sides := finding.Sides()
	quotes := otherSides(sides, kept)
	winner, losers := e.Catalog.ByID(sides[kept][0].Entry), e.Catalog.Quoted(quotes)
	largely := slices.ContainsFunc(quotes, func(q memory.Evidence) bool { return q.Whole })
	if !largely || len(losers) != 1 || losers[0].Shape == memory.Passage || losers[0] == winner {
		return Resolution{}, false
	}
	a, whole := e.Begin(), Resolution{Label: memory.Say("Archive the whole entry"), Side: kept, Archives: true}
	if whole.Err = a.supersede(winner, losers, true); whole.Err == nil {
		whole.Plan, whole.Err = a.Plan(keptTitle(keptName(winner)))
	}
	return whole, true
}

// losesInstruction leaves it to the person to cut an instruction file because a note repeats it.
func (e *Editor) losesInstruction(finding memory.Finding, kept int) *WordingError {
	winner := e.Catalog.ByID(finding.Sides()[kept][0].Entry)
	if finding.Kind != memory.Duplicate || winner == nil || winner.Traits().Instructs {
		return nil
	}
	for _, quote := range finding.Evidence {
		if entry := e.Catalog.ByID(quote.Entry); entry != nil && entry.Traits().Instructs {
			return &WordingError{
				entry, quote.Path, quote.Line, memory.Say("it is an instruction, and the other side a note"),
			}
		}
	}
	return nil
}

// sidesToOffer is the newest side and the oldest; but of a duplicate, an instruction file's comes first.
func (e *Editor) sidesToOffer(finding memory.Finding) []int {
	sides := finding.Sides()
	last := len(sides) - 1
	for side, evidence := range sides[:last] {
		entry := e.Catalog.ByID(evidence[0].Entry)
		if finding.Kind == memory.Duplicate && entry != nil && entry.Traits().Instructs {
			return []int{side, last}
		}
	}
	return slices.Compact([]int{last, 0})
}

func keepLabel(sides [][]memory.Evidence, side int) memory.Message {
	kept := sides[side][0]
	name := filepath.Base(kept.Path)
	for other, evidence := range sides {
		if other != side && evidence[0].Path == kept.Path || !strings.EqualFold(filepath.Ext(name), ".md") {
			return memory.Say("Keep “%s”", Brief(kept.Quote))
		}
	}
	return memory.Say("Keep %s", name)
}

func staleLabel(finding memory.Finding) memory.Message {
	if slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool { return !e.Proof && !e.Whole }) {
		return memory.Say("Take out the stale text")
	}
	return memory.Say("Archive it")
}

// RemoveStale takes the stale text of findings out, in whole blocks.
func (e *Editor) RemoveStale(findings []memory.Finding) (*change.Plan, error) {
	a := e.Begin()
	w := withdrawal{wrong: true}
	for _, finding := range findings {
		w.revalued = w.revalued || finding.Rule == memory.ValueChanged
		for _, evidence := range finding.Evidence {
			if evidence.Proof {
				w.kept = append(w.kept, evidence)
			} else {
				w.quotes = append(w.quotes, evidence)
			}
		}
	}
	if err := a.withdraw(w); err != nil {
		return nil, err
	}
	if len(findings) == 1 {
		return a.Plan(memory.Say("Took out what was stale: %s", Brief(findings[0].Headline.String())))
	}
	return a.Plan(memory.Say("Settled %s findings", strconv.Itoa(len(findings))))
}

// Settle keeps one side of each conflict or duplicate, and records the others as superseded by it.
// Of an entry that is also about other things, only the quoted blocks go.
func (e *Editor) Settle(findings []memory.Finding, side int) (*change.Plan, error) {
	a := e.Begin()
	var winner string
	touched, settled := map[string]bool{}, 0
	for _, finding := range findings {
		sides := finding.Sides()
		if !finding.IsPair() || side >= len(sides) {
			return nil, fmt.Errorf("%s has no such side to keep; `memtend check` shows its evidence", finding.ID)
		}
		// Two findings about one entry cannot both be settled from one reading of it.
		if slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool { return touched[e.Entry] }) {
			a.Draft.Note(memory.Say("Some findings share an entry with one that was settled, and were left"))
			continue
		}
		shared := slices.ContainsFunc(e.Catalog.Quoted(finding.Evidence),
			func(e *memory.Entry) bool { return e.Shared })
		if len(findings) > 1 && shared {
			a.Draft.Note(memory.Say("Findings about instruction files were left; settle those one at a time"))
			continue
		}
		kept := (side + len(sides)) % len(sides)
		w := withdrawal{
			quotes: otherSides(sides, kept),
			kept:   sides[kept], winner: e.Catalog.ByID(sides[kept][0].Entry), wrong: finding.Kind == memory.Conflict,
		}
		if w.winner == nil || w.winner.Retired() {
			return nil, &change.ChangedError{Path: w.kept[0].Path}
		}
		err := a.withdraw(w)
		if wording, ok := errors.AsType[*WordingError](err); ok && len(findings) > 1 {
			a.Draft.Note(wording.note())
			continue
		} else if err != nil {
			return nil, err
		}
		for _, evidence := range finding.Evidence {
			touched[evidence.Entry] = true
		}
		winner, settled = keptName(w.winner), settled+1
	}
	if len(findings) == 1 {
		return a.Plan(keptTitle(winner))
	}
	return a.Plan(memory.Say("Settled %s findings", strconv.Itoa(settled)))
}

// otherSides are the quotes of every side but the one that is kept.
func otherSides(sides [][]memory.Evidence, kept int) []memory.Evidence {
	return slices.Concat(slices.Delete(slices.Clone(sides), kept, kept+1)...)
}

func keptTitle(name string) memory.Message {
	return memory.Say("Kept “%s” and retired what it replaces", Brief(name))
}

// keptName is an entry's title, or for a passage its file, since the side that it stands for may have many passages.
func keptName(winner *memory.Entry) string {
	if winner.Shape == memory.Passage {
		return filepath.Base(winner.Path)
	}
	return winner.Title
}
