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

	"memtend/core/home"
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

// run carries out one step under the lock. The name of the step's file says how far it has come:
// preparing while no file is replaced, pending while they are, and then its number in history.
func (j *Journal) run(step Step, edits []Edit, appends []Append, purge *Purge) error {
	numbers, err := j.numbers()
	if err != nil {
		return err
	}
	tx, err := j.begin(step, slices.Max(append(numbers, 0))+1, edits, appends)
	if err != nil {
		return err
	}
	if err := j.prepare(tx); err != nil {
		return explain(err, j.rollBackUnfinished())
	}
	published, err := j.publish(tx)
	if err == nil && purge != nil {
		err = j.scrub(numbers, tx, purge)
	}
	if err == nil {
		err = j.do("commit", func() error { return j.commit(tx) })
	}
	if err != nil && tx.Final {
		return j.commit(tx)
	}
	if err != nil {
		return explain(err, j.rollBack(tx, published))
	}
	j.prune(append(numbers, tx.Number))
	return nil
}

// begin checks a step's files and fits its writes to them.
func (j *Journal) begin(step Step, number int, edits []Edit, appends []Append) (*transaction, error) {
	step.Version, step.Number, step.Time, step.Paths = journalVersion, number, j.Now(), nil
	if step.Action == 0 {
		step.Action = number
	}
	tx := &transaction{Step: step}
	for _, edit := range edits {
		current, err := edit.verify()
		if err != nil {
			return nil, err
		}
		edit.After = edit.After.withModeOf(current, edit.Before)
		edit.Before = edit.Before.withModeOf(current, edit.Before)
		tx.Edits, tx.Paths = append(tx.Edits, edit), append(tx.Paths, edit.Path)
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

// prepare does all that can run out of space, so that a full disk needs none to roll back.
func (j *Journal) prepare(tx *transaction) error {
	if err := j.do("journal", func() error { return tx.save(j.preparingPath()) }); err != nil {
		return err
	}
	for _, edit := range tx.Edits {
		if edit.After != nil {
			if err := j.do("stage", func() error { return stage(stagingPath(edit.Path), edit.After) }); err != nil {
				return err
			}
		}
	}
	for _, log := range tx.Appends {
		if err := j.do("append", log.write); err != nil {
			return err
		}
	}
	return j.do("begin", func() error { return j.rename(j.preparingPath(), j.pendingPath()) })
}

// publish puts the staged files in place, and counts those that it did.
func (j *Journal) publish(tx *transaction) (int, error) {
	for published, edit := range tx.Edits {
		// Each try looks at the file again, for whoever has it open may be writing.
		err := j.do("publish", func() error { return home.Retry(edit.publish) })
		if err != nil {
			return published, err
		}
	}
	synced := map[string]bool{}
	for _, path := range tx.Paths {
		if dir := filepath.Dir(path); !synced[dir] {
			synced[dir] = true
			home.SyncDir(dir)
		}
	}
	return len(tx.Edits), nil
}

func (e Edit) publish() error {
	if _, err := e.verify(); err != nil {
		return err
	}
	switch {
	case e.After != nil:
		return os.Rename(stagingPath(e.Path), e.Path)
	case exists(e.Path):
		return os.Remove(e.Path)
	}
	return nil
}

func (j *Journal) rename(from, to string) error {
	defer home.SyncDir(j.Dir)
	return home.Rename(from, to)
}

func (j *Journal) commit(tx *transaction) error {
	defer home.SyncDir(j.Dir)
	// Hooks write on every turn, and would push the person's steps out of history.
	if tx.Actor == memory.Hook && len(tx.Edits) == 0 {
		return removeIfPresent(j.pendingPath())
	}
	return home.Rename(j.pendingPath(), j.stepPath(tx.Number))
}

func (j *Journal) do(moment string, write func() error) error {
	if j.Checkpoint != nil {
		if err := j.Checkpoint(moment); err != nil {
			return err
		}
	}
	return write()
}

// verify returns the edit's file, if that still is what was read.
func (e Edit) verify() (*Content, error) {
	current, err := e.current()
	if err == nil && !current.same(e.Before) {
		return nil, &ChangedError{Path: e.Path}
	}
	return current, err
}

func (e Edit) current() (*Content, error) {
	if err := e.inPlace(); err != nil {
		return nil, err
	}
	return readContent(e.Path)
}

// inPlace fails if a folder above the file has become a link. A draft gives each path with its links resolved.
func (e Edit) inPlace() error {
	dir := filepath.Dir(e.Path)
	if now := Resolve(dir); now != dir {
		return &ChangedError{Path: e.Path, LeadsTo: now}
	}
	return nil
}

// explain adds the outcome of the rollback, and a next step, to the failure of a write.
func explain(err, rollbackErr error) error {
	switch _, changed := errors.AsType[*ChangedError](err); {
	case rollbackErr != nil:
		return fmt.Errorf("%w; %w", err, rollbackErr)
	case changed:
		return err
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w; nothing was changed, so free some space and try again", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w; nothing was changed, so make the folder writable and try again", err)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}
