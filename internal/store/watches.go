package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// The errors of rows that change, and of those that are limited in number.
var (
	ErrChanged = errors.New("changed since it was read")
	ErrFull    = errors.New("the limit is reached")
)

// WatchRow is a watch as JSON, with the labels that it is found by.
type WatchRow struct {
	ID        string
	CreatedAt time.Time
	// Projects are those of its plan.
	Projects      []string
	PlanID, State string
	Revision      int
	// Document is what callers see, and Memory what the watch keeps for itself.
	Document, Memory []byte
}

// AddWatch inserts a watch, as the last write of a transaction. The error is
// ErrFull when its project would have more than limit in the same state.
func (s *Store) AddWatch(ctx context.Context, tx *sql.Tx, w WatchRow, limit int) error {
	row := []any{w.ID, w.CreatedAt.UnixMicro(), strings.Join(w.Projects, scopeSeparator), w.Projects[0], w.PlanID, w.State, w.Revision, blob(w.Document), blob(w.Memory)}
	if err := insertNew(ctx, tx, "watches (id, created_at, scope, project, plan_id, state, revision, document, memory)", [][]any{row}); err != nil {
		return err
	}
	return s.holdTo(ctx, tx, limit, "SELECT count(*) FROM watches WHERE project = $1 AND state = $2", w.Projects[0], w.State)
}

// holdTo returns ErrFull if a count is above a limit. It takes the log's lock
// first, so that racing transactions count each other's rows.
func (s *Store) holdTo(ctx context.Context, tx *sql.Tx, limit int, count string, args ...any) error {
	if _, err := readHead(ctx, tx, s.lockHead); err != nil {
		return err
	}
	var n int
	if err := tx.QueryRowContext(ctx, count, args...).Scan(&n); err != nil || n <= limit {
		return err
	}
	return ErrFull
}

// Update stores the next revision of a watch. The error is ErrChanged unless
// the one before it is stored.
func (w WatchRow) Update(ctx context.Context, tx *sql.Tx) error {
	return changeOne(tx.ExecContext(ctx, "UPDATE watches SET state = $1, document = $2, memory = $3, revision = $4 WHERE id = $5 AND revision = $6",
		w.State, blob(w.Document), blob(w.Memory), w.Revision, w.ID, w.Revision-1))
}

func changeOne(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return ErrChanged
}

// Watch returns a watch's Document and Memory, or ErrNotFound.
func (s *Store) Watch(ctx context.Context, id string) (document, memory []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT document, memory FROM watches WHERE id = $1", text(id)).Scan((*blob)(&document), (*blob)(&memory))
	return document, memory, orNotFound(err, "watch", id)
}

// WatchFilter selects watches. A zero field selects all.
type WatchFilter struct {
	Project, PlanID, State string
	// Visible, unless nil, hides each watch whose plan read a project outside it.
	Visible   []string
	PageSize  int
	PageToken string
}

// Watches returns one page of documents, decoded as T. A bad size or token is
// an input.Faults.
func Watches[T any](ctx context.Context, s *Store, f WatchFilter) (Page[T], error) {
	page := Page[T]{Items: []T{}}
	span, err := newSpan(time.Time{}, time.Time{}, f.PageSize, f.PageToken)
	if err != nil {
		return page, err
	}
	scopes, err := s.visibleScopes(ctx, f.Visible)
	if err != nil {
		return page, err
	}
	var p params
	where := span.holds(&p, "created_at") + inScope(&p, scopes) +
		equals(&p, [2]string{"project", f.Project}, [2]string{"plan_id", f.PlanID}, [2]string{"state", f.State})
	query := fmt.Sprintf("SELECT created_at, id, document FROM watches WHERE %s ORDER BY created_at DESC, id DESC LIMIT %d", where, span.size+1)
	var last place
	err = each(ctx, s.db, query, p, func(rows *sql.Rows) error {
		if len(page.Items) == span.size {
			page.NextPageToken = last.token()
			return nil
		}
		return scanDocument(rows, &page.Items, &last.at, &last.id)
	})
	return page, err
}

// scanDocument reads a row's first columns into labels, and appends its last to items.
func scanDocument[T any](rows *sql.Rows, items *[]T, labels ...any) error {
	var data blob
	if err := rows.Scan(append(labels, &data)...); err != nil {
		return err
	}
	*items = append(*items, *new(T))
	return json.Unmarshal(data, &(*items)[len(*items)-1])
}

// WatchEntry is something that a watch has done. Each kind is numbered apart.
type WatchEntry interface {
	EntryKind() string
	EntryNumber() int
}

// SetWatchEntry adds an entry to a watch, or replaces the one with its number.
func SetWatchEntry(ctx context.Context, tx *sql.Tx, watchID string, entry WatchEntry) error {
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO watch_entries (watch_id, kind, number, document) VALUES ($1, $2, $3, $4)
		ON CONFLICT (watch_id, kind, number) DO UPDATE SET document = excluded.document`, watchID, entry.EntryKind(), entry.EntryNumber(), blob(data))
	return err
}

// WatchEntries returns a watch's entries of one kind, in order.
func WatchEntries[T WatchEntry](ctx context.Context, s *Store, watchID string) ([]T, error) {
	entries := []T{}
	const query = "SELECT document FROM watch_entries WHERE watch_id = $1 AND kind = $2 ORDER BY number"
	err := each(ctx, s.db, query, []any{watchID, (*new(T)).EntryKind()}, func(rows *sql.Rows) error { return scanDocument(rows, &entries) })
	return entries, err
}

// Exclusively runs work while no other process sets up the database.
func (s *Store) Exclusively(ctx context.Context, work func() error) error {
	return s.exclusively(ctx, work)
}
