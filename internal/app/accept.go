package app

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
)

// FreshFor is how old a plan's evidence may be for it to be accepted as it is.
const FreshFor = 5 * time.Minute

// slowFacts may be older than that in any plan.
var slowFacts = []evidence.Type{evidence.Locations, evidence.LocationPolicy, evidence.Prices, evidence.CapacityHistory, evidence.ResourceUsage}

// Accept makes the claim on one of a plan's sets, and follows it. For the set that
// a claim is on already, it returns that claim. For that claim's fallback, it turns
// the claim to it.
func (a *App) Accept(ctx context.Context, caller access.Caller, f Followup, acceptance claim.Acceptance) (Made[*claim.Claim], error) {
	ctx, done, err := a.Admit(ctx, caller)
	if err != nil {
		return Made[*claim.Claim]{}, err
	}
	defer done()
	p, err := a.planFor(ctx, caller, access.Plan, f.PlanID)
	if err != nil {
		return Made[*claim.Claim]{}, err
	}
	var existing *claim.Claim
	made, err := creation[*claim.Claim]{
		caller: caller, key: f.IdempotencyKey, route: plansRoute + "/" + p.ID + "/accept", request: []any{acceptance, f.Faults}, read: a.Claim,
		make: func(id string, keepKey store.Write) (c *claim.Claim, err error) {
			set, faults := setToAccept(p, acceptance.Set)
			if faults = append(f.Faults, faults...); len(faults) > 0 {
				return nil, faults
			}
			if existing, err = a.acceptAgain(ctx, p, set); existing != nil || err != nil {
				return existing, err
			}
			t := task{Submission: Submission{ID: id, Patient: f.Patient}, caller: caller.Name, keepKey: keepKey}
			if c, err = a.acceptAnew(ctx, caller, p, set, t); errors.Is(err, watcher.ErrClaimed) {
				existing, err = a.acceptAgain(ctx, p, set) // The same plan was accepted at the same moment.
				return existing, lo.Ternary(existing == nil, cmp.Or(err, watcher.ErrClaimed), err)
			}
			return c, err
		},
	}.once(ctx, a.store)
	const advice = "%v; re-check the plan for what is left"
	switch taken, isTaken := errors.AsType[watcher.RoomTakenError](err); {
	case isTaken:
		err = errorf(Conflict, advice, taken)
	case errors.Is(err, watcher.ErrClaimed):
		err = errorf(Conflict, advice, watcher.ErrClaimed)
	case existing != nil && err == nil:
		made.ID, made.Existed = existing.ID, true
		made.Object, err = a.advise(ctx, caller, existing)
	}
	return made, err
}

func setToAccept(p *plan.Plan, name string) (plan.Set, input.Faults) {
	r := lo.FromPtr(p.Recommendation)
	set, artifacts, ok := p.Set(cmp.Or(PairID(p, name), lo.FromPtr(r.QueueFirst).PairID))
	isFallback := lo.FromPtr(r.Fallback).PairID == set.PairID
	switch {
	case !ok && name == "":
		return set, input.Bad("", "the plan recommends nothing, so there is nothing to accept")
	case !ok:
		return set, input.Bad("set", "the plan has no such set; give a number from 1 to %d, or a pair id", len(p.Sets))
	case !isFallback && !plan.SameShape(artifacts[0].MachineSpec.Shape, p.Shape):
		return set, input.Bad("set", "it is for a smaller size than the plan's; plan that size, and accept that plan")
	}
	return set, nil
}

// choiceOf names the option that a set carries out.
func choiceOf(p *plan.Plan, set plan.Set) plan.Choice {
	_, artifacts, _ := p.Set(set.PairID)
	return plan.Choice{Path: set.Path, Zone: set.Target.Zone, Shape: artifacts[0].MachineSpec.Shape}
}

