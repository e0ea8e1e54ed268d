package memory

import "testing"

func TestArchiveFoldersAndConflictCopiesAreSetAside(t *testing.T) {
	for file, want := range map[string]bool{
		"_Archive/ftp.md": true, "2025-old/a.md": true, "notes/归档/a.md": true,
		"MEMORY.sync-conflict-20260101-090000-ABCDEFG.md": true, "ports (conflicted copy 2026-01-01).md": true,
		"archive.md": false, "golden/a.md": false, "merge-conflicts.md": false,
	} {
		if IsSetAside(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
