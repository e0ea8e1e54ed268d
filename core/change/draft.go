package change

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/memory"
	"memtend/core/textfile"
)

// Draft is an overlay on the file system in which a plan is composed. Reads see
// the draft's own writes, so that many steps make one edit for each file.
type Draft struct {
	// ID names this action in the lines that it appends.
	ID  string
	Now time.Time

	edits    []*Edit
	byPath   map[string]*Edit
	appends  []Append
	lines    map[string]*strings.Builder
	confined []string
	notes    []memory.Message
}

// NewDraft starts an empty draft.
func NewDraft(now time.Time) *Draft {
	return &Draft{
		ID: memory.Hash(rand.Text()), Now: now,
		byPath: map[string]*Edit{}, lines: map[string]*strings.Builder{},
	}
}

// Confine refuses paths under root that a symbolic link leads out of it.
func (d *Draft) Confine(root string) { d.confined = append(d.confined, root) }

// Note adds something that the person should know about the plan.
func (d *Draft) Note(note memory.Message) {
	if !slices.ContainsFunc(d.notes, func(other memory.Message) bool { return other.String() == note.String() }) {
		d.notes = append(d.notes, note)
	}
}

// Content returns a file as the draft has it, or nil when it is absent.
func (d *Draft) Content(path string) (*Content, error) {
	edit, err := d.open(path)
	if err != nil {
		return nil, err
	}
	return edit.After, nil
}

// Changes reports whether the draft has changed a file so far.
func (d *Draft) Changes(path string) bool {
	edit := d.byPath[Resolve(path)]
	return edit != nil && !edit.Before.same(edit.After)
}

// Read returns a file's text with LF line ends. An absent file reads as empty.
func (d *Draft) Read(path string) (string, error) {
	content, err := d.Content(path)
	if content == nil {
		return "", err
	}
	text, err := textfile.Decode(content.Data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return textfile.LF(text), nil
}

// Write sets a file's text, given with LF line ends. The file keeps its
// encoding, line ends, mode and mtime; see Touch.
func (d *Draft) Write(path, text string) error {
	edit, err := d.open(path)
	if err != nil {
		return err
	}
	if edit.After == nil {
		edit.After = &Content{Data: []byte(text), Mode: inheritedMode(edit.Path) & 0o666, Modified: d.Now}
		return nil
	}
	after, err := edit.After.withText(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	edit.After = after
	return nil
}

// Touch dates a file that was written to now, because its meaning changed.
func (d *Draft) Touch(path string) {
	if edit := d.byPath[Resolve(path)]; edit != nil && edit.After != nil {
		after := *edit.After
		after.Modified = d.Now
		edit.After = &after
	}
}

// Put sets a file's bytes, mode and mtime exactly.
func (d *Draft) Put(path string, content Content) error {
	edit, err := d.open(path)
	if err == nil {
		edit.After = &content
	}
	return err
}

// Remove deletes a file. Of a symbolic link it deletes the link alone.
func (d *Draft) Remove(path string) error {
	if err := d.checkConfined(path); err != nil {
		return err
	}
	edit, err := d.track(filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path)))
	if err == nil {
		edit.After = nil
	}
	return err
}

// Append adds lines to a log. Of several appends to one log, the first's Undo and Redo serve for all.
func (d *Draft) Append(addition Append) error {
	if err := d.checkConfined(addition.Path); err != nil {
		return err
	}
	if d.lines[addition.Path] == nil {
		d.lines[addition.Path] = &strings.Builder{}
		d.appends = append(d.appends, addition)
	}
	d.lines[addition.Path].WriteString(addition.Lines)
	return nil
}

// Plan finishes the draft as an action of the person's.
func (d *Draft) Plan(title memory.Message) *Plan {
	plan := &Plan{Title: title, Actor: memory.Person, Notes: d.notes}
	for _, addition := range d.appends {
		addition.Lines = d.lines[addition.Path].String()
		// A log that is being replaced takes its new lines along.
		if edit := d.byPath[Resolve(addition.Path)]; edit != nil && edit.After != nil && !edit.Before.same(edit.After) {
			grown := *edit.After
			grown.Data = append(slices.Clip(grown.Data), addition.Lines...)
			edit.After = &grown
		} else {
			plan.Appends = append(plan.Appends, addition)
		}
	}
	for _, edit := range d.edits {
		if !edit.Before.same(edit.After) {
			plan.Edits = append(plan.Edits, *edit)
		}
	}
	return plan
}

// open tracks the file that path leads to, so that a symbolic link stays a link.
func (d *Draft) open(path string) (*Edit, error) {
	if err := d.checkConfined(path); err != nil {
		return nil, err
	}
	return d.track(Resolve(path))
}

func (d *Draft) track(path string) (*Edit, error) {
	if edit := d.byPath[path]; edit != nil {
		return edit, nil
	}
	content, err := readContent(path)
	if err != nil {
		return nil, err
	}
	edit := &Edit{Path: path, Before: content, After: content}
	d.edits, d.byPath[path] = append(d.edits, edit), edit
	return edit, nil
}

func (d *Draft) checkConfined(path string) error {
	for _, root := range d.confined {
		if Within(root, path) && !Within(Resolve(root), Resolve(path)) {
			return fmt.Errorf("%s leads outside %s through a link; "+
				"change it by hand, or set trust_repo for this project", path, root)
		}
	}
	return nil
}

// Within reports whether path is root or lies under it, going by the names alone.
func Within(root, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(root, string(filepath.Separator)))
	return ok && root != "" && (rest == "" || rest[0] == filepath.Separator)
}

// Resolve follows the symbolic links in path, as far as it exists.
func Resolve(path string) string {
	const maxLinks = 40 // a dangling link may lead to another, or in a circle
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		if filepath.Dir(path) == path {
			break
		}
		dir := Resolve(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		target, err := os.Readlink(path)
		if _, statErr := os.Stat(path); err != nil || !errors.Is(statErr, fs.ErrNotExist) {
			break
		}
		path = filepath.Clean(target)
		if !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return path
}
