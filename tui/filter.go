package tui

import (
	"slices"
	"strings"

	"memtend/search/words"
	"memtend/tui/keys"
	"memtend/tui/pane"
)

// filter narrows a list to the rows that show some words. While it is on, it has the list's line of typing.
type filter struct {
	on    bool
	typed string
}

// narrow keeps the rows that have each word, under their headings.
func (f filter) narrow(s pane.State, listing pane.Listing) pane.Listing {
	listing.Input = &pane.Input{Value: f.typed, Key: keys.Find, Label: s.T("filter"), Hint: s.T("words in a row")}
	wanted := strings.Fields(words.Fold(f.typed))
	if len(wanted) == 0 {
		return listing
	}
	var kept, heading []int
	for at := range listing.Count {
		line := listing.At(at).Line(s)
		shown := words.Fold(slices.Concat(line.Title.Add(nil, " "), line.Note.Add(nil, " "), line.Under).String())
		switch {
		case line.Heading:
			heading = []int{at}
		case !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(shown, word) }):
			kept, heading = append(append(kept, heading...), at), nil
		}
	}
	all := listing.At
	listing.Count, listing.At = len(kept), func(i int) pane.Row { return all(kept[i]) }
	listing.Empty = s.T("No row here has that. Search (%s) looks in the text of every entry.", s.Keys.Key(keys.Search))
	return listing
}

func (l *list) setFilter(to filter) { l.filter, l.listed, l.typing = to, false, to.on }

// typingStarts are the actions that start typing: in the pane's own line, or else in the filter.
func (l *list) typingStarts() (actions []pane.Action) {
	if own := l.ownInput; own != nil {
		actions = append(actions, pane.Do(own.Key, own.Label, func() {
			l.setFilter(filter{})
			l.typing = true
		}))
	}
	start := func() { l.setFilter(filter{true, l.filter.typed}) }
	return append(actions, pane.Do(keys.Find, l.state.T("filter"), start))
}

// clearingFilter comes before anything else that the back key does.
func (l *list) clearingFilter() []pane.Action {
	if !l.filter.on {
		return nil
	}
	return []pane.Action{pane.Do(keys.Back, l.state.T("clear"), func() { l.setFilter(filter{}) })}
}
