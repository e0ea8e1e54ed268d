package claudemem

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"memtend/core/textfile"
)

const (
	busyMilliseconds = 250
	// The header's byte 18 is 2 in a database that keeps a write-ahead log.
	journalModeOffset, writeAheadMode = 18, 2
)

// view runs read on one consistent state of the database. It creates no file
// beside the database, which even SQLite's plain read-only mode would do.
func view(ctx context.Context, path, scratch string, read func(*sql.Tx) error) error {
	before := stampOf(path)
	idle, err := isIdle(path)
	if err != nil {
		return err
	}
	if idle {
		err := transact(ctx, path, "immutable=1", read)
		if stampOf(path) == before {
			return explain(err)
		}
		// The worker started meanwhile, so what was read may be torn.
	}
	// A log without a usable shared-memory index has to be replayed, which writes.
	if textfile.Exists(path+"-wal") && !textfile.Exists(path+"-shm") { // on Windows, even looking would make one
		return explain(viewCopy(ctx, path, scratch, read))
	}
	err = transact(ctx, path, "mode=ro&readonly_shm=1", read)
	if code := codeOf(err); code == codes.SQLITE_CANTOPEN || code == codes.SQLITE_READONLY {
		err = viewCopy(ctx, path, scratch, read)
	}
	return explain(err)
}

// isIdle reports whether the database uses a write-ahead log and has none now,
// which means that no program has it open.
func isIdle(path string) (bool, error) {
	if _, err := os.Stat(path + "-wal"); err == nil {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	var mode [1]byte
	if _, err := file.ReadAt(mode[:], journalModeOffset); err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	return mode[0] == writeAheadMode, nil
}

func viewCopy(ctx context.Context, path, scratch string, read func(*sql.Tx) error) error {
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(scratch, "claude-mem-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	duplicate := filepath.Join(dir, databaseName)
	for _, suffix := range []string{"", "-wal"} {
		if err := copyFile(path+suffix, duplicate+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return transact(ctx, duplicate, "mode=rw", read)
}

func copyFile(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	duplicate, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, original)
	return errors.Join(err, duplicate.Close())
}

func transact(ctx context.Context, path, options string, read func(*sql.Tx) error) error {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("%s&_pragma=busy_timeout(%d)", options, busyMilliseconds),
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(read(tx), tx.Rollback())
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xFF // without the extended part
	}
	return codes.SQLITE_OK
}

func explain(err error) error {
	switch codeOf(err) {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED:
		return errors.New("another program has locked the database; try again when it has finished")
	case codes.SQLITE_CORRUPT:
		return errors.New("the database is damaged; restore it from a backup, or try sqlite3's .recover")
	case codes.SQLITE_NOTADB:
		return errors.New("not an SQLite database, or a damaged one; restore it from a backup or move it away")
	}
	return err
}
