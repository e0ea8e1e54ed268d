package tui

import (
	"context"
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"
	"github.com/fsnotify/fsnotify"

	"memtend/core"
	"memtend/tui/widget"
)

// framesPerSecond is the most that Bubble Tea allows. At its default of 60, a frame waits longer than a search takes.
const framesPerSecond = 120

// Options say where the screen runs.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Piped makes the copy key hand the bundle back and quit.
	Piped bool
}

// Outcome is what the person asked for on leaving.
type Outcome struct {
	Bundle string // to write to standard output
	Demo   bool
}

// Run shows the curator until the person quits.
func Run(ctx context.Context, curator *core.Curator, options Options) (Outcome, error) {
	s, err := newScreen(curator, options)
	if err != nil {
		return Outcome{}, err
	}
	if files, err := fsnotify.NewWatcher(); err == nil { // without one, only the person's own changes show
		defer files.Close()
		s.watcher = &watcher{files}
	}
	_, err = tea.NewProgram(s, tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithEnvironment(curator.Env.Vars)).Run()
	if err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return Outcome{}, err
	}
	return s.outcome, s.finish(ctx)
}

func newScreen(curator *core.Curator, options Options) (*screen, error) {
	look, err := newLook(curator.Env, curator.Settings)
	if err != nil {
		return nil, err
	}
	s := &screen{look: look, scope: scope{curator: curator, settling: true}, options: options, handOver: tea.ExecProcess, revision: 1, reviewed: map[string]*core.Curator{}}
	task := widget.NewField("")
	s.panes = []*pane{
		reviewPane: {list: s.listReview, input: s.taskInput(task, true), offers: s.reviewOffers},
		searchPane: s.newSearchPane(),
		pairsPane:  {list: s.listPairs},
		stalePane:  {list: s.listStale},
		bundlePane: {list: s.listBundle, input: s.taskInput(task, false)},
		healthPane: {list: s.listHealth},
	}
	return s, nil
}

// finish ends the review of each project whose changes were shown.
func (s *screen) finish(ctx context.Context) (err error) {
	for _, job := range []*job{&s.jobs.load, &s.jobs.survey, &s.jobs.check, &s.jobs.prepare, &s.jobs.judge} {
		job.stop()
	}
	for _, curator := range s.reviewed {
		err = errors.Join(err, curator.EndReview(ctx))
	}
	return err
}
