//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memtend/core/source/claudecode"
)

const (
	sourceFiles      = 1000
	functionsPerFile = 60
	filesPerCommit   = 5
	citingNotes      = 100
	firstCommitTime  = 1_700_000_000 // the next follow by the hour
)

// sourceFile is a file after some edits, each of which renamed one function.
func sourceFile(file, edits int) string {
	var text strings.Builder
	for n := range functionsPerFile {
		prefix := "load"
		if n < edits {
			prefix = "fetch"
		}
		fmt.Fprintf(&text, "func %sPart%dOf%d(id int) error {\n\treturn checkRange(id, %d)\n}\n\n", prefix, n, file, n)
	}
	return text.String()
}

func sourcePath(file int) string { return fmt.Sprintf("src/part%d/file%d.go", file%40, file) }

// generateHistory makes the working directory a repository, with notes that cite its files and functions.
func (b *bench) generateHistory() (memoryDir string, err error) {
	w, edits := newWriter(), make([]int, sourceFiles)
	var stream, index strings.Builder
	put := func(file int) {
		text := sourceFile(file, edits[file])
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", sourcePath(file), len(text), text)
	}
	for n := range b.commits {
		fmt.Fprintf(
			&stream,
			"commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 5\nWork\n",
			firstCommitTime+n*3600,
		)
		for file := 0; n == 0 && file < sourceFiles; file++ {
			put(file)
		}
		for range filesPerCommit {
			file := w.random.IntN(sourceFiles)
			edits[file]++
			put(file)
		}
	}
	memoryDir = filepath.Join(b.env.ClaudeDir(), "projects", claudecode.Slug(b.env.WorkDir), "memory")
	if err := errors.Join(os.MkdirAll(b.env.WorkDir, 0o700), os.MkdirAll(memoryDir, 0o700)); err != nil {
		return "", err
	}
	for n := range citingNotes {
		text := fmt.Sprintf(
			"%sCall `loadPart%dOf%d` in `%s`.\n",
			w.paragraphs(4, false),
			n%functionsPerFile,
			n,
			sourcePath(n),
		)
		err = errors.Join(
			err,
			os.WriteFile(filepath.Join(memoryDir, fmt.Sprint("note", n, ".md")), []byte(text), 0o600),
		)
		fmt.Fprintf(&index, "- [Note %d](note%d.md)\n", n, n)
	}
	b.timed("", "git", "init", "-qb", "main")
	b.timed(stream.String(), "git", "fast-import", "--quiet")
	b.timed("", "git", "repack", "-qadf")
	b.timed("", "git", "reset", "-q", "--hard")
	return memoryDir, errors.Join(
		err,
		os.WriteFile(filepath.Join(memoryDir, claudecode.IndexName), []byte(index.String()), 0o600),
	)
}

// measureHistory times a check of one project with a long history, beside plain git's reading that history once.
func (b *bench) measureHistory() {
	b.env.WorkDir = filepath.Join(b.env.Home, "code", "history")
	memoryDir, err := b.generateHistory()
	b.err = cmp.Or(b.err, err)
	if b.err != nil {
		return
	}
	fmt.Printf("\n%d commits, %d files, %d notes\n\n", b.commits, sourceFiles, citingNotes)
	git := b.median(func() sample {
		return sample{took: b.timed("", "git", "log", "-n", "300", "-U0").took +
			b.timed("", "git", "log", "-M", "--name-status").took +
			b.timed("", "git", "grep", "-Fwl", "checkRange", "HEAD").took}
	})
	checkAfter := func(name string, change func(round int) error) {
		round := 0
		s := b.median(func() sample {
			round++
			b.err = cmp.Or(b.err, change(round))
			return b.timed("", b.binary, "check")
		})
		fmt.Printf("%-31s %9.1f ms %8.2f x git\n", name, s.took.Seconds()*1000, float64(s.took)/float64(git.took))
	}
	fmt.Printf("%-31s %9.1f ms\n", "git: two logs and a grep", git.took.Seconds()*1000)
	checkAfter("cold: check", func(int) error { return os.RemoveAll(b.env.CacheDir) })
	checkAfter("check after a note's edit", func(round int) error {
		return os.WriteFile(
			filepath.Join(memoryDir, "note0.md"),
			fmt.Appendf(nil, "Call `loadPart%dOf0`.\n", round),
			0o600,
		)
	})
	checkAfter("check after a commit", func(round int) error {
		err := os.WriteFile(
			filepath.Join(b.env.WorkDir, sourcePath(0)),
			[]byte(sourceFile(sourceFiles+round, 0)),
			0o600,
		)
		b.timed("", "git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qam", "More work")
		return err
	})
}
