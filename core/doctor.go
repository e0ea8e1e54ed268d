package core

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/setup"
	"memtend/core/source/claudecode"
	"memtend/core/source/claudemem"
)

// Doctor says what was found where, and what is wrong. program is this binary's path.
func (c *Catalog) Doctor(ctx context.Context, program string) []setup.Check {
	env := c.curator.Env
	checks := []setup.Check{
		{Name: "project", State: setup.Working, Path: cmp.Or(c.Project.Root, c.Project.FormerRoot), Detail: c.Project.Name + ", known as " + c.Project.Key},
		presence("settings", env.SettingsFile(), exists(env.SettingsFile()), "read", "none, so the defaults apply; `memtend init` writes one"),
	}
	checks = append(checks, c.Looked()...)
	if root := c.Project.Checkout(); root != "" && isDir(c.teamStore(c.Project).Dir) {
		checks = append(checks, presence("team store", c.teamStore(c.Project).Dir, c.inTeam(c.Project), "read", "not read until you run `memtend init --shared`"))
	}
	health := c.Health(ctx)
	if index := health.Index; index != nil {
		check := setup.Check{Name: "index", State: setup.Working, Path: index.Path, Detail: fmt.Sprintf("%d of %d lines, %d of %d characters", index.Lines, claudecode.MaxIndexLines, index.Units, claudecode.MaxIndexUnits)}
		if index.Cut > 0 {
			check.State, check.Detail = setup.Broken, fmt.Sprintf("%s; from line %d on it does not load, which `memtend check` explains", check.Detail, index.Cut)
		}
		checks = append(checks, check)
	}
	for _, loaded := range health.Loads {
		if loaded.AtStart {
			checks = append(checks, setup.Check{Name: "loads at start", State: setup.Working, Path: loaded.Path, Detail: fmt.Sprintf("%s, %d characters", loaded.Level, loaded.Units)})
		}
	}
	if off, ok := c.claude.SwitchedOff(c.Project); ok {
		checks = append(checks, setup.Check{Name: "auto memory", State: setup.Broken, Path: off.Path, Detail: "switched off by " + off.Setting + "; remove it if that is not meant"})
	}
	for _, warning := range c.Warnings {
		checks = append(checks, setup.Check{Name: "file", State: setup.Broken, Path: strings.TrimSuffix(warning.String(), ": "+warning.Problem), Detail: warning.Problem})
	}
	status := c.curator.TryMeaning(ctx)
	meaning := presence("meaning", "", status.On, status.Name, "off; `memtend model pull` adds it")
	if status.Problem != nil {
		meaning.State, meaning.Detail = setup.Broken, status.Problem.Error()
	}
	state, err := c.curator.readSyncState()
	checks = append(checks, meaning, presence("sync", "", err == nil, state.Remote, "no remote; `memtend sync REMOTE` sets one"))
	return slices.Concat(checks, setup.Checks(env, program, c.Project.Root), c.hookFailures())
}

func presence(name, path string, present bool, found, absent string) setup.Check {
	if present {
		return setup.Check{Name: name, State: setup.Working, Path: path, Detail: found}
	}
	return setup.Check{Name: name, State: setup.Absent, Path: path, Detail: absent}
}

// Looked says where each source is looked for, for the current project.
func (c *Catalog) Looked() (checks []setup.Check) {
	main, _, _ := c.claude.Main(c.Project)
	counts := map[memory.SourceName]int{}
	for _, entry := range c.Live() {
		counts[entry.Source]++
	}
	for _, place := range []struct {
		source memory.SourceName
		path   string
	}{
		{memory.AutoMemory, main.Dir},
		{memory.Instructions, c.InstructionFiles()[0]},
		{memory.Store, c.store.Dir},
		{memory.ClaudeMem, claudemem.Locate(c.curator.Env)},
		{memory.ThreeLayer, filepath.Join(c.Project.Checkout(), ".claude", "memory")},
	} {
		count := counts[place.source]
		checks = append(checks, presence(string(place.source), place.path, count > 0, fmt.Sprintf("entries: %d", count), "no entries"))
	}
	return checks
}

// hookFailures are the last few of the past week.
func (c *Catalog) hookFailures() (checks []setup.Check) {
	const shown, recent = 5, 7
	failures := capture.Failures(c.curator.Env)
	for _, failure := range failures[max(0, len(failures)-shown):] {
		if memory.DaysBetween(failure.Time, c.Now) < recent {
			detail := fmt.Sprintf("%s at %s: %s", failure.Event, failure.Time.In(c.Now.Location()).Format(time.DateTime), failure.Problem)
			checks = append(checks, setup.Check{Name: "hook failure", State: setup.Broken, Path: capture.LogPath(c.curator.Env), Detail: detail})
		}
	}
	return checks
}
