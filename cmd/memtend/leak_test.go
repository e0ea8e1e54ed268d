//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// leakSteps says how to run each command on planted secrets. A command that is not here fails the test.
//
// A step must succeed, unless it starts with "?". ENTRY and FINDING stand for each id in turn, and whatever that
// changes is looked at and undone; ENTRIES and FINDINGS stand for all the ids at once. After "<" comes standard input.
var leakSteps = map[string][]string{
	"":         {"--help"}, // and TestTheScreenShowsNothingPlanted
	"demo":     {"demo --help"},
	"help":     {"help privacy"},
	"serve":    {"serve"}, // and leakCalls
	"list":     {"list --all", "list --source ~/in/source.md", "list --source ~/in/claude-mem.json"},
	"search":   {"search harbour", "search --all 'gate audit boat'", "search TASK"},
	"show":     {"show ENTRY"},
	"timeline": {"timeline harbour", "timeline", "timeline TASK"},
	"recall": {
		"recall --task TASK --top-k 200 --min-score 0 --max-chars 200000", "recall --task 'audit boat' --max-chars 500",
		"recall --task harbour --out ~/bundle.md", "recall --task harbour --copy",
	},
	"check":  {"check --all", "check --judge", "check --deep --again", "fix FINDING", "check --forget-deep"},
	"stats":  {"stats --all"},
	"doctor": {"doctor"},
	"record": {
		"record --sticky - <TEXT", "record --key password=hushkeptflag-4471x --tag password=hushkeptflag-4471x Gate",
		"? record --shared - <TEXT", "? record --shared --key password=hushshared-4471x Gate",
	},
	"edit": {"edit ENTRY"},
	"pin": {"pin ENTRIES", "recall --max-chars 200000", "pin --global ENTRIES",
		"rm ~/code/harbour/CLAUDE.local.md"},
	"unpin":   {"pin ENTRIES", "unpin ENTRIES"},
	"tag":     {"tag --add gate ENTRIES"},
	"snooze":  {"snooze ENTRIES"},
	"promote": {"promote ENTRY"},
	"archive": {"? archive ENTRY --section Gate", "archive ENTRY"},
	"files":   {"files --all"},
	"slim":    {"slim --lines 5", "list", "files"},
	"rename":  {"rename {{Gate}} gate-renamed"},
	"move":    {"? move ENTRY --to ~"},
	"split":   {"? split ENTRY --section Gate"},
	"restore": {"archive {{Gate}}", "restore {{Gate}}"},
	"keep":    {"keep --side left FINDING", "keep --side right FINDING", "keep ENTRIES"},
	"merge":   {"merge FINDING"},
	"fix":     {"fix FINDING", "fix ENTRY"},
	"dismiss": {"dismiss FINDINGS"},
	"purge": {"purge --dry-run ENTRY", "purge --dry-run --secrets ENTRY", "purge --secrets {{Gate}}",
		"purge {{Gate}}"},
	"clean":   {"set MEMTEND_TTL_DAYS 1", "clean"},
	"undo":    {"archive {{Gate}}", "undo"},
	"redo":    {"archive {{Gate}}", "undo", "redo"},
	"history": {"archive {{Gate}}", "history", "history 4"},
	"init":    {"init"},
	"import":  {"import ~/in/list.txt", "import ~/in/rows.jsonl", "import ~/in/claude-mem.json"},
	"export":  {"export --all --out ~/exported/all.jsonl", "export --format markdown --out ~/exported/vault"},
	"adopt":   {"import ~/in/export.jsonl", "adopt", "adopt --take"},
	"sync": {
		"? sync ~/remote.git", "set MEMTEND_MEMORY_DIR $HOME/store", "pin ENTRIES", "sync ~/remote.git",
		"set MEMTEND_SYNC_NOTES true", "? sync", "set MEMTEND_SYNC_NOTES false",
		"record --key password=hushkeptflag-4471x Gate", "? sync",
	},
	"model":      {"model"},
	"model pull": {"model pull --dry-run"},
	"model off":  {"model off"},
	"setup":      {"setup", "setup --remove"},
	"listen":     {"listen --summarize ~/in/talk.jsonl", "listen --summarize <SAID"},
	"hook": {
		`hook <{"hook_event_name":"UserPromptSubmit","session_id":"a","cwd":".","prompt":QUOTED}`,
		`hook <{"hook_event_name":"SessionEnd","session_id":"talk","cwd":".","transcript_path":"~/in/talk.jsonl"}`,
		`hook <{"hook_event_name":"SessionStart","session_id":"talk","cwd":".","source":"compact"}`,
		"pin ENTRIES", `hook <{"hook_event_name":"SessionStart","session_id":"b","cwd":"."}`, "hook <SAID", "doctor",
	},
	"completion":            {"completion"},
	"completion bash":       {"completion bash"},
	"completion fish":       {"completion fish"},
	"completion powershell": {"completion powershell"},
	"completion zsh":        {"completion zsh"},
}

