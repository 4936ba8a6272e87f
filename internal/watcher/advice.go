package watcher

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// Advice is what to do about a claim, given what later plans have shown.
type Advice struct {
	// ToDo is the claim's Next without its commands.
	ToDo string
	// Turn is the fallback that it can take, if any.
	Turn *Turn
	// Loss says what the claim counts on and can no longer have, as the plan with NewerID shows.
	// With Stranded that is the option that it is on, and else its fallback.
	Loss     string
	NewerID  string
	Stranded bool

	stockedOut bool
}

// Turn is a fallback, which is taken by accepting its set of a plan.
type Turn struct {
	claim.Leg
	PlanID string
}

// Advise holds a claim against the later plans within the visible projects; nil is all. It
// corrects the claim's Next and Fallback, so give it one that is to be shown and not stored.
func (w *Watcher) Advise(ctx context.Context, c *claim.Claim, visible []string) (Advice, error) {
	a := Advice{ToDo: following.Advise(c, w.now()).Text}
	if following.MayTurn(c, w.now()) {
		a.Turn = &Turn{*c.Fallback, c.PlanID}
	}
	if a.ToDo == c.Alarm || !AwaitsNodes(c) && !isUnbooked(c) && a.Turn == nil {
		return a, nil
	}
	err := w.findLoss(ctx, &a, c, visible)
	if a.Loss != "" {
		c.Next = a.Loss + " " + a.ToDo + " The newer plan is " + a.NewerID + "."
	}
	return a, err
}

// AwaitsNodes reports whether a claim is on a try that has not got its nodes.
func AwaitsNodes(c *claim.Claim) bool {
	return slices.Contains(plan.Provisioning, c.Path) && slices.Contains([]claim.State{claim.Accepted, claim.Requested, claim.Failed}, c.State)
}

func isUnbooked(c *claim.Claim) bool { return c.State == claim.Accepted && c.Booking != "" }

// findLoss reads plans only if there is a newer one, since a list asks it of each claim.
func (w *Watcher) findLoss(ctx context.Context, a *Advice, c *claim.Claim, visible []string) error {
	stockouts, err := w.store.Stockouts(ctx, c.PlanID)
	if err != nil {
		return err
	} else if id, ok := stockouts[c.Zone]; ok {
		a.strand(c, c.Zone+" was reported stocked out.", id, "Delete the set if you applied it.")
		a.stockedOut = true
		return nil
	}
	summary, err := w.store.NewerPlan(ctx, c.PlanID, visible)
	if summary == nil || err != nil {
		return err
	}
	own, err := w.store.Plan(ctx, c.PlanID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	newer, err := w.store.Plan(ctx, summary.ID)
	if err == nil {
		a.holdAgainst(c, watch.Compare(own, newer), newer, w.now())
	}
	return err
}

func (a *Advice) strand(c *claim.Claim, loss, newerID, first string) {
	a.Loss, a.NewerID, a.Stranded, a.Turn = loss, newerID, true, nil
	a.ToDo = first + lo.Ternary(c.State.Open(), " Release the claim, and accept the newer plan.", " Then accept the newer plan.")
}

func (a *Advice) holdAgainst(c *claim.Claim, changes []watch.Change, newer *plan.Plan, now time.Time) {
	leg := lo.Ternary(isUnbooked(c), c.Leg, lo.FromPtr(a.Turn).Leg)
	loss, lost := lo.Find(changes, func(change watch.Change) bool {
		gone := (change.Kind == watch.WindowLost || change.Kind == watch.WindowMoved) && change.From == times.Format(leg.StartTime)
		return (gone || change.Kind == watch.FallbackLost) && change.Path == leg.Path && change.Zone == leg.Zone
	})
	switch {
	case lost && isUnbooked(c):
		a.strand(c, loss.Message, newer.ID, "Do not book this window.")
	case lost:
		// Accepting the newer plan's fallback puts that in the lost one's place.
		a.Loss, a.NewerID, a.Turn, c.Fallback = loss.Message, newer.ID, nil, nil
		if other := following.FallbackOf(newer); other != nil && c.State.Open() && lo.FromPtr(newer.Claim).ClaimID == c.ID {
			a.Turn, c.Fallback = &Turn{*other, newer.ID}, other
		}
		a.ToDo = following.Advise(c, now).Text
	}
}
