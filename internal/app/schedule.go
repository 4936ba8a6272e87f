package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/schedule"
)

// ScheduleSubmission is a request for a schedule, as a caller sent it.
type ScheduleSubmission struct {
	Request schedule.Request
	// The rest are as in a Submission.
	Faults         input.Faults
	IdempotencyKey string
	Patient        bool
}

// MakeSchedule places some jobs together, and stores the schedule and a plan for each placed job.
func (a *App) MakeSchedule(ctx context.Context, caller access.Caller, s ScheduleSubmission) (Made[*schedule.Schedule], error) {
	d, err := a.draftSchedule(ctx, caller, s)
	if err != nil {
		return Made[*schedule.Schedule]{}, err
	}
	ctx, done, err := a.Admit(ctx, caller, d.projects...)
	if err != nil {
		return Made[*schedule.Schedule]{}, err
	}
	defer done()
	return creation[*schedule.Schedule]{
		caller: caller, key: s.IdempotencyKey, route: "/v1/schedules", request: []any{d.jobs, s.Request.PreviousScheduleID, d.faults}, read: a.Schedule,
		make: func(id string, keepKey store.Write) (*schedule.Schedule, error) {
			return a.schedule(ctx, id, d, keepKey)
		},
	}.once(ctx, a.store)
}

// Schedule returns a stored one.
func (a *App) Schedule(ctx context.Context, caller access.Caller, id string) (*schedule.Schedule, error) {
	s, _, err := a.scheduleFor(ctx, caller, access.Read, id)
	return s, err
}

// ScheduleAgain returns the request that makes a stored schedule again, for its caller to edit.
func (a *App) ScheduleAgain(ctx context.Context, caller access.Caller, id string) (schedule.Request, error) {
	s, jobs, err := a.scheduleFor(ctx, caller, access.Plan, id)
	return schedule.Request{Jobs: jobs, PreviousScheduleID: lo.FromPtr(s).ID}, err
}

// Schedules lists those whose projects the caller may all read.
func (a *App) Schedules(ctx context.Context, caller access.Caller, f ScheduleFilter) (Page[schedule.Summary], error) {
	if f.Placed != "" {
		var faults input.Faults
		if f.Placed, faults = oneOf("placed", f.Placed, schedule.Extents); len(faults) > 0 {
			return Page[schedule.Summary]{}, faults
		}
	}
	return list(ctx, caller, access.Read, f, a.store.Schedules)
}

func (a *App) scheduleFor(ctx context.Context, caller access.Caller, permission access.Permission, id string) (*schedule.Schedule, []schedule.JobRequest, error) {
	id, err := a.fullID(ctx, caller, store.ListedSchedules, "", id)
	if err != nil {
		return nil, nil, err
	}
	s, jobs, err := a.store.Schedule(ctx, id)
	if err == nil {
		err = checkStored(caller, permission, s.Projects)
	}
	if err != nil {
		return nil, nil, err
	}
	return s, jobs, nil
}

// schedule makes a draft that has been admitted.
func (a *App) schedule(ctx context.Context, id string, d *draft, keepKey store.Write) (*schedule.Schedule, error) {
	s := &schedule.Schedule{
		Summary:  schedule.Summary{ID: id, CreatedAt: a.Now(), Origin: a.origin, Caller: d.caller, Projects: d.projects, PreviousScheduleID: lo.FromPtr(d.previous).ID},
		Complete: true, Optimal: true, Reservations: []schedule.Timeline{}, Sums: []schedule.Sum{}, Evidence: []string{},
	}
	if err := a.lookAtBegun(ctx, lo.FromPtr(d.previous).Jobs); err != nil {
		return nil, err
	}
	open, err := a.prepare(ctx, d, s)
	if err != nil {
		return nil, err
	}
	var records []evidence.Record
	if len(open.jobs) > 0 {
		// Evidence is reused only as far as every job allows.
		strictest := lo.MinBy(open.jobs, func(x, y planner.ScheduleJob) bool { return maxAgeOf(x.Input) < maxAgeOf(y.Input) })
		err = a.consult(ctx, task{Submission: Submission{Patient: d.patient}, arrived: arrival(ctx)}, strictest.Input, nil, func(limited context.Context, sources planner.Sources) error {
			arranged, err := planner.Arrange(limited, sources, id, open.jobs, open.claims)
			if bad, ok := errors.AsType[planner.JobFaultsError](err); ok {
				return d.faultsOf(open.places[bad.Job], bad.Faults)
			} else if err != nil {
				return err
			}
			records = arranged.Records
			// The plans ask little that is not answered already, so their own time is not Google's.
			return a.planSlots(ctx, sources, s, open.places, arranged)
		})
	}
	if err != nil {
		return nil, err
	}
	addUp(s)
	if d.keep && s.Placed == d.previous.Placed {
		// Planning one by one would not keep jobs to these options, so the first comparison stands.
		s.OneByOne = d.previous.OneByOne
	}
	add := func(ctx context.Context, tx *sql.Tx) error { return store.AddSchedule(ctx, tx, s, d.jobs) }
	return s, a.store.SaveRecords(ctx, store.InOrder(keepKey, add), records...)
}

