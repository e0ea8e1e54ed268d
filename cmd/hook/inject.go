package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/secret"
)

// embedPatience is how long a prompt waits for its vector before it goes on with words alone.
const embedPatience = 500 * time.Millisecond

// request asks for a bundle that fits a hook, of entries that Claude lacks and that the user has let in.
func request(catalog *core.Catalog, task string, wanted func(*memory.Entry) bool) core.RecallRequest {
	request := catalog.RecallRequest(task)
	request.Early, request.UTF16, request.MaxChars, request.EmbedPatience = true, true, min(request.MaxChars, maxUnits), embedPatience
	request.Allow = func(entry *memory.Entry) bool {
		return !entry.Preloaded && (!entry.InRepo || catalog.Settings.TrustRepo) && wanted(entry)
	}
	return request
}

// start gives the sticky entries, then where work stopped, then the freshest that Claude Code would not mention.
func (e event) start(ctx context.Context, curator *core.Curator) (r reply, err error) {
	catalog, err := curator.Load(ctx)
	if err != nil {
		return r, err
	}
	sessions := capture.OpenSessions(curator.Env)
	fresh := freshest(ctx, catalog)
	asked := request(catalog, "", func(entry *memory.Entry) bool { return entry.Sticky || fresh[entry] })
	summary := catalog.Summary("")
	switch e.Source {
	case "compact":
		summary = catalog.Summary(e.Session)
	case "resume", "fork": // the conversation still holds its own story, and what it was given
		summary, asked.Dropped = nil, sessions.Shown(e.Session)
	}
	if summary != nil {
		asked.Lead = []*memory.Entry{summary}
	}
	if r.ToModel.Context, err = e.inject(ctx, curator, catalog, asked, func(bundle.Item) bool { return true }); err != nil || e.Source == "compact" {
		return r, err
	}
	r.ToUser = waiting(ctx, catalog)
	return r, nil
}

// freshest picks a few entries that no line of the loaded index announces.
func freshest(ctx context.Context, catalog *core.Catalog) map[*memory.Entry]bool {
	index := catalog.Health(ctx).Index
	announced := func(pointer memory.Pointer) bool {
		return index == nil || pointer.Path != index.Path || index.Cut == 0 || pointer.Line < index.Cut
	}
	entries := slices.DeleteFunc(catalog.Live(), func(entry *memory.Entry) bool {
		return entry.Status != memory.Active || entry.Sticky || entry.Preloaded || entry.Source == memory.Instructions ||
			entry.Kind == "summary" || slices.ContainsFunc(entry.Pointers, announced)
	})
	slices.SortFunc(entries, bundle.NewestFirst)
	fresh := map[*memory.Entry]bool{}
	for _, entry := range entries[:min(len(entries), 2*catalog.Settings.TopK)] {
		fresh[entry] = true
	}
	return fresh
}

// waiting says how many likely findings there are, if that is known in time. It also starts the record of outside changes.
func waiting(ctx context.Context, catalog *core.Catalog) string {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	found := make(chan []memory.Finding, 1)
	go func() {
		catalog.StartReviews()
		findings, _ := catalog.Findings(ctx, core.CheckRequest{Early: true})
		found <- slices.DeleteFunc(findings, func(f memory.Finding) bool { return f.Confidence != memory.Likely })
	}()
	select {
	case likely := <-found:
		if len(likely) > 0 {
			return fmt.Sprintf("memtend: likely problems in this project's memory: %d. Run `memtend` to review them.", len(likely))
		}
	case <-ctx.Done():
	}
	return ""
}

// prompt gives the entries that bear on a prompt and that the conversation has not had.
func (e event) prompt(ctx context.Context, curator *core.Curator) (string, error) {
	task := strings.TrimSpace(secret.StripPrivate(bundle.Strip(e.Prompt)))
	if task == "" {
		return "", nil
	}
	catalog, err := curator.Load(ctx)
	if err != nil {
		return "", err
	}
	asked := request(catalog, task, func(entry *memory.Entry) bool { return entry.Kind != "summary" || entry.Session != e.Session })
	asked.Dropped = capture.OpenSessions(curator.Env).Shown(e.Session)
	return e.inject(ctx, curator, catalog, asked, func(item bundle.Item) bool { return !item.Entry.Sticky })
}

// inject makes a bundle and, if any item is a reason to send it, notes that the conversation has had it.
func (e event) inject(ctx context.Context, curator *core.Curator, catalog *core.Catalog, asked core.RecallRequest, reason func(bundle.Item) bool) (string, error) {
	made, err := catalog.Recall(ctx, asked)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(made.Included, reason) {
		made = &bundle.Bundle{}
	}
	if made.Text != "" || e.Name == "SessionStart" {
		shown := slices.Concat(asked.Dropped, report.Each(made.Included, func(item bundle.Item) string { return item.Entry.ID }))
		capture.OpenSessions(curator.Env).SetShown(e.Session, shown)
	}
	// Being fresh is no sign of being useful, so only a match counts as a use.
	if asked.Task != "" {
		err = catalog.CountUse(made.Included)
	}
	return made.Text, errors.Join(err, curator.Meaning().Problem)
}
