package store

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// Logs holds the files of a copy of a store, by their paths within it, with forward slashes.
type Logs map[string][]byte

// Merged is two copies of a store once they agree. They differ only in bad lines, which stay where they are.
type Merged struct {
	Ours, Theirs Logs
	// LostEdits are the proposed records that keep a text which lost to an edit made elsewhere at the same time.
	LostEdits []Record
}

// Merge gives each copy every line that either has. A line that one lacks was lost, not deleted: only what a purge
// has destroyed is left out. New lines go to the machine's own log.
func Merge(ours, theirs Logs, machine string, known []memory.Project) Merged {
	purges := NewPurges(append(ours.marks(), theirs.marks()...), known)
	joined := map[string][]logLine{}
	for _, logs := range []Logs{theirs, ours} {
		for name := range logs {
			if _, done := joined[name]; !done {
				joined[name] = withoutPurged(name, union(theirs[name], ours[name]), purges)
			}
		}
	}
	merged := Merged{Ours: Logs{}, Theirs: Logs{}}
	for _, lost := range lostEdits(ours, theirs) {
		folder := folderOf(lost.Path)
		if purges.TakeRecord("", folder, lost) {
			continue
		}
		lost = proposal(lost, machine)
		text, _ := Encode(lost) // it was just decoded
		name := path.Join(folder, manualLog(machine)+".jsonl")
		line := logLine{text: strings.TrimSuffix(text, "\n"), repeat: 1}
		if !slices.Contains(joined[name], line) {
			joined[name], merged.LostEdits = append(joined[name], line), append(merged.LostEdits, lost)
		}
	}
	for name, lines := range joined {
		merged.Ours.set(name, ours[name], lines)
		merged.Theirs.set(name, theirs[name], lines)
	}
	return merged
}

// logLine is one line of a log. An undo can stand in a log twice, so equal lines are counted.
type logLine struct {
	text   string
	repeat int
}

func numberedLines(log []byte) iter.Seq2[int, logLine] {
	return func(yield func(int, logLine) bool) {
		seen := map[string]int{}
		for number, data := range textfile.Lines(log) {
			text := string(data)
			seen[text]++
			if !yield(number, logLine{text, seen[text]}) {
				return
			}
		}
	}
}

func lineSet(log []byte) map[logLine]bool {
	set := map[logLine]bool{}
	for _, line := range numberedLines(log) {
		set[line] = true
	}
	return set
}

// Added yields the lines of after that before lacks, with their numbers.
func Added(before, after []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		known := lineSet(before)
		for number, line := range numberedLines(after) {
			if !known[line] && !yield(number, line.text) {
				return
			}
		}
	}
}

