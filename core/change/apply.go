package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"memtend/core/memory"
)

// Apply makes a plan's changes, all or none.
func (j *Journal) Apply(ctx context.Context, plan *Plan) error {
	if plan.Empty() {
		return nil
	}
	release, err := j.Lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	step := Step{Verb: Done, Title: plan.Title, Actor: plan.Actor, Projects: plan.Projects, Entries: plan.Entries}
	return j.run(step, plan.Edits, plan.Appends, plan.Purge)
}

// run carries out one step under the lock. The step is pending while files
// change, and one rename then makes it history.
func (j *Journal) run(step Step, edits []Edit, appends []Append, purge *Purge) error {
	numbers, err := j.numbers()
	if err != nil {
		return err
	}
	tx, err := j.prepare(step, slices.Max(append(numbers, 0))+1, edits, appends)
	if err != nil {
		return err
	}
	err = j.do("journal", func() error { return tx.save(j.pendingPath()) })
	if err == nil {
		err = j.write(tx)
	}
	if err == nil && purge != nil {
		err = j.do("scrub", func() error { return j.scrub(numbers, tx, purge) })
	}
	if err == nil {
		err = j.do("commit", func() error { return j.commit(tx) })
	}
	if err != nil {
		if rollbackErr := j.rollBackPending(); rollbackErr != nil {
			return fmt.Errorf("%w; %w", err, rollbackErr)
		}
		return explain(err)
	}
	j.prune(append(numbers, tx.Number))
	return nil
}

func (j *Journal) prepare(step Step, number int, edits []Edit, appends []Append) (*transaction, error) {
	step.Version, step.Number, step.Time, step.Paths = journalVersion, number, j.Now(), nil
	if step.Action == 0 {
		step.Action = number
	}
	tx := &transaction{step, writes{Edits: edits}}
	for _, edit := range edits {
		if err := edit.verify(); err != nil {
			return nil, err
		}
		tx.Paths = append(tx.Paths, edit.Path)
	}
	for _, addition := range appends {
		log, err := fitToLog(addition)
		if err != nil {
			return nil, err
		}
		tx.Appends, tx.Paths = append(tx.Appends, log), append(tx.Paths, addition.Path)
	}
	return tx, nil
}

// write does first what can run out of space, so that a full disk needs none to roll back.
func (j *Journal) write(tx *transaction) error {
	for _, edit := range tx.Edits {
		if edit.After != nil {
			if err := j.do("stage", func() error { return stage(edit.Path, edit.After) }); err != nil {
				return err
			}
		}
	}
	for _, log := range tx.Appends {
		if err := j.do("append", log.write); err != nil {
			return err
		}
	}
	for _, edit := range tx.Edits {
		err := j.do("publish", func() error {
			if err := edit.verify(); err != nil {
				return err
			}
			return publish(edit.Path, edit.After)
		})
		if err != nil {
			return err
		}
	}
	synced := map[string]bool{}
	for _, path := range tx.Paths {
		if dir := filepath.Dir(path); !synced[dir] {
			synced[dir] = true
			syncDir(dir)
		}
	}
	return nil
}

func (j *Journal) commit(tx *transaction) error {
	defer syncDir(j.Dir)
	// Hooks write on every turn, and would push the person's steps out of history.
	if tx.Actor == memory.Hook && len(tx.Edits) == 0 {
		return os.Remove(j.pendingPath())
	}
	return os.Rename(j.pendingPath(), j.stepPath(tx.Number))
}

func (j *Journal) do(moment string, write func() error) error {
	if j.Checkpoint != nil {
		if err := j.Checkpoint(moment); err != nil {
			return err
		}
	}
	return write()
}

func (e Edit) verify() error {
	current, err := readContent(e.Path)
	if err == nil && !current.same(e.Before) {
		return &ChangedError{e.Path}
	}
	return err
}

// rollBackPending puts back whatever an unfinished step had changed.
func (j *Journal) rollBackPending() error {
	tx, err := readTransaction(j.pendingPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if tx.Final { // a purge whose files are done, and whose old bytes are already gone
		return j.commit(tx)
	}
	var failures []error
	for _, edit := range tx.Edits {
		failures = append(failures, removeIfPresent(stagingPath(edit.Path)))
	}
	for _, log := range tx.Appends {
		failures = append(failures, log.takeBack())
	}
	whole := true
	for _, edit := range slices.Backward(tx.Edits) {
		if edit.verify() == nil {
			continue
		}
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
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("an unfinished change could not be rolled back yet (%w); "+
			"fix that and start memtend again, which finishes it", err)
	}
	if !whole {
		tx.Verb = Interrupted
		if err := tx.save(j.stepPath(tx.Number)); err != nil {
			return err
		}
	}
	return os.Remove(j.pendingPath())
}

func explain(err error) error {
	switch _, changed := errors.AsType[*ChangedError](err); {
	case changed:
		return err
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w; nothing was changed, so free some space and try again", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w; nothing was changed, so make the folder writable and try again", err)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}
