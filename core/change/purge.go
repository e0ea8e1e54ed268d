package change

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Purged stands where a purged text stood.
const Purged = "[purged]"

// Purge is what a plan destroys besides what its edits do. Such a plan cannot be undone.
type Purge struct {
	// Clear takes what is purged out of an earlier step, and reports whether that changed it.
	Clear func(*Past) bool
	// Forget clears the copies that no plan writes, such as caches. It runs before the purge
	// becomes final, so a crash cannot leave them behind a purge that seems done.
	Forget func() error
	// Holds reports whether a text that belongs to no entry has any of what is purged.
	Holds func(text string) bool
}

// Past is a step of the journal with the files that it changed.
type Past struct {
	Step
	Edits []Edit
	// Appended is the lines that it added to logs. Undo does not need them, so every purge drops them.
	Appended string
}

// With returns a copy that holds another text in the same encoding, or in UTF-8 if it was not text.
func (c *Content) With(text string) *Content {
	changed, err := c.withText(text)
	if err != nil {
		return &Content{Data: []byte(text), Mode: c.Mode, Modified: c.Modified}
	}
	return changed
}

// Walk shows each step to visit, newest first, and returns the numbers of those that cannot be read.
func (j *Journal) Walk(visit func(*Past)) (unreadable []string, err error) {
	numbers, err := j.numbers()
	for _, number := range slices.Backward(numbers) {
		if tx, err := readTransaction(j.stepPath(number)); err == nil {
			visit(tx.past())
		} else {
			unreadable = append(unreadable, strconv.Itoa(number))
		}
	}
	return unreadable, err
}

func (tx *transaction) past() *Past {
	var appended strings.Builder
	for _, log := range tx.Appends {
		appended.Write(log.Bytes)
	}
	return &Past{tx.Step, tx.Edits, appended.String()}
}

// scrub clears what is purged from earlier steps, and last of all drops the purge's own old bytes.
func (j *Journal) scrub(numbers []int, purging *transaction, purge *Purge) error {
	if err := j.do("forget", purge.Forget); err != nil {
		return err
	}
	for _, number := range numbers {
		if err := j.scrubStep(j.stepPath(number), purge); err != nil {
			return err
		}
	}
	files, err := os.ReadDir(j.Dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".tmp" { // left by a crash
			err = errors.Join(err, os.Remove(filepath.Join(j.Dir, file.Name())))
		}
	}
	if err != nil {
		return err
	}
	final := transaction{Step: purging.Step}
	final.Final = true
	if err := j.do("scrub", func() error { return final.save(j.pendingPath()) }); err != nil {
		return err
	}
	*purging = final
	return nil
}

func (j *Journal) scrubStep(path string, purge *Purge) error {
	tx, err := readTransaction(path)
	if err != nil { // what cannot be read cannot be shown to be clean
		return os.Remove(path)
	}
	past := tx.past()
	if !purge.Clear(past) && past.Appended == "" {
		return nil
	}
	tx.Step, tx.Edits, tx.Paths = past.Step, past.Edits, nil
	for _, edit := range tx.Edits {
		tx.Paths = append(tx.Paths, edit.Path)
	}
	for i, log := range tx.Appends {
		tx.Appends[i].Bytes, tx.Paths = nil, append(tx.Paths, log.Path)
	}
	return j.do("scrub", func() error { return tx.save(path) })
}