// lookAtBegun brings up to date the claims of the jobs that may have been acted on, as a re-check
// does. Without a server nothing else has, and a running job would be placed a second time.
func (a *App) lookAtBegun(ctx context.Context, jobs []schedule.Job) error {
	const atOnce = 16
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, job := range jobs {
		group.Go(func() error {
			c, err := a.claimOfJob(ctx, job)
			if c != nil && c.State == claim.Accepted && (c.Path == catalog.Calendar || !c.StartTime.After(a.Now())) {
				_, _, err = a.watcher.Look(ctx, c.ID) // A claim that cannot be read stays as it is.
			}
			return err
		})
	}
	return group.Wait()
}

// planSlots gives each placed job its own plan, and fills the schedule in. Places
// has the index in the schedule of each arranged job.
func (a *App) planSlots(ctx context.Context, sources planner.Sources, s *schedule.Schedule, places []int, arranged *planner.Arranged) error {
	rooms := make([]plan.Room, len(s.Jobs))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, in := range arranged.Inputs {
		group.Go(func() error {
			p, err := a.planOn(groupCtx, groupCtx, sources, in, task{})
			if err == nil {
				rooms[places[i]] = seat(&s.Jobs[places[i]], p, in.Memory.Taken.Choice)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, refusal := range arranged.Refusals() {
		s.Jobs[places[i]].Reason, s.Jobs[places[i]].Changes = refusal.Reason, refusal.Changes
	}
	alone := arranged.OneByOne()
	s.OneByOne = schedule.OneByOne{Placed: len(alone), TotalCost: schedule.Total(lo.Values(alone))}
	for i, cost := range alone {
		if together := s.Jobs[places[i]].Cost; together.Known() && cost.Known() {
			s.OneByOne.Saving += cost.Total - together.Total
		}
	}
	s.Optimal, s.Sums, s.Reservations = arranged.Optimal(), arranged.Sums(), arranged.Timelines()
	s.Gaps, s.Complete, s.Evidence = arranged.Gaps, len(arranged.Gaps) == 0, lo.Map(arranged.Records, func(r evidence.Record, _ int) string { return r.ID })
	for i := range s.Reservations {
		t := &s.Reservations[i]
		for k, room := range rooms {
			if use, ok := room.Of(t.Resource()); ok {
				t.Bars = append(t.Bars, schedule.Bar{Name: s.Jobs[k].Name, Amount: use.Amount, StartTime: room.StartTime, EndTime: room.EndTime})
			}
		}
		slices.SortStableFunc(t.Bars, func(x, y schedule.Bar) int { return x.StartTime.Compare(y.StartTime) })
	}
	return nil
}

// seat places a job only if its own plan bears its place out, and returns the room that it takes.
func seat(job *schedule.Job, p *plan.Plan, choice plan.Choice) plan.Room {
	r := lo.FromPtr(p.Recommendation)
	if !p.Viable() || !choice.Is(plan.Choice{Path: r.Path, Zone: r.Zone, Shape: p.Shape}) {
		job.Reason = fmt.Sprintf("It was given %s in %s, but its own plan, %s, does not bear that out. Make the schedule again.", choice.Path.Title(), choice.Zone, p.ID)
		return plan.Room{}
	}
	job.Status, job.PlanID, job.Shape, job.Path, job.Zone = schedule.Placed, p.ID, &p.Shape, r.Path, r.Zone
	job.StartTime, job.EndTime, job.Deadline, job.ActBy = r.StartTime, r.EndTime, p.Deadline, r.ActBy
	job.Cost, job.Unverified = r.Cost, p.Options[0].Unverified
	return *r.Room
}

func addUp(s *schedule.Schedule) {
	placed := lo.Filter(s.Jobs, func(job schedule.Job, _ int) bool { return job.Status == schedule.Placed })
	s.Placed, s.Unplaced = len(placed), len(s.Jobs)-len(placed)
	s.TotalCost = schedule.Total(lo.FilterMap(placed, func(job schedule.Job, _ int) (*plan.Cost, bool) { return job.Cost, job.Fixed == "" }))
	s.OneByOne.Placed += lo.CountBy(placed, func(job schedule.Job) bool { return job.Fixed != "" })
}
