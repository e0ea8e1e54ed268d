package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"memtend/core/bundle"
	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/claudecode"
)

const (
	// maxHookUnits is the most that Claude Code passes on from one hook.
	maxHookUnits = 10000
	// embedPatience is how long a prompt waits for its vector before it goes on with words alone.
	embedPatience = 500 * time.Millisecond
)

// Conversation is what a hook knows of the conversation that it speaks into.
type Conversation struct {
	Session string
	Shown   []string // the ids of the entries that it has been given
}

func (f *Finder) hookRequest(task string, conversation Conversation, wanted func(*memory.Entry) bool) Request {
	request := f.Request(task)
	request.Early, request.EmbedPatience = true, embedPatience
	request.UTF16, request.MaxChars = true, min(request.MaxChars, maxHookUnits)
	request.Dropped = conversation.Shown
	request.Allow = func(entry *memory.Entry) bool { return f.Shows(Hook, entry) && wanted(entry) }
	return request
}

// AtStart bundles the sticky entries, then a summary if one is given, then the newest entries that
// Claude Code would not mention. index is the one that it loads, or nil.
func (f *Finder) AtStart(ctx context.Context, conversation Conversation, summary *memory.Entry, index *catalog.Index) (
	*bundle.Bundle, error,
) {
	unlisted := f.newestUnlisted(index)
	request := f.hookRequest("", conversation, func(entry *memory.Entry) bool { return entry.Sticky || unlisted[entry] })
	if summary != nil {
		request.Lead = []*memory.Entry{summary}
	}
	return f.Bundle(ctx, request)
}

// newestUnlisted picks a few entries that have no line in the part of the index that loads.
func (f *Finder) newestUnlisted(index *catalog.Index) map[*memory.Entry]bool {
	loads := func(pointer memory.Pointer) bool {
		if !claudecode.IsIndex(pointer.Path) { // a hub loads only on demand
			return false
		}
		return index == nil || pointer.Path != index.Path || index.Cut == 0 || pointer.Line < index.Cut
	}
	entries := slices.DeleteFunc(f.catalog.Live(), func(entry *memory.Entry) bool {
		return entry.Status != memory.Active || entry.Sticky || entry.Preloaded || entry.Traits().Instructs ||
			entry.Kind == memory.KindSummary || slices.ContainsFunc(entry.Pointers, loads)
	})
	slices.SortFunc(entries, bundle.NewestFirst)
	newest := map[*memory.Entry]bool{}
	for _, entry := range entries[:min(len(entries), 2*f.catalog.Settings.TopK)] {
		newest[entry] = true
	}
	return newest
}

// TaskOf is what a prompt asks, without a pasted bundle or private spans.
func TaskOf(prompt string) string {
	return strings.TrimSpace(secret.StripPrivate(bundle.Strip(prompt)))
}

// ForTask bundles the entries that bear on a prompt's task and that the conversation has not had.
// Sticky entries alone are no reason to speak.
func (f *Finder) ForTask(ctx context.Context, conversation Conversation, task string) (*bundle.Bundle, error) {
	made, err := f.Bundle(ctx, f.hookRequest(task, conversation, func(entry *memory.Entry) bool {
		return entry.Kind != memory.KindSummary || entry.Session != conversation.Session
	}))
	if err == nil && !slices.ContainsFunc(made.Included, func(item bundle.Item) bool { return !item.Entry.Sticky }) {
		made = &bundle.Bundle{}
	}
	return made, err
}
