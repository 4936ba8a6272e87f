package watcher

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/watch"
)

// sharedFor is how old a reply may be that runs which fell due together have in common.
const sharedFor = time.Minute

// running is a run under way, with what its step will store.
type running struct {
	*storedWatch
	// first is the watched plan, and latest the newest that the watch has stored.
	first, latest *plan.Plan
	run           watch.Run
	missed        []watch.Change
	events        []watch.Event
	// records stand in for a plan that is not worth storing.
	records []evidence.Record
}

// run plans again. A run that can make no plan is stored too, and the watch goes on.
func (w *Watcher) run(ctx context.Context, c *storedWatch, attempt int) (err error) {
	// A run that a reminder waits for queues behind no routine one.
	urgent, lane := isDue(c.RemindAt, w.now()), jobs.ProjectLane(c.Projects[0])
	if urgent {
		lane.Name += " reminders"
	}
	if err := jobs.TakeTurn(ctx, lane); err != nil {
		return err
	}
	r := &running{storedWatch: c, missed: c.missed(w.now())}
	if r.first, err = w.store.Plan(ctx, c.PlanID); err == nil {
		r.latest, err = w.store.Plan(ctx, c.LatestPlanID)
	}
	r.run = c.beginRun(w.now())
	save := func(ctx context.Context, tx *sql.Tx) error { return w.advance(ctx, tx, c, &r.run, r.events) }
	if errors.Is(err, store.ErrPruned) { // It had ended, and a reminder that expired has woken it.
		r.tellMissed("Its plan has been pruned, so plan again for what can still be done.")
		r.events = r.endStep(&r.run, false, w.now())
		return w.store.SaveRecords(ctx, save)
	} else if err != nil {
		return err
	}
	err = jobs.TryPlanning(attempt, func() error {
		return w.recheck(ctx, Recheck{
			Plan: r.first, Owner: access.Identity{Name: c.Caller, Memberships: c.Memory.Memberships},
			NewID:  uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "%s/%d", c.ID, r.run.Number)).String(),
			Since:  time.Now().Add(-min(jobs.Waited(ctx), sharedFor)),
			Urgent: urgent, Keep: func(result *planner.Result) bool { return r.learn(result, w.now()) }, WithPlan: save,
		})
	})
	if gaveUp, ok := errors.AsType[*jobs.GaveUpError](err); ok {
		r.giveUp(gaveUp, w.now())
		return w.store.SaveRecords(ctx, save)
	} else if err != nil || r.records == nil {
		return err
	}
	return w.store.SaveRecords(ctx, save, r.records...)
}

// learn ends the step with a new plan, and reports whether that must be stored.
func (r *running) learn(result *planner.Result, now time.Time) (keep bool) {
	p, known := result.Plan, r.Memory.Known
	fallback := lo.FromPtr(known.Fallback)
	r.run.PlanID, r.run.Recommendation, r.run.Assumptions, r.run.Changes = p.ID, p.Recommendation, p.Assumptions, known.Learn(p)
	r.LatestPlanID, r.Memory.Booking = p.ID, known.Booking(p, r.Memory.Booking)
	if !p.Settled() {
		r.tellMissed(whatIsLeft(p))
	}
	quietly := false
	if cutShort(p, r.run.Changes) {
		quietly = r.tryAgain(r.first, now)
	} else {
		r.Memory.Retries = 0
	}
	r.events = r.endStep(&r.run, quietly, now)
	if r.needsPlan(p, fallback) {
		return true
	}
	r.withoutPlan(result, fallback)
	return false
}

// giveUp ends the step without a plan.
func (r *running) giveUp(why *jobs.GaveUpError, now time.Time) {
	if TooLate(r.first, now) {
		r.NextRunAt, r.Memory.Booking, r.Memory.FallbackTold = time.Time{}, nil, true
		r.run.Changes = append([]watch.Change{{Kind: watch.StartPassed, Message: fmt.Sprintf(
			"The latest start, %s, has passed, so no new plan can meet the deadline. The watch ends.", times.Format(r.first.MustStartBy))}}, r.missed...)
	} else {
		r.run.Changes = []watch.Change{{Kind: watch.CouldNotCheck, Message: fmt.Sprintf("Could not check anything: %s.", why.Error())}}
		r.tellMissed("Re-check now for what can still be done.")
		if len(why.Faults) == 0 {
			r.tryAgain(r.first, now)
		}
	}
	r.events = r.endStep(&r.run, false, now)
}
