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
	steps, err := j.Steps()
	if err != nil {
		return nil, err
	}
	last, err := turn.pick(steps)
	if err != nil {
		return nil, err
	}
	tx, err := readTransaction(j.stepPath(last.Number))
	if err != nil {
		return nil, err
	}
	plan := &Plan{Title: tx.Title, Actor: tx.Actor, Projects: tx.Projects, Entries: tx.Entries}
	for _, edit := range slices.Backward(tx.Edits) {
		reverse, err := edit.reversed()
		if _, changed := errors.AsType[*ChangedError](err); changed {
			return nil, fmt.Errorf("%s: the same text has changed since, so nothing was written; "+
				"`memtend history %d` shows the old text", edit.Path, tx.Number)
		}
		if err != nil {
			return nil, err
		}
		if !reverse.Before.same(reverse.After) {
			plan.Edits = append(plan.Edits, reverse)
		}
	}
	for _, log := range tx.Appends {
		reverse := Append{Path: log.Path, Lines: log.Undo, Undo: log.Redo, Redo: log.Undo}
		plan.Appends = append(plan.Appends, reverse)
	}
	if turn.DryRun {
		return plan, nil
	}
	last.Verb = turn.Verb
	return plan, j.run(last, plan.Edits, plan.Appends, nil)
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

// reversed is the edit that takes this one back from the file as it now stands.
func (e Edit) reversed() (Edit, error) {
	current, err := readContent(e.Path)
	reverse := Edit{Path: e.Path, Before: current, After: e.Before}
	switch {
	case err != nil:
		return reverse, err
	case current.same(e.After), current.same(e.Before):
		return reverse, nil
	case current == nil, e.After == nil, current.Link != "":
		return reverse, &ChangedError{e.Path}
	}
	text, ok := Rebase(e.After.Text(), e.Before.Text(), current.Text())
	if !ok {
		return reverse, &ChangedError{e.Path}
	}
	reverse.After, err = current.withText(text)
	if err != nil {
		return reverse, &ChangedError{e.Path}
	}
	return reverse, nil
}
