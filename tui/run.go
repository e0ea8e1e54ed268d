package tui

import (
	"context"
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"
	"github.com/fsnotify/fsnotify"

	"memtend/core"
	"memtend/tui/pane"
)

// framesPerSecond is the most that Bubble Tea allows. At its default of 60, a frame waits longer than a search takes.
const framesPerSecond = 120

// Options say where the screen runs.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Program is this binary's absolute path, which connecting Claude Code needs.
	Program string
	// Piped makes the copy key hand the bundle back and quit.
	Piped bool
}

// Outcome is what the person asked for on leaving.
type Outcome = pane.FinishedMsg

// Run shows the curator until the person quits.
func Run(ctx context.Context, curator *core.Curator, options Options) (Outcome, error) {
	s, err := newScreen(curator, options)
	if err != nil {
		return Outcome{}, err
	}
	if files, err := fsnotify.NewWatcher(); err == nil { // without one, only the person's own changes show
		defer files.Close()
		s.loader.watcher = &watcher{files}
	}
	_, err = tea.NewProgram(s, tea.WithContext(ctx), tea.WithFPS(framesPerSecond),
		tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithEnvironment(curator.Env.Vars)).Run()
	s.jobs.stop(func(running *job) bool { return running.Name != pane.Foreground }) // that one may be writing
	if err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return Outcome{}, err
	}
	return s.outcome, s.loader.endReviews(ctx)
}
