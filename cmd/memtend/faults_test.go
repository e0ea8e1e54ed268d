//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
)

var (
	faultCount = flag.Int("faults", 1, "go on with new homes until this many faults have been injected")
	faultSeed  = flag.Uint64("faults.seed", 1, "the seed that picks the faults")
)

// fault is what goes wrong just before one write of a command.
type fault struct {
	name         string
	err          error // what the write fails with; nil lets it go on
	torn         bool  // the last line that reached a log is cut short
	killedAgain  bool  // the next start is killed in its rollback
	claudeWrites bool  // something else adds a line to the index
}

var errKilled = errors.New("killed")

var faults = []fault{
	{name: "a full disk", err: syscall.ENOSPC},
	{name: "an I/O error", err: syscall.EIO},
	{name: "a kill", err: errKilled},
	{name: "a kill in an append", err: errKilled, torn: true},
	{name: "two kills", err: errKilled, killedAgain: true},
	{name: "a kill, then an outside edit", err: errKilled, claudeWrites: true},
	{name: "an outside edit", claudeWrites: true},
}

// TestFaultsLoseNothing runs each writing command once as it is, and then again from the same files with a fault
// at one of its writes. After the next start, the files must be wholly as before or wholly as after.
func TestFaultsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(*faultSeed, 0))
	total, perCommand := 0, min(max(*faultCount/1000, 2), 10)
	for home := 1; total < *faultCount && !t.Failed(); home++ {
		t.Run(fmt.Sprint("home ", home), func(t *testing.T) {
			s := newScene(t)
			for _, i := range random.Perm(len(writingCommands)) {
				s.now = s.now.Add(time.Minute)
				trial := newTrial(s, writingCommands[i](s))
				for range perCommand {
					fault := faults[random.IntN(len(faults))]
					trial.inject(fault, 1+random.IntN(len(trial.writes)), 1+random.IntN(3))
					total++
				}
				s.restore(trial.after)
			}
			t.Logf("faults injected so far: %d", total)
		})
	}
}

func TestEveryWritingCommandMeetsFaults(t *testing.T) {
	s := newScene(t)
	tried := map[string]bool{}
	for _, prepare := range writingCommands {
		args := arguments(prepare(s).line)
		tried[args[0]] = true
	}
	for _, command := range s.commands() {
		name, _, _ := strings.Cut(command, " ")
		if !tried[name] && strings.Contains(s.succeed(append(arguments(command), "--help")...), "\n      --dry-run") {
			t.Errorf("add `memtend %s` to writingCommands", command)
		}
	}
}

// trial is one command, with the files before it and after it when nothing goes wrong.
type trial struct {
	*scene
	command       invocation
	before, after map[string]file
	writes        []string
}

var (
	caches = regexp.MustCompile(`^~/\.cache$`)
	// A fault may leave a step in the journal, a draft, or a commit that was pushed.
	mayDiffer = regexp.MustCompile(`^~/(\.local/state|\.local/share/memtend/(journal|reviews|raw)|remote\.git)/`)
)

func newTrial(s *scene, command invocation) *trial {
	t := &trial{scene: s, command: command, before: s.files(caches)}
	got := t.runWith(arguments(command.line), func(write string) error {
		t.writes = append(t.writes, write)
		return nil
	})
	if got.status != 0 || len(t.writes) == 0 {
		s.t.Fatalf("memtend %s wrote nothing: %s", command.line, got)
	}
	t.after = s.files(caches)
	return t
}

// runWith runs memtend until it ends or is killed.
func (t *trial) runWith(args []string, beforeWrite func(string) error) result {
	t.env.BeforeWrite = func(write string) error {
		err := beforeWrite(write)
		if errors.Is(err, errKilled) {
			panic(err)
		}
		return err
	}
	defer func() {
		t.env.BeforeWrite = nil
		if cause := recover(); cause != nil && cause != any(errKilled) {
			panic(cause)
		}
	}()
	return t.run(t.command.stdin, args...)
}

// atWrite makes something happen at the nth write, counted from 1.
func atWrite(nth int, event func() error) func(string) error {
	return func(string) error {
		nth--
		if nth != 0 {
			return nil
		}
		return event()
	}
}

const claudesLine = "- Claude added this line meanwhile.\n"

func (t *trial) inject(fault fault, nth, nthOfRollback int) {
	t.restore(t.before)
	what := fmt.Sprintf("memtend %s with %s at write %d of %q", t.command.line, fault.name, nth, t.writes)
	index, struck := filepath.Join(t.memoryDir(), "MEMORY.md"), false
	t.runWith(arguments(t.command.line), atWrite(nth, func() error {
		struck = true
		if fault.claudeWrites {
			t.write(index, t.read(index)+claudesLine)
		}
		if write := t.writes[nth-1]; fault.torn && (write == "append" || write == "begin") {
			t.tearLog()
		}
		return fault.err
	}))
	if !struck {
		t.t.Fatalf("%s: that write was not reached", what)
	}
	if fault.killedAgain {
		t.runWith([]string{"history"}, atWrite(nthOfRollback, func() error { return errKilled }))
	}
	t.succeed("history")
	if fault.claudeWrites {
		if strings.Count(t.read(index), claudesLine) != 1 {
			t.t.Fatalf("%s: the outside edit was lost:\n%s", what, t.read(index))
		}
		t.write(index, strings.Replace(t.read(index), claudesLine, "", 1))
		modified := t.before[t.env.Short(index)].modified
		must(t.t, os.Chtimes(index, modified, modified))
	}
	now := summary(t.files(caches))
	if now == summary(t.before) { // so trying again must do all of it
		t.run(t.command.stdin, arguments(t.command.line)...)
		now = summary(t.files(caches))
	}
	if want := summary(t.after); now != want {
		t.t.Fatalf("%s: neither before nor after:\n%s", what, udiff.Unified("after", "now", want, now))
	}
	if holders := t.holding(t.command.destroys); len(holders) > 0 {
		t.t.Fatalf("%s: the purged text is still in %q", what, holders)
	}
}

func (t *trial) tearLog() {
	const lostBytes = 9
	now := t.files(caches)
	for _, path := range slices.Sorted(maps.Keys(now)) {
		grown := len(now[path].text) > len(t.before[path].text)
		if grown && filepath.Ext(path) == ".jsonl" && !mayDiffer.MatchString(path) {
			must(t.t, os.Truncate(t.env.Abs(path), int64(len(now[path].text)-lostBytes)))
			return
		}
	}
}

// summary is the same for two sets of files that differ only in random ids.
func summary(files map[string]file) string {
	var parts []string
	for path, file := range files {
		if mayDiffer.MatchString(path) {
			continue
		}
		if filepath.Ext(path) != ".md" || filepath.Base(path) == "MEMORY.md" {
			file.modified = time.Time{} // only a note's age means something
		}
		part := fmt.Sprintf("== %s %v %s\n%s\n", path, file.mode, file.modified.UTC(), file.text)
		parts = append(parts, anyID.ReplaceAllString(part, "ID"))
	}
	slices.Sort(parts)
	return strings.Join(parts, "")
}

func (s *scene) restore(files map[string]file) {
	now := s.files(caches)
	for path, file := range now {
		if files[path] != file {
			must(s.t, os.Remove(s.env.Abs(path)))
		}
	}
	for path, file := range files {
		if now[path] != file {
			s.write(path, file.text)
			must(s.t, os.Chmod(s.env.Abs(path), file.mode))
			must(s.t, os.Chtimes(s.env.Abs(path), file.modified, file.modified))
		}
	}
}
