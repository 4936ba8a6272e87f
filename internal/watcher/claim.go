package watcher

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// Followed is a claim between two steps.
type Followed struct {
	claim.Claim
	Memory claimMemory
	// stored is how many of its events the store has.
	stored int
	// replaced is set if it lost its room, and its plan was accepted again. It then stays as it is.
	replaced bool
}

// claimMemory is what a claim carries from one step to the next, and does not show.
type claimMemory struct {
	Revision   int `json:"revision"`
	Deliveries int `json:"deliveries"`

	Memberships []string       `json:"memberships,omitempty"`
	FirstPlanID string         `json:"firstPlanId"`
	Sets        following.Sets `json:"sets"`
	// Correction is what it was last told to do about a loss, while that lasts.
	Correction string `json:"correction,omitempty"`
}

// Owner is who made the claim.
func (c *Followed) Owner() access.Identity {
	return access.Identity{Name: c.Caller, Memberships: c.Memory.Memberships}
}

// Sighting is what one look at Google or the cluster showed, with the records behind it.
type Sighting struct {
	following.Sighting
	Records []evidence.Record
}

// claimJob is a claim's next look. It is void once the claim is at another revision.
type claimJob struct {
	ClaimID  string `json:"claimId"`
	Revision int    `json:"revision"`
}

func (claimJob) Kind() string { return "claim" }

// Claim returns a claim as it is stored, or store.ErrNotFound.
func (w *Watcher) Claim(ctx context.Context, id string) (*Followed, error) {
	c := new(Followed)
	err := w.store.Claim(ctx, id, &c.Claim, &c.Memory)
	c.stored = len(c.Events)
	return c, err
}

// Change applies a change to a claim as it is now, and stores the result. One that puts
// it on its fallback, or opens it again, may fail with a RoomTakenError or ErrClaimed.
func (w *Watcher) Change(ctx context.Context, id string, change func(*claim.Claim) error) (*claim.Claim, error) {
	return w.change(ctx, id, func(c *Followed) ([]evidence.Record, error) {
		if following.Tick(&c.Claim, w.now()); c.replaced {
			return nil, ErrClaimed
		}
		return nil, change(&c.Claim)
	})
}

// AddSets lets a claim be known by the sets of a re-check too.
func (w *Watcher) AddSets(ctx context.Context, id string, p *plan.Plan) error {
	_, err := w.change(ctx, id, func(c *Followed) ([]evidence.Record, error) {
		c.Memory.Sets.Add(&c.Claim, p)
		return nil, nil
	})
	return err
}

// Look reads what Google and the cluster show of a claim, and stores any change.
// What could not be read is returned beside the claim, which the clock still moves.
func (w *Watcher) Look(ctx context.Context, id string) (c *claim.Claim, unread, err error) {
	c, err = w.change(ctx, id, func(c *Followed) ([]evidence.Record, error) {
		if c.replaced {
			return nil, nil
		}
		var seen Sighting
		seen, unread = w.look(ctx, c)
		following.See(&c.Claim, c.Memory.Sets, seen.Sighting, w.now())
		return lo.Ternary(len(c.Events) > c.stored, seen.Records, nil), ctx.Err()
	})
	return c, unread, err
}

// change stores what apply makes of a claim, with the records that it returns.
func (w *Watcher) change(ctx context.Context, id string, apply func(*Followed) ([]evidence.Record, error)) (*claim.Claim, error) {
	for {
		c, err := w.Claim(ctx, id)
		if err != nil {
			return nil, err
		}
		pairID := c.PairID
		_, held := following.Holds(c.Claim, w.now())
		if !held {
			last, err := w.store.LastClaimOn(ctx, c.Memory.FirstPlanID)
			if err != nil {
				return nil, err
			}
			c.replaced = last.ID != c.ID
		}
		grounds, err := apply(c)
		if err != nil {
			return nil, err
		}
		following.Tick(&c.Claim, w.now())
		var check store.Write
		if c.State.Open() && (!held || c.PairID != pairID) {
			check = func(ctx context.Context, tx *sql.Tx) error { return w.retakeRoom(ctx, tx, c) }
		}
		c.Memory.Revision++
		// Two changes that race also give their events the same ids.
		if err := w.saveClaims(ctx, []*Followed{c}, grounds, check); !errors.Is(err, store.ErrChanged) && !errors.Is(err, store.ErrExists) {
			return &c.Claim, err
		}
	}
}

