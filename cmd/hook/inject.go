package hook

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/capture"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/secret"
	"memtend/tui/lang"
)

// start gives the sticky entries, then where work stopped, then a few that Claude Code would not mention.
func (e event) start(ctx context.Context, curator *core.Curator) (r reply, err error) {
	loaded, err := curator.Load(ctx)
	if err != nil {
		return r, err
	}
	conversation := recall.Conversation{Session: e.Session, Compacted: e.Source == "compact"}
	if e.Source == "resume" || e.Source == "fork" {
		conversation = capture.OpenSessions(curator.Env).Given(e.Session)
		conversation.Resumed = true
	}
	if e.Source != "compact" {
		r.ToUser = waiting(ctx, curator, loaded) // first, so that bundles can mark what it finds
		err = loaded.Review.Start()
	}
	made, bundleErr := loaded.Recall.AtStart(ctx, conversation, loaded.Sources.MainIndex(loaded.Catalog))
	if bundleErr != nil {
		return r, bundleErr
	}
	r.ToModel.Context = made.Text
	gift := capture.Gift{Afresh: e.Source == "compact" || e.Source == "clear"}
	return r, errors.Join(err, e.note(loaded, gift, made), curator.Meaning.Status().Problem)
}

// waiting tells the person what waits for them: proposals, and likely findings if they are known in time.
func waiting(ctx context.Context, curator *core.Curator, loaded *core.Loaded) string {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	found := make(chan []memory.Finding, 1)
	go func() {
		findings, _ := loaded.Check.Findings(ctx, check.Request{})
		found <- slices.DeleteFunc(findings, func(f memory.Finding) bool { return f.Confidence != memory.Likely })
	}()
	var likely []memory.Finding
	select {
	case likely = <-found:
	case <-ctx.Done():
	}
	proposed := slices.DeleteFunc(loaded.Live(), func(e *memory.Entry) bool { return e.Status != memory.Proposed })
	messages := notice(len(likely), len(proposed))
	if len(messages) == 0 {
		return ""
	}
	language, _ := lang.Load(curator.Env, curator.Settings.Language) // English is better than no notice
	var sentences []string
	for _, message := range messages {
		sentences = append(sentences, language.Say(message))
	}
	return strings.ReplaceAll(strings.Join(sentences, " "), "。 ", "。")
}

func notice(likely, proposed int) (sentences []memory.Message) {
	if likely > 0 {
		sentences = append(sentences, memory.Say("Likely problems in this project's memory: %s.", strconv.Itoa(likely)))
	}
	if proposed > 0 {
		sentences = append(sentences,
			memory.Say("Proposed entries that wait for your yes: %s.", strconv.Itoa(proposed)))
	}
	if len(sentences) == 0 {
		return nil
	}
	return append(sentences, memory.Say("Run `memtend` to review them."))
}

// prompt gives the entries that bear on a prompt and that the conversation has not had.
func (e event) prompt(ctx context.Context, curator *core.Curator) (string, error) {
	loaded, err := curator.Load(ctx)
	if err != nil {
		return "", err
	}
	conversation, pasted := loaded.Recall.WithPasted(capture.OpenSessions(curator.Env).Given(e.Session), e.Prompt)
	made, err := loaded.Recall.ForTask(ctx, conversation, secret.StripPrivate(capture.Typed(e.Prompt)))
	if err != nil {
		return "", err
	}
	if made.Text != "" || len(pasted) > 0 {
		err = e.note(loaded, capture.Gift{Forms: pasted}, made)
	}
	return made.Text, errors.Join(err, loaded.Recall.CountUse(made), curator.Meaning.Status().Problem)
}

func (e event) subagent(ctx context.Context, curator *core.Curator) (string, error) {
	loaded, err := curator.Load(ctx)
	if err != nil {
		return "", err
	}
	made, err := loaded.Recall.ForSubagent(ctx)
	if err != nil || made.Text == "" {
		return "", err
	}
	return made.Text, e.note(loaded, capture.Gift{Subagent: true}, made)
}

// note writes a bundle into the conversation's ledger.
func (e event) note(loaded *core.Loaded, gift capture.Gift, made *bundle.Bundle) error {
	gift.Time, gift.Project, gift.Chars = loaded.Now.UTC(), loaded.Project.Key, made.Chars
	if gift.Forms == nil {
		gift.Forms = map[string]bundle.Form{}
	}
	for _, item := range made.Included {
		gift.Forms[item.Entry.ID] = item.Form
	}
	return capture.OpenSessions(loaded.Sources.Env).Give(e.Session, gift)
}
