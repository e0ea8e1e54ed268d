package change

import (
	"path/filepath"
	"strings"

	"memtend/core/textfile"
)

// Diff is a unified diff of some edits. Each side is masked whole, since a hunk may hold only part of a secret.
func Diff(edits []Edit, mask func(string) string) string {
	var diff strings.Builder
	for _, edit := range edits {
		for _, side := range []**Content{&edit.Before, &edit.After} {
			if *side != nil {
				*side = &Content{Data: []byte(MaskFile(edit.Path, (*side).Text(), mask))}
			}
		}
		edit.Path = mask(edit.Path) // earlier releases named exported files by their unredacted titles
		diff.WriteString(edit.Diff())
	}
	return diff.String()
}

// MaskFile masks the whole text of a file. JSON is masked string by string first, since its escapes
// would keep a private span or a key from being recognised.
func MaskFile(path, text string, mask func(string) string) string {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".json" || extension == ".jsonl" {
		text = textfile.MapJSONStrings(text, mask)
	}
	return mask(text)
}
