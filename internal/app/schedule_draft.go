package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/schedule"
)

// draft is a request for a schedule, with each job named and fit to be stored.
type draft struct {
	caller   string
	jobs     []schedule.JobRequest
	projects []string
	faults   input.Faults
	patient  bool
	previous *schedule.Schedule
	// keep holds each job to the option that the previous schedule gave it, or to none.
	keep bool
}

func (a *App) draftSchedule(ctx context.Context, caller access.Caller, s ScheduleSubmission) (d *draft, err error) {
	d = &draft{caller: caller.Name, jobs: slices.Clone(s.Request.Jobs), patient: s.Patient}
	if id := s.Request.PreviousScheduleID; id != "" {
		var own []schedule.JobRequest
		if d.previous, own, err = a.scheduleFor(ctx, caller, access.Plan, id); errors.Is(err, ErrNotFound) {
			return nil, input.Bad("previousScheduleId", "there is no schedule with this id in the projects that you may read")
		} else if err != nil {
			return nil, err
		}
		d.jobs = lo.CoalesceSliceOrEmpty(d.jobs, own)
	}
	if len(d.jobs) > schedule.MaxJobs {
		return nil, input.Bad("jobs", "%d entries is more than the limit of %d", len(d.jobs), schedule.MaxJobs)
	}
	for i := range d.jobs {
		job := &d.jobs[i]
		job.Name = cmp.Or(job.Name, fmt.Sprint("job-", i+1))
		request, faults := a.withConfiguredOwners(caller, job.Request).Storable()
		job.Request, d.faults = request, append(d.faults, d.faultsOf(i, faults)...)
		d.projects = append(d.projects, a.namedProjects(request)...)
	}
	// The faults of reading have their paths already.
	unread := slices.Clone(s.Faults)
	for i, fault := range unread {
		var n int
		if _, err := fmt.Sscanf(fault.Path, "jobs[%d]", &n); err == nil && n < len(d.jobs) {
			unread[i].Message = d.faultsOf(n, unread[i:i+1])[0].Message
		}
	}
	unread.Merge(d.faults)
	d.faults, d.projects = unread, slices.Compact(slices.Sorted(slices.Values(d.projects)))
	switch {
	case len(d.jobs) == 0:
		d.faults.Merge(input.Bad("jobs", "give a list of requests, each with its deadline"))
		return nil, d.faults
	case len(d.projects) > schedule.MaxProjects:
		return nil, input.Bad("jobs", "they read %d projects, which is more than the limit of %d", len(d.projects), schedule.MaxProjects)
	}
	return d, nil
}

// faultsOf names some faults with their job.
func (d *draft) faultsOf(i int, faults input.Faults) input.Faults {
	return lo.Map(faults, func(f input.Fault, _ int) input.Fault {
		return input.Fault{Path: strings.TrimSuffix(fmt.Sprintf("jobs[%d].%s", i, f.Path), "."), Message: fmt.Sprintf("%s (job %q)", f.Message, input.Clip(d.jobs[i].Name))}
	})
}

// openJobs are those of a schedule that are yet to be placed, with the claims that they must fit round.
type openJobs struct {
	jobs []planner.ScheduleJob
	// places has the index of each in the schedule.
	places []int
	claims plan.Claims
}

