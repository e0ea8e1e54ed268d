package search

import (
	"slices"

	blugeindex "github.com/blugelabs/bluge/index"
)

// view lays a collection over bluge's snapshots. They keep documents that have
// since changed or gone; a view leaves those out of every statistic, so scores
// depend on the collection alone and never on the index's history.
type view struct {
	parts    []part
	missing  []int        // documents that no part has yet
	obsolete []documentID // of indexed documents that the collection does not have
	// same pairs a document with the earlier one that has its key.
	same [][2]int

	rows                  []row // by document
	indexed               int
	meanHeading, meanBody float64
}

// part is a snapshot, of the folder or of memory, and the use that a view makes of it.
type part struct {
	*blugeindex.Snapshot
	documents []int32 // by bluge's number: the collection's document, or unused
}

const unused = -1

// newView gives each document to the first snapshot that has it.
func newView(keys []uint64, snapshots []*blugeindex.Snapshot) (*view, error) {
	v := &view{rows: make([]row, len(keys))}
	wanted := make(map[uint64]int32, len(keys))
	placed := make([]bool, len(keys))
	for i, key := range keys {
		if first, seen := wanted[key]; seen {
			v.same, placed[i] = append(v.same, [2]int{i, int(first)}), true
		} else {
			wanted[key] = int32(i)
		}
	}
	var headings, bodies uint64
	for _, snapshot := range snapshots {
		p := part{Snapshot: snapshot}
		err := eachID(snapshot, func(id documentID) {
			r, current := id.row()
			document, ok := wanted[r.key]
			switch {
			case id == nil, current && ok && placed[document]:
				document = unused
			case !current || !ok:
				document, v.obsolete = unused, append(v.obsolete, slices.Clone(id))
			default:
				placed[document], v.rows[document] = true, r
				v.indexed++
				headings, bodies = headings+uint64(r.heading), bodies+uint64(r.body)
			}
			p.documents = append(p.documents, document)
		})
		if err != nil {
			return nil, err
		}
		v.parts = append(v.parts, p)
	}
	for i, ok := range placed {
		if !ok {
			v.missing = append(v.missing, i)
		}
	}
	count := float64(max(v.indexed, 1))
	v.meanHeading, v.meanBody = max(float64(headings)/count, 1), max(float64(bodies)/count, 1)
	return v, nil
}

func (v *view) snapshots() (snapshots []*blugeindex.Snapshot) {
	for _, p := range v.parts {
		snapshots = append(snapshots, p.Snapshot)
	}
	return snapshots
}

// eachID visits every document of a snapshot in the order of their numbers. A deleted one has no id.
func eachID(snapshot *blugeindex.Snapshot, visit func(documentID)) error {
	var number uint64
	stored := func(_ string, id []byte) bool { visit(id); return false }
	for _, segment := range segmentsOf(snapshot) {
		deleted := segment.Deleted()
		for n := range uint32(segment.FullSize()) {
			if deleted != nil && deleted.Contains(n) {
				visit(nil)
			} else if err := snapshot.VisitStoredFields(number, stored); err != nil {
				return err
			}
			number++
		}
	}
	return nil
}
