package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/pane"
)

const (
	loadJob   pane.JobName = "load"
	surveyJob pane.JobName = "survey"
	checkJob  pane.JobName = "check"
	indexJob  pane.JobName = "index"
)

// loader keeps the State up with memory. Entries are shown at once, and what takes longer follows.
type loader struct {
	running  func(pane.JobName) bool
	watcher  *watcher                 // nil in tests that reload by hand
	reviewed map[string]*core.Curator // those whose changes were listed, by project or for all
	// settling says that the load under way follows a key, so later keys wait for it.
	settling bool
	// rebundle says that the first bundle, still being made, will be out of date.
	rebundle bool
}

type (
	catalogLoadedMsg struct{ loaded *core.Loaded }
	surveyedMsg      struct{ survey *pane.Survey }
	indexedMsg       struct{}
	firstCheckedMsg  struct{ findings []memory.Finding }
	checkedMsg       struct {
		findings []memory.Finding
		trouble  []memory.Message // what git could not answer
	}
)

// update returns the next State, and the work that follows from it.
func (l *loader) update(s pane.State, msg tea.Msg) (pane.State, tea.Msg) {
	switch msg := msg.(type) {
	case pane.ProjectChosenMsg:
		return s.In(msg.Curator), pane.MemoryChangedMsg{}
	case pane.MemoryChangedMsg:
		l.settling = true
		return s, load(s, l.watcher)
	case pane.FilesChangedMsg:
		return s, load(s, l.watcher)
	case catalogLoadedMsg:
		earlier := s.Loaded
		s.Loaded = msg.loaded
		s.Findings = s.Findings.Without(func(f memory.Finding) bool {
			return msg.loaded.Check.Outdates(f, earlier.Catalog)
		})
		checking := runCheck(s)
		if !s.Findings.Ready() {
			checking = runFirstCheck(s)
		}
		return s, pane.Batch{pane.MakeBundle(s), survey(s, earlier == nil), pane.LoadedMsg{}, checking, index(s)}
	case surveyedMsg:
		scope := s.Loaded.Project.Key
		if s.Loaded.All {
			scope = ""
		}
		s.Survey, l.reviewed[scope] = msg.survey, s.Curator
	case pane.ChangeSeenMsg:
		s.Seen = s.Seen.With(msg)
	case pane.FindingsChangedMsg:
		if s.Loaded != nil { // else a check follows the load
			return s, runCheck(s)
		}
	case firstCheckedMsg:
		s.Findings = pane.FirstFindings(msg.findings)
		return s, runCheck(s)
	case checkedMsg:
		next := pane.Batch{l.remakeBundle(s)}            // which marks what was found
		if len(msg.trouble) > 0 && !s.Findings.Ready() { // once for each project
			next = append(next, pane.Warn(s.Language.Say(msg.trouble[0])))
		}
		s.Findings = s.Findings.Replaced(msg.findings)
		return s, next
	case indexedMsg: // what was answered from a part of the index is asked again
		meaning := s.Curator.Meaning.Status()
		s.MeaningOn, s.MeaningFailed = meaning.On, meaning.Problem != nil
		next := pane.Batch{pane.LoadedMsg{}, l.remakeBundle(s)}
		if s.MeaningFailed {
			next = append(next, pane.Warn(s.T("Using words only: %s", s.Problem(meaning.Problem))))
		}
		return s, next
	case pane.ChoicesChangedMsg:
		s.Choices = &msg.Choices
		return s, pane.MakeBundle(s)
	case pane.BundleMadeMsg:
		s.Bundle = msg.Bundle
		if l.rebundle {
			return s, l.remakeBundle(s)
		}
	}
	return s, nil
}

// remakeBundle lets the first bundle finish, since starting it over would leave its rows empty for longer.
func (l *loader) remakeBundle(s pane.State) tea.Msg {
	l.rebundle = s.Bundle == nil && l.running(pane.BundleJob)
	if l.rebundle {
		return nil
	}
	return pane.MakeBundle(s)
}

