package recall

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"memtend/core/bundle"
	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

const (
	// maxHookUnits is the most that Claude Code passes on from one hook.
	maxHookUnits = 10000
	// embedPatience is how long a prompt waits for its vector before it goes on with words alone.
	embedPatience = 500 * time.Millisecond
)

// Conversation is what a hook knows of the conversation that it speaks into. The zero value is a new one.
type Conversation struct {
	Session   string
	Given     map[string]bundle.Form // by entry id
	Spent     int                    // of its budget
	Resumed   bool                   // it still holds its own story
	Compacted bool                   // it has lost its own story, and what it was given
}

func (f *Finder) hookRequest(task string, conversation Conversation, wanted func(*memory.Entry) bool) Request {
	request := f.Request(task)
	request.Early, request.EmbedPatience, request.session = true, embedPatience, conversation.Session
	request.Unasked, request.Given, request.UTF16 = true, conversation.Given, true
	request.MaxChars = min(request.MaxChars, maxHookUnits, f.catalog.Settings.MaxHookChars-conversation.Spent)
	request.Allow = func(entry *memory.Entry) bool {
		saidHere := entry.Session != "" && entry.Session == conversation.Session && !conversation.Compacted
		return f.Shows(Hook, entry) && (entry.Sticky || !saidHere) && wanted(entry)
	}
	return request
}

// AtStart bundles the sticky entries, then where work stopped, then a few entries that Claude Code would not
// mention. index is the one that it loads, or nil. It changes nothing.
func (f *Finder) AtStart(ctx context.Context, conversation Conversation, index *catalog.Index) (*bundle.Bundle, error) {
	loads := func(pointer memory.Pointer) bool {
		if !claudecode.IsIndex(pointer.Path) { // a hub loads only on demand
			return false
		}
		return index == nil || pointer.Path != index.Path || index.Cut == 0 || pointer.Line < index.Cut
	}
	request := f.hookRequest("", conversation, func(entry *memory.Entry) bool {
		return entry.Sticky || entry.Kind != memory.KindSummary && !slices.ContainsFunc(entry.Pointers, loads)
	})
	request.continued = conversation.Resumed || conversation.Compacted
	if own := f.catalog.Summary(conversation.Session); own != nil && conversation.Compacted && !conversation.Resumed {
		request.Lead = []*memory.Entry{own}
	}
	return f.Bundle(ctx, request)
}

// ForSubagent bundles the sticky entries, since a subagent sees nothing that its conversation was given.
func (f *Finder) ForSubagent(ctx context.Context) (*bundle.Bundle, error) {
	request := f.hookRequest("", Conversation{}, func(entry *memory.Entry) bool { return entry.Sticky })
	request.continued = true
	return f.Bundle(ctx, request)
}

// WithPasted adds to what a conversation has been given the bundles that were pasted into a prompt.
func (f *Finder) WithPasted(conversation Conversation, prompt string) (Conversation, map[string]bundle.Form) {
	pasted := bundle.Holds(prompt, f.catalog.Entries)
	maps.DeleteFunc(pasted, func(id string, form bundle.Form) bool { return form <= conversation.Given[id] })
	given := map[string]bundle.Form{}
	maps.Copy(given, conversation.Given)
	maps.Copy(given, pasted)
	conversation.Given = given
	return conversation, pasted
}

// ForTask bundles the entries that bear on a prompt's task and that the conversation has not had.
// Sticky entries alone are no reason to speak.
func (f *Finder) ForTask(ctx context.Context, conversation Conversation, task string) (*bundle.Bundle, error) {
	if strings.TrimSpace(task) == "" {
		return &bundle.Bundle{}, nil
	}
	made, err := f.Bundle(ctx, f.hookRequest(task, conversation, func(entry *memory.Entry) bool {
		return entry.Kind != memory.KindSummary || entry.Session != conversation.Session && !entry.Idle &&
			entry.Worktree == f.catalog.Project.WorktreeName()
	}))
	if err == nil && !slices.ContainsFunc(made.Included, func(item bundle.Item) bool { return !item.Entry.Sticky }) {
		made = &bundle.Bundle{}
	}
	return made, err
}
