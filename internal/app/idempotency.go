package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/store"
)

// Made is the result of a use case that stores a new object.
type Made[T any] struct {
	ID     string
	Object T
	// Replayed is set when an earlier call with the same idempotency key made it.
	Replayed bool
	// Existed is set when the call had nothing new to store, whatever its key.
	Existed bool
}

// creation is a call that stores a new object.
type creation[T any] struct {
	caller access.Caller
	// id is that of the object to make; empty means a new one.
	id string
	// key is the idempotency key, if any. It is stored with a digest of the request
	// and of the API's route for it, whichever way the call came. Keep the form of
	// both, or a repeat across an upgrade is refused.
	key, route string
	request    any
	// make stores the object under an id, and runs keepKey in its transaction.
	make func(id string, keepKey store.Write) (T, error)
	read func(ctx context.Context, caller access.Caller, id string) (T, error)
}

// once makes the object, or returns the one that the key made before. It takes
// no lock. Calls that race, on any server, all do the work; the database lets
// one commit, and the others answer with its object.
func (c creation[T]) once(ctx context.Context, db *store.Store) (made Made[T], err error) {
	made.ID = cmp.Or(c.id, NewID())
	if c.key == "" {
		made.Object, err = c.make(made.ID, nil)
		return made, err
	}
	// The request is compared as it was understood, whatever its format and layout.
	request, err := json.Marshal([]any{c.route, c.request})
	if err != nil {
		return made, err
	}
	attempt := store.Attempt{Caller: c.caller.Name, Key: c.key, Request: evidence.Digest(request), ObjectID: made.ID, At: time.Now()}

	first, err := db.FirstAttempt(ctx, attempt)
	if errors.Is(err, store.ErrNotFound) {
		if made.Object, err = c.make(made.ID, attempt.Remember); !errors.Is(err, store.ErrExists) {
			return made, err
		}
		first, err = db.FirstAttempt(ctx, attempt)
	}
	switch {
	case err != nil:
		return made, err
	case first.Request != attempt.Request:
		return made, errorf(KeyReused, "this Idempotency-Key was used for another request; send a new key with each new request")
	}
	made.ID, made.Replayed = first.ObjectID, true
	made.Object, err = c.read(ctx, c.caller, made.ID)
	return made, err
}
