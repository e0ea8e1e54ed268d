package claudemem

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

const (
	// A second write within the file system's clock tick could leave a stamp the same.
	clockTick = 2 * time.Second
	// recheckAfter lets the projects of one load share a census, or its failure.
	recheckAfter = time.Second
)

// Database is a claude-mem.db as a source.
type Database struct {
	readOnly
	path  string
	cache source.Cache

	// mutex also keeps to one connection at a time: closing any handle on a
	// file drops every POSIX lock that the process holds on it.
	mutex   sync.Mutex
	stamp   stamp
	checked time.Time
	census  census
	failure error
}

// New makes a source of the database at path, which need not exist. It reads nothing yet.
func New(path string, cache source.Cache) *Database { return &Database{path: path, cache: cache} }

// stamp leaves out the inode's change time, which SQLite moves on every open when run as root.
type stamp struct {
	Size, LogSize int64
	Modified      int64
	Idle          bool // it has no write-ahead log
}

func stampOf(path string) stamp {
	found := stamp{Idle: true}
	if info, err := os.Stat(path); err == nil {
		found.Size, found.Modified = info.Size(), info.ModTime().UnixNano()
	}
	if info, err := os.Stat(path + "-wal"); err == nil {
		found.Idle, found.LogSize, found.Modified = false, info.Size(), max(found.Modified, info.ModTime().UnixNano())
	}
	return found
}

// Projects lists the names in the database that belong to no known project.
func (d *Database) Projects(ctx context.Context, known []memory.Project) []memory.Project {
	current, _, _ := d.survey(ctx) // Read reports a failure
	var names []string
	for _, t := range current.Tables {
		for _, g := range t.Groups {
			names = append(names, owner(g.Value))
		}
	}
	return strangers(names, known)
}

// Read returns the rows filed under any of the project's names. Trouble with
// the database as a whole is reported once, with the global entries.
func (d *Database) Read(ctx context.Context, project memory.Project) source.Reading {
	current, at, err := d.survey(ctx)
	var reading source.Reading
	if project.IsGlobal() {
		reading.Places = []string{d.path, d.path + "-wal"}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			reading.Warnings = []memory.Warning{textfile.Warn(d.path, err)}
		}
		return reading
	}
	for _, t := range current.Tables {
		t.Groups = slices.DeleteFunc(slices.Clone(t.Groups), func(g group) bool {
			return !Answers(project, owner(g.Value))
		})
		for block := range t.Starts {
			if reading.Add(d.readBlock(ctx, &t, block, at, project)); len(reading.Warnings) > 0 {
				return reading
			}
		}
	}
	return reading
}

// readBlock returns a project's rows in one block, from the cache while the census vouches for them.
func (d *Database) readBlock(
	ctx context.Context, t *table, block int, at stamp, project memory.Project,
) source.Reading {
	var groups []group
	var seal source.Stamp
	for _, g := range t.Groups {
		if g.Totals[block] != 0 {
			groups = append(groups, g)
			seal.AddText(fmt.Sprint(g.Column, g.Value, g.Totals[block]))
		}
	}
	if len(groups) == 0 {
		return source.Reading{}
	}
	// claude-mem only adds and deletes rows. For one that is edited by hand while
	// its worker runs, each older block is read again daily, at an hour of its own.
	if !t.isNewest(block) && !at.Idle {
		at = stamp{Modified: (at.Modified + int64(block)*int64(time.Hour)) / int64(memory.Day)}
	}
	seal.AddText(fmt.Sprint(at, project.OtherNames, project.Root))
	key := fmt.Sprint(d.path, t.Name, block)
	reading := d.cache.Load(key, project, seal, func() source.Reading {
		return d.query(ctx, t, groups, block, project)
	})
	if len(reading.Warnings) > 0 {
		d.cache.Forget(key, project)
	}
	return reading
}

func (d *Database) query(
	ctx context.Context, t *table, groups []group, block int, project memory.Project,
) (reading source.Reading) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	err := view(ctx, d.path, d.cache.Dir, func(tx *sql.Tx) error {
		reading.Entries = nil
		return t.rows(ctx, tx, groups, block, func(r *row) {
			entry := r.entry(t.Name, d.path)
			if entry != nil && Answers(project, r.owner()) && !r.ofNamesake(project.Root) {
				entry.Identify(project)
				reading.Entries = append(reading.Entries, entry)
			}
		})
	})
	if err != nil {
		reading.Warnings = []memory.Warning{textfile.Warn(d.path, err)}
	}
	return reading
}

// survey returns the census of the database as it now stands.
func (d *Database) survey(ctx context.Context) (census, stamp, error) {
	info, err := os.Stat(d.path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a plain file; move it away")
	}
	if err != nil {
		return census{}, stamp{}, err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	at := stampOf(d.path)
	if at != d.stamp || time.Since(d.checked) > recheckAfter || errors.Is(d.failure, context.Canceled) {
		d.census, d.failure = d.loadCensus(ctx, at)
		d.stamp, d.checked = at, time.Now()
	}
	return d.census, d.stamp, d.failure
}

func (d *Database) loadCensus(ctx context.Context, at stamp) (found census, err error) {
	cached := home.Sealed{
		Path: filepath.Join(d.cache.Dir, memory.Hash("census", d.path)), Stamp: memory.Hash(fmt.Sprint(at)),
	}
	if home.ReadJSON(cached, &found) {
		return found, nil
	}
	err = view(ctx, d.path, d.cache.Dir, func(tx *sql.Tx) (err error) {
		found, err = takeCensus(ctx, tx)
		return err
	})
	if err != nil {
		return census{}, err
	}
	if time.Since(time.Unix(0, at.Modified)).Abs() > clockTick {
		home.CacheJSON(cached, found)
	}
	return found, nil
}
