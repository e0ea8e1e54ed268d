// Package sourcetest builds other tools' stores for tests.
package sourcetest

import (
	"cmp"
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// Schema is a layout that claude-mem's database has had.
type Schema struct {
	Name       string
	sessionKey string
	later      string // columns that both tables gained
}

// Current is the layout since v13. Schemas adds that of v7, with the old key names, and of v12.
var (
	Current = Schema{
		"v13", "memory_session_id", ", merged_into_project TEXT, synced_at INTEGER, sync_rev TEXT NOT NULL DEFAULT '1'",
	}
	Schemas = []Schema{
		{"v7", "sdk_session_id", ""}, {"v12", "memory_session_id", ", relevance_count INTEGER DEFAULT 0"}, Current,
	}
)

// Observation is a row to insert. Empty text becomes NULL.
type Observation struct {
	Project, Type, Title, Subtitle, Narrative, Text, Facts, Concepts string
	Time                                                             time.Time
}

// ClaudeMem is an open claude-mem database, as its worker holds it.
type ClaudeMem struct {
	Path   string
	db     *sql.DB
	schema Schema
	t      testing.TB
}

// NewClaudeMem makes the database in its usual place under home.
func NewClaudeMem(t testing.TB, home string, schema Schema) *ClaudeMem {
	t.Helper()
	c := &ClaudeMem{Path: filepath.Join(home, ".claude-mem", "claude-mem.db"), schema: schema, t: t}
	err := os.MkdirAll(filepath.Dir(c.Path), 0o755)
	if err == nil {
		c.db, err = sql.Open("sqlite", c.Path)
	}
	if err != nil {
		t.Fatal(err)
	}
	c.db.SetMaxOpenConns(1)
	t.Cleanup(c.Close)
	common := "id INTEGER PRIMARY KEY AUTOINCREMENT, " + schema.sessionKey +
		" TEXT NOT NULL, project TEXT NOT NULL, created_at_epoch INTEGER NOT NULL, "
	c.Exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA busy_timeout = 5000;
		CREATE TABLE observations (` + common + `text TEXT, type TEXT NOT NULL, title TEXT, subtitle TEXT, facts TEXT,
			narrative TEXT, concepts TEXT, files_read TEXT` + schema.later + `);
		CREATE TABLE session_summaries (` + common + `request TEXT, investigated TEXT, learned TEXT, completed TEXT,
			next_steps TEXT, notes TEXT` + schema.later + `);
		CREATE INDEX observations_by_project ON observations(project)`)
	if schema == Current {
		c.Exec("CREATE INDEX observations_by_merge ON observations(merged_into_project)")
	}
	return c
}

// Observe inserts rows in one transaction.
func (c *ClaudeMem) Observe(rows ...Observation) {
	c.t.Helper()
	c.Exec("BEGIN")
	for _, row := range rows {
		c.Exec(`INSERT INTO observations (`+c.schema.sessionKey+
			`, project, created_at_epoch, type, title, subtitle, narrative, text, facts, concepts)
			VALUES ('session-1', ?, ?, ?,
				nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''))`,
			row.Project, row.Time.UnixMilli(), cmp.Or(row.Type, "discovery"), row.Title, row.Subtitle, row.Narrative,
			row.Text, row.Facts, row.Concepts)
	}
	c.Exec("COMMIT")
}

// Summarize inserts a session summary.
func (c *ClaudeMem) Summarize(project, request, learned string, at time.Time) {
	c.t.Helper()
	c.Exec(`INSERT INTO session_summaries (`+c.schema.sessionKey+
		`, project, created_at_epoch, request, learned) VALUES ('session-1', ?, ?, ?,
				?)`,
		project, at.UnixMilli(), request, learned)
}

// Exec runs SQL as the worker.
func (c *ClaudeMem) Exec(query string, args ...any) {
	c.t.Helper()
	if _, err := c.db.Exec(query, args...); err != nil {
		c.t.Fatal(err)
	}
}

// Close stops the worker, which folds the write-ahead log into the database.
func (c *ClaudeMem) Close() { c.db.Close() }
