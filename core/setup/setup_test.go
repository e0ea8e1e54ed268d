package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/testhome"
	"memtend/core/textfile"
)

const settingsFile = "~/.claude/settings.json"

type fixture struct {
	*testhome.Home
	t      *testing.T
	target Target
}

func newFixture(t *testing.T) fixture {
	home := testhome.New(t)
	return fixture{home, t, Target{Program: home.Write("~/my tools/memtend", "")}}
}

func (f fixture) run(planner func(config.Environment, Target) (*change.Plan, error)) *change.Plan {
	f.t.Helper()
	plan, err := planner(f.Env, f.target)
	if err == nil {
		journal := change.Journal{Dir: filepath.Join(f.Env.DataDir, "journal"), Now: f.Env.Now}
		err = journal.Apply(f.t.Context(), plan)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return plan
}

func (f fixture) states() string {
	var states []string
	for _, check := range Checks(f.Env, f.target.Program, f.target.Root) {
		states = append(states, check.Name+" "+string(check.State))
	}
	return strings.Join(states, ", ")
}

func TestUndoKeepsWhatClaudeCodeHasAddedToItsState(t *testing.T) {
	f := newFixture(t)
	state := f.Write(f.Env.ClaudeState(), "{\n  \"numStartups\": 3\n}\n")
	f.run(Install)
	f.Write(state, strings.TrimSuffix(f.Read(state), "\n}\n")+",\n  \"usage\": {\n    \"n\": 1\n  }\n}\n")
	journal := change.Journal{Dir: filepath.Join(f.Env.DataDir, "journal"), Now: f.Env.Now}
	if _, err := journal.Reverse(t.Context(), change.Turn{Verb: change.Undone, Action: 1}); err != nil {
		t.Fatal(err)
	}
	if got := f.Read(state); got != "{\n  \"numStartups\": 3,\n  \"usage\": {\n    \"n\": 1\n  }\n}\n" {
		t.Errorf("the state is now %s", got)
	}
}

func TestDeeplyNestedSettingsAreRefusedAtAStatedLimit(t *testing.T) {
	f := newFixture(t)
	file := f.Write(settingsFile, strings.Repeat("[", 1_000_000))
	_, err := Install(f.Env, f.target)
	if err == nil || !strings.Contains(err.Error(), file) || !strings.Contains(err.Error(), "limit of 100") {
		t.Errorf("got %v", err)
	}
}

const theirs = `{
    "env": {"A": "1"},
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "notify && memtend hook"}]}
        ],
        "PreToolUse": []
    }
}
`

func samples() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(theirs)
	return map[string]string{
		"their hooks": theirs, "BOM": "\uFEFF" + theirs,
		"CRLF": strings.ReplaceAll(theirs, "\n", "\r\n"), "UTF-16": wide,
		"empty": "", "blank": "\n", "no settings": "{}", "one line": `{"model":"opus"}`, "tabs": "{\n\t\"a\": 1\n}",
		"empty hooks": "{\n  \"hooks\": {}\n}\n", "empty event": `{"hooks": {"Stop": [ ]}, "mcpServers": {}}`,
		"comments":               "// mine\n{\n  \"a\": 1, // why\n  \"hooks\": {/* none */},\n}\n",
		"space before the brace": `{ "a" : 1 }`,
	}
}

func TestInstallTwiceChangesNothingAndRemoveGivesTheBytesBack(t *testing.T) {
	for name, text := range samples() {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			files := []string{f.Write(settingsFile, text), f.Write(f.Env.ClaudeState(), text)}
			f.run(Install)
			want := "hooks ok, MCP server ok"
			if name == "comments" { // for which Claude Code ignores the file
				want = "hooks broken, MCP server ok"
			}
			if got := f.states(); got != want {
				t.Errorf("after install: %s", got)
			}
			installed, _, err := textfile.Read(files[0], textfile.MaxNote)
			if err != nil || name != "comments" && !json.Valid([]byte(installed)) {
				t.Errorf("no longer JSON (%v):\n%s", err, installed)
			}
			if again := f.run(Install); !again.Empty() {
				t.Errorf("a second run changes:\n%v", again.Edits)
			}
			f.run(Remove)
			for _, file := range files {
				if got := f.Read(file); got != text {
					t.Errorf("%s is %q, was %q", file, got, text)
				}
			}
			if !f.run(Remove).Empty() || f.Exists(ReceiptFile(f.Env)) {
				t.Error("something was left to remove")
			}
		})
	}
}

