package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// quietFor is how long work runs before it earns a progress bar.
const quietFor = 200 * time.Millisecond

// job is a kind of background work of which only the newest run counts.
type job struct {
	run         int
	cancel      context.CancelFunc // nil while idle
	done, total int                // progress; total is 0 until there is some to show
}

// jobFinishedMsg carries what to do, back in Update, with a run's result.
type jobFinishedMsg struct {
	job  *job
	run  int
	then func() tea.Cmd
}

type jobProgressedMsg struct {
	job              *job
	run, done, total int
	next             tea.Cmd
}

func (j *job) running() bool { return j.cancel != nil }

// stop cancels the current run; its result will be dropped.
func (j *job) stop() {
	if j.running() {
		j.cancel()
	}
	*j = job{run: j.run + 1}
}

// start runs work in place of the job's current run. work is off the main loop,
// so it may use only copies and immutable values; then is back on it.
func start[T any](j *job, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	j.stop()
	ctx, cancel := context.WithCancel(context.Background())
	j.cancel = cancel
	run := j.run
	return func() tea.Msg {
		result, err := work(ctx)
		return jobFinishedMsg{j, run, func() tea.Cmd { return then(result, err) }}
	}
}

// progress is how long work reports how far it is.
type progress = func(done, total int)

// startLong is start for work that reports its progress.
func startLong[T any](j *job, work func(context.Context, progress) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	steps, ended := make(chan [2]int, 1), make(chan struct{})
	cmd := start(j, func(ctx context.Context) (T, error) {
		defer close(ended)
		began := time.Now()
		return work(ctx, func(done, total int) {
			if time.Since(began) < quietFor {
				return
			}
			select {
			case steps <- [2]int{done, total}:
			default: // the screen has not drawn the last step yet
			}
		})
	}, then)
	run := j.run
	var listen tea.Cmd
	listen = func() tea.Msg {
		select {
		case step := <-steps:
			return jobProgressedMsg{j, run, step[0], step[1], listen}
		case <-ended:
			return nil
		}
	}
	return tea.Batch(cmd, listen)
}

func (msg jobFinishedMsg) deliver() tea.Cmd {
	if msg.run != msg.job.run {
		return nil
	}
	msg.job.stop()
	return msg.then()
}

func (msg jobProgressedMsg) deliver() tea.Cmd {
	if msg.run != msg.job.run {
		return nil
	}
	msg.job.done, msg.job.total = msg.done, msg.total
	// Fast work reports far more often than is worth drawing.
	return tea.Tick(quietFor/4, func(time.Time) tea.Msg { return msg.next() })
}
