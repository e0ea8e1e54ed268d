package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/secret"
	"memtend/core/setup"
)

// costlySection is the fewest tokens for which a section is worth a note of its own, whose index line costs some too.
const costlySection = 200

// StartCost is what Claude is sent at the start of every conversation in the current project.
type StartCost struct {
	Files []FileCost // in the order in which they load
	// HookText is what memtend's hook sends, or would send if Claude Code were Connected.
	HookText   string
	HookTokens int
	Connected  bool
	Sections   []SectionCost // the long ones that memtend may move, costliest first
}

// FileCost is the part of a file that reaches Claude.
type FileCost struct {
	Path, Text string
	Tokens     int
	IsIndex    bool
	AtStart    bool // or else only when Claude opens a file that it applies to
}

// SectionCost is a section of a file that loads at the start. Its text is redacted.
type SectionCost struct {
	Path, Text   string
	Line, Tokens int
}

// Tokens is the cost in all.
func (c StartCost) Tokens() (tokens int) {
	for _, file := range c.Files {
		if file.AtStart {
			tokens += file.Tokens
		}
	}
	if c.Connected {
		tokens += c.HookTokens
	}
	return tokens
}

// StartCost works out the cost. On an error it lacks only the hook's share.
func (l *Loaded) StartCost(ctx context.Context) (StartCost, error) {
	cost := StartCost{Connected: setup.Connected(l.Sources.Env, l.Project.Root)}
	for _, file := range l.Sources.Claude.LoadOrder(ctx, l.Project) {
		cost.Files = append(cost.Files, FileCost{file.Path, file.Text, memory.Tokens(file.Text), false, file.AtStart})
	}
	index := l.Sources.MainIndex(l.Catalog)
	if _, off := l.Sources.Claude.SwitchedOff(l.Project); !off && index != nil {
		text := strings.Join(index.LoadedLines(), "\n")
		cost.Files = append(cost.Files, FileCost{index.Path, text, memory.Tokens(text), true, true})
	}
	for _, file := range cost.Files {
		if file.AtStart {
			cost.Sections = append(cost.Sections, l.costlySections(file)...)
		}
	}
	slices.SortStableFunc(cost.Sections, func(a, b SectionCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	if l.Sources.HooksOff(l.Project) {
		return cost, nil
	}
	made, err := l.Recall.AtStart(ctx, recall.Conversation{}, index)
	if err == nil {
		cost.HookText, cost.HookTokens = made.Text, memory.Tokens(made.Text)
	}
	return cost, err
}

// costlySections are among a file's outermost sections below its title.
func (l *Loaded) costlySections(loaded FileCost) (sections []SectionCost) {
	file, err := l.Organize.Open(loaded.Path)
	if err != nil || file.Entry == nil || file.MayEdit() != nil {
		return nil
	}
	document, secrets, lastLoaded := file.Document, secret.Scan(file.Document.Text), strings.Count(loaded.Text, "\n")+1
	for _, section := range document.Sections() {
		outermost := section != document.Title() && (section.Parent == nil || section.Parent == document.Title())
		tokens := memory.Tokens(document.Of(section))
		if outermost && tokens >= costlySection && (!loaded.IsIndex || section.Last <= lastLoaded) {
			sections = append(sections,
				SectionCost{loaded.Path, secrets.Redact(section.Start, section.End), section.Line, tokens})
		}
	}
	return sections
}

// PlanSetup plans connecting Claude Code for all of the user's projects. program is this binary's path.
func (c *Curator) PlanSetup(program string) (*change.Plan, error) {
	plan, err := setup.Install(c.Env, setup.Target{Program: program})
	if err == nil {
		plan.Confirm, plan.Projects = !plan.Empty(), []string{c.project.Key}
	}
	return plan, err
}
