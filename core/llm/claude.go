package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
)

func (c Client) claude() string { return c.Env.Find("claude") }

// claudeFlags ask for one answer with no tool, hook, MCP server, CLAUDE.md, memory or saved transcript.
// --bare would do as much, but it also hides a subscription's login.
func (c Client) claudeFlags(schema string) []string {
	flags := []string{
		"-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--no-session-persistence", "--system-prompt", "You answer one request about the notes of a software project.",
		"--settings", `{"verbose":false}`, "--output-format", "json",
	}
	if c.Model != "" {
		flags = append(flags, "--model="+c.Model)
	}
	if schema != "" {
		flags = append(flags, "--json-schema", strings.Join(strings.Fields(schema), " "))
	}
	return flags
}

// claudeResult is what `claude -p --output-format json` prints.
type claudeResult struct {
	Type       string          `json:"type"`
	Failed     bool            `json:"is_error"`
	APIStatus  int             `json:"api_error_status"`
	Text       string          `json:"result"`
	Errors     []string        `json:"errors"`
	Structured json.RawMessage `json:"structured_output"`
	Cost       float64         `json:"total_cost_usd"`
}

func (c Client) askClaude(ctx context.Context, question Question) (Answer, error) {
	out := c.run(exec.CommandContext(ctx, c.claude(), c.claudeFlags(question.Schema)...), question.Prompt)
	var result claudeResult
	for _, object := range Objects[claudeResult](out.stdout) {
		if object.Type == "result" {
			result = object
		}
	}
	answer := Answer{Text: result.Text, Cost: result.Cost}
	switch {
	case result.Type == "" && strings.Contains(out.stdout+out.stderr, "unknown option"):
		return answer, fmt.Errorf("this Claude Code is too old to be called safely (%s); run `claude update`",
			oneLine(out.stdout+out.stderr))
	case result.Type == "":
		out.err = cmp.Or(out.err, errors.New("no result"))
		return answer, explain(out.cause(), 0)
	case result.Failed || out.err != nil:
		cause := cmp.Or(result.Text, strings.Join(result.Errors, "; "), out.cause())
		return answer, explain(oneLine(cause), result.APIStatus)
	case len(result.Structured) > 0:
		answer.Text = string(result.Structured)
	}
	return answer, nil
}

// explain adds the next step to Claude Code's own reason.
func explain(cause string, status int) error {
	lower := strings.ToLower(cause)
	switch {
	case status == http.StatusUnauthorized || strings.Contains(lower, "/login") || strings.Contains(lower, "logged in"):
		return fmt.Errorf("Claude Code is not logged in (%s); run `claude`, then /login", cause)
	case strings.Contains(lower, "too long"):
		return fmt.Errorf("the request is too large for the model (%s); lower deep_max_tokens", cause)
	case status == http.StatusTooManyRequests || strings.Contains(lower, "limit"):
		return fmt.Errorf("Claude Code has reached a limit (%s); try again later", cause)
	}
	return fmt.Errorf("Claude Code failed (%s); try again, or see whether `claude -p hello` works", cause)
}
