//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"memtend/core/testhome"
)

// terminal runs the program on a real pseudo-terminal, and keeps its screen.
type terminal struct {
	t       *testing.T
	program *exec.Cmd
	tty     *os.File
	screen  *vt.SafeEmulator
	drawn   chan struct{}
	keys    int
}

func onTerminal(t *testing.T, program *exec.Cmd) *terminal {
	testhome.NeedsNative(t)
	program.Env = append(program.Env, "TERM=xterm-256color", "SSH_TTY=/dev/null", "TMPDIR="+t.TempDir())
	tty, err := pty.StartWithSize(program, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{
		t: t, program: program, tty: tty, screen: vt.NewSafeEmulator(80, 24), drawn: make(chan struct{}, 1),
	}
	go func() { _, _ = io.Copy(tty, term.screen) }()
	go func() { _, _ = io.Copy(term, tty) }()
	t.Cleanup(func() {
		_ = program.Process.Kill()
		tty.Close()
	})
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	n, err := term.screen.Write(output)
	select {
	case term.drawn <- struct{}{}:
	default:
	}
	return n, err
}

// await returns once the screen matches a pattern.
func (term *terminal) await(pattern string) {
	term.t.Helper()
	for stuck := time.After(time.Minute); !regexp.MustCompile(pattern).MatchString(ansi.Strip(term.screen.Render())); {
		select {
		case <-term.drawn:
		case <-stuck:
			term.t.Fatalf("never saw %s in:\n%s", pattern, ansi.Strip(term.screen.Render()))
		}
	}
}

// press finds a key by its label in the footer, presses it, and awaits a pattern.
func (term *terminal) press(label, then string) {
	term.t.Helper()
	hint := ` (\S) ` + label + `\b.*(\n.*)?\z`
	term.await(hint)
	_, err := term.tty.WriteString(regexp.MustCompile(hint).FindStringSubmatch(ansi.Strip(term.screen.Render()))[1])
	if err != nil {
		term.t.Fatal(err)
	}
	term.keys++
	term.await(then)
}

func TestTheDemosReviewTakesAtMostFifteenKeysFromTheFooter(t *testing.T) {
	term := onTerminal(t, command(testhome.New(t).Project("shop"), "demo"))
	term.await(`(?s)▸ - Retry policy.*jwt.ts is gone`)
	for _, row := range []string{"± Deploys", `\+ Release freeze`, "! Password", "≠ .*npm or pnpm"} {
		term.press("next", "▸ "+row)
	}
	term.press("keep newer", `(?s)▸ ≠ .*7 天.*Kept “Package manager”`)
	term.press("keep newer", `(?s)▸ ~ .* has .*Kept “访问日志”`)
	term.press("take it out", `(?s)▸ = "Never mock.*Took out`)
	term.press("dismiss", `(?s)▸ ~ jwt.ts.*Dismissed`)
	term.press("snooze", `(?s)▸ .* worth a look.*Snoozed`)
	for _, row := range []string{"D Check", `\* Reply in`, "✓ Short answers"} {
		term.press("next", "▸ "+row)
	}
	term.press("sticky", `Made “Short answers” sticky`)
	term.press("copy bundle", `Sent to the terminal's clipboard`)
	term.press("quit", "")
	if err := term.program.Wait(); err != nil || term.keys > 15 {
		t.Errorf("%d keys, ending in %v", term.keys, err)
	}
}

func TestPipedTheScreenIsOnTheTerminalAndTheBundleOnStandardOutput(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("a.md", "Prices are in cents.\n", 1)
	program := command(project)
	var out bytes.Buffer
	program.Stdout = &out
	term := onTerminal(t, program)
	term.await("Prices are in cents")
	term.press("send bundle", "")
	if err := program.Wait(); err != nil || !strings.HasPrefix(out.String(), "<memtend-memory>") ||
		strings.Contains(out.String(), "\x1b") {
		t.Errorf("%v: %q", err, out.String())
	}
}
