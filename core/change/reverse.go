package change

import (
	"path/filepath"
	"strings"

	"memtend/core/textfile"
)

// reversed is the edit that takes this one back from the file as it now stands.
func (e Edit) reversed() (Edit, error) {
	current, err := e.current()
	reverse := Edit{Path: e.Path, Before: current, After: e.Before.withModeOf(current, e.After)}
	switch {
	case err != nil:
		return reverse, err
	case current.same(e.After), current.same(e.Before):
		return reverse, nil
	case !current.isText(), !e.After.isText(), e.Before != nil && !e.Before.isText():
		return reverse, &ChangedError{Path: e.Path}
	}
	text, ok := e.takenOutOf(current.Text())
	if !ok {
		return reverse, &ChangedError{Path: e.Path}
	}
	reverse.After, err = current.withText(text)
	return reverse, err
}

// takenOutOf takes the edit back from a text that something else has changed since, in the
// units of its format. It fails where both changed the same unit, or a fragment would be left.
func (e Edit) takenOutOf(current string) (string, bool) {
	after, before := e.After.Text(), e.Before.Text()
	switch extension := strings.ToLower(filepath.Ext(e.Path)); {
	case extension == ".jsonl":
		return Rebase(after, before, current)
	case extension == ".json", isJSON(after):
		return rebaseJSON(after, before, current)
	case e.Before == nil: // only what was added since would be left of the file
		return "", false
	case leavesFragment(after, before, current):
		return "", false
	}
	return Rebase(after, before, current)
}

// isJSON finds settings that a link keeps under another name.
func isJSON(text string) bool {
	value, err := textfile.ParseJSON(text)
	return err == nil && value.Value.Kind() == '{'
}

func (c *Content) isText() bool {
	if c == nil || c.Link != "" {
		return false
	}
	_, err := textfile.Decode(c.Data)
	return err == nil
}

// withModeOf gives the content the mode that its file has now, if that was changed since it was last seen.
func (c *Content) withModeOf(now, lastSeen *Content) *Content {
	if c == nil || now == nil || lastSeen == nil || now.Mode == lastSeen.Mode {
		return c
	}
	changed := *c
	changed.Mode = now.Mode
	return &changed
}
