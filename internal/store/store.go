// Package store keeps plans and evidence in Postgres or SQLite, and appends
// each to a signed Merkle log in the transaction that stores it. One set of
// queries serves both engines.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/pressly/goose/v3"

	"example.com/obtain/evidence/ledger"
	"example.com/obtain/migrations"
)

// The errors that callers tell apart. See also IsUnavailable.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("already stored")
	ErrChanged  = errors.New("changed since it was read")
	ErrFull     = errors.New("the limit is reached")
)

// Options say where the data is.
type Options struct {
	// Database is a postgres:// URL, or empty for SQLite in DataDir.
	Database string
	DataDir  string
	// KeyFile holds the key that signs the log. The default is in DataDir.
	KeyFile string
}

// KeyPath is KeyFile, or its default.
func (o Options) KeyPath() string { return cmp.Or(o.KeyFile, filepath.Join(o.DataDir, "log.key")) }

// Store is an open database and its signing key. It is safe for concurrent use.
type Store struct {
	*engine
	use              use
	dataDir, keyFile string
	keys             atomic.Pointer[ledger.Keys]
	minFree          uint64
	// refusedWrite is set from a write that the disk refused until Ping finds room.
	refusedWrite atomic.Bool
}

// use is what a database is opened for.
type use int

const (
	reading use = iota
	writing
	creating
)

// engine is a database, with all that differs between Postgres and SQLite.
type engine struct {
	db      *pool
	dialect goose.Dialect
	// lockHead reads the log's head, and keeps other appenders out until the
	// transaction ends.
	lockHead string
	// lockEvidence, put before a statement, waits for the transactions that store
	// evidence and keeps others out.
	lockEvidence string
	listTables   string
	// shrink hands the room of deleted rows back to the disk.
	shrink func(context.Context) error
	// Exclusively runs migrate while no other process sets up the database.
	Exclusively func(ctx context.Context, migrate func() error) error
	// writers has a place for each write transaction that may run at once.
	writers chan struct{}
}

// Open opens the database. On first use it makes the data folder, the schema,
// the key and the log; any number of processes may race to do so.
func Open(ctx context.Context, o Options) (*Store, error) {
	s, err := connect(ctx, o, creating)
	if err != nil {
		return nil, err
	}
	if err = s.migrate(ctx); err == nil {
		err = s.refuseEmptyStart(ctx, o.DataDir)
	}
	if err == nil {
		err = s.startLog(ctx)
	}
	if err == nil {
		_, _, err = s.Latest(ctx)
	}
	if err == nil {
		err = s.rememberKeys(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(ctx context.Context, o Options, how use) (s *Store, err error) {
	if o.DataDir == "" && (o.Database == "" || o.KeyFile == "" && how != reading) {
		return nil, errors.New("no data folder is set; give --data-dir")
	}
	s = &Store{use: how, dataDir: o.DataDir, keyFile: o.KeyPath(), minFree: minFreeBytes}
	if o.Database == "" {
		s.engine, err = openSQLite(ctx, o.DataDir, how)
	} else {
		s.engine, err = openPostgres(ctx, o.Database)
	}
	return s, err
}

// schema returns the migrations, and whether the database has them all. It refuses one that has more.
func (s *Store) schema(ctx context.Context) (provider *goose.Provider, current bool, err error) {
	if provider, err = migrations.New(s.dialect, s.db.DB); err != nil {
		return nil, false, err
	}
	sources := provider.ListSources()
	want := sources[len(sources)-1].Version
	// A current database costs one query and no lock. A new one fails the query.
	var have int64
	_ = s.db.QueryRowContext(ctx, "SELECT max(version_id) FROM "+goose.DefaultTablename).Scan(&have)
	if have > want {
		return nil, false, fmt.Errorf("the database has schema version %d, and this obtain knows only %d; use a newer one", have, want)
	}
	return provider, have == want, nil
}

func (s *Store) migrate(ctx context.Context) error {
	provider, current, err := s.schema(ctx)
	if err != nil || current {
		return err
	}
	err = s.Exclusively(ctx, func() error {
		_, err := provider.Up(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("setting up the database: %w", err)
	}
	return nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// DB is the pool of connections, for the tables that are not evidence.
func (s *Store) DB() *sql.DB { return s.db.DB }

// IsPostgres reports whether the engine is Postgres rather than SQLite.
func (s *Store) IsPostgres() bool { return s.dialect == goose.DialectPostgres }

// Write is more work for the transaction that stores something.
type Write func(context.Context, *sql.Tx) error

// Run does nothing for a nil Write.
func (w Write) Run(ctx context.Context, tx *sql.Tx) error {
	if w == nil {
		return nil
	}
	return w(ctx, tx)
}

// InOrder joins some writes, of which any may be nil. The first to fail ends it.
func InOrder(writes ...Write) Write {
	return func(ctx context.Context, tx *sql.Tx) error {
		for _, w := range writes {
			if err := w.Run(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}
}

// Transact runs work in a write transaction, and commits unless it fails. work
// must reach the database through the transaction alone.
func (s *Store) Transact(ctx context.Context, work func(*sql.Tx) error) (err error) {
	defer func() {
		if postgresRefusedWrite(err) || sqliteRefusedWrite(err) {
			s.refusedWrite.Store(true)
		}
	}()
	select {
	case s.writers <- struct{}{}:
		defer func() { <-s.writers }()
	case <-ctx.Done():
		return ctx.Err()
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after a commit, or with the connection gone.
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// IsUnavailable reports whether an error means that the store cannot serve for
// now, so that the same call may succeed later.
func IsUnavailable(err error) bool {
	return postgresUnavailable(err) || sqliteUnavailable(err) || errors.Is(err, errKey) || errors.Is(err, ErrNoSpace)
}
