package claudecode

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// Rewrite implements source.Source. An index line that repeated the old description gets the new one.
func (AutoMemory) Rewrite(draft *change.Draft, entry *memory.Entry, revision source.Revision) (string, error) {
	if entry.Shape == memory.Passage {
		return source.RewritePassage(draft, entry, revision)
	}
	old, front, err := reread(draft, entry)
	if err != nil {
		return "", err
	}
	text := revision.Text
	if !revision.WholeFile {
		text = withRevision(old, front, entry, revision)
	}
	revised := *entry
	if parseNote(&revised, text).Unclosed && !front.Unclosed {
		return "", errors.New("the front matter never ends; add the closing ---")
	}
	if strings.TrimSpace(revised.Text+revised.Description) == "" {
		return "", errors.New("the text is empty; archive the entry instead")
	}
	if err := draft.Write(entry.Path, text); err != nil {
		return "", err
	}
	if !revision.SameMeaning {
		draft.Touch(entry.Path)
	}
	if entry.Description == "" || revised.Description == entry.Description {
		return entry.Locator, nil
	}
	return entry.Locator, MendPointers(draft, entry, func(pointer memory.Pointer) string {
		if pointer.Hook != entry.Description {
			return pointer.Text
		}
		return WithHook(pointer, revised.Description)
	})
}

// withRevision replaces a note's body and description, and no other byte.
func withRevision(text string, front markdown.Front, entry *memory.Entry, revision source.Revision) string {
	lines := strings.Split(text, "\n")
	if revision.Text != entry.Text {
		_, line := front.Body(text)
		head, tail := lines[:min(line-1, len(lines))], "\n"
		if rest := strings.Join(lines[len(head):], "\n"); entry.Text != "" {
			tail = rest[len(entry.Text):]
		}
		lines = slices.Concat(head, []string{strings.TrimRight(revision.Text, " \t\n") + tail})
	}
	text = strings.Join(lines, "\n")
	if revision.Description != entry.Description {
		return front.Get("description").Set(text, revision.Description)
	}
	return text
}

// reread returns a note's file from the draft, provided that it still says what the person saw.
func reread(draft *change.Draft, entry *memory.Entry) (string, markdown.Front, error) {
	text, err := draft.Read(entry.Path)
	if err != nil {
		return "", markdown.Front{}, err
	}
	current := *entry
	front := parseNote(&current, text)
	if content, _ := draft.Content(entry.Path); content == nil || current.Text != entry.Text || current.Description != entry.Description {
		return "", front, &change.ChangedError{Path: entry.Path}
	}
	return text, front, nil
}

// Remove implements source.Source. A note takes its index lines along; where a
// line says more than that, only the link goes.
func (AutoMemory) Remove(draft *change.Draft, entry *memory.Entry) (source.Removal, error) {
	if entry.Shape == memory.Passage {
		return source.RemovePassage(draft, entry)
	}
	var removal source.Removal
	_, _, err := reread(draft, entry)
	if err == nil {
		removal.File, err = draft.Content(entry.Path)
	}
	if err != nil {
		return removal, err
	}
	removal.Cuts, err = editLinks(draft, entry, func(link Link, text string, _ memory.Pointer) string {
		switch {
		case link.Lines > 0:
			return ""
		case link.Backticks:
			return text
		}
		return text[:link.Start] + link.Title + text[link.End:]
	})
	return removal, errors.Join(err, draft.Remove(entry.Path))
}

// MendPointers replaces each of a note's index lines, as they stand now, with what mend returns.
func MendPointers(draft *change.Draft, note *memory.Entry, mend func(memory.Pointer) string) error {
	_, err := editLinks(draft, note, func(link Link, text string, pointer memory.Pointer) string {
		if link.Lines == 0 {
			return text
		}
		return mend(pointer)
	})
	return err
}

// WithHook returns an index line that says something else about its note.
func WithHook(pointer memory.Pointer, hook string) string {
	at := strings.LastIndex(pointer.Text, pointer.Hook)
	if pointer.Hook == "" || at < 0 {
		return strings.TrimSuffix(pointer.Text+" — "+hook, " — ")
	}
	before, after := pointer.Text[:at], pointer.Text[at+len(pointer.Hook):]
	if hook == "" && after == "" {
		return strings.TrimRight(before, " —–-:：")
	}
	return before + hook + after
}

// editLinks rewrites the index lines that name a note, last first so that line numbers hold.
func editLinks(draft *change.Draft, note *memory.Entry, edit func(Link, string, memory.Pointer) string) ([]source.Cut, error) {
	indexes := []string{filepath.Join(filepath.Dir(note.Path), IndexName)}
	for _, pointer := range note.Pointers {
		if !slices.Contains(indexes, pointer.Path) {
			indexes = append(indexes, pointer.Path)
		}
	}
	var cuts []source.Cut
	for _, index := range indexes {
		text, err := draft.Read(index)
		if err != nil {
			return nil, fmt.Errorf("the index has to change with its note: %w", err)
		}
		lines := strings.Split(text, "\n")
		for _, link := range slices.Backward(linksTo(note.Path, index, lines)) {
			old, pointer := lines[link.Line-1], memory.Pointer{}
			if link.Lines > 0 {
				pointer = link.pointer(index, lines)
				old = pointer.Text
			}
			if replacement := edit(link, old, pointer); replacement != old {
				cut, err := source.ReplaceLines(draft, index, link.Line, old, replacement)
				if err != nil {
					return nil, err
				}
				lines[link.Line-1], cuts = replacement, append(cuts, cut)
			}
		}
	}
	return cuts, nil
}

// linksTo parses only the lines that could name the note, which keeps a bulk action linear in practice.
func linksTo(note, index string, lines []string) []Link {
	name := filepath.Base(note)
	links := linksWhere(index, lines, func(line string) bool { return strings.Contains(line, name) || strings.Contains(line, "%") })
	return slices.DeleteFunc(links, func(link Link) bool { return link.Target != note })
}

// Retarget makes the links to one note lead to another: [[wiki links]] and Markdown links in the body of from.
func Retarget(from, old, successor *memory.Entry) string {
	stem := func(note *memory.Entry) string {
		return strings.TrimSuffix(filepath.Base(note.Path), filepath.Ext(note.Path))
	}
	name := stem(successor)
	if successor.Name != "" && !strings.ContainsAny(successor.Name, "[]") {
		name = successor.Name
	}
	var pairs []string
	for _, spelling := range WikiNames(old) {
		pairs = append(pairs, "[["+spelling+"]]", "[["+name+"]]", `\[\[`+spelling+`\]\]`, `\[\[`+name+`\]\]`)
	}
	lines := strings.Split(from.Text, "\n")
	target, _ := filepath.Rel(filepath.Dir(from.Path), successor.Path)
	for _, link := range slices.Backward(linksTo(old.Path, from.Path, lines)) {
		if line := lines[link.Line-1]; !link.Backticks {
			lines[link.Line-1] = line[:link.Start] + "[" + link.Title + "](" + escapeTarget(target) + ")" + line[link.End:]
		}
	}
	replacer := strings.NewReplacer(pairs...)
	for i, kind := range markdown.Classify(lines) {
		if kind == markdown.Plain {
			lines[i] = replacer.Replace(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// WikiNames are the spellings by which a [[link]] names a note.
func WikiNames(note *memory.Entry) []string {
	file := filepath.Base(note.Path)
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	names := []string{file, stem, strings.ReplaceAll(stem, "_", "-"), strings.ReplaceAll(stem, "-", "_")}
	if note.Name != "" {
		names = append(names, note.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
