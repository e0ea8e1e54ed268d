package catalog

import "memtend/core/memory"

// Successor returns the id of what an entry of an earlier catalog has become: of the entry that has since superseded
// it, of the note under its new name, or of the passage that stands in its place, as new words give a passage a new id.
// Any other id is its own.
func (c *Catalog) Successor(id string, earlier *Catalog) string {
	was, is := earlier.ByID(id), c.ByID(id)
	switch {
	case was == nil:
		return id
	case is != nil && !was.Retired() && c.ByID(is.SupersededBy) != nil:
		return is.SupersededBy
	case is != nil:
		return id
	}
	distance := func(entry *memory.Entry) int { return max(entry.Line-was.Line, was.Line-entry.Line) }
	var nearest *memory.Entry
	for _, entry := range c.Entries {
		renamed := was.Shape == memory.Note && entry.Shape == memory.Note && entry.Project == was.Project &&
			entry.Updated.Equal(was.Updated) && entry.Text == was.Text
		isNew := (entry.Path == was.Path || renamed) && earlier.ByID(entry.ID) == nil
		if isNew && (nearest == nil || distance(entry) < distance(nearest)) {
			nearest = entry
		}
	}
	if nearest == nil {
		return id
	}
	return nearest.ID
}
