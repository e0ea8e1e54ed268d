package deep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"memtend/config"
	"memtend/core/catalog"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/textfile"
)

const (
	resultsFormat = 1
	lockName      = "lock"
)

// results is what is kept of a project's deep checks. It was paid for, so it is the user's data and not a cache.
type results struct {
	Format  int       `json:"v"`
	Checked time.Time `json:"checked,omitzero"`
	Cost    float64   `json:"cost,omitempty"` // of the last check, in US dollars
	// Allowed names the recipient that the person need not be asked about again.
	Allowed string `json:"allowed,omitempty"`
	// Seen holds the fingerprints of the entries that a model has examined.
	Seen     []string            `json:"seen"`
	Findings []keptFinding       `json:"findings"`
	Cues     map[string]keptCues `json:"cues"` // by the file's name
}

type keptFinding struct {
	ID    string    `json:"id"`
	Found time.Time `json:"found"`
	// Entries are the ids of those that it quotes or changes, by which a purge finds it.
	Entries []string `json:"entries"`
	Finding
}

type keptCues struct {
	Entry string   `json:"entry"`
	Words []string `json:"words"`
}

var errNewerFormat = errors.New("a newer memtend wrote it; upgrade this one")

// resultsFile is under a former key of the project, if that is where the first check put it.
func (c *Checker) resultsFile(p *catalog.Part) string {
	under := func(key string) string { return home.DeepChecks.Path(c.Sources.Env, memory.Hash(key)+".json") }
	for _, key := range p.Project.Keys() {
		if textfile.Exists(under(key)) {
			return under(key)
		}
	}
	return under(p.Project.Key)
}

func (c *Checker) read(p *catalog.Part) (results, error) { return readResults(c.resultsFile(p)) }

// readResults gives empty results with any error.
func readResults(path string) (results, error) {
	var kept results
	text, _, err := textfile.Read(path, textfile.MaxLog)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &kept)
	}
	switch {
	case kept.Format > resultsFormat:
		return results{}, fmt.Errorf("%s: %w", path, errNewerFormat)
	case err != nil:
		return results{}, fmt.Errorf("%s: the deep check's results cannot be read (%w); repair it, or start afresh "+
			"with `memtend check --forget-deep`", path, err)
	}
	return kept, nil
}

func (r *results) write(path string) error {
	r.Format = resultsFormat
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return home.Write(path, append(data, '\n'))
}

// locked keeps the screen, a command and the MCP server from overwriting each other's results.
func locked(ctx context.Context, env config.Environment, work func() error) error {
	const retry = 20 * time.Millisecond
	if err := os.MkdirAll(home.DeepChecks.Path(env), 0o700); err != nil {
		return err
	}
	lock := flock.New(home.DeepChecks.Path(env, lockName))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (c *Checker) update(ctx context.Context, p *catalog.Part, change func(*results) error) error {
	return locked(ctx, c.Sources.Env, func() error {
		kept, err := c.read(p)
		if err == nil {
			err = change(&kept)
		}
		if err != nil {
			return err
		}
		return kept.write(c.resultsFile(p))
	})
}

// Discard deletes a project's findings and cues, and the yes that was remembered for it.
func (c *Checker) Discard(ctx context.Context, p *catalog.Part) error {
	return locked(ctx, c.Sources.Env, func() error { return os.RemoveAll(c.resultsFile(p)) })
}

func (r *results) seenSet() map[string]bool {
	seen := make(map[string]bool, len(r.Seen))
	for _, fingerprint := range r.Seen {
		seen[fingerprint] = true
	}
	return seen
}

// addFindings verifies a model's findings. Each takes the place of its earlier wording, unless that was dismissed.
func (r *results) addFindings(set *files, said []Finding, entries *catalog.Catalog, outcome *Outcome) {
	earlier := map[string]subject{}
	for _, stored := range r.Findings {
		if f, holds := set.current(stored); holds {
			earlier[stored.ID] = set.subjectOf(f)
		}
	}
	added := map[string]bool{}
	for i, proposed := range said {
		stored, about, err := set.admit(proposed, outcome)
		if i >= mostFindings {
			err = fmt.Errorf("more than %d findings at once", mostFindings)
		}
		if err != nil {
			outcome.RefusedFindings = append(outcome.RefusedFindings, refusal(proposed.Headline, err))
			continue
		}
		stored.Found = entries.Now
		replaced, dismissed := sameAs(stored.ID, about, earlier), false
		for _, id := range append(replaced, stored.ID) {
			dismissed = dismissed || entries.Dismissed(memory.Finding{ID: id})
		}
		if added[stored.ID] || dismissed && len(replaced) > 0 {
			continue
		}
		r.Findings = slices.DeleteFunc(r.Findings, func(old keptFinding) bool {
			return !added[old.ID] && (old.ID == stored.ID || slices.Contains(replaced, old.ID))
		})
		r.Findings, added[stored.ID] = append(r.Findings, stored), true
		if !dismissed {
			outcome.Findings++
		}
	}
}

// sameAs returns the ids of the earlier wordings of a finding.
func sameAs(id string, about subject, earlier map[string]subject) (ids []string) {
	if _, exact := earlier[id]; exact {
		return []string{id}
	}
	for other, was := range earlier {
		if about.same(was) {
			ids = append(ids, other)
		}
	}
	return ids
}

func (set *files) admit(said Finding, outcome *Outcome) (stored keptFinding, about subject, err error) {
	if stored.Finding, err = set.verify(said, outcome); err != nil {
		return stored, about, err
	}
	f, holds := set.current(stored)
	if !holds {
		return stored, about, errors.New("its fix has been made already")
	}
	about = set.subjectOf(f)
	stored.ID = about.id(set.projectKey)
	for _, evidence := range f.Evidence {
		stored.Entries = append(stored.Entries, evidence.Entry)
	}
	for _, fix := range stored.Fixes {
		for _, edit := range fix.Edits {
			edited := set.byName[edit.Path]
			if entry := edited.entryAt(edited.find(edit.Old)[0].line()); entry != nil {
				stored.Entries = append(stored.Entries, entry.ID)
			}
		}
	}
	slices.Sort(stored.Entries)
	stored.Entries = slices.Compact(stored.Entries)
	return stored, about, nil
}

func (r *results) addCues(set *files, said []cueList) {
	if r.Cues == nil {
		r.Cues = map[string]keptCues{}
	}
	for _, list := range said {
		if f, words := set.named(list.Path), verifyCues(list.Words); f != nil && f.takesCues() && len(words) > 0 {
			r.Cues[f.name] = keptCues{f.entries[0].ID, words}
		}
	}
}

// prune forgets what concerns text that had gone by some time. If it comes back, it counts as changed.
func (r *results) prune(set *files, read time.Time) {
	present := map[string]bool{}
	for _, f := range set.all {
		for _, entry := range f.entries {
			present[f.fingerprint(entry)] = true
		}
	}
	slices.Sort(r.Seen)
	r.Seen = slices.DeleteFunc(slices.Compact(r.Seen), func(fingerprint string) bool { return !present[fingerprint] })
	r.Findings = slices.DeleteFunc(r.Findings, func(stored keptFinding) bool {
		_, holds := set.current(stored)
		return !holds && !stored.Found.After(read)
	})
	maps.DeleteFunc(r.Cues, func(name string, _ keptCues) bool { return set.byName[name] == nil })
}
