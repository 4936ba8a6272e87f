package app

import (
	"context"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// Standing is a plan, which never changes, with what has come of it since.
type Standing struct {
	Plan *plan.Plan
	// Newer is the newest answer to its question, if that is another plan.
	Newer *plan.Summary
	// Watches are those that still ask its question.
	Watches []watch.Summary
	// Claim is the last on the plan or on any of its re-checks, if there is one.
	Claim *claim.Claim
	// Stockouts maps each zone that was reported for it to the plan that leaves the zone out.
	Stockouts map[string]string

	now time.Time
}

// Standing returns a plan with as much of its later story as the caller may read.
func (a *App) Standing(ctx context.Context, caller access.Caller, planID string) (*Standing, error) {
	p, err := a.planFor(ctx, caller, access.Read, planID)
	if err != nil {
		return nil, err
	}
	s, visible := &Standing{Plan: p, now: a.Now()}, caller.Projects(access.Read)
	if s.Newer, err = a.store.NewerPlan(ctx, p.ID, visible); err != nil {
		return nil, err
	}
	if s.Watches, err = a.store.WatchesOver(ctx, p.ID, visible); err != nil {
		return nil, err
	}
	if s.Stockouts, err = a.store.Stockouts(ctx, p.ID); err != nil {
		return nil, err
	}
	c, err := a.lastClaimOn(ctx, p.ID)
	if c != nil && caller.Can(access.Read, c.Projects...) {
		s.Claim = c
	}
	return s, err
}

// Taken reports whether a claim says what to do in the plan's place: it is open, or done.
func (s *Standing) Taken() bool { return s.Claim != nil && stands(s.Claim) }

// Lapsed reports whether the time to act on the answer passed, and nothing shows that anyone did.
func (s *Standing) Lapsed() bool {
	p := s.Plan
	if p.Settled() {
		return !s.Taken() && p.Kind == plan.Job && s.now.After(p.Deadline)
	}
	r := lo.FromPtr(p.Recommendation)
	return !s.Taken() && (watcher.TooLate(p, s.now) || p.Viable() && plan.Lapsed(p.CreatedAt, r.ActBy, s.now, p.Deadline.Sub(r.EndTime)))
}

// Current reports whether the plan's headline is still the thing to act on.
func (s *Standing) Current() bool {
	p, c := s.Plan, s.Claim
	switch {
	case s.Newer != nil, s.Lapsed():
		return false
	case c == nil:
		return true
	case p.Claim != nil && p.Claim.ClaimID == c.ID:
		// The plan knew of the claim. It holds if nothing has changed, or if it said to give the claim up.
		return p.Claim.Next == following.Advise(c, s.now).Text || !s.Taken() && report.Progress(p) == ""
	case !s.Taken():
		// What failed is no answer, but a plan made since is.
		return c.State != claim.Failed || p.ID != c.PlanID && !c.Events[len(c.Events)-1].At.After(p.CreatedAt)
	}
	r := lo.FromPtr(p.Recommendation)
	leads := c.Is(plan.Choice{Path: r.Path, Zone: r.Zone, Shape: p.Shape}) || c.PairID == lo.FromPtr(r.QueueFirst).PairID
	return leads && c.State == claim.Accepted && c.GivenUp == nil
}

// MayAccept reports whether accepting a set could make a claim. An old plan is made again first.
func (s *Standing) MayAccept() bool {
	return s.Plan.Recommendation != nil && !s.Taken() && !watcher.TooLate(s.Plan, s.now)
}

// MayRecheck reports whether the plan could be made again. Past its latest start, that takes a job that has begun.
func (s *Standing) MayRecheck() bool {
	if s.Claim != nil && s.Claim.State == claim.Done {
		return false
	}
	return !watcher.TooLate(s.Plan, s.now) || (s.Taken() || s.Plan.Settled()) && s.now.Before(s.Plan.Deadline)
}

// MayWatch reports whether a watch would have anything to ask.
func (s *Standing) MayWatch() bool { return s.MayRecheck() && !watcher.TooLate(s.Plan, s.now) }