func TestInstallAddsOnlyItsOwn(t *testing.T) {
	f := newFixture(t)
	f.Write(settingsFile, theirs)
	f.run(Install)
	var settings struct {
		Env               map[string]string
		AutoMemoryEnabled *bool
		Hooks             map[string][]struct{ Hooks []launch }
	}
	if err := json.Unmarshal([]byte(f.Read(settingsFile)), &settings); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("[{[{command notify && memtend hook [] 0}]} {[{command %s [hook] 10}]}]", f.target.Program)
	if got := fmt.Sprint(settings.Hooks["Stop"]); got != want {
		t.Errorf("Stop is %s", got)
	}
	if len(settings.Env) != 1 || settings.AutoMemoryEnabled != nil ||
		!strings.Contains(f.Read(settingsFile), "\n        \"SessionEnd\": [\n") {
		t.Errorf("other settings or the indentation changed:\n%s", f.Read(settingsFile))
	}
}

func TestFilesThatSetupMadeGoAgain(t *testing.T) {
	f := newFixture(t)
	f.target.Root, f.target.Desktop = f.Project("a/b~c").Dir, true
	f.run(Install)
	if got := f.states(); got != "hooks ok, MCP server ok, Claude Desktop ok" || f.Exists(settingsFile) {
		t.Errorf("after install: %s", got)
	}
	info, err := os.Stat(f.Env.ClaudeState())
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("Claude Code's state file must be private: %v, %v", info, err)
	}
	f.run(Remove)
	for _, part := range f.target.connections(f.Env) {
		if f.Exists(part.file) {
			t.Errorf("%s is left: %s", part.file, f.Read(part.file))
		}
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	f := newFixture(t)
	f.run(Install)
	f.Write(settingsFile, strings.Replace(f.Read(settingsFile), `"hooks": [`, `"hooks": [{"command": "mine"},`, 1))
	f.run(Remove)
	got := strings.Join(strings.Fields(f.Read(settingsFile)), "")
	if got != `{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}` {
		t.Errorf("got %s", got)
	}
}

func TestChecksFindFaultsAndInstallMendsThem(t *testing.T) {
	f := newFixture(t)
	expect := func(when, want string) {
		t.Helper()
		if got := f.states(); got != want {
			t.Errorf("%s: %s", when, got)
		}
	}
	expect("at first", "hooks absent, MCP server absent")
	f.run(Install)
	f.target.Program = f.Write("~/bin/memtend", "")
	expect("with another binary", "hooks broken, MCP server broken")
	f.run(Install)
	expect("after a new setup", "hooks ok, MCP server ok")
	if strings.Count(f.Read(settingsFile), "memtend") != len(events) {
		t.Errorf("the old hooks stayed:\n%s", f.Read(settingsFile))
	}
	f.Write(settingsFile, strings.Replace(f.Read(settingsFile), `"Stop"`, `"Other"`, 1))
	expect("without one event", "hooks broken, MCP server ok")
	f.run(Install)
	f.Write(settingsFile, strings.Replace(f.Read(settingsFile), "{", `{"disableAllHooks": true,`, 1))
	expect("with hooks off", "hooks ok, MCP server ok, hooks broken")
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	for text, cause := range map[string]string{
		`{"a": `: "not valid JSON", `[]`: "not a JSON object", "{\"a\": \"\xff\"}": "not UTF-8",
		`{"mcpServers": []}`: "not of the type", `{"mcpServers": {"memtend": {"command": "other"}}}`: "already called",
	} {
		f := newFixture(t)
		file := f.Write(f.Env.ClaudeState(), text)
		_, err := Install(f.Env, f.target)
		if err == nil || !strings.Contains(err.Error(), file) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestARepositoryCannotLeadSetupOutside(t *testing.T) {
	for _, link := range []string{".claude", ".claude/settings.local.json"} {
		f := newFixture(t)
		f.target.Root = f.Project("cloned").Dir
		outside := filepath.Dir(f.Write("~/outside/settings.local.json", "{}"))
		path := filepath.Join(f.target.Root, link)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		f.Link(outside+strings.TrimPrefix(link, ".claude"), path)
		if _, err := Install(f.Env, f.target); err == nil {
			t.Errorf("followed %s", link)
		}
	}
}

func FuzzAddThenRemove(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ours := hooks{"/bin/memtend"}
		doc, err := parseDocument(text)
		if err != nil || isEmpty(&doc.root) || strings.Contains(text, "memtend") || ours.install(doc) != nil {
			return
		}
		installed, err := parseDocument(doc.root.String())
		if err != nil {
			t.Fatal(err)
		}
		installed.blanks = doc.blanks
		if ours.remove(installed); installed.root.String() != text {
			t.Errorf("got %q", installed.root.String())
		}
	})
}
