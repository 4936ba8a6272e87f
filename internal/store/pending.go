package store

import (
	"context"
	"database/sql"
	"time"
)

// failureLifetime is how long a pending plan that failed can still be read.
const failureLifetime = 7 * 24 * time.Hour

// AddPending notes that a plan is yet to be made, as the last write of a
// transaction. The error is ErrFull when the project would have more than limit.
func (s *Store) AddPending(ctx context.Context, tx *sql.Tx, id, project string, pending any, limit int) error {
	if err := insertNew(ctx, tx, "pending_plans (id, project, expires_at, document)", [][]any{{id, project, 0, document{pending}}}); err != nil {
		return err
	}
	return s.holdTo(ctx, tx, limit, "SELECT count(*) FROM pending_plans WHERE expires_at = 0 AND project = $1", project)
}

// Pending decodes the document of a plan that is yet to be made, or has
// failed. Otherwise the error is ErrNotFound.
func (s *Store) Pending(ctx context.Context, id string, pending any) error {
	err := s.db.QueryRowContext(ctx, "SELECT document FROM pending_plans WHERE id = $1", text(id)).Scan(document{pending})
	return orNotFound(err, "plan", id)
}

// FinishPending runs in the transaction that stores the plan. The error is
// ErrChanged if the plan is no longer waited for.
func FinishPending(ctx context.Context, tx *sql.Tx, id string) error {
	return changeOne(tx.ExecContext(ctx, "DELETE FROM pending_plans WHERE id = $1 AND expires_at = 0", id))
}

// FailPending keeps a document that says why a plan was not made, and drops
// those that have expired.
func (s *Store) FailPending(ctx context.Context, id string, pending any, now time.Time) error {
	return s.Transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM pending_plans WHERE expires_at BETWEEN 1 AND $1", now.UnixMicro()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "UPDATE pending_plans SET document = $1, expires_at = $2 WHERE id = $3", document{pending}, now.Add(failureLifetime).UnixMicro(), id)
		return err
	})
}
