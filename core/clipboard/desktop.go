package clipboard

import (
	"bytes"
	"context"
	"os/exec"

	native "github.com/atotto/clipboard"
	"golang.org/x/text/encoding/unicode"

	"memtend/config"
)

// copyToDesktop reports whether the desktop's clipboard took the text. system is a value of GOOS.
func copyToDesktop(ctx context.Context, env config.Environment, system, text string) bool {
	switch {
	case env.Get("SSH_TTY")+env.Get("SSH_CONNECTION") != "": // it would be the wrong machine's
		return false
	case system == "windows":
		return native.WriteAll(text) == nil
	case system == "darwin": // pbcopy reads the locale's encoding, which may be Mac Roman
		const utf8 = "en_US.UTF-8"
		return feed(ctx, env.With("LANG", utf8).With("LC_ALL", utf8), []byte(text), "pbcopy")
	}
	takes := func(sign string, input []byte, program string, args ...string) bool {
		return env.Get(sign) != "" && feed(ctx, env, input, program, args...)
	}
	plain := []byte(text)
	// clip.exe reads the console's code page, unless a byte order mark says UTF-16.
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	return err == nil && takes("WSL_DISTRO_NAME", wide, "clip.exe") ||
		takes("WAYLAND_DISPLAY", plain, "wl-copy") ||
		takes("DISPLAY", plain, "xclip", "-in", "-selection", "clipboard") ||
		takes("DISPLAY", plain, "xsel", "--input", "--clipboard") ||
		takes("TERMUX_VERSION", plain, "termux-clipboard-set")
}

// feed reports whether a program is there and took the input.
func feed(ctx context.Context, env config.Environment, input []byte, program string, args ...string) bool {
	run := command(ctx, env, program, args...)
	run.Stdin = bytes.NewReader(input)
	return run.Run() == nil
}

func command(ctx context.Context, env config.Environment, program string, args ...string) *exec.Cmd {
	run := exec.CommandContext(ctx, env.Find(program), args...)
	run.Env = env.Vars
	return run
}
