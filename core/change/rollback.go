package change

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// rollBackUnfinished puts back whatever a step that was cut off had changed.
func (j *Journal) rollBackUnfinished() error {
	tx, err := readTransaction(j.pendingPath())
	if errors.Is(err, fs.ErrNotExist) {
		return j.discardStaged()
	}
	if err != nil {
		return err
	}
	// Files are published in order, so the first one that is still staged is as far as the step came.
	published := slices.IndexFunc(tx.Edits, func(edit Edit) bool { return exists(stagingPath(edit.Path)) })
	if published < 0 {
		published = len(tx.Edits)
	}
	return j.rollBack(tx, published)
}

// rollBack takes back a pending step, of which only the first edits were published.
func (j *Journal) rollBack(tx *transaction, published int) error {
	if tx.Final { // a purge whose files are done, and whose old bytes are already gone
		return j.commit(tx)
	}
	var failures []error
	whole := true
	for _, edit := range slices.Backward(tx.Edits[:published]) {
		reverse, err := edit.reversed()
		if _, changed := errors.AsType[*ChangedError](err); changed {
			whole = false
			continue
		}
		if err == nil && !reverse.Before.same(reverse.After) {
			err = j.do("roll back", func() error { return replace(reverse.Path, reverse.After) })
		}
		failures = append(failures, err)
	}
	if !whole {
		interrupted := *tx
		interrupted.Verb = Interrupted
		failures = append(failures, interrupted.save(j.stepPath(tx.Number)))
	}
	if err := errors.Join(failures...); err != nil {
		return notRolledBack(err)
	}
	if err := j.rename(j.pendingPath(), j.preparingPath()); err != nil {
		return notRolledBack(err)
	}
	return j.discardStaged()
}

// discardStaged takes back a step that has no file published: its staged files and its lines in logs.
func (j *Journal) discardStaged() error {
	tx, err := readTransaction(j.preparingPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var failures []error
	for _, edit := range tx.Edits {
		if edit.inPlace() == nil {
			failures = append(failures, removeIfPresent(stagingPath(edit.Path)))
			failures = append(failures, removeIfPresent(replacementPath(edit.Path)))
		}
	}
	for _, log := range tx.Appends {
		if log.inPlace() == nil {
			failures = append(failures, j.do("cut", log.takeBack))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return notRolledBack(err)
	}
	return os.Remove(j.preparingPath())
}

func notRolledBack(cause error) error {
	return fmt.Errorf("an unfinished change could not be rolled back yet (%w); "+
		"fix that and start memtend again, which finishes it", cause)
}
