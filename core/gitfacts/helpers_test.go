package gitfacts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/memory"
	"memtend/core/testhome"
)

// checkout is a repository in a throw-away home.
type checkout struct {
	*testhome.Project
	t *testing.T
}

func newCheckout(t *testing.T) *checkout {
	c := &checkout{Project: testhome.New(t).Project("shop"), t: t}
	c.Git("init", "-qb", "main")
	return c
}

// clone makes a second checkout in the same home.
func (c *checkout) clone(options ...string) *checkout {
	c.Git("config", "uploadpack.allowFilter", "true")
	other := &checkout{Project: c.Home.Project("clone"), t: c.t}
	other.Git(append(append([]string{"clone", "-q"}, options...), "file://"+filepath.ToSlash(c.Dir), ".")...)
	return other
}

// commit deletes the files whose text is empty, writes the others, and returns the commit as it is cited.
func (c *checkout) commit(subject string, files map[string]string) string {
	for name, text := range files {
		if text == "" {
			c.Git("rm", "-qr", name)
		} else {
			c.File(name, text)
		}
	}
	c.Git("add", "-A")
	c.Git("commit", "-q", "--allow-empty", "-m", subject)
	return c.Git("rev-parse", "HEAD")[:abbreviation]
}

func (c *checkout) repository() Repository {
	return Repository{c.Env, memory.Project{Root: c.Dir, GitDir: filepath.Join(c.Dir, ".git")}}
}

func (c *checkout) ask(questions ...Question) (Facts, string) {
	facts, trouble := c.repository().Ask(c.t.Context(), questions)
	return facts, strings.Trim(fmt.Sprint(trouble), "[]")
}

// expect compares answers in the form "gone HASH SUCCESSOR".
func (c *checkout) expect(want map[Question]string) {
	c.t.Helper()
	var questions []Question
	for q := range want {
		questions = append(questions, q)
	}
	facts, trouble := c.ask(questions...)
	if trouble != "" {
		c.t.Errorf("trouble: %s", trouble)
	}
	for q, answer := range want {
		fact := facts[q]
		state := []string{"unknown", "present", "gone", "missing"}[fact.State]
		if got := strings.TrimSpace(state + " " + fact.Commit.Hash + " " + fact.Successor); got != answer {
			c.t.Errorf("%v: got %q, want %q", q, got, answer)
		}
	}
}

// script writes a program, and skips the test where a shell script is none.
func (c *checkout) script(name, body string) string {
	if os.PathSeparator != '/' {
		c.t.Skip("needs a Unix shell")
	}
	program := c.Write(name, "#!/bin/sh\n"+body+"\n")
	if err := os.Chmod(program, 0o755); err != nil {
		c.t.Fatal(err)
	}
	return program
}

func aboutPath(name string) Question { return Question{Kind: Path, Name: name} }
func aboutName(name string) Question { return Question{Kind: Identifier, Name: name} }
