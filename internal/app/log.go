package app

import (
	"context"
	"errors"
	"fmt"

	"example.com/obtain/evidence/bundle"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
)

// LogKeys returns the log's public keys, one a line, retired ones included.
func (a *App) LogKeys(ctx context.Context, caller access.Caller) ([]byte, error) {
	if err := caller.NeedSignIn(); err != nil {
		return nil, err
	}
	return a.store.VerifierKeys(ctx)
}

// Checkpoint returns the log's newest checkpoint, as signed and as read.
func (a *App) Checkpoint(ctx context.Context, caller access.Caller) ([]byte, ledger.Checkpoint, error) {
	if err := caller.NeedSignIn(); err != nil {
		return nil, ledger.Checkpoint{}, err
	}
	return a.store.Latest(ctx)
}

// ConsistencyProof proves that the log at one size starts with the log at a
// smaller one. A to of 0 is the present size.
func (a *App) ConsistencyProof(ctx context.Context, caller access.Caller, from, to int64) (ledger.Consistency, error) {
	if err := caller.NeedSignIn(); err != nil {
		return ledger.Consistency{}, err
	}
	return a.store.ConsistencyProof(ctx, from, to)
}

// Audit checks a database's whole log. publicKeys, unless nil, stand in for the
// store's key file. kept, unless nil, is an earlier checkpoint, or a bundle, with
// whose log this one must start. It creates no database and no key, and so
// needs no App: whoever can open the database may audit it.
func Audit(ctx context.Context, o store.Options, publicKeys, kept []byte) (store.AuditReport, error) {
	var keys ledger.Keys
	var err error
	if publicKeys != nil {
		if keys, err = parseKeys(publicKeys); err != nil {
			return store.AuditReport{}, err
		}
	} else if keys, err = ledger.ReadKeyFile(o.KeyPath()); err != nil {
		return store.AuditReport{}, fmt.Errorf("%w; check --data-dir, or give the public keys with --key", err)
	}
	if kept == nil {
		return store.Audit(ctx, o, keys, nil)
	}

	if b, err := bundle.Parse(kept); err == nil {
		kept = []byte(b.Checkpoint)
	}
	checkpoint, err := keys.OpenFile(kept)
	if errors.Is(err, ledger.ErrMalformed) {
		return store.AuditReport{}, input.Bad("checkpoint", "neither a checkpoint, as `obtain audit --save` and /v1/log/checkpoint give, nor a bundle")
	} else if err != nil {
		// A log that was started afresh, with a new key, looks just like this.
		return store.AuditReport{Problems: []string{fmt.Sprintf("the kept checkpoint does not belong to these keys: %v", err)}}, nil
	}
	return store.Audit(ctx, o, keys, &checkpoint)
}
