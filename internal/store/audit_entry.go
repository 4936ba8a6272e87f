package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"reflect"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/bundle"
	"example.com/obtain/plan"
)

// entry is a row of the log.
type entry struct {
	index    int64
	kind, id string
	hashes   []byte
}

// loggedRow is a record, with the columns by which searches find it.
type loggedRow struct {
	evidence.Record
	digest string
	labels []any
}

// readRows runs a query that ends in "IN" for the entries of one kind, and maps
// its first column to the whole row.
func (a *auditor) readRows(ctx context.Context, query string, entries []entry, kind string) (map[any][]any, error) {
	ids := []any{""}
	for _, e := range entries {
		if e.kind == kind {
			ids = append(ids, e.id)
		}
	}
	var p params
	list := p.add(ids...)
	found := map[any][]any{}
	err := each(ctx, a.tx, query+" ("+list+")", p, func(rows *sql.Rows) error {
		_, row, err := scanAny(rows)
		if err == nil {
			found[row[0]] = row
		}
		return err
	})
	return found, err
}

func (a *auditor) checkEntries(ctx context.Context, entries []entry) error {
	records, err := a.readRows(ctx, `
		SELECT e.id, plan_id, observed_at, series_id, scope, project, origin, type, status, region, machine_type, record
		FROM evidence e LEFT JOIN series s ON s.id = e.series_id WHERE e.id IN`, entries, recordLeaf)
	if err != nil {
		return err
	}
	plans, err := a.readRows(ctx, "SELECT "+planColumns+", summary, plan, seal FROM plans WHERE id IN", entries, sealLeaf)
	if err != nil {
		return err
	}
	var read []evidence.Record
	for _, e := range entries {
		switch note := a.prunings.notes[e.id]; {
		case a.prunings.dropped(e.index):
			a.Pruned++
			a.checkHashes(e)
			if records[e.id] != nil || plans[e.id] != nil {
				a.problem("%s %.80q, entry %d of the log, was pruned and is there again", e.kind, e.id, e.index)
			}
		case e.kind == sealLeaf:
			if err := a.checkSeal(ctx, e, plans[e.id]); err != nil {
				return err
			}
		case note != nil && records[e.id] == nil:
			a.checkLeaf(e, []any{note})
			delete(a.prunings.notes, e.id)
		default:
			read = append(read, a.checkRecord(e, records[e.id]))
		}
	}
	needed := digests(read)
	stored, err := storedBodies(ctx, a.tx, needed)
	for _, digest := range needed {
		if !stored[digest] {
			a.problem("body %.64q is missing", digest)
		}
	}
	return err
}

// checkHashes adds an entry to the tree, and returns the hash of its leaf.
func (a *auditor) checkHashes(e entry) (logged tlog.Hash) {
	// After a gap, every later hash would differ for that one reason.
	aligned := e.index == a.tree.Size()
	if e.index != a.nextIndex {
		a.problem("entries %d to %d of the log are missing", a.nextIndex, e.index-1)
	}
	a.nextIndex = e.index + 1
	copy(logged[:], e.hashes)
	if !bytes.Equal(a.tree.Append(logged), e.hashes) && aligned {
		a.problem("the hashes of entry %d do not follow from the entries before it", e.index)
	}
	if k := a.Kept; k != nil && k.Log == a.Checkpoint.Log && k.Size == a.tree.Size() && k.Root != a.tree.Root() {
		a.problem("the log's first %d entries are not those of the kept checkpoint: they were rewritten, or an older backup was restored and added to", k.Size)
	}
	return logged
}

// checkLeaf is checkHashes for an entry that has a row. It returns the bytes in
// the row's last column if they are the ones that were logged.
func (a *auditor) checkLeaf(e entry, row []any) []byte {
	logged := a.checkHashes(e)
	var data blob
	switch {
	case row == nil:
		a.problem("%s %.80q, entry %d of the log, is missing", e.kind, e.id, e.index)
	case data.Scan(row[len(row)-1]) != nil || tlog.RecordHash(data) != logged:
		a.problem("%s %.80q, entry %d of the log, was changed", e.kind, e.id, e.index)
	default:
		return data
	}
	return nil
}

func (a *auditor) checkRecord(e entry, row []any) evidence.Record {
	a.Records++
	var r loggedRow
	data := a.checkLeaf(e, row)
	if data == nil {
		return r.Record
	}
	if err := json.Unmarshal(data, &r.Record); err != nil {
		a.problem("record %.80q cannot be read: %v", e.id, err)
		return r.Record
	}
	r.digest, r.labels = evidence.Digest(data), row[:len(row)-1]
	a.endPlan(r.PlanID)
	if r.PlanID == "" {
		a.checkLabels(r, nil)
	} else {
		a.unsealed = append(a.unsealed, r)
	}
	return r.Record
}

func (a *auditor) checkLabels(r loggedRow, p *plan.Plan) {
	_, series := seriesOf(r.Record, p)
	if !sameColumns(append([]any{r.ID, r.PlanID, r.ObservedAt.UnixMicro()}, series...), r.labels) {
		a.problem("the search columns of record %.80q do not match it", r.ID)
	}
}

// sameColumns compares the values that a row should have with those it has.
func sameColumns(want, have []any) bool {
	var stored params
	stored.add(want...)
	return reflect.DeepEqual([]any(stored), have)
}

// endPlan notes records that are still unsealed when another plan's entry comes.
func (a *auditor) endPlan(nextPlanID string) {
	if len(a.unsealed) > 0 && a.unsealed[0].PlanID != nextPlanID {
		a.problem("the records of plan %.80q are not followed by its seal", a.unsealed[0].PlanID)
		a.unsealed = nil
	}
}

func (a *auditor) checkSeal(ctx context.Context, e entry, row []any) error {
	a.Plans++
	a.endPlan(e.id)
	records := a.unsealed
	a.unsealed = nil
	data := a.checkLeaf(e, row)
	if data == nil {
		return nil
	}
	labels, summary, packed := row[:len(row)-3], row[len(row)-3], row[len(row)-2]
	var seal bundle.Seal
	var planJSON blob
	if json.Unmarshal(data, &seal) != nil || planJSON.Scan(packed) != nil || evidence.Digest(planJSON) != seal.Plan {
		a.problem("plan %.80q is not the one that was sealed", e.id)
		return nil //nolint:nilerr // Damage is what the audit reports, not a failure to audit.
	}
	if !slices.EqualFunc(records, seal.Records, func(r loggedRow, digest string) bool { return r.digest == digest }) {
		a.problem("plan %.80q does not have the records that were sealed with it", e.id)
	}
	var p plan.Plan
	if err := json.Unmarshal(planJSON, &p); err != nil {
		a.problem("plan %.80q cannot be read: %v", e.id, err)
		return nil
	}
	var listed listedPlan
	summaryJSON, _ := summary.([]byte)
	sameSummary := json.Unmarshal(summaryJSON, &listed) == nil && listed.describes(&p)
	scope := scopeOf(&p)
	var indexed bool
	if err := a.tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM joint_scopes WHERE scope = $1)", scope).Scan(&indexed); err != nil {
		return err
	}
	if !sameColumns(planLabels(&p), labels) || !sameSummary || indexed != isJoint(scope) {
		a.problem("the search columns of plan %.80q do not match it", e.id)
	}
	for _, r := range records {
		a.checkLabels(r, &p)
	}
	return nil
}
