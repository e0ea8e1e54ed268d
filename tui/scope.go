package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/catalog"
	"memtend/core/check"
	"memtend/core/exchange"
	"memtend/core/meaning"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/core/setup"
	"memtend/tui/keys"
)

// scope is the memory on screen.
type scope struct {
	curator  *core.Curator
	loaded   *core.Loaded // nil until the first load
	findings findingSet
	survey   survey
	meaning  meaning.Status
	// settling says that the load under way follows a key, so later keys wait for it.
	settling bool
}

// survey is what Review and Health show besides findings.
type survey struct {
	changes review.Changes
	offers  []exchange.Offer
	health  catalog.Health
	stats   catalog.Stats
	looked  []setup.Check
}

// jobs are the kinds of background work.
type jobs struct {
	load, survey, check, prepare, search, bundle, change, judge, page job
}

func (s *screen) entry(id string) *memory.Entry {
	if s.loaded == nil {
		return nil
	}
	return s.loaded.ByID(id)
}

func (s *screen) scopeName() string {
	if s.loaded != nil && s.loaded.All {
		return s.t("all projects")
	}
	return s.curator.Project().Name
}

// load reads memory again. The entries are shown at once, and what takes longer follows.
func (s *screen) load() tea.Cmd {
	curator, watcher := s.curator, s.watcher
	return start(&s.jobs.load, func(ctx context.Context) (*core.Loaded, error) {
		loaded, err := curator.Load(ctx)
		if err == nil && watcher != nil {
			watcher.follow(loaded.Places)
		}
		return loaded, err
	}, func(loaded *core.Loaded, err error) tea.Cmd {
		if err != nil {
			return s.fail(err)
		}
		earlier := s.loaded
		s.loaded = loaded
		s.findings = s.findings.without(func(f memory.Finding) bool { return loaded.Check.Outdates(f, earlier.Catalog) })
		s.revision++
		return tea.Batch(s.makeBundle(), s.takeSurvey(earlier == nil), s.runSearch(), s.check(true), s.buildIndex())
	})
}

func (s *screen) takeSurvey(first bool) tea.Cmd {
	curator, loaded, mention := s.curator, s.loaded, false
	return start(&s.jobs.survey, func(ctx context.Context) (survey, error) {
		mention = first && len(loaded.Entries) > 0 && curator.Meaning.Mention()
		offers, err := loaded.Exchange.Offers()
		changes, saveErr := loaded.Review.Changes()
		return survey{changes, offers, loaded.Sources.Health(ctx, loaded.Catalog), loaded.Stats(), loaded.Looked()}, errors.Join(err, saveErr)
	}, func(taken survey, err error) tea.Cmd {
		s.survey, s.reviewed[loaded.Project.Key] = taken, curator
		s.revision++
		switch {
		case err != nil:
			return s.warn(s.masked(err.Error()))
		case first && len(loaded.Warnings) > 0:
			return s.warn(s.t("Some files could not be read; Health (%s) names them", s.keys.Key(keys.Health)))
		case mention:
			return s.tell(s.t("Tip: `memtend model pull` adds search by meaning, with a model that runs on this machine"))
		}
		return nil
	})
}

// check looks for findings. An early check does not wait for vectors.
func (s *screen) check(early bool) tea.Cmd {
	loaded := s.loaded
	return startLong(&s.jobs.check, func(ctx context.Context, report progress) (findingSet, error) {
		findings, err := loaded.Check.Findings(ctx, check.Request{Early: early, Progress: report})
		return sortOut(findings), err
	}, func(findings findingSet, err error) tea.Cmd {
		if err != nil {
			return s.warn(s.masked(err.Error()))
		}
		s.findings, s.meaning = findings, s.curator.Meaning.Status()
		s.revision++
		return s.checkByMeaning(early)
	})
}

// checkByMeaning follows an early check, once the entries' vectors are built.
func (s *screen) checkByMeaning(due bool) tea.Cmd {
	if !due || !s.meaning.On || s.meaning.Problem != nil || s.jobs.prepare.running() {
		return nil
	}
	return s.check(false)
}

// buildIndex works in the background, and then asks again what was answered from a part of the index.
func (s *screen) buildIndex() tea.Cmd {
	loaded := s.loaded
	return startLong(&s.jobs.prepare, func(ctx context.Context, report progress) (struct{}, error) {
		return struct{}{}, loaded.Recall.Prepare(ctx, report)
	}, func(_ struct{}, err error) tea.Cmd {
		if s.meaning = s.curator.Meaning.Status(); err != nil {
			return s.warn(s.masked(err.Error()))
		}
		if s.meaning.Problem != nil {
			s.warn(s.t("Using words only: %s", s.masked(s.meaning.Problem.Error())))
		}
		return tea.Batch(s.runSearch(), s.makeBundle(), s.checkByMeaning(!s.jobs.check.running()))
	})
}

// longJob returns the work that has earned a progress bar, if any has.
func (s *screen) longJob() (label string, running *job) {
	switch {
	case s.jobs.judge.total > 0:
		return s.t("asking"), &s.jobs.judge
	case s.jobs.prepare.total > 0:
		return s.t("indexing"), &s.jobs.prepare
	case s.jobs.check.total > 0:
		return s.t("checking"), &s.jobs.check
	}
	return "", nil
}