// retakeRoom is takeRoom for a stored claim. What has happened already cannot be refused, so other claims make way for it.
func (w *Watcher) retakeRoom(ctx context.Context, tx *sql.Tx, c *Followed) error {
	err := w.takeRoom(ctx, tx, c)
	happened := c.Source != claim.Reported || c.State == claim.Secured || c.State == claim.Running
	if _, taken := errors.AsType[RoomTakenError](err); taken && happened {
		return nil
	}
	return err
}

func (w *Watcher) stepClaim(ctx context.Context, job claimJob, _ int) error {
	c, err := w.Claim(ctx, job.ClaimID)
	if err != nil || c.Memory.Revision != job.Revision {
		return err
	}
	if err := jobs.TakeTurn(ctx, jobs.ProjectLane(c.Projects[0])); err != nil {
		return err
	}
	_, unread, err := w.Look(ctx, job.ClaimID)
	if unread != nil {
		slog.WarnContext(ctx, "a claim could not be looked at in full", "claim", job.ClaimID, "error", unread)
	}
	return err
}

// saveClaims stores some claims in one transaction with the evidence of their new events,
// their outcomes, their messages and their next looks. The last writes end that transaction.
func (w *Watcher) saveClaims(ctx context.Context, claims []*Followed, grounds []evidence.Record, last ...store.Write) error {
	if err := w.queue.Prepare(ctx); err != nil {
		return err
	}
	now, records := w.now(), slices.Clone(grounds)
	var writes []store.Write
	for _, c := range claims {
		records = append(records, eventRecords(c, grounds, now)...)
		telling, err := w.tell(ctx, c, now)
		if err != nil {
			return err
		}
		writes = append(append(writes, c.write, w.addLook(c, now)), telling...)
	}
	return w.store.SaveRecords(ctx, store.InOrder(slices.Concat(writes, last)...), records...)
}

func (c *Followed) write(ctx context.Context, tx *sql.Tx) error {
	if c.Memory.Revision == 0 {
		return store.AddClaim(ctx, tx, c.Claim, c.Memory.FirstPlanID, c.Memory)
	}
	err := store.UpdateClaim(ctx, tx, c.Claim, c.Memory, c.Memory.Revision)
	for _, o := range following.Outcomes(&c.Claim) {
		if err == nil && len(c.Events) > c.stored {
			err = store.Learn(ctx, tx, store.Lesson{Kind: store.OutcomeLesson, ID: c.ID + "/" + o.PairID, Project: c.Projects[0], Origin: c.Origin, At: o.At, Value: o})
		}
	}
	return err
}

func (w *Watcher) addLook(c *Followed, now time.Time) store.Write {
	at := following.NextLook(&c.Claim, now)
	if at.IsZero() || c.replaced {
		return nil
	}
	return func(ctx context.Context, tx *sql.Tx) error {
		return w.queue.Add(ctx, tx, claimJob{c.ID, c.Memory.Revision}, at)
	}
}

// eventRecords gives each new event its record in the log.
func eventRecords(c *Followed, grounds []evidence.Record, now time.Time) (records []evidence.Record) {
	for i := c.stored; i < len(c.Events); i++ {
		e := &c.Events[i]
		record := evidence.Record{Type: evidence.ClaimEvent, Project: c.Projects[0], Region: catalog.RegionOf(c.Zone), MachineType: c.Shape.MachineType, APIMethod: "obtain.Claims.Change"}
		cited := lo.FilterMap(grounds, func(r evidence.Record, _ int) (string, bool) { return r.ID, e.Source == claim.Google })
		record.Describe(map[string]any{"claimId": c.ID, "planId": c.PlanID}, map[string]any{"event": *e, "evidence": cited})
		record.Stamp(snapshot.RecordID(c.ID, i+1), c.Origin, now)
		record.Detach(c.Projects)
		e.Evidence, records = record.ID, append(records, record)
	}
	return records
}