// prepare gives the schedule a row for each job, and returns those that are open, or every fault.
// The draft's jobs get their deadlines and projects as they are now, to be stored.
func (a *App) prepare(ctx context.Context, d *draft, s *schedule.Schedule) (open openJobs, err error) {
	before := lo.KeyBy(lo.FromPtr(d.previous).Jobs, func(job schedule.Job) string { return job.Name })
	faults, names, replaced := slices.Clone(d.faults), map[string]int{}, []string{}
	for i, job := range d.jobs {
		if d.keep {
			job.MaxEvidenceAge = ""
		}
		in := a.input(task{Submission: Submission{Request: job.Request}, caller: d.caller})
		row := schedule.Job{Name: job.Name, Project: a.projects(job.Request)[0], Team: job.Team, Priority: job.Priority, Status: schedule.Unplaced}
		was := lo.Ternary(before[job.Name].Project == row.Project, before[job.Name], schedule.Job{})
		row.PreviousPlanID = cmp.Or(was.PlanID, was.PreviousPlanID)
		in.Now, in.PreviousPlanID = s.CreatedAt, row.PreviousPlanID
		c, err := a.claimOfJob(ctx, row)
		if err != nil {
			return open, err
		} else if c != nil && c.State == claim.Accepted {
			replaced = append(replaced, c.ID)
		}
		if twin, taken := names[plan.Label(job.Name)]; taken {
			faults.Merge(d.faultsOf(i, input.Bad("name", "jobs[%d] has it too; give each job its own", twin)))
		}
		names[plan.Label(job.Name)] = i

		late := tooLate(job.Request, in.Now) && was.Name != ""
		switch {
		case c != nil && c.State != claim.Accepted && stands(c):
			row = fixedAs(row, c)
		case late:
			row.Reason = "Its latest start has passed."
		case d.keep && was.Status != schedule.Placed:
			row.Reason, row.Changes = was.Reason, was.Changes
		case job.Within == "" && job.Deadline == "":
			faults.Merge(d.faultsOf(i, append(planner.Check(in), input.Bad("within", "a schedule takes jobs, so give within or deadline; it works round a design whose plan you have accepted")...)))
		default:
			faults.Merge(d.faultsOf(i, planner.Check(in)))
			only := lo.Ternary(d.keep, &plan.Choice{Path: was.Path, Zone: was.Zone, Shape: lo.FromPtr(was.Shape)}, nil)
			open.jobs, open.places = append(open.jobs, planner.ScheduleJob{Input: in, Priority: job.Priority, Only: only}), append(open.places, i)
		}
		s.Jobs, d.jobs[i].Request = append(s.Jobs, row), asOf(job.Request, row.Project, in.Now)
	}
	if len(faults) > 0 {
		return open, faults
	}
	return open, a.rememberAll(ctx, &open, d.projects, replaced)
}

func tooLate(request plan.Request, now time.Time) bool {
	deadline, err := times.Parse(request.Deadline)
	shortest := lo.Min(lo.Map(lo.CoalesceSliceOrEmpty(request.AnyOf, []plan.Candidate{{}}), func(c plan.Candidate, _ int) time.Duration {
		duration, _ := times.ParseDuration(request.For(c).Duration)
		return duration
	}))
	return err == nil && now.Add(shortest).After(deadline)
}

// asOf fixes a request's deadline and its project.
func asOf(request plan.Request, project string, now time.Time) plan.Request {
	if within, err := times.ParseDuration(request.Within); err == nil {
		request.Within, request.Deadline = "", times.Format(now.Add(within))
	}
	request.Project = project
	return request
}

// claimOfJob returns the newest claim on any plan that a job has had, or nil.
func (a *App) claimOfJob(ctx context.Context, job schedule.Job) (*claim.Claim, error) {
	if id := cmp.Or(job.PlanID, job.PreviousPlanID); id != "" {
		return a.lastClaimOn(ctx, id)
	}
	return nil, nil
}

func fixedAs(job schedule.Job, c *claim.Claim) schedule.Job {
	job.Status, job.Fixed, job.PlanID, job.PreviousPlanID = schedule.Placed, c.State, c.PlanID, ""
	job.Shape, job.Path, job.Zone, job.StartTime, job.EndTime, job.Cost = &c.Shape, c.Path, c.Zone, c.StartTime, c.EndTime, c.Cost
	return job
}

// rememberAll gives each job what the store knows, less the claims that the schedule would replace.
func (a *App) rememberAll(ctx context.Context, open *openJobs, projects, replaced []string) error {
	claims, err := a.openClaims(ctx, projects)
	if err != nil || len(open.jobs) == 0 {
		return err
	}
	claims = lo.Reject(claims, func(c claim.Claim, _ int) bool { return slices.Contains(replaced, c.ID) })
	open.claims = lo.FilterMap(claims, func(c claim.Claim, _ int) (plan.Claimed, bool) {
		held, holds := following.Holds(c, open.jobs[0].Now)
		held.Name = lo.Ternary(lo.Every(projects, c.Projects), held.Name, "")
		return held, holds
	})
	memories := map[string]plan.Memory{}
	for i := range open.jobs {
		in := &open.jobs[i].Input
		read := a.projects(in.Request)
		if key := fmt.Sprint(read); !lo.HasKey(memories, key) {
			if memories[key], err = a.memory(ctx, read, claims, "", in.Now); err != nil {
				return err
			}
		}
		in.Memory = memories[fmt.Sprint(read)]
	}
	return nil
}
