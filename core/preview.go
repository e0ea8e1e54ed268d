package core

import (
	"slices"
	"strings"

	"memtend/core/change"
)

// Shown returns the edits of a plan that are of interest to the person, leaving out memtend's own bookkeeping.
func (c *Curator) Shown(plan *change.Plan) []change.Edit {
	data := change.Resolve(c.Env.DataDir)
	return slices.DeleteFunc(slices.Clone(plan.Edits), func(edit change.Edit) bool { return change.Within(data, edit.Path) })
}

// Diff is a unified diff of some edits. Each side is masked whole, since a hunk may hold only part of a secret.
func Diff(edits []change.Edit, mask func(string) string) string {
	var diff strings.Builder
	for _, edit := range edits {
		for _, side := range []**change.Content{&edit.Before, &edit.After} {
			if *side != nil {
				*side = &change.Content{Data: []byte(mask((*side).Text()))}
			}
		}
		diff.WriteString(edit.Diff())
	}
	return diff.String()
}
