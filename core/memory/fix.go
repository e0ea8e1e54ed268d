package memory

// Fix is an exact change that a model proposed for a finding.
type Fix struct {
	Label   string
	Edits   []TextEdit
	Archive []string // the absolute paths of whole notes
}

// TextEdit replaces Old, which stands exactly once in the file at Path, with New.
type TextEdit struct{ Path, Old, New string }
