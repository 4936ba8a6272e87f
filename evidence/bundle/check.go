package bundle

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/tlog"
	"golang.org/x/sync/errgroup"
	strict "sigs.k8s.io/json"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/ledger"
)

// Contents is what an intact bundle holds.
type Contents struct {
	Checkpoint ledger.Checkpoint
	Seal       Seal
	Plan       Heading
	// Records have their bodies.
	Records []evidence.Record
	// NewerRecords counts those whose schema came after this build.
	NewerRecords int
}

// Heading is the part of a plan that reads the same in every version.
type Heading struct {
	ID             string          `json:"id"`
	CreatedAt      time.Time       `json:"createdAt"`
	Origin         evidence.Origin `json:"origin"`
	PlannerVersion string          `json:"plannerVersion"`
	PlannerBuild   string          `json:"plannerBuild,omitempty"`
	Project        string          `json:"project"`
	Name           string          `json:"name"`
}

// Check proves that a parsed bundle is whole and unchanged since one of the keys
// signed it, and that its records fit their schemas. Only a planner version
// other than this build's may have records that it has no schema for. The error
// is a *Fault.
func (b *Bundle) Check(keys ledger.Keys, plannerVersion string) (*Contents, error) {
	c := new(Contents)
	var err error
	switch c.Checkpoint, err = keys.Open([]byte(b.Checkpoint)); {
	case errors.Is(err, ledger.ErrUnknownKey):
		return nil, WrongKey.Errorf("%v; if the log's key was rotated, ask its keeper for the present public keys", err)
	case errors.Is(err, ledger.ErrSignature):
		return nil, BadSignature.Errorf("%v", err)
	case err != nil:
		return nil, BadCheckpoint.Errorf("%v", err)
	}
	readRecords := func(c *Contents) error { return b.readRecords(c, c.Seal.PlannerVersion != plannerVersion) }
	for _, check := range []func(*Contents) error{b.checkSeal, b.checkRecordSet, readRecords, b.checkCitations, b.fillBodies} {
		if err := check(c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// loggedIn reports whether the entry's proof leads to the checkpoint's root.
func (e Entry) loggedIn(c ledger.Checkpoint) bool {
	proof := make(tlog.RecordProof, len(e.Proof))
	for i, text := range e.Proof {
		if proof[i], _ = tlog.ParseHash(text); proof[i].String() != text {
			return false
		}
	}
	return tlog.CheckRecord(proof, c.Size, c.Root, *e.Index, tlog.RecordHash([]byte(e.Data))) == nil
}

func (b *Bundle) checkSeal(c *Contents) error {
	if !b.Seal.loggedIn(c.Checkpoint) {
		return SealNotLogged.Errorf("the seal is not entry %d of the signed log: it, its index or its proof was changed", *b.Seal.Index)
	}
	extra, err := strict.UnmarshalStrict([]byte(b.Seal.Data), &c.Seal)
	if err != nil || len(extra) > 0 || c.Seal.Format != SealFormat {
		return BadSeal.Errorf("entry %d of the log is not a seal of the format %q", *b.Seal.Index, SealFormat)
	}
	if evidence.Digest([]byte(b.Plan)) != c.Seal.Plan {
		return PlanChanged.Errorf("the plan is not the one that was sealed")
	}
	return nil
}

// checkRecordSet requires exactly the sealed records, each where it was logged.
func (b *Bundle) checkRecordSet(c *Contents) error {
	sealed := make(map[string]int, len(c.Seal.Records))
	for i, digest := range c.Seal.Records {
		sealed[digest] = i
	}
	present := make([]bool, len(c.Seal.Records))
	var order []int
	for i, entry := range b.Records {
		place, ok := sealed[evidence.Digest([]byte(entry.Data))]
		switch {
		case !ok && entry.loggedIn(c.Checkpoint):
			return RecordForeign.Errorf("records[%d] is in the log, but is not among this plan's records", i)
		case !ok:
			return RecordChanged.Errorf("records[%d] is not one that was sealed", i)
		case present[place]:
			return RecordRepeated.Errorf("records[%d] repeats an earlier record", i)
		}
		present[place], order = true, append(order, place)
	}
	if place := slices.Index(present, false); place >= 0 {
		return RecordMissing.Errorf("the seal lists %d records, and number %d is not in the bundle", len(present), place+1)
	}
	if !slices.IsSorted(order) {
		return RecordsReordered.Errorf("the records are not in the order in which they were sealed")
	}
	for i, entry := range b.Records {
		if *entry.Index != *b.Seal.Index-int64(len(b.Records)-i) || !entry.loggedIn(c.Checkpoint) {
			return RecordNotLogged.Errorf("records[%d] is not entry %d of the signed log: its index or its proof was changed", i, *entry.Index)
		}
	}
	return nil
}

// readRecords works on all cores, since schemas are the dearest check.
func (b *Bundle) readRecords(c *Contents, otherVersion bool) error {
	c.Records = make([]evidence.Record, len(b.Records))
	faults := make([]error, len(b.Records))
	var newer atomic.Int32
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, entry := range b.Records {
		group.Go(func() error {
			r := &c.Records[i]
			if err := json.Unmarshal([]byte(entry.Data), r); err != nil {
				faults[i] = RecordInvalid.Errorf("records[%d] is not a record: %v", i, err)
			} else if otherVersion && (r.SchemaVersion > evidence.SchemaVersion || !slices.Contains(evidence.Types(), r.Type)) {
				newer.Add(1)
			} else if err := evidence.Validate([]byte(entry.Data)); err != nil {
				faults[i] = RecordInvalid.Errorf("records[%d] does not fit its schema: %v", i, err)
			}
			return faults[i]
		})
	}
	if group.Wait() != nil {
		return cmp.Or(faults...) // The first in the file, not the first found.
	}
	c.NewerRecords = int(newer.Load())
	return nil
}

// checkCitations requires the seal, the plan and the records to name each other.
func (b *Bundle) checkCitations(c *Contents) error {
	var plan struct {
		Heading
		Evidence []struct {
			ID string `json:"id"`
		} `json:"evidence"`
	}
	if err := json.Unmarshal([]byte(b.Plan), &plan); err != nil || plan.ID != c.Seal.PlanID || plan.PlannerVersion != c.Seal.PlannerVersion {
		return BadSeal.Errorf("the seal and the plan disagree on the plan's id or its planner's version")
	}
	c.Plan = plan.Heading
	ids := make(map[string]bool, len(c.Records))
	for i, r := range c.Records {
		if r.PlanID != plan.ID {
			return RecordForeign.Errorf("records[%d] belongs to plan %.80q", i, r.PlanID)
		}
		ids[r.ID] = true
	}
	for _, cited := range plan.Evidence {
		if !ids[cited.ID] {
			return RecordMissing.Errorf("the plan cites record %.80q, which was not sealed with it", cited.ID)
		}
	}
	return nil
}

// fillBodies requires exactly the bodies that the records name, and hands them over.
func (b *Bundle) fillBodies(c *Contents) error {
	bodies := make(map[string][]byte, len(b.Bodies))
	for i, body := range b.Bodies {
		data := []byte(body.Data)
		if body.Encoding == "base64" {
			data, _ = base64.StdEncoding.DecodeString(body.Data) // A bad one fails the comparison.
		}
		switch {
		case body != NewBody(evidence.Digest(data), data):
			return BodyChanged.Errorf("bodies[%d] does not match its digest", i)
		case bodies[body.SHA256] != nil:
			return BodyRepeated.Errorf("bodies[%d] repeats an earlier body", i)
		case i > 0 && body.SHA256 < b.Bodies[i-1].SHA256:
			return BodiesReordered.Errorf("bodies[%d] is not in the order of the digests", i)
		}
		bodies[body.SHA256] = data
	}
	used := make(map[string]bool, len(bodies))
	for i, r := range c.Records {
		for _, body := range r.Bodies() {
			body.Bytes, used[body.SHA256] = bodies[body.SHA256], true
			if body.Bytes == nil {
				return BodyMissing.Errorf("records[%d] needs body %.64q, which is not in the bundle", i, body.SHA256)
			} else if len(body.Bytes) != body.Size {
				return RecordInvalid.Errorf("records[%d] gives the wrong size for body %s", i, body.SHA256)
			}
		}
	}
	if i := slices.IndexFunc(b.Bodies, func(body Body) bool { return !used[body.SHA256] }); i >= 0 {
		return BodyUnused.Errorf("bodies[%d] belongs to no record", i)
	}
	return nil
}
