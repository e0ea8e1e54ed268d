//go:build unix

// Command bench times a memtend binary on data that it generates, beside grep and SQLite FTS5.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	b := bench{}
	flag.StringVar(&b.binary, "binary", ".build/memtend", "the memtend to time")
	flag.IntVar(&b.notes, "notes", 10000, "notes, a hundred to a project")
	flag.IntVar(&b.rows, "rows", 0, "claude-mem rows in the first project, nine in ten of them repeats")
	flag.IntVar(&b.commits, "commits", 3000, "commits in the repository that one more project has")
	flag.IntVar(&b.runs, "runs", 15, "runs behind each median")
	flag.StringVar(&b.model, "model", "", "the folder of an embedding model")
	fts := flag.String("fts", "", "answer one query from this database; the benchmark runs itself so")
	flag.Parse()
	run := b.run
	if *fts != "" {
		run = func() error { return queryFTS(*fts) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
