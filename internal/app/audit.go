package app

import (
	"context"
	"errors"
	"fmt"

	"example.com/obtain/evidence/bundle"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
)

// Audit checks a database's whole log. publicKeys, unless nil, stand in for the
// store's key file. kept, unless nil, is an earlier checkpoint, or a bundle, with
// whose log this one must start. It creates no database and no key.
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
