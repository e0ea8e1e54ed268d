package deep

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/textfile"
)

// Forget drops the findings and cues that concern purged entries or hold purged text, in every project.
// A check that is under way sees that there was a purge, and keeps nothing.
func Forget(ctx context.Context, env config.Environment, entryIDs []string, holds func(text string) bool) error {
	if err := home.Write(home.LastPurge.Path(env), []byte(rand.Text())); err != nil {
		return err
	}
	if !textfile.IsDir(home.DeepChecks.Path(env)) {
		return nil
	}
	return locked(ctx, env, func() error {
		listed, err := os.ReadDir(home.DeepChecks.Path(env))
		for _, item := range listed {
			if item.Name() != lockName {
				err = errors.Join(err, forgetIn(home.DeepChecks.Path(env, item.Name()), entryIDs, holds))
			}
		}
		return err
	})
}

func forgetIn(path string, entryIDs []string, holds func(text string) bool) error {
	kept, err := readResults(path)
	if err != nil || filepath.Ext(path) != ".json" { // damaged, or left by a crash: it may hold anything
		return os.Remove(path)
	}
	purged := func(id string) bool { return slices.Contains(entryIDs, id) }
	kept.Findings = slices.DeleteFunc(kept.Findings, func(f keptFinding) bool {
		return slices.ContainsFunc(f.Entries, purged) || slices.ContainsFunc(f.words(), holds)
	})
	maps.DeleteFunc(kept.Cues, func(_ string, cues keptCues) bool {
		return purged(cues.Entry) || slices.ContainsFunc(cues.Words, holds)
	})
	return kept.write(path)
}

// words are all that a finding has from the notes or the model.
func (f Finding) words() []string {
	words := []string{f.Headline, f.Reason}
	for _, quote := range f.Evidence {
		words = append(words, quote.Quote)
	}
	for _, fix := range f.Fixes {
		words = append(words, fix.Label)
		for _, edit := range fix.Edits {
			words = append(words, edit.Old, edit.New)
		}
	}
	return words
}

// lastPurge changes with every purge.
func lastPurge(env config.Environment) string {
	token, _ := os.ReadFile(home.LastPurge.Path(env))
	return string(token)
}
