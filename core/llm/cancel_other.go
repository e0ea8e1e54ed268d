//go:build !unix

package llm

import "os/exec"

// cancelWithChildren has no process groups to use here, so a cancellation ends only the program itself.
func cancelWithChildren(*exec.Cmd) {}
