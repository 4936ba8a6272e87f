package watcher

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// ErrClaimed is the error for a claim on a plan that has one already.
var ErrClaimed = errors.New("the plan has an open claim")

// RoomTakenError is the error for a claim that others leave too little of something.
type RoomTakenError struct{ lacking plan.Use }

func (e RoomTakenError) Error() string {
	return "another claim has the room in " + e.lacking.Reservation + e.lacking.Metric
}

// NewClaim is a claim that is yet to be stored, on the plan that it was made from.
type NewClaim struct {
	claim.Claim
	Plan                 *plan.Plan
	Owner                access.Identity
	FirstPlanID, WatchID string
	Sets                 following.Sets
}

// Accept stores some claims, with their watches and first looks, if all of their room
// is still there. In the same transaction it releases some others, which must not have been acted on.
func (w *Watcher) Accept(ctx context.Context, claims []NewClaim, replaced []string, keepKey store.Write) ([]claim.Claim, error) {
	var changed, added []*Followed
	writes := []store.Write{keepKey}
	for _, id := range replaced {
		c, err := w.Claim(ctx, id)
		if err != nil || c.State != claim.Accepted {
			return nil, cmp.Or(err, store.ErrChanged)
		}
		following.Learn(&c.Claim, claim.Event{State: claim.Released, At: w.now(), Source: claim.Reported, Detail: "A later schedule has taken its place."})
		c.Memory.Revision++
		changed = append(changed, c)
	}
	for _, n := range claims {
		c := &Followed{Claim: n.Claim, Memory: claimMemory{Memberships: n.Owner.Memberships, FirstPlanID: n.FirstPlanID, Sets: n.Sets}}
		c.Caller, added = n.Owner.Name, append(added, c)
		// A plan whose times are too near for a run needs no watch.
		if guard, faults := newWatch(n.Plan, watch.Request{}, w.Destinations(n.Plan), w.now()); needsWatch(&c.Claim) && len(faults) == 0 {
			guard.ID, guard.Caller, guard.Memory.Memberships, c.WatchID = n.WatchID, n.Owner.Name, n.Owner.Memberships, n.WatchID
			writes = append(writes, func(ctx context.Context, tx *sql.Tx) error { return w.add(ctx, tx, guard, math.MaxInt) })
		}
	}
	writes = append(writes, func(ctx context.Context, tx *sql.Tx) error { return w.takeRoom(ctx, tx, added...) })
	err := w.saveClaims(ctx, append(changed, added...), nil, writes...)
	return lo.Map(added, func(c *Followed, _ int) claim.Claim { return c.Claim }), err
}

// takeRoom fails the transaction that has written some claims, unless they all fit.
func (w *Watcher) takeRoom(ctx context.Context, tx *sql.Tx, claims ...*Followed) error {
	projects := lo.Uniq(lo.FlatMap(claims, func(c *Followed, _ int) []string { return c.Projects }))
	open, err := w.store.OpenClaimsAlone(ctx, tx, claims[0].Origin, projects)
	if err != nil {
		return err
	}
	byPlan := lo.KeyBy(claims, func(c *Followed) string { return c.Memory.FirstPlanID })
	var others plan.Claims
	for _, other := range open {
		held, holds := following.Holds(other.Claim, w.now())
		switch same := byPlan[other.FirstPlanID]; {
		case holds && same == nil:
			others = append(others, held)
		case holds && same.ID != other.ID:
			return ErrClaimed
		}
	}
	for _, c := range claims {
		if use, lacks := others.Lacks(c.Room); lacks {
			return RoomTakenError{use}
		}
		others = append(others, plan.Claimed{Room: c.Room})
	}
	return nil
}
