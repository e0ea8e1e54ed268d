// Package config reads memtend's settings and says where its files live.
package config

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

// Environment is everything that memtend takes from its process. It is passed
// in everywhere, so that no test can reach a real home.
type Environment struct {
	Home    string
	WorkDir string
	Vars    []string // KEY=value, as os.Environ gives them
	Now     func() time.Time
	// SystemLanguage is the language of Windows, such as zh-CN. Elsewhere Vars hold the locale.
	SystemLanguage string
	// BeforeWrite is nil except in tests, which inject faults through it. See change.Journal.
	BeforeWrite func(write string) error

	// memtend's own folder under each XDG base directory.
	ConfigDir, DataDir, CacheDir, StateDir string
}

// FromProcess describes the running process. Only main calls it.
func FromProcess() (Environment, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return Environment{}, fmt.Errorf("the working directory is gone (%w); change to one that exists", err)
	}
	home, err := os.UserHomeDir() // on Windows USERPROFILE, which Claude Code follows and xdg does not
	if err != nil {
		home = xdg.Home
	}
	return Environment{
		Home: withCapitalDrive(home), WorkDir: withCapitalDrive(workDir), Vars: os.Environ(), Now: time.Now,
		SystemLanguage: systemLanguage(),
		ConfigDir:      filepath.Join(xdg.ConfigHome, "memtend"),
		DataDir:        filepath.Join(xdg.DataHome, "memtend"),
		CacheDir:       filepath.Join(xdg.CacheHome, "memtend"),
		StateDir:       filepath.Join(xdg.StateHome, "memtend"),
	}, nil
}

// Isolated describes a self-contained home that shares nothing with the real one.
func Isolated(home string, now func() time.Time) Environment {
	env := Environment{
		Home: home, WorkDir: home, Now: now,
		Vars:      []string{"HOME=" + home, "MEMTEND_MANAGED_DIR=" + filepath.Join(home, "managed")},
		ConfigDir: filepath.Join(home, ".config", "memtend"),
		DataDir:   filepath.Join(home, ".local", "share", "memtend"),
		CacheDir:  filepath.Join(home, ".cache", "memtend"),
		StateDir:  filepath.Join(home, ".local", "state", "memtend"),
	}
	if runtime.GOOS == "windows" { // where HOME moves nothing
		env = env.With("USERPROFILE", home).
			With("XDG_CONFIG_HOME", filepath.Dir(env.ConfigDir)).With("XDG_DATA_HOME", filepath.Dir(env.DataDir)).
			With("XDG_CACHE_HOME", filepath.Dir(env.CacheDir)).With("XDG_STATE_HOME", filepath.Dir(env.StateDir))
	}
	return env
}

// Get returns a variable's value, or "" when it is unset. Windows ignores the case of names.
func (e Environment) Get(name string) string {
	for _, pair := range slices.Backward(e.Vars) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Find returns the path of a program on PATH, or "". A relative folder there could be a repository's, and is skipped.
func (e Environment) Find(program string) string {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// With returns a copy in which one variable is set.
func (e Environment) With(name, value string) Environment {
	e.Vars = append(slices.Clone(e.Vars), name+"="+value)
	return e
}

// Abs expands a leading "~" and resolves a relative path from the working directory.
func (e Environment) Abs(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		return filepath.Join(e.Home, path[1:])
	}
	if filepath.IsAbs(path) {
		return withCapitalDrive(filepath.Clean(path))
	}
	return filepath.Join(e.WorkDir, path)
}

// withCapitalDrive gives c: and C: one spelling. Editors start their terminals with the first.
func withCapitalDrive(path string) string {
	if drive := filepath.VolumeName(path); len(drive) == len("C:") {
		return strings.ToUpper(drive) + path[len(drive):]
	}
	return path
}

// Short writes a path under the home directory with "~", for display.
func (e Environment) Short(path string) string {
	if rest, ok := strings.CutPrefix(path, e.Home+string(filepath.Separator)); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// ClaudeDir is Claude Code's configuration directory.
func (e Environment) ClaudeDir() string {
	if dir := e.Get("CLAUDE_CONFIG_DIR"); dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.Home, ".claude")
}

// ClaudeState is the file in which Claude Code keeps approvals and MCP servers.
func (e Environment) ClaudeState() string {
	if e.Get("CLAUDE_CONFIG_DIR") != "" {
		return filepath.Join(e.ClaudeDir(), ".claude.json")
	}
	return filepath.Join(e.Home, ".claude.json")
}

// SettingsFile is where memtend's settings are, whether or not the file exists.
func (e Environment) SettingsFile() string { return filepath.Join(e.ConfigDir, "config.toml") }
