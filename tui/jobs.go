package tui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"memtend/tui/draw"
	"memtend/tui/pane"
)

// quietFor is how long work runs before it earns a spinner.
const quietFor = 200 * time.Millisecond

// jobs is the work that is running off the main loop, at most one job of each name.
type jobs struct {
	all     []*job // oldest first
	spinner spinner.Model
}

type job struct {
	pane.JobRequestedMsg
	cancel      context.CancelFunc
	began       time.Time
	done, total atomic.Int64
}

type jobFinishedMsg struct {
	job    *job
	result tea.Msg
}

func (j *jobs) start(request pane.JobRequestedMsg) tea.Cmd {
	j.stop(func(other *job) bool { return other.Name == request.Name })
	ctx, cancel := context.WithCancel(context.Background())
	started := &job{JobRequestedMsg: request, cancel: cancel, began: time.Now()}
	j.all = append(j.all, started)
	work := func() tea.Msg {
		return jobFinishedMsg{started, request.Work(ctx, func(done, total int) {
			started.done.Store(int64(done))
			started.total.Store(int64(total))
		})}
	}
	if request.Label == "" {
		return work
	}
	return tea.Batch(work, j.spinner.Tick)
}

// finish returns a job's result, or nil if the job was stopped.
func (j *jobs) finish(msg jobFinishedMsg) tea.Msg {
	if !slices.Contains(j.all, msg.job) {
		return nil
	}
	j.stop(func(other *job) bool { return other == msg.job })
	return msg.result
}

func (j *jobs) stop(chosen func(*job) bool) {
	for _, running := range j.all {
		if chosen(running) {
			running.cancel()
		}
	}
	j.all = slices.DeleteFunc(j.all, chosen)
}

func (j *jobs) running(name pane.JobName) bool {
	return slices.ContainsFunc(j.all, func(other *job) bool { return other.Name == name })
}

// spin turns the spinner, which also redraws progress. It stops with the last job, so an idle screen uses no CPU.
func (j *jobs) spin(msg tea.Msg) (next tea.Cmd) {
	if len(j.all) > 0 {
		j.spinner, next = j.spinner.Update(msg)
	}
	return next
}

// view shows the newest of the jobs that take long, or nothing.
func (j *jobs) view(s pane.State) string {
	for _, running := range slices.Backward(j.all) {
		if running.Label == "" || time.Since(running.began) < quietFor {
			continue
		}
		line := s.Theme.Accent.Render(j.spinner.View()) + s.Theme.Muted.Render(" "+running.Label)
		if done, total := int(running.done.Load()), int(running.total.Load()); total > 0 {
			percent := s.Theme.Muted.Render(" " + draw.Number(100*done/total) + "%")
			line += " " + draw.Progress(s.Theme, done, total, meterCells) + percent
		}
		return line
	}
	return ""
}
