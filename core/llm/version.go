package llm

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

const versionPatience = 5 * time.Second

// ClaudeVersion returns the version of the Claude Code on the PATH, or "" if there is none that tells it.
func (c Client) ClaudeVersion(ctx context.Context) (program, version string) {
	if program = c.claude(); program == "" {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	out := c.run(exec.CommandContext(ctx, program, "--version"), "")
	version, _, _ = strings.Cut(strings.TrimSpace(out.stdout), " ")
	if out.err != nil || strings.Trim(version, "0123456789.") != "" {
		return program, ""
	}
	return program, version
}
