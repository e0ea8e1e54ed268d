// Package testhome builds throw-away homes for tests, laid out as Claude Code leaves them.
package testhome

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/memory"
)

// T is the part of testing.TB that a Home needs.
type T interface {
	Helper()
	Fatal(args ...any)
	Skip(args ...any)
	TempDir() string
}

// Home is one throw-away home with a clock that moves only when told to.
type Home struct {
	Env config.Environment
	Now time.Time
	t   T
}

// New makes an empty home.
func New(t T) *Home {
	t.Helper()
	home := &Home{t: t, Now: time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	home.must(err)
	home.Env = config.Isolated(dir, func() time.Time { return home.Now }).With("PATH", Path(t))
	return home
}

// Path makes a PATH with only the programs that tests need, so that none can find an installed Claude Code.
func Path(t T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"git", "cat", "sh"} {
		if program, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(program, filepath.Join(dir, filepath.Base(program))) // a test that needs it will say so
		}
	}
	return dir
}

// NeedsUnix skips a test on Windows, and names the facility that is missing there.
func NeedsUnix(t T, facility string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs", facility)
	}
}

// NeedsGit skips a test on a Windows without git, as wine is. Elsewhere a missing git fails the test.
func NeedsGit(t T) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		NeedsUnix(t, "git")
	}
}

// NeedsNative skips a test under qemu-user, where a program built for the emulated processor cannot start another.
func NeedsNative(t T) {
	t.Helper()
	if os.Getenv("MEMTEND_TEST_EMULATED") != "" {
		t.Skip("needs to start a program of this build")
	}
}

// Link makes a symbolic link. It skips the test on a Windows that refuses, or that only pretends, as wine does.
func (h *Home) Link(target, path string) {
	h.t.Helper()
	err := os.Symlink(target, path)
	if err != nil || !h.Exists(path) {
		NeedsUnix(h.t, "symbolic links")
	}
	h.must(err)
}

// Program puts a shell script on the home's PATH.
func (h *Home) Program(name, script string) {
	h.t.Helper()
	NeedsUnix(h.t, "a shell script")
	path := filepath.Join(h.Env.Get("PATH"), name)
	h.must(os.RemoveAll(path)) // never write through a link to the real program
	h.must(os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

// Project is a working directory with its memory folder.
type Project struct {
	*Home
	Env    config.Environment // the home's, started in Dir
	Dir    string
	Memory string
}

// Project makes ~/code/NAME, its empty memory folder and a transcript that names it.
func (h *Home) Project(name string) *Project {
	h.t.Helper()
	p := &Project{Home: h, Env: h.Env, Dir: filepath.Join(h.Env.Home, "code", name)}
	p.Env.WorkDir = p.Dir
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(p.Dir, "-")
	p.Memory = filepath.Join(h.Env.ClaudeDir(), "projects", slug, "memory")
	h.must(os.MkdirAll(p.Dir, 0o755))
	h.must(os.MkdirAll(p.Memory, 0o755))
	cwd, err := json.Marshal(p.Dir)
	h.must(err)
	h.Write(filepath.Join(p.Memory, "..", memory.Hash(name)+".jsonl"), `{"type":"user","cwd":`+string(cwd)+"}\n")
	return p
}

// Note writes a file in the memory folder, daysOld days old, and returns its path.
func (p *Project) Note(name, text string, daysOld int) string {
	p.t.Helper()
	path := p.Write(filepath.Join(p.Memory, name), text)
	modified := p.Now.Add(-time.Duration(daysOld) * memory.Day)
	p.must(os.Chtimes(path, modified, modified))
	return path
}

// File writes a file in the working directory and returns its path.
func (p *Project) File(name, text string) string {
	p.t.Helper()
	return p.Write(filepath.Join(p.Dir, name), text)
}

// Git runs git in the working directory and returns its output.
func (p *Project) Git(args ...string) string {
	p.t.Helper()
	NeedsGit(p.t)
	git := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	git.Dir, git.Env = p.Dir, p.Env.With("GIT_CONFIG_NOSYSTEM", "1").Vars
	out, err := git.CombinedOutput()
	if err != nil {
		p.t.Fatal("git", args, err, string(out))
	}
	return strings.TrimSpace(string(out))
}

// Write makes a file, at a path that is absolute or under the home, and returns its path.
func (h *Home) Write(path, text string) string {
	h.t.Helper()
	path = h.Env.Abs(path)
	h.must(os.MkdirAll(filepath.Dir(path), 0o755))
	h.must(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Read returns a file's bytes as a string.
func (h *Home) Read(path string) string {
	h.t.Helper()
	data, err := os.ReadFile(h.Env.Abs(path))
	h.must(err)
	return string(data)
}

// Exists reports whether anything is at path.
func (h *Home) Exists(path string) bool {
	_, err := os.Lstat(h.Env.Abs(path))
	return err == nil
}

// FileState is what a change must be able to put back.
type FileState struct {
	Text     string
	Mode     fs.FileMode
	Modified int64
}

// Snapshot records every plain file under dir, by path.
func (h *Home) Snapshot(dir string) map[string]FileState {
	h.t.Helper()
	files := map[string]FileState{}
	h.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = FileState{h.Read(path), info.Mode(), info.ModTime().UnixNano()}
		}
		return err
	}))
	return files
}

func (h *Home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
