package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"unicode/utf8"

	"golang.org/x/mod/sumdb/tlog"
	"golang.org/x/sync/errgroup"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/bundle"
	"example.com/obtain/plan"
)

// A bundle carries each document as a JSON string, which cannot hold other bytes.
var errNotUTF8 = errors.New("a document is not valid UTF-8")

// batch is the rows of one transaction.
type batch struct {
	plans, scopes, series, records [][]any
	// withBodies are the records as they were given.
	withBodies     []evidence.Record
	previousPlanID string

	leaves []leaf
	// digests are those of the records, in order.
	digests []string
}

// SavePlan stores a plan with its records and the planner's input, and seals
// them in the log, all or nothing. also, unless nil, runs in the same
// transaction. The error is ErrExists when the plan's id is taken.
func (s *Store) SavePlan(ctx context.Context, p *plan.Plan, input json.RawMessage, records []evidence.Record, also Write) error {
	var whole packed
	var group errgroup.Group
	group.Go(func() (err error) {
		whole, err = pack(json.Marshal(p))
		return err
	})
	b, err := newBatch(p, records)
	if err = cmp.Or(err, group.Wait()); err == nil {
		err = b.seal(p, whole, input)
	}
	if err == nil {
		err = s.commit(ctx, b, also)
	}
	if err != nil {
		return fmt.Errorf("storing plan %s: %w", p.ID, err)
	}
	return nil
}

// Prepare builds the encoders, which otherwise delays a process's first save.
func Prepare() {
	for _, empty := range []any{plan.Plan{}, plan.Summary{}, evidence.Record{}, bundle.Seal{}} {
		_, _ = document{empty}.Value() // Only the work is wanted.
	}
}

// SaveRecords is SavePlan for records that belong to no plan. With none, it only runs also.
func (s *Store) SaveRecords(ctx context.Context, also Write, records ...evidence.Record) error {
	if len(records) == 0 {
		return s.Transact(ctx, func(tx *sql.Tx) error { return also.Run(ctx, tx) })
	}
	b, err := newBatch(nil, records)
	if err == nil {
		err = s.commit(ctx, b, also)
	}
	if err != nil {
		return fmt.Errorf("storing evidence: %w", err)
	}
	return nil
}

// newBatch prepares the rows of the records of p, which may be nil.
func newBatch(p *plan.Plan, records []evidence.Record) (*batch, error) {
	b := &batch{digests: []string{}, withBodies: records}
	var planID string
	if p != nil {
		planID, b.previousPlanID = p.ID, p.PreviousPlanID
	}
	encoded, err := encodeAll(records)
	if err != nil {
		return nil, err
	}
	series := map[string][]any{}
	for i, r := range records {
		if r.PlanID != planID {
			return nil, fmt.Errorf("record %s belongs to plan %q", r.ID, r.PlanID)
		}
		id, row := seriesOf(r, p)
		series[string(id)] = row
		if len(r.OtherProjects) > 0 && !slices.ContainsFunc(b.scopes, func(scope []any) bool { return scope[0] == row[1] }) {
			b.scopes = append(b.scopes, []any{row[1]})
		}
		b.records = append(b.records, []any{r.ID, r.PlanID, id, r.ObservedAt.UnixMicro(), encoded[i].column})
		b.leaves = append(b.leaves, leaf{recordLeaf, r.ID, tlog.RecordHash(encoded[i].data)})
		b.digests = append(b.digests, evidence.Digest(encoded[i].data))
	}
	for _, id := range slices.Sorted(maps.Keys(series)) {
		b.series = append(b.series, series[id])
	}
	return b, nil
}

// packed is a document that was compressed before its transaction, which other writers wait for.
type packed struct {
	data   []byte
	column driver.Value
}

// pack takes the result of encoding a document.
func pack(data []byte, err error) (packed, error) {
	if err != nil {
		return packed{}, err
	} else if !utf8.Valid(data) {
		return packed{}, errNotUTF8
	}
	column, err := blob(data).Value()
	return packed{data, column}, err
}

// encodeAll works on all cores, since schemas are the slowest step of a save.
func encodeAll(records []evidence.Record) ([]packed, error) {
	encoded := make([]packed, len(records))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() (err error) {
			for i := first; i < len(records) && err == nil; i += workers {
				encoded[i], err = pack(records[i].Encode())
			}
			return err
		})
	}
	return encoded, group.Wait()
}

// seal adds the plan, and the leaf that ties it to its input and its records.
func (b *batch) seal(p *plan.Plan, whole packed, input json.RawMessage) error {
	seal, err := pack(json.Marshal(bundle.Seal{
		Format: bundle.SealFormat, PlanID: p.ID, PlannerVersion: p.PlannerVersion,
		Input: input, Records: b.digests, Plan: evidence.Digest(whole.data),
	}))
	if err != nil {
		return err
	}
	summary, err := json.Marshal(summarize(p))
	if err != nil {
		return err
	}
	b.plans = [][]any{append(planLabels(p), summary, seal.column, whole.column)}
	b.leaves = append(b.leaves, leaf{sealLeaf, p.ID, tlog.RecordHash(seal.data)})
	if scope := scopeOf(p); isJoint(scope) {
		b.scopes = [][]any{{scope}}
	}
	return nil
}

// commit always writes the tables in this order, so that transactions cannot
// deadlock. It takes the log's lock last, to hold it briefly.
func (s *Store) commit(ctx context.Context, b *batch, also Write) error {
	return s.Transact(ctx, func(tx *sql.Tx) error {
		if err := insertNew(ctx, tx, "plans ("+planColumns+", summary, seal, plan)", b.plans); err != nil {
			return err
		}
		if _, err := insert(ctx, tx, "joint_scopes (scope)", b.scopes); err != nil {
			return err
		}
		if _, err := insert(ctx, tx, "series ("+seriesColumns+")", b.series); err != nil {
			return err
		}
		// From here on no pruning runs, so what is found to be stored stays.
		if err := refusePruned(ctx, tx, b.previousPlanID); err != nil {
			return err
		}
		bodies, err := newBodies(ctx, tx, b.withBodies)
		if err != nil {
			return err
		}
		if _, err := insert(ctx, tx, "bodies (sha256, body)", bodies); err != nil {
			return err
		}
		if err := insertNew(ctx, tx, "evidence (id, plan_id, series_id, observed_at, record)", b.records); err != nil {
			return err
		}
		if err := also.Run(ctx, tx); err != nil {
			return err
		}
		return s.appendLeaves(ctx, tx, b.leaves)
	})
}
