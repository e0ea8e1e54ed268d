package gitfacts

import (
	"context"
	"time"

	"memtend/core/memory"
)

// mostDescribed is how many commits a Description lists.
const mostDescribed = 3

// Citation is a path, script or identifier, and when the oldest note that cites it was written.
type Citation struct {
	Question
	Since time.Time
}

// Description is what the repository shows about a Citation. Of an
// identifier or a script that is Present, Line is where it is defined.
type Description struct {
	Citation
	Answer
	// Commits are the newest that have changed the path, or the file of the definition, since the citation.
	Commits []Commit
}

// Describe tells a reader who cannot see the code about the citations that the repository knows, in their order.
func (r Repository) Describe(
	ctx context.Context,
	citations []Citation,
) (found []Description, trouble []memory.Message) {
	if r.Project.Root == "" || len(citations) == 0 {
		return nil, nil
	}
	in := r.begin(ctx)
	var questions, named []Question
	for _, c := range citations {
		questions = append(questions, c.Question)
		if c.Kind == Identifier || c.Kind == Script {
			named = append(named, c.Question)
		}
	}
	facts := in.answer(questions)
	if in.head != "" {
		in.addDefinitions(named, facts)
	}
	for _, c := range citations {
		if answer, known := facts[c.Question]; known {
			found = append(found, Description{c, answer, in.touching(answer, c.Since)})
		}
	}
	return found, in.finish()
}

func (in *inquiry) addDefinitions(questions []Question, facts Facts) {
	w, ok := in.locate(questions)
	if !ok {
		return
	}
	for _, q := range questions {
		t := termOf(defines, q.Name)
		if q.Kind == Script {
			t = termOf(offers, q.Name)
		}
		if homes := w.holders[t]; len(homes) == 1 { // of several, any one would mislead
			facts[q] = Answer{State: Present, File: homes[0].Path, Defined: true, Line: w.line(homes[0], t)}
		}
	}
}

func (in *inquiry) touching(answer Answer, since time.Time) (commits []Commit) {
	if in.head == "" || answer.State != Present || answer.File == "" {
		return nil
	}
	last := ""
	for c, e := range in.edits() {
		if c.id != last && c.when.After(since) && within(e.Path, answer.File) && len(commits) < mostDescribed {
			commits, last = append(commits, c.cited()), c.id
		}
	}
	return commits
}
