package tui

import (
	"context"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/tui/keys"
	"memtend/tui/pane"
)

const prepareJob pane.JobName = "prepare"

// nearCursor are the rows that are prepared, by their distance from the cursor, in the order of need.
var nearCursor = []int{0, 1, 2, -1, 3}

// basis is the part of a State that a prepared row rests on.
type basis struct {
	loaded   *core.Loaded
	findings *pane.Findings
	survey   *pane.Survey
}

func basisOf(s pane.State) basis { return basis{s.Loaded, s.Findings, s.Survey} }

// preparedRow stands in for a pane.Preparable. Once its basis is old it is still drawn, so that the preview does not
// flicker, but keys wait for the next.
type preparedRow struct {
	row   pane.Row
	basis basis
}

type rowPreparedMsg struct {
	list *list
	preparedRow
}

// unprepared returns a row that still has work to do for the current State, or nil.
func (l *list) unprepared(at int) pane.Preparable {
	if at < 0 || at >= l.listing.Count {
		return nil
	}
	row, ok := l.listing.At(at).(pane.Preparable)
	if !ok || l.prepared[row.ID()].basis == basisOf(l.state) {
		return nil
	}
	return row
}

// prepareNext returns the job for the nearest unprepared row, or nil.
func (l *list) prepareNext() tea.Msg {
	for _, distance := range nearCursor {
		if row, s := l.unprepared(l.cursor.At+distance), l.state; row != nil {
			return pane.JobRequestedMsg{Name: prepareJob, Work: func(ctx context.Context, _ pane.Progress) tea.Msg {
				return rowPreparedMsg{l, preparedRow{row.Prepare(ctx, s), basisOf(s)}}
			}}
		}
	}
	return nil
}

// keepPrepared takes a job's result, and lets go of the rows that the cursor has left behind.
func (l *list) keepPrepared(done preparedRow) {
	maps.DeleteFunc(l.prepared, func(id pane.RowID, _ preparedRow) bool {
		return !slices.ContainsFunc(nearCursor, func(distance int) bool { return l.idAt(l.cursor.At+distance) == id })
	})
	l.prepared[done.row.ID()] = done
	l.drawn = l.drawn && done.row.ID() != l.previewed
}

// awaitsRow reports whether an input has to wait until the row under the cursor is prepared.
func (l *list) awaitsRow(input tea.Msg) bool {
	press, isKey := input.(tea.KeyPressMsg)
	row := l.unprepared(l.cursor.At)
	return isKey && !l.typing && row != nil &&
		slices.ContainsFunc(row.Awaited(), func(key keys.Name) bool { return l.state.Keys.Matches(press, key) })
}
