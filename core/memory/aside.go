package memory

import (
	"path"
	"slices"
	"strings"
)

// archiveFolders are what people call a folder of notes that they no longer go by.
var archiveFolders = []string{
	"archive", "archives", "archived", "attic", "old", "obsolete", "deprecated", "retired", "trash",
	"归档", "存档", "歸檔", "封存", "废弃", "アーカイブ",
}

// conflictMarks are what Syncthing, Dropbox, Nextcloud, ownCloud and Seafile put in the name of a copy.
var conflictMarks = []string{".sync-conflict-", "conflicted copy", "_conflict-2", "(sfconflict ", "冲突副本", "冲突的副本"}

// SetAside reports whether the entry is in a memory folder and yet not current memory: the user moved
// it to a folder named as an archive, or a sync tool made its file as a conflict copy.
func (e *Entry) SetAside() bool { return e.Traits().Indexed && IsSetAside(e.File()) }

// IsSetAside is SetAside for a path within a memory folder, with forward slashes.
func IsSetAside(file string) bool {
	folders, name := path.Split(strings.ToLower(file))
	for folder := range strings.SplitSeq(folders, "/") {
		if slices.Contains(archiveFolders, strings.Trim(folder, "_-. 0123456789")) {
			return true
		}
	}
	return slices.ContainsFunc(conflictMarks, func(mark string) bool { return strings.Contains(name, mark) })
}
