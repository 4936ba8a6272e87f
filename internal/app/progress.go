package app

import (
	"context"
	"errors"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
)

// Progress is a claim with what can be done about it now.
type Progress struct {
	watcher.Advice
	Claim *claim.Claim
	// Plan has its sets. It is nil once it has been pruned.
	Plan *plan.Plan
	// Reportable are the states that would be news.
	Reportable []claim.State
	// MayStockOut is set for a try that has yet to get its nodes, in time for another zone.
	MayStockOut bool
}

// Turn is a fallback that a claim can take.
type Turn = watcher.Turn

// Progress returns a claim, held against the newest re-check of its plan.
func (a *App) Progress(ctx context.Context, caller access.Caller, claimID string) (*Progress, error) {
	c, err := a.claimFor(ctx, caller, access.Read, claimID)
	if err != nil {
		return nil, err
	}
	p := &Progress{Claim: c, Reportable: following.Reportable(c)}
	if p.Advice, err = a.watcher.Advise(ctx, c, caller.Projects(access.Read)); err != nil {
		return nil, err
	}
	if p.Plan, err = a.Plan(ctx, caller, c.PlanID); errors.Is(err, ErrNotFound) {
		p.Turn = nil
		return p, nil
	} else if err != nil {
		return nil, err
	}
	p.MayStockOut = watcher.AwaitsNodes(c) && !p.Stranded && !watcher.TooLate(p.Plan, a.Now())
	return p, nil
}

// advise corrects a claim that is to be shown by what later plans have found.
func (a *App) advise(ctx context.Context, caller access.Caller, c *claim.Claim) (*claim.Claim, error) {
	if _, err := a.watcher.Advise(ctx, c, caller.Projects(access.Read)); err != nil {
		return nil, err
	}
	return c, nil
}
