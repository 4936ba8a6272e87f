package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// Followup asks for the plan that follows a stored one.
type Followup struct {
	PlanID string
	// The rest are as in a Submission.
	Faults         input.Faults
	IdempotencyKey string
	Patient        bool
}

// Recheck asks a plan's question again, and says what changed. The project, shape,
// deadline and excluded zones are the same; the clock and the evidence are fresh.
func (a *App) Recheck(ctx context.Context, caller access.Caller, f Followup) (Made[watch.Recheck], error) {
	return a.follow(ctx, caller, f, "recheck", nil, a.recheck)
}

func (a *App) recheck(ctx context.Context, p *plan.Plan, t task) (*plan.Plan, error) {
	t.late = true
	return a.planAgain(ctx, p, t)
}

// ReportStockout re-checks a plan without a zone, nor any reported for it earlier.
// For a zone that was reported before, it returns the plan that followed then.
func (a *App) ReportStockout(ctx context.Context, caller access.Caller, f Followup, zone string) (Made[watch.Recheck], error) {
	var existed bool
	made, err := a.follow(ctx, caller, f, "stockouts", []any{plan.Location(zone), f.Faults}, func(ctx context.Context, p *plan.Plan, t task) (*plan.Plan, error) {
		next, err := a.planWithout(ctx, p, zone, t)
		existed = err == nil && next.ID != t.ID
		return next, err
	})
	made.Existed = existed
	return made, err
}

// follow admits a caller to a stored plan, and has next make the one that follows it.
func (a *App) follow(ctx context.Context, caller access.Caller, f Followup, route string, request any,
	next func(context.Context, *plan.Plan, task) (*plan.Plan, error),
) (Made[watch.Recheck], error) {
	ctx, done, err := a.Admit(ctx, caller)
	if err != nil {
		return Made[watch.Recheck]{}, err
	}
	defer done()
	before, err := a.planFor(ctx, caller, access.Plan, f.PlanID)
	if err != nil {
		return Made[watch.Recheck]{}, err
	}
	after, err := creation[*plan.Plan]{
		caller: caller, key: f.IdempotencyKey, route: plansRoute + "/" + before.ID + "/" + route, request: request, read: a.Plan,
		make: func(id string, keepKey store.Write) (*plan.Plan, error) {
			return next(ctx, before, task{Submission: Submission{ID: id, Faults: f.Faults, Patient: f.Patient}, caller: caller.Name, keepKey: keepKey})
		},
	}.once(ctx, a.store)
	if err != nil {
		return Made[watch.Recheck]{}, err
	}
	result := watch.Recheck{Plan: after.Object, Changes: watch.Compare(before, after.Object)}
	return Made[watch.Recheck]{ID: result.ID, Object: result, Replayed: after.Replayed}, nil
}

// whyNoRecheck is empty for a plan that can be made again.
func (a *App) whyNoRecheck(p *plan.Plan) input.Faults {
	switch {
	case p.Origin != a.origin:
		return input.Bad("planId", "the plan is %s, and a new one here would be %s; make a new plan", p.Origin, a.origin)
	case watcher.TooLate(p, a.Now()):
		return input.Bad("planId", "the plan's latest start, %s, has passed, so nothing can meet its deadline; make a new plan with a later one", times.Format(p.MustStartBy))
	}
	return nil
}

// planAgain re-checks a plan. Its claim is brought up to date first, and afterwards knows the new sets.
// A task that may be late is answered up to the deadline, if the job has its booking or its nodes.
func (a *App) planAgain(ctx context.Context, p *plan.Plan, t task) (*plan.Plan, error) {
	c, err := a.lookAtClaimOn(ctx, p)
	if err != nil {
		return nil, err
	}
	over, err := a.endedBooking(ctx, p)
	if err != nil {
		return nil, err
	}
	mayHaveBegun := c != nil && c.State.Open() || p.Booking != nil || slices.ContainsFunc(p.Sets, func(set plan.Set) bool { return set.Path == catalog.Calendar })
	t.late = t.late && mayHaveBegun && watcher.TooLate(p, a.Now()) && a.Now().Before(p.Deadline) && p.Origin == a.origin
	switch {
	case c != nil && c.State == claim.Done:
		t.Faults = slices.Concat(t.Faults, input.Bad("planId", "%s", isDone(c)))
	case over != nil:
		t.Faults = slices.Concat(t.Faults, input.Bad("planId", "the plan's booking, %s, ended at %s; make a new plan to run the job again", over.Name, times.Format(over.EndTime)))
	case t.late:
		t.withPlan = func(_ context.Context, _ *sql.Tx, next *plan.Plan) error {
			return lo.Ternary(next.Settled(), nil, a.whyNoRecheck(p).Err())
		}
	default:
		t.Faults = slices.Concat(t.Faults, a.whyNoRecheck(p))
	}
	if len(t.Faults) > 0 {
		return nil, t.Faults
	}
	next, err := a.askAgain(ctx, p, t)
	if err == nil && c != nil && following.MayMove(c) {
		err = a.watcher.AddSets(ctx, c.ID, next)
	}
	return next, err
}

