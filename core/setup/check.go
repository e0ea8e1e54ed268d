package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"memtend/config"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// State is how one part of the connection stands.
type State string

// Absent is no fault: memtend works without being connected.
const (
	Working State = "ok"
	Absent  State = "absent"
	Broken  State = "broken"
)

// Check is one line of `memtend doctor`.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Path   string `json:"path"`
	Detail string `json:"detail"` // what was found, then the next step
}

// Checks looks at the user's settings, the project's and Claude Desktop's.
func Checks(env config.Environment, program, root string) []Check {
	scopes := []Target{{Program: program}}
	if root != "" {
		scopes = append(scopes, Target{Program: program, Root: root})
	}
	var hookChecks, serverChecks []Check
	for _, target := range scopes {
		hookChecks = append(hookChecks, inspectHooks(target.hooksFile(env), hooks{program}))
		serverChecks = append(serverChecks, inspect("MCP server", env.ClaudeState(), target.server().check))
	}
	checks := slices.Concat(present(hookChecks), present(serverChecks))
	for _, file := range desktopFiles(env, runtime.GOOS) {
		if desktop := inspect("Claude Desktop", file, scopes[0].desktopServer().check); desktop.State != Absent {
			checks = append(checks, desktop)
		}
	}
	if checks[0].State == Absent {
		return checks
	}
	files := []string{scopes[0].hooksFile(env)}
	if root != "" {
		files = append(files, filepath.Join(root, ".claude", "settings.json"), scopes[1].hooksFile(env))
	}
	return append(checks, switchedOff(files)...)
}

// present leaves out the scopes in which nothing is set up, unless that is all of them.
func present(checks []Check) []Check {
	first := checks[0]
	checks = slices.Compact(slices.DeleteFunc(checks, func(c Check) bool { return c.State == Absent }))
	if len(checks) == 0 {
		return []Check{first}
	}
	return checks
}

func read(file string) (*document, error) {
	text, _, err := textfile.Read(file, textfile.MaxLog)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseDocument(text)
}

func inspect(name, file string, check func(*document) (State, string)) Check {
	doc, err := read(file)
	if err != nil {
		return Check{name, Broken, file, textfile.Warn(file, err).Problem}
	}
	state, detail := check(doc)
	return Check{name, state, file, detail}
}

// inspectHooks calls hooks broken, however well they are written, in a file that Claude Code ignores.
func inspectHooks(file string, ours hooks) Check {
	return inspect("hooks", file, func(doc *document) (State, string) {
		state, detail := ours.check(doc)
		if ignored := claudecode.CheckSettings(doc.root.String()); ignored != nil && state != Absent {
			return Broken, ignored.Error()
		}
		return state, detail
	})
}

// leastVersion is the first Claude Code that starts a hook with its arguments.
const leastVersion = "2.1.139"

// ClientCheck says whether the Claude Code at a path is new enough.
func ClientCheck(program, version string) Check {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, _ := strconv.Atoi(part)
			parts = append(parts, number)
		}
		return parts
	}
	if slices.Compare(numbers(version), numbers(leastVersion)) < 0 {
		detail := fmt.Sprintf("version %s, and the hooks need %s or later; run `claude update`", version, leastVersion)
		return Check{"Claude Code", Broken, program, detail}
	}
	return Check{"Claude Code", Working, program, "version " + version}
}

const notSetUp = "not set up; run `memtend setup`"

func (h hooks) check(doc *document) (State, string) {
	var missing []string
	for _, event := range events {
		handler := h.handler(doc, event)
		if handler == nil {
			missing = append(missing, event)
		} else if problem := launchProblem(handler, h.program); problem != "" {
			return Broken, problem
		}
	}
	if slices.Equal(missing, []string{subagentEvent}) {
		return Working, "installed, but not for subagents; run `memtend setup` again to give them the sticky entries"
	}
	switch len(missing) {
	case 0:
		return Working, "installed for " + strings.Join(events, ", ")
	case len(events):
		return Absent, notSetUp
	}
	return Broken, "missing for " + strings.Join(missing, ", ") + "; run `memtend setup` again"
}

func (s server) check(doc *document) (State, string) {
	entry, ours := s.entry(doc)
	if !ours {
		return Absent, notSetUp
	}
	if problem := launchProblem(entry, s.launch.Command); problem != "" {
		return Broken, problem
	}
	return Working, "registered as " + serverName
}

func launchProblem(entry *hujson.Value, program string) string {
	var l launch
	if !decode(entry, &l) || len(l.Args) == 0 || !filepath.IsAbs(l.Command) {
		return "" // written by hand, for a shell or PATH to find
	}
	installed, err := os.Stat(l.Command)
	if err != nil {
		return fmt.Sprintf("starts %s, which is gone; run `memtend setup` again", l.Command)
	}
	if running, err := os.Stat(program); err == nil && !os.SameFile(installed, running) {
		return fmt.Sprintf("starts %s, which is not this memtend; run `memtend setup` again", l.Command)
	}
	return ""
}

// switchedOff reports disableAllHooks as the last of the files to set it has it.
func switchedOff(files []string) []Check {
	for _, file := range slices.Backward(files) {
		var off bool
		if doc, err := read(file); err == nil && claudecode.CheckSettings(doc.root.String()) == nil &&
			decode(doc.find(path{"disableAllHooks"}), &off) {
			if off {
				return []Check{{"hooks", Broken, file, "disableAllHooks is true, so none runs; remove that setting"}}
			}
			break
		}
	}
	return nil
}

// Connected reports whether the hooks are installed, for the user or for the project at root.
func Connected(env config.Environment, root string) bool {
	return slices.ContainsFunc([]Target{{}, {Root: root}}, func(target Target) bool {
		return inspectHooks(target.hooksFile(env), hooks{}).State == Working
	})
}
