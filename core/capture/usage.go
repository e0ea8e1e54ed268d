package capture

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/memory"
	"memtend/core/source"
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
type Tally struct{ path string }

// OpenTally touches no file.
func OpenTally(env config.Environment, projectKey string) Tally {
	return Tally{filepath.Join(env.StateDir, "usage", memory.Hash(projectKey))}
}

// Read returns the uses by entry id.
func (t Tally) Read() map[string]Use {
	data, err := os.ReadFile(t.path)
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
	size, err := appendTo(t.path, tallyLines(uses))
	if size > longestTally {
		source.WriteCache(t.path, []byte(tallyLines(t.Read())))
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

// CountReads tallies what the transcripts gained since the last call: each time
// the model opened a note. idOf gives a file's entry id, or "". When ctx ends,
// what was counted is kept and the next call goes on.
func (t Tally) CountReads(ctx context.Context, transcripts []string, idOf func(path string) string) error {
	release, err := lock(ctx, t.path+".lock")
	if err != nil {
		return err
	}
	defer release()
	var before map[string]int64
	readSealed(t.path+".read", &before)
	offsets, uses := map[string]int64{}, map[string]Use{}
	for _, path := range transcripts {
		offsets[path] = readsIn(ctx, path, before[path], func(file string, at time.Time) {
			if id := idOf(file); id != "" {
				uses[id] = uses[id].Plus(Use{1, at})
			}
		})
	}
	if err := t.Add(uses); err != nil {
		return err
	}
	if !maps.Equal(offsets, before) {
		writeSealed(t.path+".read", &offsets)
	}
	return ctx.Err()
}

// readsIn reports the Read calls after an offset, and returns the offset that it reached.
func readsIn(ctx context.Context, path string, offset int64, read func(file string, at time.Time)) int64 {
	file, size, err := openPlain(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	if size <= offset {
		return size
	}
	for line, err := range lines(from(file, offset)) {
		if err != nil || !line.complete || ctx.Err() != nil {
			break
		}
		offset += line.size
		if !bytes.Contains(line.text, []byte(`"Read"`)) || !bytes.Contains(line.text, []byte(`.md"`)) {
			continue
		}
		// Other records repeat the call, so only the model's own counts.
		if r, ok := parse(line.text); ok && r.Type == "assistant" {
			for _, b := range r.Message.Content {
				if at := r.time(time.Time{}); b.Tool == "Read" && !at.IsZero() {
					read(b.Input.File, at)
				}
			}
		}
	}
	return offset
}
