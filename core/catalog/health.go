package catalog

import "context"

// LoadedFile is one file that Claude Code reads for the current project.
type LoadedFile struct {
	Path    string `json:"path"`
	Level   string `json:"level"`    // managed, user, project, local or memory
	Units   int    `json:"chars"`    // that reach Claude
	AtStart bool   `json:"at_start"` // or else only when Claude opens a file that it applies to
}

// Health is what reaches Claude in the current project.
type Health struct {
	Loads []LoadedFile // in order
	// Index is the project's MEMORY.md, or nil when it has none.
	Index *Index
}

// AtStart is how much reaches Claude in every conversation.
func (h Health) AtStart() (units int) {
	for _, file := range h.Loads {
		if file.AtStart {
			units += file.Units
		}
	}
	return units
}

// Health works out what Claude Code will load for a catalog's current project.
func (s *Sources) Health(ctx context.Context, c *Catalog) Health {
	health := Health{Index: s.MainIndex(c)}
	for _, file := range s.Claude.LoadOrder(ctx, c.Project) {
		health.Loads = append(health.Loads, LoadedFile{file.Path, string(file.Level), file.Units(), file.AtStart})
	}
	if _, off := s.Claude.SwitchedOff(c.Project); !off && health.Index != nil {
		health.Loads = append(health.Loads, LoadedFile{health.Index.Path, "memory", health.Index.Loaded, true})
	}
	return health
}
