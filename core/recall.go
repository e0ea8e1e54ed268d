package core

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/bundle"
	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/search"
)

// RecallRequest asks for a bundle. Its task is plain text, never query syntax.
type RecallRequest struct {
	Task string
	bundle.Options
	// Early answers from as much of the index, and as many vectors, as there are.
	Early bool
	// EmbedPatience, when set, is how long to wait for the task's vector before using words alone.
	EmbedPatience time.Duration
}

// RecallRequest returns a request with the user's settings.
func (c *Catalog) RecallRequest(task string) RecallRequest {
	return RecallRequest{Task: task, Options: bundle.Options{TopK: c.Settings.TopK, MinScore: c.Settings.MinScore, MaxChars: c.Settings.MaxRecallChars}}
}

// Recall makes a bundle.
func (c *Catalog) Recall(ctx context.Context, request RecallRequest) (*bundle.Bundle, error) {
	task := search.NewTask(request.Task)
	material := bundle.Material{Entries: c.Entries, Bearing: task.Bearing, NameProjects: c.All, Now: c.Now}
	material.Pairs = func(entries []*memory.Entry) []memory.Finding {
		return slices.DeleteFunc(audit.Pairs(entries), c.dismissed)
	}
	partial := false
	if strings.TrimSpace(request.Task) != "" {
		ranking, err := c.index().Rank(ctx, task, search.Patience(request.Early))
		if err != nil {
			return nil, err
		}
		if request.EmbedPatience > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, request.EmbedPatience)
			defer cancel()
		}
		c.fuse(ctx, request.Task, ranking.Scores, request.Early)
		material.Relevance, partial = ranking.Scores, ranking.Partial
	}
	made := bundle.Build(material, request.Options)
	made.Partial = partial
	return made, nil
}

// CountUse notes that entries reached a model.
func (c *Catalog) CountUse(items []bundle.Item) error {
	uses := map[string]map[string]capture.Use{}
	for _, item := range items {
		if uses[item.Entry.Project] == nil {
			uses[item.Entry.Project] = map[string]capture.Use{}
		}
		uses[item.Entry.Project][item.Entry.ID] = capture.Use{Count: 1, Last: c.Now}
	}
	var err error
	for project, used := range uses {
		err = errors.Join(err, capture.OpenTally(c.curator.Env, project).Add(used))
	}
	return err
}

// CountReads notes which of the current project's notes Claude has opened since the last call.
func (c *Curator) CountReads(ctx context.Context) error {
	claude := c.installation()
	folder, _, _ := claude.Main(c.project)
	transcripts, _ := filepath.Glob(filepath.Join(claude.ProjectsDir(), claudecode.Slug(c.project.Root), "*.jsonl"))
	if folder.Dir == "" || len(transcripts) == 0 {
		return nil
	}
	return capture.OpenTally(c.Env, c.project.Key).CountReads(ctx, transcripts, func(path string) string {
		if relative, err := filepath.Rel(folder.Dir, path); err == nil && filepath.IsLocal(relative) {
			return memory.EntryID(memory.AutoMemory, c.project.Key, filepath.ToSlash(relative))
		}
		return ""
	})
}