// acceptAgain returns nil unless the plan has a claim that answers the call.
func (a *App) acceptAgain(ctx context.Context, p *plan.Plan, set plan.Set) (*claim.Claim, error) {
	c, err := a.lookAtClaimOn(ctx, p)
	if c == nil || err != nil {
		return nil, err
	}
	wanted, ownBooking := choiceOf(p, set), p.Booking != nil && p.Booking.Name == c.Booking && set.Path == catalog.Reservation
	// A re-check may have found another fallback in place of one that was lost.
	fallback := following.FallbackOf(p)
	renewed := fallback != nil && fallback.PairID == set.PairID && p.Claim != nil && p.Claim.ClaimID == c.ID
	switch {
	case c.State.Open() && (c.Is(wanted) || ownBooking):
		return c, nil
	case following.MayTurn(c, a.Now()) && (renewed || c.Fallback.Is(wanted)):
		return a.watcher.Change(ctx, c.ID, func(c *claim.Claim) error {
			if following.MayFallBack(c) {
				if renewed {
					c.PlanID, c.Fallback = p.ID, fallback
				}
				following.FallBack(c, a.Now(), claim.Reported)
			}
			return nil
		})
	case c.State.Open():
		return nil, errorf(Conflict, "the plan has claim %s, on %s in %s; release that first", c.ID, c.Path.Title(), c.Zone)
	case c.State == claim.Done:
		return nil, errorf(Conflict, "%s", isDone(c))
	}
	return nil, nil
}

// acceptAnew plans again first, unless the set is what a fresh plan says to do first.
func (a *App) acceptAnew(ctx context.Context, caller access.Caller, p *plan.Plan, set plan.Set, t task) (*claim.Claim, error) {
	current, wanted := p, choiceOf(p, set)
	stockouts, err := a.store.Stockouts(ctx, p.ID)
	if err != nil {
		return nil, err
	} else if id, ok := stockouts[wanted.Zone]; ok && wanted.Path != catalog.Reservation {
		return nil, errorf(Conflict, "%s was reported stocked out, so nothing was claimed; plan %s leaves it out", wanted.Zone, id)
	}
	newer, err := a.store.NewerPlan(ctx, p.ID, caller.Projects(access.Read))
	if err != nil {
		return nil, err
	}
	stale := newer != nil || lo.SomeBy(p.Evidence, func(c plan.Citation) bool {
		return !slices.Contains(slowFacts, c.Type) && a.Now().Sub(c.ObservedAt) > FreshFor
	})
	if _, leads := stillOffered(p, p, set); stale || !leads || lo.FromPtr(p.Claim).Bound || p.Origin != a.origin {
		again := task{Submission: Submission{Patient: t.Patient}, caller: t.caller}
		if set.PairID != lo.FromPtr(lo.FromPtr(p.Recommendation).QueueFirst).PairID { // That is offered only beside its window.
			again.taking = &plan.Taken{Choice: wanted, WindowStart: lo.Ternary(set.Path == catalog.Calendar, set.Target.StartTime, time.Time{})}
		}
		if current, err = a.planAgain(ctx, p, again); err != nil {
			return nil, err
		}
	}
	taken, ok := stillOffered(p, current, set)
	if !ok {
		return nil, a.noLongerOffered(ctx, p, current, set)
	}
	c, err := a.newClaim(ctx, caller, t.ID, taken.PairID, current, p)
	if err != nil {
		return nil, err
	}
	claims, err := a.watcher.Accept(ctx, []watcher.NewClaim{c}, nil, t.keepKey)
	if err != nil {
		return nil, err
	}
	return &claims[0], nil
}

// newClaim is that on a set of the first of some plans. The others are those whose files the team may have.
func (a *App) newClaim(ctx context.Context, caller access.Caller, id, pairID string, plans ...*plan.Plan) (watcher.NewClaim, error) {
	first, err := a.store.FirstPlanID(ctx, plans[0].ID)
	c := following.New(plans[0], pairID, a.Now())
	c.ID = id
	return watcher.NewClaim{Claim: c, Plan: plans[0], Owner: caller.Identity, FirstPlanID: first, WatchID: NewID(), Sets: following.SetsOf(&c, plans...)}, err
}

