package store

import (
	"context"
	"database/sql"
	"time"

	"example.com/obtain/evidence"
)

// IdempotencyLifetime is how long an idempotency key is remembered.
const IdempotencyLifetime = 24 * time.Hour

// Attempt is a call that carried an idempotency key.
type Attempt struct {
	Caller, Key string
	// Request is a digest of what was asked for, and ObjectID what was made.
	Request, ObjectID string
	At                time.Time
}

func (a Attempt) id() string { return evidence.Digest([]byte(a.Caller + "\x00" + a.Key)) }

// FirstAttempt returns the attempt with the Request and ObjectID that are
// remembered for its caller and key, or ErrNotFound.
func (s *Store) FirstAttempt(ctx context.Context, a Attempt) (Attempt, error) {
	err := s.db.QueryRowContext(ctx, "SELECT request, object_id FROM idempotency_keys WHERE id = $1 AND expires_at > $2",
		a.id(), a.At.UnixMicro()).Scan(&a.Request, &a.ObjectID)
	return a, orNotFound(err, "idempotency key", a.id())
}

// Remember keeps the attempt in the transaction that stores its object, so
// that a crash leaves both or neither, and drops the keys that have expired.
// The error is ErrExists when another attempt with the key came first.
func (a Attempt) Remember(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, "DELETE FROM idempotency_keys WHERE expires_at <= $1", a.At.UnixMicro()); err != nil {
		return err
	}
	row := []any{a.id(), a.Request, a.ObjectID, a.At.Add(IdempotencyLifetime).UnixMicro()}
	return insertNew(ctx, tx, "idempotency_keys (id, request, object_id, expires_at)", [][]any{row})
}
