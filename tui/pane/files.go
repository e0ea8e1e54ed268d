package pane

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/catalog"
	"memtend/tui/draw"
	"memtend/tui/text"
)

const filesJob JobName = "files"

// column is something that the list of files shows, and can be sorted by.
type column int

// In the order in which the sort key goes through them.
const (
	byLoads column = iota
	bySize
	byAge
	byName
	byKind
	columnCount
)

// fileList is the files of one catalog, in one order.
type fileList struct {
	loaded        *core.Loaded
	order         column
	files         []*catalog.File
	bytes, tokens int
}

// listFiles sorts an earlier list anew if its catalog is still the one, and else reads the files' sizes.
func listFiles(s State, earlier *fileList, order column) tea.Msg {
	return JobRequestedMsg{Name: filesJob, Work: func(ctx context.Context, _ Progress) tea.Msg {
		list := &fileList{loaded: s.Loaded, order: order}
		if earlier != nil && earlier.loaded == s.Loaded {
			list.files = slices.Clone(earlier.files)
		} else {
			files := s.Loaded.Sources.Files(ctx, s.Loaded.Catalog)
			for i := range files {
				list.files = append(list.files, &files[i])
			}
		}
		for _, file := range list.files {
			list.bytes, list.tokens = list.bytes+file.Bytes, list.tokens+file.Tokens
		}
		order.sort(list.files)
		return list
	}}
}

// sort puts first what pruning looks at first: the largest, the oldest, what always loads. Ties go to the newest.
func (c column) sort(files []*catalog.File) {
	type keyed struct {
		number  int64
		word    string
		updated int64
		file    *catalog.File
	}
	soonest := []catalog.Loads{catalog.AtStart, catalog.OnDemand, catalog.Never}
	keys := make([]keyed, len(files))
	for i, file := range files {
		key := keyed{updated: file.Updated.Unix(), file: file}
		switch c {
		case byLoads:
			key.number = int64(slices.Index(soonest, file.Loads))
		case bySize:
			key.number = -int64(file.Bytes)
		case byAge:
			key.number = key.updated
		case byName:
			key.word = strings.ToLower(filepath.Base(file.Path))
		default:
			key.word = file.Kind
		}
		keys[i] = key
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if order := cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.word, b.word),
			cmp.Compare(b.updated, a.updated)); order != 0 {
			return order
		}
		return strings.Compare(a.file.Path, b.file.Path)
	})
	for i, key := range keys {
		files[i] = key.file
	}
}

func (c column) name(s State) string {
	return [...]string{s.T("loads"), s.T("size"), s.T("age"), s.T("name"), s.T("kind")}[c]
}

// width includes the space before the column.
func (c column) width() int { return [...]int{byLoads: 7, bySize: 6, byAge: 6, byKind: 13}[c] }

// columnsThatFit are those beside the name, from left to right. The one that is sorted by is never left out.
func columnsThatFit(s State, order column) []column {
	room, fit := (s.ListWidth-1)/2, []column{}
	for _, c := range []column{order, bySize, byLoads, byAge, byKind} {
		if c != byName && c.width() <= room && !slices.Contains(fit, c) {
			room, fit = room-c.width(), append(fit, c)
		}
	}
	return slices.DeleteFunc([]column{byKind, bySize, byAge, byLoads}, func(c column) bool {
		return !slices.Contains(fit, c)
	})
}

// cells lays out some columns: figures to the right, words to the left.
func cells(columns []column, cell func(column) text.Spans) (line text.Spans) {
	for _, c := range columns {
		left, right := cell(c), text.Spans(nil)
		if c == bySize || c == byAge {
			left, right = nil, left
		}
		line = append(line.Add(nil, " "), text.Apart(left, right, c.width()-1)...)
	}
	return line
}

func freedOf(s State, freed, all int) string {
	return s.T("%s freed (%s%%)", draw.Size(freed), draw.Number(100*freed/all))
}

// listing has the totals, and how far the size has fallen from bytesAtFirst.
func (l *fileList) listing(s State, bytesAtFirst int) Listing {
	columns := columnsThatFit(s, l.order)
	header := func(c column) text.Spans {
		if c == l.order {
			return text.In(s.Theme.Heading, c.name(s)+"↓")
		}
		return text.In(s.Theme.Muted, c.name(s))
	}
	foot := text.In(s.Theme.Muted, s.T("~%s tokens", draw.Number(l.tokens)))
	if freed := bytesAtFirst - l.bytes; freed > 0 {
		foot = foot.Add(s.Theme.Muted, " · ").Add(s.Theme.Good, freedOf(s, freed, bytesAtFirst))
	}
	list := Listing{
		Title: s.Count(len(l.files), "1 file", "%s files") + " · " + draw.Size(l.bytes) + " · " + s.ScopeName(),
		Count: len(l.files), At: func(i int) Row { return fileRow{l.files[i], columns} },
		Empty: noEntries(s), Query: l.order.name(s),
	}
	if list.Count > 0 {
		list.Columns, list.Foot = text.Apart(header(byName), cells(columns, header), s.ListWidth-1), foot
	}
	return list
}