// leakCalls does the same for the MCP tools.
var leakCalls = map[string][]string{
	"store_memory":    {`{"content":QUOTED}`, `{"key":QUOTED,"value":QUOTED,"tags":["password=hushtooltag-4471x"]}`},
	"search_memories": {`{"limit":100}`, `{"query":QUOTED}`},
	"timeline":        {`{"query":"harbour","limit":100}`},
	"read_memory":     {`{"ids":["ENTRY"]}`, `{"query":"audit boat"}`},
	"delete_memory":   {`{"ids":["ENTRY"]}`},
	"recall":          {`{"task":QUOTED,"top_k":100,"max_chars":50000}`},
	"list_findings":   {`{"limit":100}`},
	"report_findings": {
		`{"findings":[{"kind":"stale","headline":QUOTED,"evidence":[{"path":QUOTED,"quote":QUOTED}]}]}`,
	},
}

var (
	// copies are where memtend keeps or makes whole copies of the person's text, as the manual's privacy page says.
	copies = regexp.MustCompile(
		`^~/(\.local/share/memtend/(archive|journal|reviews|desks)|\.local/state/memtend/drafts|` +
			`\.cache/memtend/(entries|index|findings)|exported)$|\.git$`)
	// ownFiles are the person's. Text may move among them, as long as it is still hidden where it arrives.
	ownFiles = regexp.MustCompile(`^~/(\.claude/|\.claude-mem/|managed/|in/|code/harbour/(CLAUDE|docs/|\.claude/))`)
	// recordLogs keep what the person typed or imported for them.
	recordLogs = regexp.MustCompile(`^~/(\.local/share/memtend/store|store|code/harbour/\.memtend)/harbour`)
)

// leakWatch is a computer with planted secrets, a stand-in for each service, and an eye on all that comes out.
type leakWatch struct {
	*computer
	places []string

	mutex    sync.Mutex
	embedded []string
	reported map[string]bool
}

func newLeakWatch(t *testing.T) *leakWatch {
	w := &leakWatch{computer: newComputer(t), reported: map[string]bool{}}
	w.places = w.plant()
	w.git("init", "-q", "--bare", "--template=", w.env.Abs("~/remote.git"))
	service := httptest.NewServer(http.HandlerFunc(w.embed))
	t.Cleanup(service.Close)
	w.env = w.env.With("MEMTEND_EMBED_URL", service.URL).With("HF_ENDPOINT", service.URL).
		With("MEMTEND_LLM_COMMAND", "cat >>asked.txt; cat in/answer.txt").With("EDITOR", "echo More. >>").
		With("SSH_TTY", "/dev/null") // so that no real clipboard is written to
	return w
}

// embed answers as an embeddings service, with vectors that depend on a text's length.
func (w *leakWatch) embed(response http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	w.mutex.Lock()
	w.embedded = append(w.embedded, string(body))
	w.mutex.Unlock()
	var question struct{ Input []string }
	_ = json.Unmarshal(body, &question) // memtend reports an answer that is short of vectors
	type vector struct {
		Index     int   `json:"index"`
		Embedding []int `json:"embedding"`
	}
	var vectors []vector
	for i, text := range question.Input {
		vectors = append(vectors, vector{i, make([]int, 64)})
		vectors[i].Embedding[len(text)%64] = 1
	}
	_ = json.NewEncoder(response).Encode(map[string][]vector{"data": vectors})
}

// inspect fails once for each planted word that it sees.
func (w *leakWatch) inspect(where, text string) {
	for _, at := range planted.FindAllStringIndex(text, -1) {
		if word := strings.ToLower(text[at[0]:at[1]]); !w.reported[word] {
			w.reported[word] = true
			w.t.Errorf("%s leaks %s: %q", where, word, text[max(0, at[0]-60):min(len(text), at[1]+20)])
		}
	}
}

