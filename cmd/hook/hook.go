// Package hook answers Claude Code's hook events. It never fails: whatever goes
// wrong is logged for `memtend doctor`, and the conversation goes on without it.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memtend/cmd/report"
	"memtend/config"
	"memtend/core"
	"memtend/core/capture"
	"memtend/core/llm"
)

const (
	maxInput = 32 << 20
	// deadline is within the time-out that setup installs; work stops early enough to answer by then.
	deadline = 4 * time.Second
	patience = 3 * time.Second
)

// event is what Claude Code writes to standard input.
type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`
}

// reply is what it reads back.
type reply struct {
	ToUser  string `json:"systemMessage,omitempty"`
	ToModel struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Run answers one event, within the deadline.
func Run(env config.Environment, args []string, in io.Reader, out io.Writer) {
	if env.Get(llm.NoHooks) != "" {
		return
	}
	if len(args) > 0 {
		capture.LogFailure(env, "hook",
			fmt.Sprintf("it takes no arguments, so %q was ignored; run `memtend setup` again", args))
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	answered := make(chan reply, 1)
	go func() { answered <- answer(ctx, env, in) }()
	select {
	case r := <-answered:
		if r != (reply{}) {
			_ = report.JSON(out, r) // nobody is left to tell
		}
	case <-time.After(deadline):
		capture.LogFailure(env, "hook", "no answer within "+deadline.String()+"; the next one catches up")
	}
}

func answer(ctx context.Context, env config.Environment, in io.Reader) (r reply) {
	e := event{Name: "hook"}
	defer func() {
		if cause := recover(); cause != nil {
			capture.LogFailure(env, e.Name,
				fmt.Sprintf("memtend has a bug; please report it: %v\n%s", cause, debug.Stack()))
		}
	}()
	text := transform.NewReader(io.LimitReader(in, maxInput), unicode.BOMOverride(transform.Nop))
	err := json.NewDecoder(text).Decode(&e)
	if err != nil {
		err = fmt.Errorf("standard input is not a hook event (%w); only Claude Code should run this command", err)
	} else if r, err = e.handle(ctx, env); r.ToModel.Context != "" {
		r.ToModel.Event = e.Name
	}
	if err != nil {
		capture.LogFailure(env, e.Name, err.Error())
	}
	return r
}

func (e event) handle(ctx context.Context, env config.Environment) (r reply, err error) {
	// The event's directory follows a shell's cd, which may lead into another project.
	env.WorkDir = env.Abs(cmp.Or(env.Get("CLAUDE_PROJECT_DIR"), e.Dir))
	curator, err := core.Open(ctx, env, core.Options{Early: true})
	if err != nil || curator.HooksOff() {
		return r, err
	}
	switch e.Name {
	case "SubagentStart":
		r.ToModel.Context, err = e.subagent(ctx, curator)
	case "SessionStart":
		return e.start(ctx, curator)
	case "UserPromptSubmit":
		r.ToModel.Context, err = e.prompt(ctx, curator)
	case "Stop", "PreCompact":
		err = e.capture(ctx, curator)
	case "SessionEnd":
		err = errors.Join(e.capture(ctx, curator), curator.CountReads(ctx))
	}
	return r, err
}

func (e event) capture(ctx context.Context, curator *core.Curator) error {
	if e.Session == "" || e.Transcript == "" {
		return errors.New("the event has no session_id or no transcript_path, so nothing was captured")
	}
	return capture.OpenSessions(curator.Env).Resume(ctx, e.Session, func(conversation *capture.Conversation) error {
		reading, cancel := context.WithTimeout(ctx, patience/2)
		defer cancel()
		err := conversation.Follow(reading, curator.Env.Abs(e.Transcript), curator.Env.Now())
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a conversation in which nothing was said has no file
		} else if err != nil {
			return err
		}
		loaded, err := curator.Load(ctx)
		if err == nil {
			_, err = loaded.Capture.Store(ctx, capture.Gain{Conversation: conversation, Ended: e.Name != "Stop"})
		}
		return err
	})
}
