package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memtend/cmd/hook"
	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/capture/capturetest"
	"memtend/core/review"
	"memtend/core/testhome"
)

type client struct {
	*sdk.ClientSession
	t       *testing.T
	curator *core.Curator
}

func connect(t *testing.T, project *testhome.Project) client {
	curator, err := core.Open(t.Context(), project.Env, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	near, far := sdk.NewInMemoryTransports()
	if _, err := NewServer(curator, "test").Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t, curator}
}

// call checks that the answer has each wanted string, and none that starts with "!".
func (c client) call(tool, arguments string, wanted ...string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	answer := fmt.Sprint("ERROR ", err)
	if err == nil {
		if answer = result.Content[0].(*sdk.TextContent).Text; result.IsError {
			answer = "ERROR " + answer
		}
	}
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(answer, unwanted) == negated {
			c.t.Fatalf("%s %s: want %q in %s", tool, arguments, want, answer)
		}
	}
	return answer
}

func TestAModelStoresReadsAndDeletesUnderReview(t *testing.T) {
	project := testhome.New(t).Project("shop")
	c := connect(t, project)
	project.Note("npm.md", "Install dependencies with npm.\n", 9) // by another process, after the server started
	if err := c.curator.EndReview(t.Context(), review.All); err != nil {
		t.Fatal(err)
	}
	project.Now = project.Now.Add(time.Minute)

	c.call("store_memory", `{"content":"Install dependencies with pnpm. <private>hush</private>","tags":["tools"]}`,
		`"kind":"conflict"`, "npm.md", "!hush")
	c.call("store_memory", `{"key":"db","value":"port 5432, and the password is tide-Pool-4471x"}`, "!ERROR")
	c.call("store_memory", `{"key":"db","value":"port 5433"}`, "supersedes", "!4471x")
	c.call("store_memory", `{"key":"db"}`, "ERROR", "a key and a value")
	c.call("store_memory", `{"content":"x","sticky":true}`, "ERROR")
	c.call("search_memories", `{"query":"install","tag":"tools"}`, "pnpm", `"total":1`, `!"text"`)
	c.call("timeline", `{"query":"5432"}`, "superseded_by", "5433")
	c.call("read_memory", `{"query":"port"}`, "db: port 5433", "!port 5432")
	c.call("recall", `{"task":"install the dependencies"}`, "Conflict with")
	c.call("list_findings", `{"kind":"conflict"}`, "npm or pnpm?")

	oldest := c.call("search_memories", `{"order":"oldest","limit":1}`, "with npm", "!pnpm")
	id := regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(oldest)[1]
	c.call("delete_memory", `{"ids":["`+id+`"]}`, id)
	c.call("read_memory", `{"ids":["`+id[:6]+`"]}`, `"status":"archived"`)

	loaded, _ := c.curator.Load(t.Context())
	found, _ := loaded.Review.Changes()
	changes := found.List
	if len(changes) != 3 || changes[0].What != review.Removed {
		t.Fatalf("Review shows %+v", changes)
	}
	plan, err := loaded.Review.Revert(changes[0])
	if err != nil || c.curator.Apply(t.Context(), plan) != nil ||
		!project.Exists(filepath.Join(project.Memory, "npm.md")) {
		t.Fatal("the deletion was not taken back", err)
	}
	loaded, entries, _ := c.curator.LoadEntries(t.Context(), []string{id})
	if plan, err = loaded.Edit.Pin(entries, false); err != nil || c.curator.Apply(t.Context(), plan) != nil {
		t.Fatal(err)
	}
	c.call("delete_memory", `{"ids":["`+id+`"]}`, "ERROR", "sticky")
}

func TestAModelFindsTheLastWorkWithoutItsWords(t *testing.T) {
	project := testhome.New(t).Project("shop")
	work := capturetest.New(t, project, "one")
	work.User("Mend the export.").Tool("Edit", "file_path", "export.go", "ok", false).Claude(
		"The root cause was an open cursor.")
	hook.Run(project.Env, nil, strings.NewReader(fmt.Sprintf(
		`{"hook_event_name":"Stop","session_id":"one","transcript_path":%q,"cwd":%q}`, work.Path, project.Dir)),
		io.Discard)
	c := connect(t, project)
	c.call("recall", `{"task":"What did we fix last time?"}`, "open cursor")
	c.call("search_memories", `{"query":"上次修了什么？"}`, "Mend the export")
}

func TestTheToolsAreTheDocumentedOnes(t *testing.T) {
	listed, err := connect(t, testhome.New(t).Project("shop")).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	names := report.Each(listed.Tools, func(tool *sdk.Tool) string { return tool.Name })
	got := strings.Join(names, " ")
	if got != "delete_memory list_findings read_memory recall report_findings search_memories store_memory timeline" {
		t.Error(got)
	}
}

func TestAModelWithToolsIsBriefedAndItsFindingsWait(t *testing.T) {
	project := testhome.New(t).Project("shop")
	note := project.Note("cart.md", "A cart holds ten items.\n", 3)
	c := connect(t, project)
	prompt, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "verify_memory"})
	if err != nil {
		t.Fatal(err)
	}
	if brief := prompt.Messages[0].Content.(*sdk.TextContent).Text; !strings.Contains(brief, note) ||
		!strings.Contains(brief, "report_findings") || strings.Contains(brief, "{{") {
		t.Error(brief)
	}
	const finding = `{"findings":[{"kind":"stale","headline":"Cart size","evidence":[{"path":%q,"quote":%q}],
		"fixes":[{"label":"25","edits":[{"path":"cart.md","old":"ten","new":"25"}]}]}]}`
	c.call("report_findings", fmt.Sprintf(finding, note, "nine items"), `"accepted":0`, "is not in memory/cart.md")
	c.call("report_findings", fmt.Sprintf(finding, note, "ten items"), `"accepted":1`)
	c.call("list_findings", "{}", "Cart size", `"rule":"deep"`)
	if project.Read(note) != "A cart holds ten items.\n" {
		t.Error("the note was changed")
	}
}
