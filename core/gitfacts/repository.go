package gitfacts

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"memtend/config"
	"memtend/core/git"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Repository is a project's checkout. It is safe for concurrent use.
type Repository struct {
	Env     config.Environment
	Project memory.Project
}

// Ask answers what it can. Trouble says what git could not tell, and the next step. What
// is answered despite trouble is true; some of the rest might have been.
func (r Repository) Ask(ctx context.Context, questions []Question) (facts Facts, trouble []memory.Message) {
	if r.Project.Root == "" || len(questions) == 0 {
		return Facts{}, nil
	}
	in := r.begin(ctx)
	return in.answer(questions), in.finish()
}

// inquiry is one round of questions, about one commit.
type inquiry struct {
	Repository
	ctx     context.Context
	head    string // empty when git has nothing to tell
	shallow bool
	commits []commit // along first parents, newest first
	files   []file
	known   *knowledge
	trouble []memory.Message
}

func (r Repository) begin(ctx context.Context) *inquiry {
	in := &inquiry{Repository: r, ctx: ctx}
	if r.Project.GitDir == "" {
		return in
	}
	out, ok := in.git("", "rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD^{commit}")
	fields := strings.Fields(out)
	if !ok || len(fields) < 2 { // no commit yet
		return in
	}
	in.shallow = fields[0] == "true"
	if in.shallow {
		in.complain(
			memory.Say(
				"%s is a shallow clone, so git cannot tell what was deleted; run `git fetch --unshallow`",
				in.top(),
			),
		)
	}
	if in.listCommits(fields[1]) && in.listFiles(fields[1]) {
		in.head, in.known = fields[1], loadKnowledge(r.cache())
		in.readCommits()
	}
	return in
}

func (in *inquiry) answer(questions []Question) Facts {
	facts := Facts{}
	of := func(kinds ...Kind) []Question {
		return slices.DeleteFunc(
			slices.Clone(questions),
			func(q Question) bool { return !slices.Contains(kinds, q.Kind) },
		)
	}
	in.answerPaths(of(Path), facts)
	if in.head != "" {
		in.answerCode(of(Script, Identifier, Definition, Setting), facts)
		in.answerMerges(of(PullRequest, Branch), facts)
	}
	return facts
}

// finish keeps what git did answer, also of an inquiry that was cancelled. The rest is asked again next time.
func (in *inquiry) finish() []memory.Message {
	if in.known != nil && in.known.grown {
		in.known.keepOnly(in.commits, in.files)
		in.known.save(in.cache())
	}
	return in.trouble
}

func (r Repository) top() string { return r.Project.Checkout() }

func (r Repository) cache() home.Sealed {
	return home.Sealed{Path: home.Repositories.Path(r.Env, memory.Hash(r.top())), Stamp: knowledgeFormat}
}

// git runs a command, and notes the trouble if it fails.
func (in *inquiry) git(input string, args ...string) (output string, ok bool) {
	var all strings.Builder
	ok = in.stream(input, func(out *bufio.Reader) error {
		_, err := io.Copy(&all, out)
		return err
	}, args...)
	return all.String(), ok
}

func (in *inquiry) stream(input string, read func(*bufio.Reader) error, args ...string) bool {
	err := git.Stream(in.ctx, in.Env, in.top(), input, read, args...)
	failure, ran := errors.AsType[*git.Error](err)
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, ran && exit != nil && exit.ExitCode() == 1 && failure.Complaint == "": // a plain "no"
		return true
	case in.ctx.Err() != nil:
	case errors.Is(err, exec.ErrNotFound):
		in.complain(memory.Say("git is not installed, so memory is not checked against the code; put it on the PATH"))
	case ran && strings.Contains(failure.Complaint, "safe.directory"):
		in.complain(memory.Say("git refuses %s, which another user owns; add it to git's safe.directory", in.top()))
	case ran && strings.Contains(failure.Complaint, "promisor"),
		ran && strings.Contains(failure.Complaint, "unable to read"):
		in.lacksObjects()
	default:
		cause := err.Error()
		if ran && failure.Complaint != "" {
			cause, _, _ = strings.Cut(failure.Complaint, "\n")
		}
		in.complain(
			memory.Say("git cannot read %s (%s); see whether `git log` works there", in.top(), secret.Redact(cause)),
		)
	}
	return false
}

func (in *inquiry) lacksObjects() {
	in.complain(
		memory.Say("%s is a partial clone, so git cannot show all of its history; run `git fetch --refetch`", in.top()),
	)
}

func (in *inquiry) complain(trouble memory.Message) {
	if !slices.ContainsFunc(in.trouble, func(m memory.Message) bool { return m.Format == trouble.Format }) {
		in.trouble = append(in.trouble, trouble)
	}
}
