package replica

import (
	"errors"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// The lines around each difference in the draft of a merge. They are git's, which editors know.
const (
	oursMarker   = "<<<<<<< this machine"
	middleMarker = "======="
	theirsMarker = ">>>>>>> the other machine"
)

// Mergeable reports whether both machines have a text that the other never saw.
func (o Offer) Mergeable() bool { return o.Kind == BothChanged && o.Ours != "" && o.Note.Text != "" }

// MergeDraft is the lines that both texts have, with each difference between markers.
func (o Offer) MergeDraft() string {
	split := func(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
	ours, theirs := split(o.Ours), split(o.Edit().After.Text())
	var lines []string
	done := 0
	for _, hunk := range lcs.DiffLines(ours, theirs) {
		lines = append(append(lines, ours[done:hunk.Start]...), oursMarker)
		lines = append(append(lines, ours[hunk.Start:hunk.End]...), middleMarker)
		lines = append(append(lines, theirs[hunk.ReplStart:hunk.ReplEnd]...), theirsMarker)
		done = hunk.End
	}
	return strings.Join(append(lines, ours[done:]...), "\n") + "\n"
}

// Merge puts a text in place that is newer than both machines' own.
func (r *Replica) Merge(offer Offer, text string) error {
	lines := strings.Split(text, "\n")
	if slices.Contains(lines, oursMarker) || slices.Contains(lines, theirsMarker) {
		return errors.New("the text still has a line of <<<<<<< or >>>>>>>; choose between the sides, and delete it")
	}
	ours := r.local[offer.Note.File]
	if ours.Pointer.Text != "" {
		offer.Note.Pointer = ours.Pointer
	}
	offer.Note.Text, offer.Note.Modified = text, r.draft.Now
	offer.Note.Version = offer.Note.Version.with(ours.Version).changed(r.machine, r.draft.Now)
	return r.Take([]Offer{offer})
}
