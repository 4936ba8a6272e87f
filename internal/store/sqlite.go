package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteFile        = "obtain.db"
	sqliteConnections = 8
	// A transaction takes the write lock as it begins, since one that took it
	// midway could not wait for it. A commit is on disk before it returns.
	sqliteSettings = "mode=rw&_txlock=immediate&_busy_timeout=30000&_synchronous=FULL&_foreign_keys=1"
)

func openSQLite(ctx context.Context, dir string, create bool) (*engine, error) {
	path, err := filepath.Abs(filepath.Join(dir, sqliteFile))
	if err != nil {
		return nil, err
	}
	if create {
		if err := createPrivate(path); err != nil {
			return nil, fmt.Errorf("cannot use the data folder; give another with --data-dir: %w", err)
		}
	} else if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("there is no database; check --data-dir or --database: %w", err)
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+sqliteSettings)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(sqliteConnections)
	db.SetMaxIdleConns(sqliteConnections)
	if create {
		// A new file is not in this mode, nor is a backup, and of two processes
		// that switch to it at once SQLite fails one.
		err := withFileLock(ctx, path, func() error {
			_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
			return err
		})
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
		}
	}
	return &engine{
		db:       db,
		dialect:  goose.DialectSQLite3,
		lockHead: selectHead,
		// SQLite's own waiting is a sleep and a retry, which starves some writers.
		writers:     make(chan struct{}, 1),
		Exclusively: func(ctx context.Context, migrate func() error) error { return withFileLock(ctx, path, migrate) },
	}, nil
}

// createPrivate makes a file and its folder, for their owner alone, unless they
// are there. SQLite gives its other files the mode of this one.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// withFileLock runs work while no other process has the lock beside path.
func withFileLock(ctx context.Context, path string, work func() error) error {
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func sqliteUnavailable(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	passing := []int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
	return ok && slices.Contains(passing, failure.Code()&0xff)
}
