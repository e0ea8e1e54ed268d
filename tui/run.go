package tui

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"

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
	s.loader.watcher = newWatcher(curator.Env)
	defer s.loader.watcher.close()
	// A terminal that is closed ends the review too, so that what was seen stays seen.
	attached, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	_, err = tea.NewProgram(s, tea.WithContext(attached), tea.WithFPS(framesPerSecond),
		tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithEnvironment(curator.Env.Vars)).Run()
	s.jobs.stop(func(running *job) bool { return running.Name != pane.Foreground }) // that one may be writing
	if errors.Is(err, tea.ErrInterrupted) {
		err = nil
	}
	return s.outcome, errors.Join(err, s.loader.endReviews(ctx, s.state.Seen))
}