// inspectLeftovers looks at what was sent and stored. The prompts for llm_command are among the files.
func (w *leakWatch) inspectLeftovers() {
	w.mutex.Lock()
	w.inspect("a request to embed_url", strings.Join(w.embedded, "\n"))
	w.mutex.Unlock()
	git := exec.Command("git", "cat-file", "--batch-all-objects", "--batch")
	git.Dir, git.Env = w.env.Abs("~/remote.git"), w.env.Vars
	pushed, err := git.Output()
	must(w.t, err)
	w.inspect("the remote", string(pushed))
	for path, content := range w.files(copies) {
		if recordLogs.MatchString(path) {
			content.text = strings.ReplaceAll(content.text, "hushkept", "")
		}
		if !ownFiles.MatchString(path) {
			w.inspect(path, path+"\n"+content.text)
		}
	}
}

// inspectMemory looks at what memtend now says of every entry, since a change can take a text out of its span.
func (w *leakWatch) inspectMemory(after string) {
	for _, look := range []string{"list --all --json", "list --all --json is:retired", "history --json"} {
		got := w.run("", arguments(look)...)
		w.inspect("`"+look+"` after "+after, got.stdout+got.stderr)
	}
}

func (w *leakWatch) ids(command string) (ids []string) {
	var items []struct{ ID string }
	must(w.t, json.Unmarshal([]byte(w.succeed(command, "--json")), &items))
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return ids
}

// variants fills in a step's ids.
func (w *leakWatch) variants(step string) (steps []string) {
	for _, ids := range []struct{ one, all, command string }{
		{"ENTRY", "ENTRIES", "list"}, {"FINDING", "FINDINGS", "check"},
	} {
		if strings.Contains(step, ids.all) {
			return []string{strings.ReplaceAll(step, ids.all, strings.Join(w.ids(ids.command), " "))}
		}
		if strings.Contains(step, ids.one) {
			for _, id := range w.ids(ids.command) {
				steps = append(steps, strings.ReplaceAll(step, ids.one, id))
			}
			return steps
		}
	}
	return []string{step}
}

// withTexts fills in the planted texts that a step gives to memtend.
var withTexts = strings.NewReplacer("TASK", "harbour "+plantedText("task"), "QUOTED",
	quoted("harbour "+plantedText("given")),
	"TEXT", plantedText("kepttyped"), "SAID", "Remember that the harbour is calm.\n"+plantedText("said")).Replace

// play runs a step in each way that its command has, and reports whether it ever succeeded.
func (w *leakWatch) play(step string) (succeeded bool) {
	line, stdin, _ := strings.Cut(w.expand(step), " <")
	words := arguments(line)
	if (&player{computer: w.computer}).arrange(words, "") {
		return true
	}
	ways := [][]string{{}, {"--json"}}
	writes := words[0] != "hook" && strings.Contains(w.succeed(append(words, "--help")...), "--dry-run ")
	if writes {
		ways = [][]string{{"--dry-run"}, {"--json", "--yes"}}
	}
	variants := w.variants(line)
	for _, variant := range variants {
		var got result
		for _, flags := range ways {
			args := append(arguments(variant), flags...)
			for i := range args {
				args[i] = withTexts(args[i])
			}
			got = w.run(withTexts(stdin), args...)
			if words[0] == "listen" && stdin != "" { // it passes a pipe on unchanged
				got.stdout = strings.TrimPrefix(got.stdout, withTexts(stdin))
			}
			w.inspect("`"+step+"`", got.stdout+got.stderr)
		}
		if got.status != 0 {
			continue
		}
		succeeded = true
		if len(variants) > 1 && strings.Contains(got.stdout, `"applied":true`) {
			w.inspectMemory("`" + step + "`")
			w.succeed("undo")
		}
	}
	w.inspectMemory("`" + step + "`")
	return succeeded
}

func TestNoCommandLeaksWhatIsPlanted(t *testing.T) {
	t.Parallel()
	for _, command := range newComputer(t).commands() {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			if len(leakSteps[command]) == 0 {
				t.Fatalf("add %q to leakSteps", command)
			}
			w := newLeakWatch(t)
			for _, step := range leakSteps[command] {
				step, mayFail := strings.CutPrefix(step, "? ")
				if !w.play(step) && !mayFail {
					t.Errorf("`%s` never succeeded, so it shows nothing", step)
				}
			}
			w.inspectLeftovers()
		})
	}
}

