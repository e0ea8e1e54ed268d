package clipboard

import (
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/testhome"
)

var saved = filepath.FromSlash("~/.cache/memtend/copied.md")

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

// tmux stands in for a server whose set-clipboard is the value of TMUX.
const tmux = `[ "$TMUX" = gone ] && exit 1
[ "$1" = show-options ] && echo "$TMUX" || { echo "$@"; cat; } > "$HOME/buffer"`

func TestTmuxGetsABufferAndFailureFallsThrough(t *testing.T) {
	home := remoteHome(t)
	home.Program("tmux", tmux)
	if _, err := Copy(t.Context(), home.Env.With("TMUX", "on"), "text", true); err != nil || home.Exists(saved) {
		t.Fatalf("fell through: %v", err)
	}
	if got := home.Read("~/buffer"); got != "load-buffer -w -\ntext" {
		t.Errorf("tmux got %q", got)
	}
	if receipt, _ := Copy(t.Context(), home.Env.With("TMUX", "gone"), "text", true); receipt.Sequence == "" {
		t.Error("a failing tmux hid the other routes")
	}
}

func TestATmuxThatForwardsNothingLeavesAFile(t *testing.T) {
	home := remoteHome(t)
	home.Program("tmux", tmux)
	receipt, err := Copy(t.Context(), home.Env.With("TMUX", "off"), "text", true)
	if said := receipt.Message.String(); err != nil || !strings.Contains(said, saved) || home.Read(saved) != "text" {
		t.Errorf("%q, %v", said, err)
	}
}

func TestEachDesktopProgramGetsTheEncodingThatItReads(t *testing.T) {
	for _, d := range []struct{ system, sign, program, want string }{
		{"linux", "WSL_DISTRO_NAME", "clip.exe", "C\xff\xfe\x28\x75a\x00"},
		{"linux", "WAYLAND_DISPLAY", "wl-copy", "C用a"},
		{"linux", "DISPLAY", "xclip", "C用a"},
		{"linux", "DISPLAY", "xsel", "C用a"},
		{"linux", "TERMUX_VERSION", "termux-clipboard-set", "C用a"},
		{"darwin", "TERM", "pbcopy", "en_US.UTF-8用a"},
	} {
		home := testhome.New(t)
		home.Program(d.program, `{ printf %s "$LC_ALL"; cat; } > "$HOME/got"`)
		copied := copyToDesktop(t.Context(), home.Env.With(d.sign, "set").With("LC_ALL", "C"), d.system, "用a")
		if got := home.Read("~/got"); !copied || got != d.want {
			t.Errorf("%s got %q; copied: %v", d.program, got, copied)
		}
	}
}
