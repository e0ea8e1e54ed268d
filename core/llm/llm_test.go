//go:build unix

package llm

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"memtend/core/testhome"
)

// withClaude returns a client whose `claude` is a shell script, which runs in the home.
func withClaude(t *testing.T, script string) (Client, *testhome.Home) {
	home := testhome.New(t)
	home.Program("claude", script)
	return Client{Env: home.Env, Patience: time.Minute}, home
}

func TestClaudeIsCalledWithNothingToActWith(t *testing.T) {
	client, home := withClaude(t, `printf '%s\n' "$@" >flags; cat >prompt; echo $`+noAttachments+`$`+NoHooks+` >switches
		echo '[claude-code:unrecognized_model] {"model":"x"}'
		echo '{"type":"result","is_error":false,"result":"ignored","structured_output":{"a":1},"total_cost_usd":0.25}'`)
	client.Model = "haiku"
	answer, err := client.Ask(t.Context(), Question{Prompt: "See @~/db.toml", Schema: "{\n  \"type\": \"object\"\n}"})
	if err != nil || answer != (Answer{`{"a":1}`, 0.25}) {
		t.Fatal(answer, err)
	}
	for _, flag := range []string{
		"-p", "--safe-mode", "--tools\n", "--strict-mcp-config", "--no-session-persistence", "--model=haiku",
		"--json-schema\n{ \"type\": \"object\" }",
	} {
		if !strings.Contains(home.Read("flags"), flag+"\n") {
			t.Errorf("no %q in %q", flag, home.Read("flags"))
		}
	}
	if home.Read("prompt") != "See @~/db.toml" || home.Read("switches") != "11\n" {
		t.Errorf("prompt %q, switches %q", home.Read("prompt"), home.Read("switches"))
	}
}

func TestCommandGoesBeforeClaudeAndAttachesNoFile(t *testing.T) {
	client, _ := withClaude(t, "exit 1")
	client.Command = "cat; echo $" + noAttachments
	if answer, err := client.Ask(t.Context(), Question{Prompt: "off: "}); err != nil || answer.Text != "off: 1\n" {
		t.Error(answer, err)
	}
}

func TestEachFailureGetsOneLine(t *testing.T) {
	failed := func(fields string) string { return `echo '{"type":"result","is_error":true,` + fields + `}'; exit 1` }
	for _, c := range []struct{ claude, command, want string }{
		{claude: failed(`"result":"Not logged in · Please run /login"`), want: "not logged in"},
		{claude: failed(`"result":"API Error","api_error_status":401`), want: "not logged in"},
		{claude: failed(`"result":"Come back at 3pm","api_error_status":429`), want: "a limit (Come back at 3pm)"},
		{claude: failed(`"result":"Prompt is too long"`), want: "lower deep_max_tokens"},
		{claude: failed(`"errors":["No valid output after 5 attempts"]`), want: "failed (No valid output"},
		{claude: `echo "error: unknown option '--safe-mode'" >&2; exit 1`, want: "claude update"},
		{claude: "echo hello", want: "no result: hello"},
		{command: "echo 'Not logged in'; echo 'a warning' >&2; exit 1", want: "Not logged in a warning"},
		{command: "echo DB_PASSWORD=Zq7madeUp91xKv; exit 1", want: "DB_PASSWORD=[redacted]"},
		{command: "cat /dev/zero", want: "more than 8 MiB"},
	} {
		client, _ := withClaude(t, c.claude)
		client.Command = c.command
		_, err := client.Ask(t.Context(), Question{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s%s: %v; want %q", c.claude, c.command, err, c.want)
		}
	}
}

func TestClaudeIsSoughtOnlyInTheEnvironmentsAbsoluteFolders(t *testing.T) {
	_, elsewhere := withClaude(t, "exit 1")
	t.Setenv("PATH", elsewhere.Env.Get("PATH"))
	t.Chdir(filepath.Dir(elsewhere.Env.Get("PATH")))
	client := Client{Env: elsewhere.Env.With("PATH", filepath.Base(elsewhere.Env.Get("PATH")))}
	if err := client.Ready(); err == nil || !strings.Contains(err.Error(), "no `claude` on the PATH") {
		t.Error(err)
	}
}

func TestCancellingEndsTheProgramsChildren(t *testing.T) {
	client, home := withClaude(t, "cat never >alive & wait")
	for _, pipe := range []string{"never", "alive"} {
		if err := syscall.Mkfifo(home.Env.Abs(pipe), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := client.Ask(ctx, Question{})
		ended <- err
	}()
	alive, err := os.Open(home.Env.Abs("alive")) // waits for the child to start
	cancel()
	if err != nil || !errors.Is(<-ended, context.Canceled) {
		t.Fatal("not cancelled", err)
	}
	if _, err := io.ReadAll(alive); err != nil { // waits for it to end
		t.Error(err)
	}
	client.Patience = time.Millisecond
	_, err = client.Ask(t.Context(), Question{})
	if err == nil || !strings.Contains(err.Error(), "llm_timeout_seconds") {
		t.Error(err)
	}
}

func TestObjects(t *testing.T) {
	type object struct{ N int }
	for answer, want := range map[string][]object{
		"Here {you} go:\n```json\n{\"n\": 1}\n```": {{1}},
		`[{"n":1}, {"n":"two"}, {"n":3}]`:          {{1}, {3}},
		"{\"n\":1\n{\"n\":2}":                      {{2}},
		`{"n":1} {"list":[{"n":2}, {"n":`:          {{1}},
		strings.Repeat(`{"n":`, 100_000):           nil,
	} {
		if got := Objects[object](answer); !slices.Equal(got, want) {
			t.Errorf("%.40q: %v", answer, got)
		}
	}
}
