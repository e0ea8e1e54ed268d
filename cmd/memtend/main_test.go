package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/setup"
	"memtend/core/source/claudecode"
	"memtend/core/testhome"
)

func TestMain(m *testing.M) { testscript.Main(withOwnPath{m}, map[string]func(){"memtend": main}) }

// withOwnPath runs the tests with only the programs that they need on PATH,
// so that none finds an installed Claude Code.
type withOwnPath struct{ *testing.M }

func (m withOwnPath) Run() int {
	bin := filepath.SplitList(os.Getenv("PATH"))[0] // where testscript has put memtend
	for _, name := range []string{"git", "cat", "sh"} {
		if program, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(program, filepath.Join(bin, filepath.Base(program))) // a test that needs it will say so
		}
	}
	os.Setenv("PATH", bin)
	return m.M.Run()
}

// TestScripts runs the real command. Each script's folder is its home, and it has a PATH of its own.
func TestScripts(t *testing.T) {
	testhome.NeedsNative(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := change.Resolve(env.WorkDir)
			env.Cd = filepath.Join(home, "shop")
			env.Vars = append(env.Vars, config.Isolated(home, nil).Vars...)
			folder := filepath.Join(home, ".claude", "projects", claudecode.Slug(env.Cd), "memory")
			env.Setenv("MEMORY", folder)
			env.Setenv("ComSpec", os.Getenv("ComSpec")) // Windows's shell, which is not on this PATH
			return errors.Join(os.MkdirAll(env.Cd, 0o700), os.MkdirAll(filepath.Join(home, "memory"), 0o700),
				os.MkdirAll(filepath.Dir(folder), 0o700), os.Rename(filepath.Join(home, "memory"), folder))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// id NAME sets a variable to the first id in the last output.
			"id": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], regexp.MustCompile(`\b[0-9a-f]{12}\b`).FindString(ts.ReadFile("stdout")))
			},
			// status N ARGS… runs memtend and checks its exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("memtend", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v", err)
				}
			},
		},
	})
}

// command runs the real program in a project's isolated home.
func command(project *testhome.Project, args ...string) *exec.Cmd {
	memtend := exec.Command("memtend", args...)
	memtend.Env, memtend.Dir = project.Env.Vars, project.Dir
	return memtend
}

// Processes that write at the same moment must each keep their record.
func TestFortyConcurrentRecordsLoseNothing(t *testing.T) {
	testhome.NeedsNative(t)
	project := testhome.New(t).Project("shop")
	var writers sync.WaitGroup
	for n := range 40 {
		writers.Go(func() {
			record := func() ([]byte, error) {
				return command(project, "record", fmt.Sprint("fact number ", n)).CombinedOutput()
			}
			out, err := record()
			if strings.Contains(string(out), "nothing was changed, so try again") { // the queue outlasted its patience
				out, err = record()
			}
			if err != nil {
				t.Error(err, string(out))
			}
		})
	}
	writers.Wait()
	out, err := command(project, "list").CombinedOutput()
	if err != nil || strings.Count(string(out), "\n") != 40 || strings.Count(string(out), "fact number") != 40 {
		t.Errorf("%v:\n%s", err, out)
	}
}

// The linter keeps other code from asking for the real home; this keeps the program to the one that it is given.
func TestEveryPathIsInsideTheGivenHome(t *testing.T) {
	testhome.NeedsNative(t)
	project := testhome.New(t).Project("shop")
	out, err := command(project, "doctor", "--json").Output()
	var checks []setup.Check
	if err != nil || json.Unmarshal(out, &checks) != nil || len(checks) < 8 {
		t.Fatal(err, string(out))
	}
	for _, check := range checks {
		if check.Path != "" && !change.Within(project.Env.Home, check.Path) {
			t.Errorf("%s is at %s", check.Name, check.Path)
		}
	}
}
