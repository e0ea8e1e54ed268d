//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"

	"memtend/config"
	"memtend/core"
	"memtend/core/capture"
	"memtend/core/change"
	"memtend/core/recall"
)

// sought is a word of middling frequency: about one note in twenty has it.
var sought = word(200, false)

type bench struct {
	binary, model              string
	notes, rows, commits, runs int

	env   config.Environment
	bytes int
	grep  time.Duration
	err   error // the first failure
}

// sample is one run of a process.
type sample struct {
	took time.Duration
	peak int64 // resident bytes
}

func (b *bench) ftsPath() string { return filepath.Join(b.env.Home, "fts.db") }

func (b *bench) run() error {
	home, err := os.MkdirTemp("", "memtend-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	b.env = config.Isolated(change.Resolve(home), time.Now).With("PATH", os.Getenv("PATH")).With("TERM",
		"xterm-256color").With("MEMTEND_MODEL", b.model)
	b.env.WorkDir = filepath.Join(b.env.Home, "code", "project0")
	b.binary, err = filepath.Abs(b.binary)
	self, selfErr := os.Executable()
	if err = errors.Join(err, selfErr, b.generate()); err == nil && b.rows > 0 {
		err = b.generateRows()
	}
	if err != nil {
		return err
	}
	time.Sleep(3 * time.Second) // files are not cached while they may still be changing
	fmt.Printf("%d notes (%d MB), %d claude-mem rows; %d cores, %s/%s; medians of %d\n\n",
		b.notes, b.bytes>>20, b.rows, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, b.runs)

	grep := b.median(func() sample {
		return b.timed("", "grep", "-rli", sought, filepath.Join(b.env.ClaudeDir(), "projects"))
	})
	b.grep = grep.took
	b.print("grep -rli", grep)
	b.print("SQLite FTS5, blind to edits", b.median(func() sample { return b.timed("", self, "-fts", b.ftsPath()) }))
	b.print("cold: first frame", b.firstFrame())
	b.err = errors.Join(b.err, os.RemoveAll(b.env.CacheDir))
	b.print("cold: search --all", b.timed("", b.binary, "search", "--all", sought))
	b.print("cold: check --all", b.timed("", b.binary, "check", "--all"))
	b.print("search --all", b.median(func() sample { return b.timed("", b.binary, "search", "--all", sought) }))
	b.print("check --all", b.median(func() sample { return b.timed("", b.binary, "check", "--all") }))
	b.timed("", b.binary, "search", sought)
	w := newWriter()
	b.print("prompt hook", b.median(func() sample {
		return b.timed(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"%d","prompt":%q}`,
			w.random.Int(), w.sentence(false)), b.binary, "hook")
	}))
	b.print("first frame", b.median(b.firstFrame))
	b.print("CPU in 5 s idle, screen --all", b.idle())
	b.print("keystroke, p99, all projects", b.keystrokes())
	b.measureHistory()
	if failures := capture.Failures(b.env); len(failures) > 0 {
		return errors.New(failures[0].Problem)
	}
	return b.err
}

func (b *bench) print(name string, s sample) {
	memory := ""
	if s.peak > 0 {
		memory = fmt.Sprintf("%5d MB", s.peak>>20)
	}
	fmt.Printf("%-31s %9.1f ms %8.2f x grep %s\n", name, s.took.Seconds()*1000, float64(s.took)/float64(b.grep), memory)
}

func (b *bench) median(run func() sample) sample {
	run()
	samples := make([]sample, b.runs)
	for i := range samples {
		samples[i] = run()
	}
	slices.SortFunc(samples, func(x, y sample) int { return cmp.Compare(x.took, y.took) })
	return samples[len(samples)/2]
}

func (b *bench) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Env, command.Dir = b.env.Vars, b.env.WorkDir
	return command
}

func peakOf(command *exec.Cmd) int64 {
	if command.ProcessState == nil {
		return 0
	}
	usage := command.ProcessState.SysUsage().(*syscall.Rusage)
	peak := int64(usage.Maxrss) //nolint:unconvert // narrower on some systems
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return peak
}

func (b *bench) timed(input, name string, args ...string) sample {
	command := b.command(name, args...)
	command.Stdin, command.Stdout = strings.NewReader(input), io.Discard // a pipe, since grep stops early on /dev/null
	began := time.Now()
	b.err = cmp.Or(b.err, command.Run())
	return sample{time.Since(began), peakOf(command)}
}

// onScreen starts the curator on a pseudo-terminal, and calls stay once it first lists entries.
func (b *bench) onScreen(stay func(pid int), args ...string) (command *exec.Cmd, firstFrame time.Duration) {
	command = b.command(b.binary, args...)
	began := time.Now()
	tty, err := pty.StartWithSize(command, &pty.Winsize{Cols: 120, Rows: 36})
	if err != nil {
		b.err = cmp.Or(b.err, err)
		return command, 0
	}
	defer tty.Close()
	for seen, chunk := []byte{}, make([]byte, 1<<16); !bytes.Contains(seen, []byte("✓")) && err == nil; {
		var n int
		n, err = tty.Read(chunk)
		seen = append(seen, chunk[:n]...)
	}
	firstFrame, b.err = time.Since(began), cmp.Or(b.err, err)
	go io.Copy(io.Discard, tty) //nolint:errcheck // it ends when the terminal closes
	stay(command.Process.Pid)
	_ = command.Process.Kill()
	_ = command.Wait() // it was killed
	return command, firstFrame
}

func (b *bench) firstFrame() sample {
	command, took := b.onScreen(func(int) {})
	return sample{took, peakOf(command)}
}

// idle is the processor time that the screen takes in five seconds, once its work is done. Only Linux tells that.
func (b *bench) idle() sample {
	const window, tick = 5 * time.Second, 10 * time.Millisecond
	var spent time.Duration
	command, _ := b.onScreen(func(pid int) {
		used := func() time.Duration {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			var user, system int
			if fields := strings.Fields(string(stat)); len(fields) > 14 {
				_, _ = fmt.Sscan(fields[13]+" "+fields[14], &user, &system)
			}
			return time.Duration(user+system) * tick
		}
		time.Sleep(2 * window)
		before := used()
		time.Sleep(window)
		spent = used() - before
	}, "--all")
	return sample{spent, peakOf(command)}
}

// keystrokes types queries a letter at a time, doing for each what the screen does: a search,
// and the excerpts of a page.
func (b *bench) keystrokes() sample {
	ctx, w := context.Background(), newWriter()
	curator, err := core.Open(ctx, b.env, core.Options{All: true})
	if b.err = cmp.Or(b.err, err); err != nil {
		return sample{}
	}
	loaded, _ := curator.Load(ctx) // only a cancelled context fails it
	b.err = cmp.Or(b.err, loaded.Recall.Prepare(ctx, nil))
	var times []time.Duration
	for n := range 60 {
		query := []rune(word(w.ranks.Uint64(), n%5 == 0) + " " + word(w.ranks.Uint64(), n%5 == 0))
		for typed := range query {
			began := time.Now()
			results, err := loaded.Recall.Search(ctx,
				recall.Query{Text: string(query[:typed+1]), GroupRepeats: true, Early: true})
			if b.err = cmp.Or(b.err, err); err != nil {
				return sample{}
			}
			for _, hit := range results.Hits[:min(len(results.Hits), 14)] {
				results.Excerpt(hit.Entry, 44)
			}
			times = append(times, time.Since(began))
		}
	}
	slices.Sort(times)
	return sample{took: times[len(times)*99/100]}
}
