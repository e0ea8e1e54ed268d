package change

import "strings"

// Diff is a unified diff of some edits. Each side is masked whole, since a hunk may hold only part of a secret.
func Diff(edits []Edit, mask func(string) string) string {
	var diff strings.Builder
	for _, edit := range edits {
		for _, side := range []**Content{&edit.Before, &edit.After} {
			if *side != nil {
				*side = &Content{Data: []byte(mask((*side).Text()))}
			}
		}
		diff.WriteString(edit.Diff())
	}
	return diff.String()
}
