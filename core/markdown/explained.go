package markdown

import (
	"regexp"
	"slices"
	"sync"
)

var boldLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*\*[^*\n]+([:：]\*\*|\*\*[:：])`) })

// Explained reports whether a paragraph is followed by a labelled one, such as "**Why:** …", that would be left
// explaining nothing if it went.
func (d *Document) Explained(block *Block) bool {
	siblings := d.Blocks
	if block.Parent != nil {
		siblings = block.Parent.Children
	}
	at := slices.Index(siblings, block)
	if block.Kind != Text || at+1 == len(siblings) || !boldLabel().MatchString(d.Of(siblings[at+1])) {
		return false
	}
	return at == 0 || !boldLabel().MatchString(d.Of(block))
}
