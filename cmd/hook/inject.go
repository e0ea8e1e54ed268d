package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"memtend/cmd/report"
	"memtend/config"
	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/capture"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/core/recall"
)

// start gives the sticky entries, then where work stopped, then the newest that Claude Code would not mention.
func (e event) start(ctx context.Context, curator *core.Curator) (r reply, err error) {
	loaded, err := curator.Load(ctx)
	if err != nil {
		return r, err
	}
	conversation, summary := recall.Conversation{Session: e.Session}, loaded.Summary("")
	switch e.Source {
	case "compact":
		summary = loaded.Summary(e.Session)
	case "resume", "fork": // the conversation still holds its own story, and what it was given
		summary, conversation.Shown = nil, capture.OpenSessions(curator.Env).Shown(e.Session)
	}
	made, err := loaded.Recall.AtStart(ctx, conversation, summary, loaded.Sources.MainIndex(loaded.Catalog))
	if err != nil {
		return r, err
	}
	noteShown(curator.Env, conversation, made)
	r.ToModel.Context = made.Text
	if e.Source != "compact" {
		r.ToUser = waiting(ctx, loaded)
		err = loaded.Review.Start()
	}
	return r, errors.Join(err, curator.Meaning.Status().Problem)
}

// waiting says how many likely findings there are, if that is known in time.
func waiting(ctx context.Context, loaded *core.Loaded) string {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	found := make(chan []memory.Finding, 1)
	go func() {
		findings, _ := loaded.Check.Findings(ctx, check.Request{})
		found <- slices.DeleteFunc(findings, func(f memory.Finding) bool { return f.Confidence != memory.Likely })
	}()
	select {
	case likely := <-found:
		if len(likely) > 0 {
			const notice = "memtend: likely problems in this project's memory: %d. Run `memtend` to review them."
			return fmt.Sprintf(notice, len(likely))
		}
	case <-ctx.Done():
	}
	return ""
}

// prompt gives the entries that bear on a prompt and that the conversation has not had.
func (e event) prompt(ctx context.Context, curator *core.Curator) (string, error) {
	task := recall.TaskOf(e.Prompt)
	if task == "" {
		return "", nil
	}
	loaded, err := curator.Load(ctx)
	if err != nil {
		return "", err
	}
	conversation := recall.Conversation{Session: e.Session, Shown: capture.OpenSessions(curator.Env).Shown(e.Session)}
	made, err := loaded.Recall.ForTask(ctx, conversation, task)
	if err != nil {
		return "", err
	}
	if made.Text != "" {
		noteShown(curator.Env, conversation, made)
	}
	return made.Text, errors.Join(loaded.Recall.CountUse(made), curator.Meaning.Status().Problem)
}

func noteShown(env config.Environment, conversation recall.Conversation, made *bundle.Bundle) {
	ids := report.Each(made.Included, func(item bundle.Item) string { return item.Entry.ID })
	capture.OpenSessions(env).SetShown(conversation.Session, slices.Concat(conversation.Shown, ids))
}
