package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"memtend/core/capture"
	"memtend/core/exchange"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/setup"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// Doctor says what was found where, and what is wrong. program is this binary's path.
func (l *Loaded) Doctor(ctx context.Context, program string) []setup.Check {
	env := l.Sources.Env
	checks := []setup.Check{
		{
			Name: "project", State: setup.Working, Path: cmp.Or(l.Project.Root, l.Project.FormerRoot),
			Detail: l.Project.Name + ", known as " + l.Project.Key,
		},
		presence("settings", env.SettingsFile(), textfile.Exists(env.SettingsFile()), "read",
			"none, so the defaults apply; `memtend init` writes one"),
	}
	checks = append(checks, l.Looked()...)
	if root := l.Project.Checkout(); root != "" && textfile.IsDir(l.Sources.TeamStore(l.Project).Dir) {
		checks = append(checks,
			presence("team store", l.Sources.TeamStore(l.Project).Dir, l.Sources.InTeam(l.Project), "read",
				"not read until you run `memtend init --shared`"))
	}
	health := l.Sources.Health(ctx, l.Catalog)
	if index := health.Index; index != nil {
		check := setup.Check{
			Name: "index", State: setup.Working, Path: index.Path,
			Detail: fmt.Sprintf("%d of %d lines, %d of %d characters",
				index.Lines, claudecode.MaxIndexLines, index.Units, claudecode.MaxIndexUnits),
		}
		if index.Cut > 0 {
			check.State, check.Detail = setup.Broken,
				fmt.Sprintf("%s; from line %d on it does not load, which `memtend check` explains",
					check.Detail, index.Cut)
		}
		checks = append(checks, check)
	}
	for _, loaded := range health.Loads {
		if loaded.AtStart {
			checks = append(checks,
				setup.Check{
					Name: "loads at start", State: setup.Working, Path: loaded.Path,
					Detail: fmt.Sprintf("%s, %d characters", loaded.Level, loaded.Units),
				})
		}
	}
	if off, ok := l.Sources.Claude.SwitchedOff(l.Project); ok {
		checks = append(checks,
			setup.Check{
				Name: "auto memory", State: setup.Broken, Path: off.Path,
				Detail: "switched off by " + off.Setting + "; remove it if that is not meant",
			})
	}
	for _, warning := range l.Warnings {
		checks = append(checks,
			setup.Check{
				Name: "file", State: setup.Broken, Path: strings.TrimSuffix(warning.String(), ": "+warning.Problem),
				Detail: warning.Problem,
			})
	}
	status := l.model.Try(ctx)
	model := presence("meaning", "", status.On, status.Name, "off; `memtend model pull` adds it")
	if status.Problem != nil {
		model.State, model.Detail = setup.Broken, status.Problem.Error()
	}
	remote := exchange.Remote(l.Sources)
	checks = append(checks, model,
		presence("sync", "", remote != "", remote, "no remote; `memtend sync REMOTE` sets one"))
	if claude, version := l.Check.LLM.ClaudeVersion(ctx); version != "" {
		checks = append(checks, setup.ClientCheck(claude, version))
	}
	return slices.Concat(checks, setup.Checks(env, program, l.Project.Root), l.hookFailures())
}

func presence(name, path string, present bool, found, absent string) setup.Check {
	if present {
		return setup.Check{Name: name, State: setup.Working, Path: path, Detail: found}
	}
	return setup.Check{Name: name, State: setup.Absent, Path: path, Detail: absent}
}

// Looked says where each source is looked for, for the current project.
func (l *Loaded) Looked() (checks []setup.Check) {
	counts := map[memory.SourceName]int{}
	for _, entry := range l.Live() {
		counts[entry.Source]++
	}
	for _, place := range l.Sources.Locations(l.Project) {
		count := counts[place.Source]
		checks = append(checks,
			presence(string(place.Source), place.Path, count > 0, fmt.Sprintf("entries: %d", count), "no entries"))
	}
	return checks
}

// hookFailures are the last few of the past week.
func (l *Loaded) hookFailures() (checks []setup.Check) {
	const shown, recent = 5, 7
	failures := capture.Failures(l.Sources.Env)
	for _, failure := range failures[max(0, len(failures)-shown):] {
		if memory.DaysBetween(failure.Time, l.Now) < recent {
			detail := fmt.Sprintf("%s at %s: %s",
				failure.Event, failure.Time.In(l.Now.Location()).Format(time.DateTime), failure.Problem)
			checks = append(checks, setup.Check{
				Name: "hook failure", State: setup.Broken, Path: home.HookLog.Path(l.Sources.Env), Detail: detail,
			})
		}
	}
	return checks
}