// endedBooking returns a booking that a plan, or its newest re-check, found approved, and that
// has ended since. Google lists it no longer, so one more re-check would advise a second.
func (a *App) endedBooking(ctx context.Context, p *plan.Plan) (*plan.Booking, error) {
	newer, err := a.store.NewerPlan(ctx, p.ID, nil)
	if err == nil && newer != nil && lo.FromPtr(newer.Recommendation).Path == catalog.Reservation {
		p, err = a.store.Plan(ctx, newer.ID)
	}
	if err != nil || !p.OnOwnBooking() {
		return nil, err
	}
	b := p.Booking
	return lo.Ternary(b.State != plan.BookingRequested && !b.EndTime.IsZero() && !a.Now().Before(b.EndTime), b, nil), nil
}

func isDone(c *claim.Claim) string {
	return fmt.Sprintf("the plan's claim, %s, is %s; make a new plan to run the job again", c.ID, report.ClaimState(c))
}

// askAgain gives the task the plan's question, and adds the plan's excluded zones to its own.
func (a *App) askAgain(ctx context.Context, p *plan.Plan, t task) (*plan.Plan, error) {
	first, err := a.sealedInput(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	t.before, t.booked = p, mayHaveBooked(p, first.Memory)
	p, t.workloadFault = withoutRefusedWorkload(p, first)
	t.Request, t.PreviousPlanID, t.Usage, t.Queue = a.sameRequest(p, first.Defaults), p.ID, first.Usage, first.Queue
	// An earlier release kept a file's text as it came. Only the workload is taken,
	// since the caller was let in for the plan's own projects.
	storable, _ := t.Request.Storable() // Planning names its faults.
	t.Request.Workload = storable.Workload
	t.excludedZones = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.ExcludedZones, t.excludedZones))))
	return a.plan(ctx, t)
}

var errReported = errors.New("the same report came first")

// planWithout returns the plan that leaves a zone out, making it if there is none.
func (a *App) planWithout(ctx context.Context, p *plan.Plan, given string, t task) (*plan.Plan, error) {
	t.Faults.Merge(checkZone(p, given))
	if len(t.Faults) > 0 {
		return nil, t.Faults
	}
	zone := plan.Location(given)
	if slices.Contains(p.ExcludedZones, zone) {
		return p, nil
	}
	reported, err := a.store.Stockouts(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	if id, ok := reported[zone]; ok {
		return a.store.Plan(ctx, id)
	}
	t.excludedZones = append(slices.Collect(maps.Keys(reported)), zone)
	t.withPlan = func(ctx context.Context, tx *sql.Tx, next *plan.Plan) error {
		err := store.AddStockout(ctx, tx, p.ID, zone, next.ID)
		if errors.Is(err, store.ErrExists) {
			return errReported
		} else if lesson, ok := a.stockoutOf(p, zone, next.ID); ok && err == nil {
			return store.Learn(ctx, tx, lesson)
		}
		return err
	}
	next, err := a.planAgain(ctx, p, t)
	if errors.Is(err, errReported) {
		return a.planWithout(ctx, p, given, t) // This time it finds that report's plan.
	}
	return next, err
}

func checkZone(p *plan.Plan, given string) input.Faults {
	switch zone, allowed := plan.Location(given), p.Zones(); {
	case slices.Contains(allowed, zone), slices.Contains(p.ExcludedZones, zone):
		return nil
	case zone == "":
		return input.Bad("zone", "give the zone that was stocked out")
	case len(allowed) == 0:
		return input.Bad("zone", "the plan has no zone left")
	default:
		return input.Bad("zone", "%s", input.Unknown("zone of this plan", given, allowed))
	}
}