// stillOffered returns the current plan's set for one of the accepted plan's, if it leads and is no less
// sure. A window must be the same, unless it slides with the clock. Once booked, it is the booking.
func stillOffered(accepted, current *plan.Plan, set plan.Set) (plan.Set, bool) {
	r, wanted := lo.FromPtr(current.Recommendation), choiceOf(accepted, set)
	recommended, _, _ := current.Set("")
	if current.OnOwnBooking() {
		return recommended, r.Zone == wanted.Zone && (set.Path == catalog.Calendar || set.Path == catalog.Reservation)
	}
	if first := r.QueueFirst; first != nil && first.Room != nil && wanted.Is(plan.Choice{Path: catalog.FlexStart, Zone: first.Zone, Shape: current.Shape}) {
		queued, _, ok := current.Set(first.PairID)
		return queued, ok
	}
	same, found := lo.Find(current.Sets, func(s plan.Set) bool {
		return s.Kind == set.Kind && choiceOf(current, s).Is(wanted) && (s.Path != catalog.Calendar || s.PairID == recommended.PairID)
	})
	was := lo.FindOrElse(accepted.Options, plan.Option{Verdict: lo.FromPtr(accepted.Recommendation).Verdict}, func(o plan.Option) bool { return wanted.Is(o.Choice()) })
	leads := r.Room != nil && wanted.Is(plan.Choice{Path: r.Path, Zone: r.Zone, Shape: current.Shape})
	return lo.Ternary(found, same, recommended), leads && r.Verdict.Compare(was.Verdict) <= 0 && !moved(accepted, current, set)
}

// moved reports whether the current plan has another start for a set's window, other than by sliding with the clock.
func moved(accepted, current *plan.Plan, set plan.Set) bool {
	r := lo.FromPtr(current.Recommendation)
	slides := func(p *plan.Plan, start time.Time) bool {
		return lo.SomeBy(p.Windows, func(w plan.Window) bool { return w.Zone == r.Zone && w.AtEarliest && w.StartTime.Equal(start) })
	}
	return set.Path == catalog.Calendar && r.Path == catalog.Calendar && r.Zone == set.Target.Zone &&
		!r.StartTime.Equal(set.Target.StartTime) && (!slides(accepted, set.Target.StartTime) || !slides(current, r.StartTime))
}

// noLongerOffered words the refusal. An advised window that Google no longer has is an outcome.
func (a *App) noLongerOffered(ctx context.Context, accepted, current *plan.Plan, set plan.Set) error {
	wanted := choiceOf(accepted, set)
	gone := set.Path == catalog.Calendar && current.ZoneStatuses[wanted.Zone] == plan.NoCapacity && current.Booking == nil
	if gone || moved(accepted, current, set) {
		lesson := store.Lesson{
			Kind: store.OutcomeLesson, ID: set.PairID, Project: accepted.Project, Origin: a.origin, At: a.Now(),
			Value: following.Outcome{Choice: wanted, PairID: set.PairID, At: a.Now()},
		}
		if err := a.store.Transact(ctx, func(tx *sql.Tx) error { return store.Learn(ctx, tx, lesson) }); err != nil {
			return err
		}
	}
	unread := !gone && !moved(accepted, current, set) && (current.Partial() || lo.SomeBy(current.Options, func(o plan.Option) bool {
		return wanted.Is(o.Choice()) && o.Verdict == plan.Unknown
	}))
	return errorf(Conflict, "%s in %s %s, so nothing was claimed; plan %s has today's answer: %s",
		set.Path.Title(), wanted.Zone, lo.Ternary(unread, "could not be checked with Google", "cannot be had as the plan has it"), current.ID, report.Gist(current.Recommendation))
}
