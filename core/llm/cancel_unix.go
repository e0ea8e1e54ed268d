//go:build unix

package llm

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes a cancellation end what a wrapper script has started too, which would go on being paid for.
func cancelWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
