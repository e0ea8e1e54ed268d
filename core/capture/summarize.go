package capture

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
)

// Summarize asks a model what in a redacted conversation is worth keeping. It calls sending first, with the
// prompt's size.
func Summarize(
	ctx context.Context, model llm.Client, conversation string, sending func(chars int),
) ([]Candidate, error) {
	const longestConversation, longestEntry, mostEntries = 200 << 10, 2000, 20
	if err := model.Ready(); err != nil {
		return nil, err
	}
	ending := conversation[max(0, len(conversation)-longestConversation):]
	question := llm.Prompt("summarize.txt") + strings.ToValidUTF8(ending, "")
	sending(utf8.RuneCountInString(question))
	said, err := model.Ask(ctx, llm.Question{Prompt: question})
	var candidates []Candidate
	for _, answer := range llm.Objects[struct{ Kind, Content string }](said.Text) {
		text := strings.TrimSpace(secret.Redact(answer.Content))
		knownKind := answer.Kind != memory.KindSummary && slices.Contains(store.Kinds, answer.Kind)
		if text != "" && len(text) <= longestEntry && knownKind && len(candidates) < mostEntries {
			candidates = append(candidates, Candidate{Kind: Kind(answer.Kind), Text: text, Time: model.Env.Now()})
		}
	}
	return candidates, err
}