// union is the lines of first, then those that only second has.
func union(first, second []byte) (lines []logLine) {
	seen := map[logLine]bool{}
	for _, log := range [][]byte{first, second} {
		for _, line := range numberedLines(log) {
			if !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
	}
	return lines
}

// set stores a log with the lines that it had or that are sound. One that gains and loses none keeps its bytes.
func (l Logs) set(name string, old []byte, lines []logLine) {
	had := lineSet(old)
	var data []byte
	kept, gained := 0, 0
	for _, line := range lines {
		switch {
		case had[line]:
			kept++
		case CheckLine(name, []byte(line.text)) == nil:
			gained++
		default:
			continue
		}
		data = append(append(data, line.text...), '\n')
	}
	if gained == 0 && kept == len(had) {
		data = old
	}
	l[name] = data
}

// CheckLine says what is wrong with a line of the log at a path within a store. One of a newer format passes.
func CheckLine(name string, text []byte) error {
	if holdsMarks(name) {
		return checkLine[Mark](text)
	}
	return checkLine[Record](text)
}

func checkLine[Item any, Line line[Item]](text []byte) error {
	item, err := parseLine[Item, Line](text, time.Time{})
	if Line(&item).envelope().Version > Version {
		return nil
	}
	return err
}

func folderOf(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return folder
}

func holdsMarks(name string) bool { return folderOf(name) == marksFolder }

func (l Logs) marks() (marks []Mark) {
	for name, data := range l {
		if holdsMarks(name) {
			lines, _ := parseLog[Mark](name, data, time.Time{})
			marks = append(marks, lines...)
		}
	}
	return marks
}

// lineIdentity is what a line has in common with its copy from which a secret was purged.
type lineIdentity struct {
	action, id string
	revision   int
	written    time.Time
}

// withoutPurged drops the lines of purged entries, and those of which a copy has had a secret purged.
func withoutPurged(name string, lines []logLine, purges Purges) []logLine {
	identities := map[logLine]lineIdentity{}
	mostPurged := map[lineIdentity]int{}
	lines = slices.DeleteFunc(lines, func(line logLine) bool {
		identity, taken := identify(name, []byte(line.text), purges)
		if identity != (lineIdentity{}) {
			identities[line] = identity
			mostPurged[identity] = max(mostPurged[identity], strings.Count(line.text, change.Purged))
		}
		return taken
	})
	return slices.DeleteFunc(lines, func(line logLine) bool {
		return strings.Count(line.text, change.Purged) < mostPurged[identities[line]]
	})
}

func identify(name string, text []byte, purges Purges) (identity lineIdentity, purged bool) {
	if holdsMarks(name) {
		if mark, err := ParseMark(text); err == nil {
			return lineIdentity{action: mark.Action, written: mark.Timestamp.UTC()}, purges.TakeMark(mark)
		}
	} else if record, err := ParseRecord(text, time.Time{}); err == nil {
		identity = lineIdentity{action: record.Action, id: record.ID, revision: record.Revision}
		return identity, purges.TakeRecord("", folderOf(name), record)
	}
	return identity, false
}

// versions returns the lines in force of every record, by folder and id.
func (l Logs) versions() map[[2]string][]Record {
	versions := map[[2]string][]Record{}
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if holdsMarks(name) {
			continue
		}
		records, _ := parseLog[Record](name, l[name], time.Time{})
		for _, record := range records {
			key := [2]string{folderOf(name), record.ID}
			versions[key] = append(versions[key], record)
		}
	}
	return versions
}

// lostEdits finds the records that both copies have edited without seeing the other's edit, and returns the losers.
func lostEdits(ours, theirs Logs) (lost []Record) {
	theirVersions := theirs.versions()
	for key, own := range ours.versions() {
		other := theirVersions[key]
		if len(other) == 0 {
			continue
		}
		mine, rival := currentVersions(slices.Clone(own))[0], currentVersions(slices.Clone(other))[0]
		if theirs.hasSeen(mine) || ours.hasSeen(rival) {
			continue
		}
		// The winner is found as a reader will find it: in the order of the files.
		both := []Record{rival, mine}
		slices.SortStableFunc(both, func(a, b Record) int {
			return cmp.Or(compareVersions(a, b), strings.Compare(a.Path, b.Path))
		})
		sameText := func(record Record) bool { return record.Content == both[0].Content }
		if !slices.ContainsFunc(own, sameText) || !slices.ContainsFunc(other, sameText) {
			lost = append(lost, both[0])
		}
	}
	slices.SortFunc(lost, func(a, b Record) int { return strings.Compare(a.Path+a.ID, b.Path+b.ID) })
	return lost
}

// hasSeen reports whether the copy has the action that wrote a version, in force or undone.
// A line written by hand has none, and counts as seen.
func (l Logs) hasSeen(version Record) bool {
	return bytes.Contains(l[version.Path], []byte(version.Action))
}

// lostEditID is the same on every machine, so that two which notice one loss keep it once.
func lostEditID(version Record) string { return memory.Hash("lost edit", version.ID, version.Content) }

func proposal(lost Record, machine string) Record {
	id := lostEditID(lost)
	return Record{
		Envelope: Envelope{Version: Version, Action: id}, ID: id, Session: manualLog(machine), Status: memory.Proposed,
		Timestamp: lost.Timestamp, Kind: lost.Kind, Content: lost.Content, Tags: append(Tags{}, lost.Tags...),
		Project: lost.Project,
	}
}
