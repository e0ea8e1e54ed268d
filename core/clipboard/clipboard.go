// Package clipboard hands text to the person: locally, through tmux, over SSH,
// and in a file when none of those is certain to have worked.
package clipboard

import (
	"context"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/memory"
)

// maxEncoded is the longest OSC 52 payload that common terminals take whole.
const maxEncoded = 74994

// Receipt says where the text went.
type Receipt struct {
	Message memory.Message
	// Sequence, when not empty, must be written to the terminal to finish the copy.
	Sequence string
}

// Copy sends text by the surest route there is. hasTerminal says whether the
// caller can write Receipt.Sequence to a terminal.
func Copy(ctx context.Context, env config.Environment, text string, hasTerminal bool) (Receipt, error) {
	if copyToDesktop(ctx, env, runtime.GOOS, text) {
		return Receipt{Message: memory.Say("Copied to the clipboard")}, nil
	}
	// Stock tmux drops a program's OSC 52 but forwards its own buffer.
	inTmuxBuffer := env.Get("TMUX") != "" && feed(ctx, env, []byte(text), "tmux", "load-buffer", "-w", "-")
	if inTmuxBuffer && tmuxForwards(ctx, env) {
		return Receipt{Message: memory.Say("Copied to the tmux buffer and sent on to the terminal")}, nil
	}
	// A terminal never confirms OSC 52, so the file is written either way.
	path, err := save(env, text)
	if err != nil {
		return Receipt{}, fmt.Errorf("no clipboard, and %w; write the text to a file of your choice instead", err)
	}
	if inTmuxBuffer {
		message := memory.Say("Copied to the tmux buffer only, as set-clipboard is off; saved in %s", env.Short(path))
		return Receipt{Message: message}, nil
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(text))
	if !hasTerminal || len(encoded) > maxEncoded {
		return Receipt{Message: memory.Say("No clipboard here can take it; saved in %s", env.Short(path))}, nil
	}
	return Receipt{
		Message:  memory.Say("Sent to the terminal's clipboard; also saved in %s", env.Short(path)),
		Sequence: "\x1b]52;c;" + encoded + "\a",
	}, nil
}

func tmuxForwards(ctx context.Context, env config.Environment) bool {
	setting, _ := command(ctx, env, "tmux", "show-options", "-sv", "set-clipboard").Output() // by default it does
	return strings.TrimSpace(string(setting)) != "off"
}

func save(env config.Environment, text string) (string, error) {
	path := home.CopiedBundle.Path(env)
	return path, home.Write(path, []byte(text))
}
