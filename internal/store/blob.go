package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"

	"example.com/obtain/evidence"
)

// maxBlobBytes is the limit on one stored document, before compression.
const maxBlobBytes = 64 << 20

// Only a bad option would fail these. Each encoder keeps its window for good, and the
// default of 4 MiB makes a plan hardly smaller.
var (
	encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(256<<10),
		zstd.WithEncoderConcurrency(4), zstd.WithLowerEncoderMem(true))
	decoder, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBlobBytes))
)

var errDamaged = errors.New("stored bytes are damaged")

// blob is bytes that are compressed on their way into a column, and expanded on
// their way out.
type blob []byte

func (b blob) Value() (driver.Value, error) {
	if len(b) > maxBlobBytes {
		return nil, fmt.Errorf("a document of %d bytes is over the limit of %d", len(b), maxBlobBytes)
	}
	return encoder.EncodeAll(b, []byte{}), nil
}

func (b *blob) Scan(column any) (err error) {
	packed, _ := column.([]byte)
	if *b, err = decoder.DecodeAll(packed, nil); err != nil {
		return fmt.Errorf("%w: %v", errDamaged, err) //nolint:errorlint // Wrapped, a cut stream would pass for a lost connection.
	}
	return nil
}

// document is a value that is stored as JSON in a blob. To be read, it must be a pointer.
type document struct{ value any }

func (d document) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	if err != nil {
		return nil, err
	}
	return blob(data).Value()
}

func (d document) Scan(column any) error {
	var data blob
	if err := data.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal(data, d.value)
}

func decodeAll[T any](documents []blob) ([]T, error) {
	values := make([]T, len(documents))
	for i, data := range documents {
		if err := json.Unmarshal(data, &values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// digests lists the bodies of some records, sorted and each once.
func digests(records []evidence.Record) []string {
	seen := map[string]bool{}
	for _, r := range records {
		for _, body := range r.Bodies() {
			seen[body.SHA256] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func storedBodies(ctx context.Context, q querier, digests []string) (map[string]bool, error) {
	return lookUp[string, bool](ctx, q, "SELECT sha256, true FROM bodies WHERE sha256 IN", digests)
}

// newBodies returns the rows of the bodies that are not stored yet. Most are,
// and asking first saves compressing and sending them.
func newBodies(ctx context.Context, tx *sql.Tx, records []evidence.Record) ([][]any, error) {
	all := digests(records)
	stored, err := storedBodies(ctx, tx, all)
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	for _, r := range records {
		for _, body := range r.Bodies() {
			if body.Bytes != nil {
				data[body.SHA256] = body.Bytes
			}
		}
	}
	var rows [][]any
	for _, digest := range all {
		if stored[digest] {
			continue
		}
		if evidence.Digest(data[digest]) != digest {
			return nil, fmt.Errorf("the bytes of body %s are missing or do not match it", digest)
		}
		rows = append(rows, []any{digest, blob(data[digest])})
	}
	return rows, nil
}

func (s *Store) readBodies(ctx context.Context, digests []string) (map[string]blob, error) {
	bodies, err := lookUp[string, blob](ctx, s.db, "SELECT sha256, body FROM bodies WHERE sha256 IN", digests)
	if err == nil && len(bodies) < len(digests) {
		return nil, fmt.Errorf("%w: a body is missing; run `obtain audit`", errDamaged)
	}
	return bodies, err
}

// fillBodies gives the records' exchanges their bytes.
func (s *Store) fillBodies(ctx context.Context, records ...evidence.Record) error {
	bodies, err := s.readBodies(ctx, digests(records))
	for _, r := range records {
		for _, body := range r.Bodies() {
			body.Bytes = bodies[body.SHA256]
		}
	}
	return err
}
