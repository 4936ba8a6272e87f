package app

import (
	"context"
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
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// asOfNow shows a stored claim as the clock has it, whether or not a server has run.
func (a *App) asOfNow(c *claim.Claim) *claim.Claim {
	following.Tick(c, a.Now())
	c.Next = following.Next(c, a.Now())
	return c
}

// Claim returns a claim with its events.
func (a *App) Claim(ctx context.Context, caller access.Caller, id string) (*claim.Claim, error) {
	c, err := a.claimFor(ctx, caller, access.Read, id)
	if err != nil {
		return nil, err
	}
	return a.advise(ctx, caller, c)
}

// Claims lists the claims that the caller may read.
func (a *App) Claims(ctx context.Context, caller access.Caller, f ClaimFilter) (Page[claim.Claim], error) {
	if f.State != "" {
		var faults input.Faults
		if f.State, faults = oneOf("state", f.State, claim.States); len(faults) > 0 {
			return Page[claim.Claim]{}, faults
		}
	}
	page, err := list(ctx, caller, access.Read, f, func(ctx context.Context, f ClaimFilter, visible []string) (Page[claim.Claim], error) {
		return a.store.Claims(ctx, f, visible, a.asOfNow)
	})
	for i := range page.Items {
		if _, err := a.advise(ctx, caller, a.asOfNow(&page.Items[i])); err != nil {
			return Page[claim.Claim]{}, err
		}
	}
	return page, err
}

func (a *App) claimFor(ctx context.Context, caller access.Caller, permission access.Permission, id string) (*claim.Claim, error) {
	projects := func(c *watcher.Followed) []string { return c.Projects }
	c, err := stored[*watcher.Followed]{store.ListedClaims, a.watcher.Claim, projects}.find(ctx, a, caller, permission, id)
	if err != nil {
		return nil, err
	}
	return a.asOfNow(&c.Claim), nil
}

// ReleaseClaim frees a claim's room. One that is closed is returned as it is.
func (a *App) ReleaseClaim(ctx context.Context, caller access.Caller, id string) (*claim.Claim, error) {
	c, err := a.claimFor(ctx, caller, access.Plan, id)
	if err != nil {
		return nil, err
	}
	released, err := a.watcher.Change(ctx, c.ID, func(c *claim.Claim) error {
		following.Learn(c, claim.Event{State: claim.Released, At: a.Now(), Source: claim.Reported})
		return nil
	})
	if errors.Is(err, watcher.ErrClaimed) {
		return c, nil
	}
	return released, err
}

// ReportClaim takes word of a claim's state. The state that it is in is no news, and no fault.
func (a *App) ReportClaim(ctx context.Context, caller access.Caller, id string, r claim.Report, faults input.Faults) (*claim.Claim, error) {
	c, err := a.claimFor(ctx, caller, access.Plan, id)
	if err != nil {
		return nil, err
	}
	e, unfit := a.reported(c, r)
	if faults.Merge(unfit); len(faults) > 0 {
		return nil, faults
	}
	changed, err := a.watcher.Change(ctx, c.ID, func(c *claim.Claim) error {
		before := len(c.Events)
		if following.Learn(c, e); len(c.Events) == before && c.State != e.State && c.Alarm == "" {
			return errorf(Conflict, "the claim is %s, and cannot become %s any more", c.State, e.State)
		}
		return nil
	})
	switch taken, isTaken := errors.AsType[watcher.RoomTakenError](err); {
	case isTaken:
		return nil, errorf(Conflict, "the claim had closed, and %v; re-check plan %s for what is left", taken, c.PlanID)
	case errors.Is(err, watcher.ErrClaimed):
		return nil, errorf(Conflict, "the claim had closed, and its plan was accepted again; report on the later claim")
	case err != nil:
		return nil, err
	}
	return a.advise(ctx, caller, changed)
}

func (a *App) reported(c *claim.Claim, r claim.Report) (e claim.Event, faults input.Faults) {
	e = claim.Event{At: a.Now(), Source: claim.Reported}
	e.State, faults = oneOf("state", r.State, claim.States)
	if r.At == "" {
		return e, faults
	}
	const skew = time.Minute
	switch at, err := times.Parse(r.At); {
	case err != nil:
		faults.Add("at", "%v", err)
	case at.After(a.Now().Add(skew)):
		faults.Add("at", "%s is in the future; it is now %s", times.Format(at), times.Format(a.Now()))
	case at.Before(c.CreatedAt.Add(-plan.MaxHorizon)):
		faults.Add("at", "%s is long before the claim was made, at %s", times.Format(at), times.Format(c.CreatedAt))
	default:
		e.At = at.UTC().Truncate(time.Second)
	}
	return e, faults
}

// LookAtClaim reads what Google and the cluster show of a claim now, as a server does
// by itself. Unread says what could not be read.
func (a *App) LookAtClaim(ctx context.Context, caller access.Caller, id string) (c *claim.Claim, unread, err error) {
	if c, err = a.claimFor(ctx, caller, access.Plan, id); err != nil {
		return nil, nil, err
	}
	if c, unread, err = a.watcher.Look(ctx, c.ID); err != nil {
		return nil, unread, err
	}
	c, err = a.advise(ctx, caller, c)
	return c, unread, err
}

// sight is one look at a claim. What did arrive counts, whatever else failed.
func (a *App) sight(ctx context.Context, c *watcher.Followed) (seen watcher.Sighting, unread error) {
	if c.Origin != a.origin || !a.options.Access.StillAllows(c.Owner(), access.Plan, c.Projects...) {
		return seen, errors.New("the claim is of another cloud, or whoever made it may no longer plan in its projects")
	}
	if config := a.options.Cluster; config != nil {
		seen.Applied, unread = cluster.ReadProgress(ctx, config, c.Memory.Sets.Workloads, a.Now())
	}
	owners := following.Owners(&c.Claim)
	if len(owners) == 0 {
		return seen, unread
	}
	var err error
	if c.Path == catalog.Reservation {
		if seen.Others, err = a.openClaims(ctx, owners); err != nil {
			return seen, err
		}
		seen.Others = slices.DeleteFunc(seen.Others, func(other claim.Claim) bool { return other.ID == c.ID })
	}
	in := a.input(task{Submission: Submission{Request: plan.Request{Project: c.Projects[0]}}})
	err = a.consult(ctx, task{}, in, nil, func(ctx context.Context, sources planner.Sources) error {
		seen.Reservations, seen.Records = planner.Holdings(ctx, sources, in, owners)
		if failed, ok := lo.Find(seen.Records, func(r evidence.Record) bool { return r.Failure != nil }); ok {
			return failed.Failure
		}
		return nil
	})
	seen.Complete = err == nil
	return seen, errors.Join(unread, err)
}

// Accuracy sets the predictions of the caller's projects against their outcomes.
// It has only those of the cloud that this App asks, be that Google or a simulator.
func (a *App) Accuracy(ctx context.Context, caller access.Caller, f AccuracyFilter) (claim.Accuracy, error) {
	if err := caller.NeedSomewhere(access.Read); err != nil {
		return claim.Accuracy{}, err
	}
	projects := caller.Projects(access.Read)
	if id, _ := plan.ProjectID(f.Project); f.Project != "" {
		projects = lo.Ternary(caller.Can(access.Read, id), []string{id}, []string{})
	}
	const most = 100_000
	outcomes, err := a.outcomes(ctx, projects, most)
	accuracy := claim.Accuracy{Origin: a.origin, Since: a.Now().Add(-following.OutcomesLast)}
	accuracy.Records, accuracy.Bands = following.Score(outcomes)
	return accuracy, err
}
