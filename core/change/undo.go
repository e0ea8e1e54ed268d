package change

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"memtend/core/memory"
)

// Errors for an empty undo or redo stack.
var (
	ErrNothingToUndo = errors.New("nothing to undo here; `memtend history --all` lists the changes in every project")
	ErrNothingToRedo = errors.New("nothing to redo here; redo follows an undo")
)

// Turn asks for an undo or a redo.
type Turn struct {
	Verb Verb // Undone or Redone
	// Action picks one by its number. When it is 0, the person's latest among
	// the steps that InScope accepts is taken.
	Action  int
	InScope func(Step) bool
	DryRun  bool
}

// Reverse undoes or redoes an action, and returns the plan that did it. Lines
// that something else changed meanwhile stay as they are.
func (j *Journal) Reverse(ctx context.Context, turn Turn) (*Plan, error) {
	if !turn.DryRun {
		release, err := j.Lock(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	steps, damaged, err := j.readSteps()
	if err != nil {
		return nil, err
	}
	last, err := turn.pick(steps)
	if turn.Action == 0 && damaged > last.Number || turn.Action != 0 && turn.Action == damaged {
		return nil, damagedStep(j.stepPath(damaged)) // it may be the one that the person means
	}
	if err != nil {
		return nil, err
	}
	tx, err := readTransaction(j.stepPath(last.Number))
	if err != nil {
		return nil, err
	}
	plan, err := tx.reversed()
	if changed, ok := errors.AsType[*ChangedError](err); ok && changed.LeadsTo == "" {
		return nil, fmt.Errorf("%s: the same text has changed since, so nothing was written; "+
			"`memtend history %d` shows the old text", changed.Path, tx.Number)
	}
	if err != nil {
		return nil, err
	}
	if turn.DryRun {
		return plan, nil
	}
	last.Verb = turn.Verb
	return plan, j.run(last, plan.Edits, plan.Appends, nil)
}

// reversed is the plan that takes a step back from the files as they now stand.
func (tx *transaction) reversed() (*Plan, error) {
	plan := &Plan{Title: tx.Title, Actor: tx.Actor, Projects: tx.Projects, Entries: tx.Entries}
	for _, edit := range slices.Backward(tx.Edits) {
		reverse, err := edit.reversed()
		if err != nil {
			return nil, err
		}
		if !reverse.Before.same(reverse.After) {
			plan.Edits = append(plan.Edits, reverse)
		}
	}
	for _, log := range tx.Appends {
		if err := log.inPlace(); err != nil {
			return nil, err
		}
		plan.Appends = append(plan.Appends, Append{Path: log.Path, Lines: log.Undo, Undo: log.Redo, Redo: log.Undo})
	}
	return plan, nil
}

// Recorded returns what a step did, with the old and new bytes of its files.
func (j *Journal) Recorded(number int) (*Plan, error) {
	if numbers, _ := j.numbers(); !slices.Contains(numbers, number) {
		return nil, fmt.Errorf("history has no step %d; `memtend history --all` lists them", number)
	}
	tx, err := readTransaction(j.stepPath(number))
	if err != nil {
		return nil, err
	}
	return &Plan{Title: tx.Title, Actor: tx.Actor, Projects: tx.Projects, Entries: tx.Entries, Edits: tx.Edits}, nil
}

// pick finds the latest step of the action that the turn reverses.
func (t Turn) pick(steps []Step) (Step, error) {
	seen := map[int]bool{}
	for _, step := range slices.Backward(steps) {
		latest := !seen[step.Action]
		seen[step.Action] = true
		reversible := !step.Final && step.Verb != Interrupted && (step.Verb == Undone) == (t.Verb == Redone)
		switch {
		case t.Action == step.Action && reversible:
			return step, nil
		case t.Action == step.Action:
			return step, fmt.Errorf("action %d has nothing to %s; `memtend history` shows its state", t.Action, t.Verb)
		case t.Action != 0 || step.Actor != memory.Person || !t.InScope(step):
		case latest && reversible:
			return step, nil
		case t.Verb == Redone && step.Verb == Done:
			return step, ErrNothingToRedo // a new action ends the run of undos
		}
	}
	switch {
	case t.Action != 0:
		return Step{}, fmt.Errorf("history has no action %d; `memtend history --all` lists them", t.Action)
	case t.Verb == Redone:
		return Step{}, ErrNothingToRedo
	}
	return Step{}, ErrNothingToUndo
}
