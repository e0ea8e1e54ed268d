//go:build unix

package main

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"memtend/core/source/claudecode"
	"memtend/core/source/claudemem"
)

const notesPerProject = 100

// writer makes prose whose words follow Zipf's law, with a fifth of the notes in Chinese.
type writer struct {
	random *rand.Rand
	ranks  *rand.Zipf
}

func newWriter() writer {
	random := rand.New(rand.NewPCG(1, 2))
	return writer{random, rand.NewZipf(random, 1.05, 8, 30000)}
}

// word spells a rank as syllables, or as two Chinese characters.
func word(rank uint64, chinese bool) string {
	if chinese {
		return string([]rune{0x4E00 + rune(rank*7%2500), 0x4E00 + rune(rank*13%2477)})
	}
	var spelled []byte
	for rank += 80; rank > 0; rank /= 80 {
		spelled = append(spelled, "bcdfghklmnprstvz"[rank%16], "aeiou"[rank/16%5])
	}
	return string(spelled)
}

func (w writer) sentence(chinese bool) string {
	words := make([]string, 6+w.random.IntN(14))
	for i := range words {
		words[i] = word(w.ranks.Uint64(), chinese)
	}
	if chinese {
		return strings.Join(words, "") + "。"
	}
	return []string{"The ", "Always ", "Never ", "We ", "Use "}[w.random.IntN(5)] + strings.Join(words, " ") + ". "
}

func (w writer) paragraphs(count int, chinese bool) (text string) {
	for range count {
		text += strings.TrimSpace(w.sentence(chinese)+w.sentence(chinese)+w.sentence(chinese)) + "\n\n"
	}
	return text
}

// generate fills the home with projects, and a full-text table with the same text.
func (b *bench) generate() error {
	w := newWriter()
	return fill(b.ftsPath(), "CREATE VIRTUAL TABLE notes USING fts5(path UNINDEXED, text)",
		func(tx *sql.Tx) (err error) {
			for p := 0; p*notesPerProject < b.notes && err == nil; p++ {
				repo := filepath.Join(b.env.Home, "code", fmt.Sprint("project", p))
				dir := filepath.Join(b.env.ClaudeDir(), "projects", claudecode.Slug(repo), "memory")
				err = errors.Join(os.MkdirAll(repo, 0o700), os.MkdirAll(dir, 0o700))
				index := ""
				for n := range notesPerProject {
					chinese, path := n%5 == 0, filepath.Join(dir, fmt.Sprint("note", n, ".md"))
					description := strings.TrimSpace(w.sentence(chinese))
					text := fmt.Sprintf("---\nname: Note %d\ndescription: %s\ntype: %s\n---\n%s",
						n, description, []string{"feedback", "project", "reference", "user"}[n%4],
						w.paragraphs(1+w.random.IntN(10), chinese))
					index += fmt.Sprintf("- [Note %d](note%d.md) — %s\n", n, n, description)
					_, insertErr := tx.Exec("INSERT INTO notes VALUES (?, ?)", path, text)
					when := time.Now().AddDate(0, 0, -w.random.IntN(200))
					err, b.bytes = errors.Join(err, insertErr, os.WriteFile(path, []byte(text), 0o600),
						os.Chtimes(path, when, when)), b.bytes+len(text)
				}
				err = errors.Join(err, os.WriteFile(filepath.Join(dir, claudecode.IndexName), []byte(index), 0o600))
			}
			return err
		})
}

func (b *bench) generateRows() error {
	const schema = `CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id TEXT, project TEXT,
		text TEXT, type TEXT, title TEXT, subtitle TEXT, facts TEXT, narrative TEXT, concepts TEXT,
		created_at TEXT, created_at_epoch INTEGER);
		CREATE INDEX idx_observations_project ON observations(project)`
	w := newWriter()
	return fill(claudemem.Locate(b.env), schema, func(tx *sql.Tx) (err error) {
		var title, narrative string
		for n := 0; n < b.rows && err == nil; n++ {
			if n%10 == 0 {
				title, narrative = w.sentence(false), w.paragraphs(2, false)
			}
			_, err = tx.Exec(
				"INSERT INTO observations (project, type, title, narrative, created_at_epoch) VALUES ('project0', 'discovery', ?, ?, ?)",
				title, narrative, time.Now().Add(-time.Duration(n)*time.Minute).UnixMilli())
		}
		return err
	})
}

func fill(path, schema string, insert func(*sql.Tx) error) error {
	db, err := sql.Open("sqlite", path)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	return errors.Join(insert(tx), tx.Commit())
}

func queryFTS(path string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer db.Close()
	var paths string
	return db.QueryRow(
		"SELECT group_concat(path) FROM (SELECT path FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 50)", sought).
		Scan(&paths)
}
