package capture

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"time"

	"memtend/core/catalog"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/usage"
)

// CountReads notes which of a project's notes Claude has opened since the last call.
func CountReads(ctx context.Context, sources *catalog.Sources, project memory.Project) error {
	folder, _, _ := sources.Claude.Main(project)
	transcripts, _ := filepath.Glob(filepath.Join(sources.Claude.ProjectsDir(), claudecode.Slug(project.Root),
		"*.jsonl"))
	if folder.Dir == "" || len(transcripts) == 0 {
		return nil
	}
	return countReads(ctx, usage.Open(sources.Env, project.Key), transcripts, func(path string) string {
		if relative, err := filepath.Rel(folder.Dir, path); err == nil && filepath.IsLocal(relative) {
			return memory.EntryID(memory.AutoMemory, project.Key, filepath.ToSlash(relative))
		}
		return ""
	})
}

// countReads tallies what the transcripts gained since the last call: each time
// the model opened a note. idOf gives a file's entry id, or "". When ctx ends,
// what was counted is kept and the next call goes on.
func countReads(ctx context.Context, t usage.Tally, transcripts []string, idOf func(path string) string) error {
	release, err := lock(ctx, t.Path+".lock")
	if err != nil {
		return err
	}
	defer release()
	var before map[string]int64
	read := home.Sealed{Path: t.Path + ".read"}
	home.ReadJSON(read, &before)
	offsets, uses := map[string]int64{}, map[string]usage.Use{}
	for _, path := range transcripts {
		offsets[path] = readsIn(ctx, path, before[path], func(file string, at time.Time) {
			if id := idOf(file); id != "" {
				uses[id] = uses[id].Plus(usage.Use{Count: 1, Last: at})
			}
		})
	}
	if err := t.Add(uses); err != nil {
		return err
	}
	if !maps.Equal(offsets, before) {
		home.CacheJSON(read, offsets)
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
