package check

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// longestPause is how long a renamed project may have gone without a note, and still be taken for the old one.
const longestPause = 30 * 24 * time.Hour

// strandedFaults is likely for a folder that was the current project's, and possible for one that may have been.
func (c *Checker) strandedFaults(ctx context.Context) (findings []memory.Finding) {
	current := c.Catalog.Project
	for _, p := range c.Sources.Projects().Stranded(ctx, current) {
		isAlive := textfile.IsDir(p.FormerRoot)
		isInside := change.Within(filepath.Join(current.Root, ".claude", "worktrees"), p.FormerRoot) &&
			current.Root != ""
		ours := isAlive || isInside || strings.EqualFold(p.Name, current.Name) ||
			slices.ContainsFunc(p.Keys(), current.Has)
		if !ours && !c.Catalog.All && !c.mayHaveBeen(p) {
			continue
		}
		reason := memory.Say(
			"Its directory was moved or removed, so Claude no longer loads it. The fix moves the notes into %s",
			current.Name)
		if isAlive {
			reason = memory.Say(
				"Claude Code keeps one memory for a repository and its worktrees, so it no longer loads this one. The fix moves the notes into %s",
				current.Name)
		}
		findings = append(findings, fault(memory.Stranded, sureIf(ours),
			memory.Say("Stranded memory of %s", p.Name), reason,
			[]memory.Evidence{
				{Path: filepath.Join(p.Folder, "memory"), Quote: cmp.Or(p.FormerRoot, filepath.Base(p.Folder))},
			}))
	}
	return findings
}

// mayHaveBeen reports whether anything suggests that a directory, now gone, was the current project or a part of it.
func (c *Checker) mayHaveBeen(gone memory.Project) bool {
	current := c.Catalog.Project
	var began time.Time
	for _, entry := range c.Catalog.Current().Entries {
		if entry.Traits().Indexed && (began.IsZero() || entry.Updated.Before(began)) {
			began = entry.Updated
		}
	}
	isInside := current.GitDir != "" && change.Within(current.Root, gone.FormerRoot)
	if began.IsZero() || isInside || current.Resembles(gone) {
		return true
	}
	if filepath.Dir(gone.FormerRoot) != filepath.Dir(current.Root) {
		return false
	}
	pause := began.Sub(lastWritten(filepath.Join(gone.Folder, "memory")))
	return pause > 0 && pause < longestPause
}

func lastWritten(folder string) (last time.Time) {
	for _, name := range source.List(folder, ".md").Files {
		info, err := os.Stat(filepath.Join(folder, name))
		if err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
