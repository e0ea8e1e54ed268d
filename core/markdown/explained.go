package markdown

import "slices"

// Explained reports whether a paragraph is followed by a labelled one, such as "**Why:** …", that would be left
// explaining nothing if it went.
func (d *Document) Explained(block *Block) bool {
	siblings := d.childrenOf(block.Parent)
	at := slices.Index(siblings, block)
	if block.Kind != Text || at+1 == len(siblings) || !startsWithLabel(d.Of(siblings[at+1])) {
		return false
	}
	return at == 0 || !startsWithLabel(d.Of(block))
}
