//go:build unix

package clipboard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/testhome"
)

const saved = "~/.cache/memtend/copied.md"

// remoteHome is reached over SSH, so no test touches the desktop's clipboard.
func remoteHome(t *testing.T) *testhome.Home {
	home := testhome.New(t)
	home.Env = home.Env.With("SSH_TTY", "/dev/pts/9").With("DISPLAY", ":10")
	return home
}

func TestOverSSHTheTerminalAndAFileGetTheText(t *testing.T) {
	home := remoteHome(t)
	receipt, err := Copy(t.Context(), home.Env, "用 pnpm", true)
	if err != nil || receipt.Sequence != "\x1b]52;c;55SoIHBucG0=\a" {
		t.Fatalf("%q, %v", receipt.Sequence, err)
	}
	if home.Read(saved) != "用 pnpm" || !strings.Contains(receipt.Message.String(), saved) {
		t.Errorf("file %q, message %q", home.Read(saved), receipt.Message)
	}
}

func TestWhatNoClipboardTakesIsSavedWhole(t *testing.T) {
	for text, hasTerminal := range map[string]bool{"short": false, strings.Repeat("x", 60000): true} {
		home := remoteHome(t)
		receipt, err := Copy(t.Context(), home.Env, text, hasTerminal)
		if err != nil || receipt.Sequence != "" || home.Read(saved) != text {
			t.Errorf("%d bytes: %+v, %v", len(text), receipt.Message, err)
		}
	}
}

func TestTmuxGetsABufferAndFailureFallsThrough(t *testing.T) {
	home := remoteHome(t)
	tmux := home.Write("~/bin/tmux", "#!/bin/sh\n[ \"$TMUX\" = up ] && { echo \"$@\"; cat; } > \"$HOME/buffer\"\n")
	if err := os.Chmod(tmux, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(tmux))
	if _, err := Copy(t.Context(), home.Env.With("TMUX", "up"), "text", true); err != nil || home.Exists(saved) {
		t.Fatalf("fell through: %v", err)
	}
	if got := home.Read("~/buffer"); got != "load-buffer -w -\ntext" {
		t.Errorf("tmux got %q", got)
	}
	if receipt, _ := Copy(t.Context(), home.Env.With("TMUX", "gone"), "text", true); receipt.Sequence == "" {
		t.Error("a failing tmux hid the other routes")
	}
}
