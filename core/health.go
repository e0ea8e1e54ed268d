package core

import "context"

// Loaded is one file that Claude Code reads for the current project.
type Loaded struct {
	Path    string `json:"path"`
	Level   string `json:"level"`    // managed, user, project, local or memory
	Units   int    `json:"chars"`    // that reach Claude
	AtStart bool   `json:"at_start"` // or else only when Claude opens a file that it applies to
}

// Health is what reaches Claude in the current project.
type Health struct {
	Loads []Loaded // in order
	// Index is the project's MEMORY.md, or nil when it has none.
	Index *Index
}

// Health works out what Claude Code will load.
func (c *Catalog) Health(ctx context.Context) Health {
	var health Health
	for _, file := range c.claude.LoadOrder(ctx, c.Project) {
		health.Loads = append(health.Loads, Loaded{file.Path, string(file.Level), file.Units(), file.AtStart})
	}
	main, _, _ := c.claude.Main(c.Project)
	for _, index := range append(c.indexes(c.global()), c.indexes(c.current())...) {
		if index.Path != main.Index() {
			continue
		}
		health.Index = &index
		if _, off := c.claude.SwitchedOff(c.Project); !off {
			health.Loads = append(health.Loads, Loaded{index.Path, "memory", index.Loaded, true})
		}
	}
	return health
}