func TestNoToolLeaksWhatIsPlanted(t *testing.T) {
	t.Parallel()
	list, err := newComputer(t).serve().ListTools(t.Context(), nil)
	must(t, err)
	for _, tool := range list.Tools {
		t.Run(tool.Name, func(t *testing.T) {
			t.Parallel()
			if len(leakCalls[tool.Name]) == 0 {
				t.Fatalf("add %q to leakCalls", tool.Name)
			}
			w := newLeakWatch(t)
			session := w.serve()
			for _, call := range leakCalls[tool.Name] {
				succeeded := false
				for _, variant := range w.variants(call) {
					got := w.callTool(session, tool.Name, withTexts(variant))
					w.inspect(call, got.stdout+got.stderr)
					succeeded = succeeded || got.status == 0
				}
				if !succeeded {
					t.Errorf("%s never succeeded, so it shows nothing", call)
				}
			}
			w.inspectMemory(tool.Name)
			w.inspectLeftovers()
		})
	}
}

// The test goes down every row of every pane. A slow machine may make it see fewer rows, but cannot fail it.
func TestTheScreenShowsNothingPlanted(t *testing.T) {
	t.Parallel()
	const columns, rows, lastRowWait = 140, 50, 500 * time.Millisecond
	w := newLeakWatch(t)
	w.run(`{"hook_event_name":"SessionStart","session_id":"a","cwd":"."}`, "hook") // takes the review's snapshot
	w.write(filepath.Join(w.memoryDir(), "note.md"), strings.Replace(plantedText("note"), "audit", "survey", 1))
	must(t, os.Remove(filepath.Join(w.memoryDir(), "unlisted.md")))
	w.succeed("import", "~/in/export.jsonl")
	program := exec.Command("memtend")
	program.Env, program.Dir = w.env.With("MEMTEND_TTL_DAYS", "0").Vars, w.env.WorkDir
	term := onTerminal(t, program)
	term.screen.Resize(columns, rows)
	must(t, pty.Setsize(term.tty, &pty.Winsize{Cols: columns, Rows: rows}))
	term.await(`\[redacted\]|Private key|Password`)
	moves := func(key string) bool {
		before := term.screen.Render()
		_, err := term.tty.WriteString(key)
		must(t, err)
		for {
			select {
			case <-term.drawn:
				if now := term.screen.Render(); now != before {
					w.inspect("the screen", ansi.Strip(now))
					return true
				}
			case <-time.After(lastRowWait):
				return false
			}
		}
	}
	const mostRows, arrowDown = 150, "\x1b[B"
	for _, pane := range "134562" { // Search comes last, because it may take keys as text
		moves(string(pane))
		for range mostRows {
			if !moves(arrowDown) {
				break
			}
		}
	}
	w.inspectLeftovers()
}

// Without this, the tests above would pass on plants that memtend never reads and services that it never calls.
func TestWhatIsPlantedIsReadAndTheStandInsAreCalled(t *testing.T) {
	t.Parallel()
	w := newLeakWatch(t)
	revealed := planted.FindAllString(w.succeed("list", "--json", "--reveal"), -1)
	for _, place := range w.places {
		if !slices.Contains(revealed, "hush"+place) {
			t.Errorf("nothing is read from the place %q", place)
		}
	}
	w.succeed("recall", "--task", "a task for the service")
	if !strings.Contains(strings.Join(w.embedded, ""), "a task for the service") {
		t.Error("the task was not sent to embed_url")
	}
	w.succeed("check", "--judge")
	if found := w.succeed("check", "--deep", "--yes"); !strings.Contains(found, "Found by Claude") {
		t.Errorf("the deep check kept nothing: %s", found)
	}
	w.succeed("listen", "--summarize", "~/in/talk.jsonl")
	asked := w.files(copies)["~/asked.txt"].text
	if !strings.Contains(asked, "crane with password") || !strings.Contains(asked, "two cranes") {
		t.Errorf("llm_command was asked only this: %s", asked)
	}
	commands := newComputer(t).commands()
	for command := range leakSteps {
		if !slices.Contains(commands, command) {
			t.Errorf("the walk over the commands misses %q", command)
		}
	}
}