// noteIfSettled lets the keys go on once the rows that they act on are there. Findings may still follow.
func (l *loader) noteIfSettled() {
	l.settling = l.settling && (l.running(loadJob) || l.running(surveyJob) || l.running(pane.BundleJob))
}

// watch waits for the next change on disk.
func (l *loader) watch() tea.Cmd {
	if l.watcher == nil {
		return nil
	}
	return l.watcher.wait
}

// endReviews ends the review of each project whose changes were shown.
func (l *loader) endReviews(ctx context.Context, seen *pane.Seen) (err error) {
	for _, curator := range l.reviewed {
		err = errors.Join(err, curator.EndReview(ctx, seen.Has))
	}
	return err
}

func load(s pane.State, watcher *watcher) tea.Msg {
	return pane.JobRequestedMsg{Name: loadJob, Work: func(ctx context.Context, _ pane.Progress) tea.Msg {
		loaded, err := s.Curator.Load(ctx)
		if err != nil {
			return pane.Fail(err)
		}
		if watcher != nil {
			err = watcher.follow(loaded.Places)
		}
		if err != nil {
			warning := s.T("Outside changes may not show until you restart: %s", s.Masked(err.Error()))
			return pane.Batch{catalogLoadedMsg{loaded}, pane.Warn(warning)}
		}
		return catalogLoadedMsg{loaded}
	}}
}

func survey(s pane.State, first bool) tea.Msg {
	return pane.JobRequestedMsg{Name: surveyJob, Work: func(ctx context.Context, _ pane.Progress) tea.Msg {
		loaded := s.Loaded
		incoming, err := loaded.Exchange.Offers()
		changes, saveErr := loaded.Review.Changes()
		err = errors.Join(err, saveErr)
		surveyed := surveyedMsg{&pane.Survey{
			Ready: true, Changes: changes, Expiring: loaded.Review.Expiring(), Incoming: incoming,
			Stats:  loaded.Stats(),
			Health: loaded.Sources.Health(ctx, loaded.Catalog), Looked: loaded.Looked(), Deep: loaded.Deep.Status(),
		}}
		var notice tea.Msg
		switch {
		case err != nil:
			notice = pane.Warn(s.Problem(err))
		case first && len(loaded.Warnings) > 0:
			notice = pane.Warn(s.T("Some files could not be read; Health (%s) names them", s.Keys.Key(keys.Health)))
		case first && len(loaded.Entries) > 0 && s.Curator.Meaning.Mention():
			notice = pane.Tell(s.T(
				"Tip: `memtend model pull` adds search by meaning, with a model that runs on this machine"))
		}
		return pane.Batch{surveyed, notice}
	}}
}

// runFirstCheck looks for the findings that need no git, since the first reading of a history may take seconds.
func runFirstCheck(s pane.State) tea.Msg {
	work := func(ctx context.Context, report pane.Progress) tea.Msg {
		findings, err := s.Loaded.Check.Findings(ctx, check.Request{SkipGit: true, Progress: report})
		if err != nil {
			return pane.Warn(s.Problem(err))
		}
		return firstCheckedMsg{findings}
	}
	return pane.JobRequestedMsg{Name: checkJob, Label: s.T("checking"), Work: work}
}

// runCheck looks for findings.
func runCheck(s pane.State) tea.Msg {
	work := func(ctx context.Context, report pane.Progress) tea.Msg {
		var trouble []memory.Message
		findings, err := s.Loaded.Check.Findings(ctx, check.Request{
			Progress: report, Trouble: func(message memory.Message) { trouble = append(trouble, message) },
		})
		if err != nil {
			return pane.Warn(s.Problem(err))
		}
		return checkedMsg{findings, trouble}
	}
	return pane.JobRequestedMsg{Name: checkJob, Label: s.T("checking"), Work: work}
}

func index(s pane.State) tea.Msg {
	work := func(ctx context.Context, report pane.Progress) tea.Msg {
		if err := s.Loaded.Recall.Prepare(ctx, report); err != nil {
			return pane.Warn(s.Problem(err))
		}
		return indexedMsg{}
	}
	return pane.JobRequestedMsg{Name: indexJob, Label: s.T("indexing"), Work: work}
}
