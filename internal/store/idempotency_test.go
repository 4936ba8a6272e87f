package store_test

import (
	"database/sql"
	"errors"
	"testing"
	"time"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
)

func TestAnIdempotencyKeyBelongsToItsFirstAttemptUntilItExpires(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s, err := store.Open(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		start := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
		crash := errors.New("crash")
		for _, step := range []struct {
			name, caller, key string
			after             time.Duration
			then, wantErr     error
			wantObject        string
			wantRows          int
		}{
			{name: "rolled back", caller: "a", key: "k", then: crash, wantErr: crash},
			{name: "first", caller: "a", key: "k", wantObject: "first", wantRows: 1},
			{name: "another caller", caller: "b", key: "k", wantObject: "another caller", wantRows: 2},
			{name: "just in time", caller: "a", key: "k", after: store.IdempotencyLifetime - time.Second, wantErr: store.ErrExists, wantObject: "first", wantRows: 2},
			{name: "expired", caller: "a", key: "k", after: store.IdempotencyLifetime, wantObject: "expired", wantRows: 1},
		} {
			attempt := store.Attempt{Caller: step.caller, Key: step.key, ObjectID: step.name, At: start.Add(step.after)}
			err := s.Transact(t.Context(), func(tx *sql.Tx) error { return errors.Join(attempt.Remember(t.Context(), tx), step.then) })
			if !errors.Is(err, step.wantErr) {
				t.Errorf("%s: Remember: %v, want %v", step.name, err, step.wantErr)
			}
			attempt.ObjectID = ""
			if first, err := s.FirstAttempt(t.Context(), attempt); first.ObjectID != step.wantObject {
				t.Errorf("%s: the key is for %q (%v), want %q", step.name, first.ObjectID, err, step.wantObject)
			}
			var rows int
			if err := s.DB().QueryRowContext(t.Context(), "SELECT count(*) FROM idempotency_keys").Scan(&rows); rows != step.wantRows {
				t.Errorf("%s: %d keys are kept (%v), want %d", step.name, rows, err, step.wantRows)
			}
		}
	})
}
