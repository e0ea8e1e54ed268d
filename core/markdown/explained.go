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

// Introduced reports whether a block stands under a sentence or an item that speaks of all its children,
// and that would be untrue of fewer. A bare label or a table's header does not.
func (d *Document) Introduced(block *Block) bool {
	return block.Parent != nil && block.Parent.Kind != Section && !d.onlyIntroduces(block.Parent)
}

// Labelled reports whether a block starts with a label, such as "**Why:**".
func (d *Document) Labelled(block *Block) bool { return startsWithLabel(d.Of(block)) }
