package app

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/schedule"
)

// AcceptSchedule makes a claim for each of a schedule's placed jobs, or for none. They
// take the place of the claims that an earlier schedule made for the same jobs. A
// schedule that is stale is made again first, with each job kept to its option.
func (a *App) AcceptSchedule(ctx context.Context, caller access.Caller, id string, patient bool) (Made[schedule.Accepted], error) {
	ctx, done, err := a.Admit(ctx, caller)
	if err != nil {
		return Made[schedule.Accepted]{}, err
	}
	defer done()
	s, jobs, err := a.scheduleFor(ctx, caller, access.Plan, id)
	if err != nil {
		return Made[schedule.Accepted]{}, err
	}
	made, err := a.acceptedBefore(ctx, caller, s)
	if made.Existed || err != nil {
		return made, err
	}
	current := s
	if a.Now().Sub(s.CreatedAt) > FreshFor || s.Origin != a.origin || slices.ContainsFunc(jobs, func(job schedule.JobRequest) bool { return job.MaxEvidenceAge != "" }) {
		if current, err = a.confirm(ctx, &draft{caller: caller.Name, jobs: jobs, projects: s.Projects, patient: patient, previous: s, keep: true}); err != nil {
			return made, err
		}
	}
	claims, err := a.claimAll(ctx, caller, current)
	switch taken, isTaken := errors.AsType[watcher.RoomTakenError](err); {
	case errors.Is(err, watcher.ErrClaimed) || errors.Is(err, store.ErrChanged) || errors.Is(err, store.ErrExists):
		if made, err = a.acceptedBefore(ctx, caller, s); made.Existed || err != nil { // It was accepted at the same moment.
			return made, err
		}
		return made, errorf(Conflict, "a job's claim has changed since the schedule was made, so nothing was claimed; make the schedule again")
	case isTaken:
		return made, errorf(Conflict, "%v, so nothing was claimed; make the schedule again", taken)
	}
	return Made[schedule.Accepted]{ID: current.ID, Object: schedule.Accepted{ScheduleID: current.ID, Claims: claims}}, err
}

func toClaim(s *schedule.Schedule) []schedule.Job {
	return lo.Filter(s.Jobs, func(job schedule.Job, _ int) bool { return job.Status == schedule.Placed && job.Fixed == "" })
}

// madeSince reports whether there is a claim, and it is newer than a schedule. Ids sort by time.
func madeSince(s *schedule.Schedule, c *claim.Claim) bool { return c != nil && c.ID >= s.ID }

// stands reports whether a claim has not been given up.
func stands(c *claim.Claim) bool { return c.State.Open() || c.State == claim.Done }

// acceptedBefore reports that a schedule existed if each of its jobs has had a claim since it was made, and none has been given up.
func (a *App) acceptedBefore(ctx context.Context, caller access.Caller, s *schedule.Schedule) (Made[schedule.Accepted], error) {
	accepted := schedule.Accepted{ScheduleID: s.ID}
	for _, job := range toClaim(s) {
		c, err := a.claimOfJob(ctx, job)
		if err != nil || !madeSince(s, c) || !stands(c) {
			return Made[schedule.Accepted]{}, err
		}
		if _, err := a.advise(ctx, caller, c); err != nil {
			return Made[schedule.Accepted]{}, err
		}
		accepted.Claims = append(accepted.Claims, *c)
	}
	if len(accepted.Claims) == 0 {
		return Made[schedule.Accepted]{}, input.Bad("", "the schedule places no job that is yet to be accepted")
	}
	return Made[schedule.Accepted]{ID: s.ID, Object: accepted, Existed: true}, nil
}

// confirm makes a schedule again, and refuses it if a job has lost its place.
func (a *App) confirm(ctx context.Context, d *draft) (*schedule.Schedule, error) {
	s, err := a.schedule(ctx, NewID(), d, nil)
	if err != nil {
		return nil, err
	}
	for i, job := range s.Jobs {
		if job.Status != d.previous.Jobs[i].Status {
			return nil, errorf(Conflict, "job %s has lost its place, so nothing was claimed; make the schedule again. %s", input.Clip(job.Name), job.Reason)
		}
	}
	return s, nil
}

func (a *App) claimAll(ctx context.Context, caller access.Caller, s *schedule.Schedule) ([]claim.Claim, error) {
	var replaced []string
	for _, job := range s.Jobs {
		switch c, err := a.claimOfJob(ctx, job); {
		case err != nil:
			return nil, err
		case c != nil && c.State == claim.Accepted && !madeSince(s, c):
			replaced = append(replaced, c.ID)
		}
	}
	var claims []watcher.NewClaim
	for _, job := range toClaim(s) {
		p, err := a.store.Plan(ctx, job.PlanID)
		if err != nil {
			return nil, err
		}
		c, err := a.newClaim(ctx, caller, NewID(), p.Recommendation.PairID, p)
		if err != nil {
			return nil, err
		}
		claims = append(claims, c)
	}
	return a.watcher.Accept(ctx, claims, replaced, nil)
}
