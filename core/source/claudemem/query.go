package claudemem

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Rows are read and cached in blocks of ids, so that a new row costs only its
// own block, and a hook that runs out of time keeps the blocks that it finished.
// The newest block is small, since it changes all the time.
const blockRows, newestRows = 8192, 512

var errUnknownSchema = errors.New(
	"not a claude-mem database that this memtend knows; update memtend, or move the file away")

// census says what a database holds without reading any text.
type census struct {
	Tables []table
}

type table struct {
	Name    string
	Columns []string
	Starts  []int64 // the first id of each block
	Groups  []group
}

// group is the rows that have one value in project or merged_into_project.
type group struct {
	Column, Value string
	// Totals has the sum of their ids in each block. Ids are never reused, so it
	// changes with any row that comes or goes.
	Totals []int64
}

func takeCensus(ctx context.Context, tx *sql.Tx) (census, error) {
	var found census
	for _, name := range []string{observations, summaries} {
		t := table{Name: name}
		var column string
		if err := each(ctx, tx, "SELECT name FROM pragma_table_info(?)", []any{name}, []any{&column}, func() {
			t.Columns = append(t.Columns, column)
		}); err != nil {
			return census{}, err
		}
		if name == summaries && len(t.Columns) == 0 {
			break
		}
		if !t.has("id") || !t.has("project") || !t.has("created_at_epoch") || !t.has("text") && !t.has("narrative") &&
			!t.has("request") {
			return census{}, errUnknownSchema
		}
		if err := t.count(ctx, tx); err != nil {
			return census{}, err
		}
		found.Tables = append(found.Tables, t)
	}
	return found, nil
}

func (t *table) has(column string) bool { return slices.Contains(t.Columns, column) }

// count reads only indexes, whatever the size of the rows.
func (t *table) count(ctx context.Context, tx *sql.Tx) error {
	var last int64
	if err := tx.QueryRowContext(ctx, "SELECT coalesce(max(id), 0) FROM "+t.Name).Scan(&last); err != nil {
		return err
	}
	const maxBlocks = 1024 // reached only by ids that someone set by hand
	newest := last - last%newestRows
	for start := int64(0); start < newest && len(t.Starts) < maxBlocks; start += blockRows {
		t.Starts = append(t.Starts, start)
	}
	t.Starts = append(t.Starts, newest)
	for _, column := range []string{"project", "merged_into_project"} {
		if !t.has(column) {
			continue
		}
		var value, ids string
		query := fmt.Sprintf(`SELECT %[1]s, group_concat(id) FROM %[2]s WHERE %[1]s > '' GROUP BY %[1]s`,
			column, t.Name)
		err := each(ctx, tx, query, nil, []any{&value, &ids}, func() {
			t.Groups = append(t.Groups, group{column, value, t.totals(ids)})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *table) totals(ids string) []int64 {
	totals := make([]int64, len(t.Starts))
	for text := range strings.SplitSeq(ids, ",") {
		id, _ := strconv.ParseInt(text, 10, 64)
		next, _ := slices.BinarySearch(t.Starts, id+1)
		totals[max(next-1, 0)] += id + 1
	}
	return totals
}

func (t *table) isNewest(block int) bool { return block == len(t.Starts)-1 }

// rows visits the rows of some groups within one block, in the order of their ids.
func (t *table) rows(ctx context.Context, tx *sql.Tx, groups []group, block int, visit func(*row)) error {
	var r row
	selected, targets := []string{"id", "CAST(created_at_epoch AS INTEGER)"}, []any{&r.ID, &r.Epoch}
	for column, target := range r.textColumns() {
		if t.has(column) {
			selected, targets = append(selected, "coalesce("+column+", '')"), append(targets, target)
		}
	}
	end := int64(math.MaxInt64)
	if !t.isNewest(block) {
		end = t.Starts[block+1]
	}
	var conditions []string
	args := []any{t.Starts[block], end}
	for _, g := range groups {
		conditions, args = append(conditions, g.Column+" = ?"), append(args, g.Value)
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE id >= ? AND id < ? AND (%s) ORDER BY id",
		strings.Join(selected, ", "), t.Name, strings.Join(conditions, " OR "))
	return each(ctx, tx, query, args, targets, func() { visit(&r) })
}

func (r *row) textColumns() map[string]*string {
	return map[string]*string{
		"memory_session_id": &r.Session, "sdk_session_id": &r.OldSession, "project": &r.Project,
		"merged_into_project": &r.MergedInto, "type": &r.Type, "title": &r.Title, "subtitle": &r.Subtitle,
		"narrative": &r.Narrative, "text": &r.Text, "facts": &r.Facts, "concepts": &r.Concepts,
		"files_read": &r.FilesRead, "files_modified": &r.FilesModified, "request": &r.Request,
		"investigated": &r.Investigated, "learned": &r.Learned, "completed": &r.Completed, "next_steps": &r.NextSteps,
		"notes": &r.Notes,
	}
}

// each scans every row of a query into targets, then calls visit.
func each(ctx context.Context, tx *sql.Tx, query string, args, targets []any, visit func()) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
