// Package usage counts how often each entry has reached a model.
package usage

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/memory"
)

// Past longestTally bytes a project's tally is summed up, for its mostTallied latest entries.
const (
	longestTally = 128 << 10
	mostTallied  = 3000
)

// Use is how often an entry reached the model, and when last.
type Use struct {
	Count int
	Last  time.Time
}

// Plus sums two uses of one entry.
func (u Use) Plus(other Use) Use {
	if other.Last.After(u.Last) {
		u.Last = other.Last
	}
	u.Count += other.Count
	return u
}

// Tally counts the uses of one project's entries, in lines of "id count time"
// that add up. A hook only appends, so it needs no lock.
type Tally struct{ Path string }

// Open touches no file.
func Open(env config.Environment, projectKey string) Tally {
	return Tally{home.Usage.Path(env, memory.Hash(projectKey))}
}

// Read returns the uses by entry id.
func (t Tally) Read() map[string]Use {
	data, err := os.ReadFile(t.Path)
	if err != nil {
		return nil
	}
	uses := map[string]Use{}
	for line := range strings.Lines(string(data)) {
		id, rest, _ := strings.Cut(line, " ")
		countText, timeText, _ := strings.Cut(rest, " ")
		timeText, whole := strings.CutSuffix(timeText, "\n")
		count, countErr := strconv.Atoi(countText)
		seconds, timeErr := strconv.ParseInt(timeText, 10, 64)
		if whole && countErr == nil && timeErr == nil {
			uses[id] = uses[id].Plus(Use{count, time.Unix(seconds, 0)})
		}
	}
	return uses
}

// Add counts more uses.
func (t Tally) Add(uses map[string]Use) error {
	if len(uses) == 0 {
		return nil
	}
	size, err := home.Append(t.Path, tallyLines(uses))
	if size > longestTally {
		home.WriteDisposable(t.Path, []byte(tallyLines(t.Read())))
	}
	return err
}

func tallyLines(uses map[string]Use) string {
	ids := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return uses[b].Last.Compare(uses[a].Last) })
	var text strings.Builder
	for _, id := range ids[:min(len(ids), mostTallied)] {
		fmt.Fprintf(&text, "%s %d %d\n", id, uses[id].Count, uses[id].Last.Unix())
	}
	return text.String()
}

// Count notes that entries have just reached a model.
func Count(env config.Environment, entries []*memory.Entry) error {
	byProject := map[string]map[string]Use{}
	for _, entry := range entries {
		if byProject[entry.Project] == nil {
			byProject[entry.Project] = map[string]Use{}
		}
		byProject[entry.Project][entry.ID] = Use{Count: 1, Last: env.Now()}
	}
	var failures []error
	for project, uses := range byProject {
		failures = append(failures, Open(env, project).Add(uses))
	}
	return errors.Join(failures...)
}
