package purge

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/textfile"
)

// leastAlike is the share of its text that a draft must have in common with an entry to count as an edit of it.
const leastAlike = 0.5

// rewrite changes a file in the draft. One that is not text cannot be cleared, and is named.
func (p *Purge) rewrite(path string, cleared func(text string) string) error {
	text, err := p.draft.Read(path)
	if errors.Is(err, textfile.ErrEncoding) {
		p.draft.Note(memory.Say("%s is not text, so it was not searched", p.sources.Env.Short(path)))
		return nil
	}
	if err != nil || cleared(text) == text {
		return err
	}
	return p.draft.Write(path, cleared(text))
}

func (p *Purge) clearArchive() error {
	for _, item := range p.catalog.Entries {
		if !p.sources.Archive.Holds(item) {
			continue
		}
		for _, path := range archive.Files(item.Path) {
			err := p.rewrite(path, func(text string) string {
				text = p.clearFile(location(path), text)
				if p.losesSecrets[item.ID] {
					return p.Secrets.clearFile(path, text)
				}
				return text
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// filesIn lists the plain files of a place, hidden ones too.
func (p *Purge) filesIn(place home.Place) (paths []string) {
	_ = filepath.WalkDir(p.dirOf(place), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (p *Purge) clearReplicas() error {
	for _, path := range p.filesIn(home.Replicas) {
		text, err := p.draft.Read(path)
		switch {
		case err == nil && p.isWaitingCopy(path, text):
			err = p.draft.Remove(path)
		case p.whole:
			err = p.rewrite(path, func(text string) string { return p.withoutPointers(path, text) })
		default:
			err = p.rewrite(path, func(text string) string { return p.Secrets.clearFile(path, text) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isWaitingCopy reports whether a file is another machine's version of a purged note.
func (p *Purge) isWaitingCopy(path, text string) bool {
	if !p.whole || !change.Within(p.replicasDir, path) {
		return false
	}
	for own := range p.destroyed.files {
		if filepath.Base(own) == filepath.Base(path) {
			return p.traceIn(path, text)
		}
	}
	return false
}

// withoutPointers takes the purged notes' index lines out of a file from another machine, or out of the list of those.
func (p *Purge) withoutPointers(path, text string) string {
	without := func(text string) string {
		for _, pointer := range p.destroyed.pointers {
			text = passage{text: pointer}.outOf("", text)
		}
		return text
	}
	if filepath.Ext(path) == ".json" {
		return textfile.MapJSONStrings(text, without)
	}
	return without(text)
}

// clearDrafts removes the unsaved edits of purged entries, and clears the secrets from any other.
func (p *Purge) clearDrafts() error {
	for _, path := range p.filesIn(home.Drafts) {
		text, err := p.draft.Read(path)
		if err == nil && p.whole && slices.Contains(p.named, p.editedIn(text)) {
			err = p.draft.Remove(path)
		} else {
			err = p.rewrite(path, p.Secrets.Clear)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// editedIn returns the entry that a draft is most like, or nil. Of equals it takes a named one.
func (p *Purge) editedIn(draft string) (edited *memory.Entry) {
	drafted, best := trigrams(bodyOf(draft)), 0.0
	for _, entry := range slices.Concat(p.named, p.catalog.Entries) {
		own, shared := trigrams(entry.Text), 0
		for trigram := range own {
			if drafted[trigram] {
				shared++
			}
		}
		// An edit adds more often than it takes away, so what counts most is how much of the entry is left.
		left := float64(shared) / float64(max(len(own), 1))
		if alike := left * float64(shared); left >= leastAlike && alike > best {
			edited, best = entry, alike
		}
	}
	return edited
}

func trigrams(text string) map[[3]rune]bool {
	runes, found := []rune(strings.ToLower(text)), map[[3]rune]bool{}
	for i := 3; i <= len(runes); i++ {
		found[[3]rune(runes[i-3:i])] = true
	}
	return found
}

// tracedFiles lists the files that are made from memory or conversations, and have a trace.
func (p *Purge) tracedFiles(places ...home.Place) (paths []string) {
	for _, place := range places {
		for _, path := range p.filesIn(place) {
			data, _ := os.ReadFile(path)
			isExcerpt := p.whole && slices.ContainsFunc(p.named, func(entry *memory.Entry) bool {
				return entry.Raw == filepath.Base(path)
			})
			if isExcerpt || p.traceIn(path, string(data)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// clearSnapshot reports whether it changed anything.
func (p *Purge) clearSnapshot(taken snapshot.Snapshot) bool {
	changed := p.clearCopies(taken.Files)
	return p.clearCopies(taken.Unseen.Rewritten) || changed
}

func (p *Purge) clearCopies(files map[string]snapshot.File) (changed bool) {
	for path, file := range files {
		text := file.Content.Text()
		renamed := p.whole && !textfile.Exists(path) && slices.ContainsFunc(p.named, func(entry *memory.Entry) bool {
			return entry.Shape == memory.Note && entry.Text == bodyOf(text)
		})
		if p.destroyed.files[location(path)] > 0 || renamed {
			delete(files, path)
			changed = true
			continue
		}
		left := p.destroyed.clear(change.Resolve(path), text)
		now, _ := p.draft.Read(path)
		if now == "" || !p.whole && p.Secrets.Clear(now) == now { // otherwise the note keeps its secret
			left = p.Secrets.Clear(left)
			changed = clearLabel(file.Label, p.Secrets) || changed
		}
		if left != text {
			file.Content, changed = *file.Content.With(left), true
			files[path] = file
		}
	}
	return changed
}

func clearLabel(label *archive.Label, secrets Secrets) (changed bool) {
	text, _ := json.Marshal(label)
	cleared := secrets.clearJSON(string(text))
	return cleared != string(text) && json.Unmarshal([]byte(cleared), label) == nil
}

// noteOtherFiles names what forget will change.
func (p *Purge) noteOtherFiles() {
	paths := p.tracedFiles(append([]home.Place{home.Conversations}, home.Derived...)...)
	for _, path := range p.filesIn(home.Reviews) {
		if taken, err := snapshot.Read(path); err != nil || p.clearSnapshot(taken) {
			paths = append(paths, path)
		}
	}
	if len(p.filesIn(home.DeepChecks)) > 0 {
		paths = append(paths, home.DeepChecks.Path(p.sources.Env))
	}
	paths = append(paths, p.sources.Env.CacheDir)
	for i, path := range paths {
		paths[i] = p.sources.Env.Short(path)
	}
	p.draft.Note(memory.Say("It is also cleared from: %s", listed(paths)))
}

// forget clears the files that a plan does not write, because other processes replace them without the lock.
func (p *Purge) forget() error {
	var failures []error
	for _, path := range p.tracedFiles(home.Derived...) {
		failures = append(failures, os.Remove(path))
	}
	for _, path := range p.filesIn(home.Reviews) {
		if taken, err := snapshot.Read(path); err != nil { // damaged, or left by a crash
			failures = append(failures, os.Remove(path))
		} else if p.clearSnapshot(taken) {
			failures = append(failures, taken.Save(path))
		}
	}
	_ = home.ClearTextCaches(p.sources.Env) // Windows cannot while an index is open; Apply tries again and reports it
	return errors.Join(failures...)
}
