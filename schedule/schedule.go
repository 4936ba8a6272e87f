// Package schedule has the wire types of schedules: many jobs, placed together.
package schedule

import (
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
)

// Limits on a request.
const (
	MaxJobs     = 500
	MaxProjects = 100
)

// Request asks for a schedule.
type Request struct {
	Jobs []JobRequest `json:"jobs,omitempty"`
	// PreviousScheduleID makes that one again. A job of the same name stays as it is if it has
	// been acted on. Without Jobs, they are that schedule's own.
	PreviousScheduleID string `json:"previousScheduleId,omitempty"`
}

// ListField lets a file be a bare list of jobs, or have one in each document.
func (Request) ListField() string { return "jobs" }

// JobRequest is a request with a deadline. No job is left out for any number of a lower priority.
type JobRequest struct {
	plan.Request
	Priority int `json:"priority,omitempty"`
}

// Summary is a schedule's row in a list.
type Summary struct {
	ID        string          `json:"id"`
	CreatedAt time.Time       `json:"createdAt"`
	Origin    evidence.Origin `json:"origin"`
	Caller    string          `json:"caller,omitempty"`
	// Projects are all that its jobs read.
	Projects           []string `json:"projects"`
	PreviousScheduleID string   `json:"previousScheduleId,omitempty"`
	Placed             int      `json:"placed"`
	Unplaced           int      `json:"unplaced"`
	// TotalCost is the new spend of the placed jobs that are not fixed.
	TotalCost plan.Cost `json:"totalCost"`
}

// Schedule says where and when each job runs.
type Schedule struct {
	Summary
	// Jobs are in the order given.
	Jobs     []Job    `json:"jobs"`
	OneByOne OneByOne `json:"oneByOne"`
	// Optimal is set when no placement of the same options does better.
	Optimal      bool       `json:"optimal"`
	Reservations []Timeline `json:"reservations"`
	Sums         []Sum      `json:"sums"`
	// Complete is false when something in Gaps, which could not be read, might have done better.
	Complete bool     `json:"complete"`
	Gaps     []string `json:"gaps,omitempty"`
	// Evidence has the records that the placing rests on. Each plan has its own.
	Evidence []string `json:"evidence"`
}

// Status says whether a job runs.
type Status string

// The statuses.
const (
	Placed   Status = "placed"
	Unplaced Status = "unplaced"
)

// Job is the answer for one job.
type Job struct {
	Name     string `json:"name"`
	Project  string `json:"project"`
	Team     string `json:"team,omitempty"`
	Priority int    `json:"priority"`
	Status   Status `json:"status"`

	Shape     *catalog.Shape `json:"shape,omitempty"`
	Path      catalog.Path   `json:"path,omitempty"`
	Zone      string         `json:"zone,omitempty"`
	StartTime time.Time      `json:"startTime,omitzero"`
	EndTime   time.Time      `json:"endTime,omitzero"`
	Deadline  time.Time      `json:"deadline,omitzero"`
	// ActBy is the last moment to book or apply.
	ActBy time.Time  `json:"actBy,omitzero"`
	Cost  *plan.Cost `json:"cost,omitempty"`
	// Unverified marks a path of which Google gives no signal, so that only quota was checked.
	Unverified bool   `json:"unverified,omitempty"`
	PlanID     string `json:"planId,omitempty"`
	// PreviousPlanID is the job's last plan in an earlier schedule.
	PreviousPlanID string `json:"previousPlanId,omitempty"`
	// Fixed is the state of a job that had been acted on, and so stays as it was.
	Fixed claim.State `json:"fixed,omitempty"`

	// Reason says what stands in an unplaced job's way. Changes has the least of each kind that would place it.
	Reason  string             `json:"reason,omitempty"`
	Changes []plan.Alternative `json:"changes,omitempty"`
}

// OneByOne is what planning and accepting each job in the order given would come to.
type OneByOne struct {
	Placed    int       `json:"placed"`
	TotalCost plan.Cost `json:"totalCost"`
	// Saving is over the jobs that both place, and price. It is below 0 where placing more jobs costs those more.
	Saving plan.Money `json:"savingMicros"`
}

// Timeline is who has a reservation when.
type Timeline struct {
	plan.Held
	// Unclaimed is the use that no claim explains, which is taken to last.
	Unclaimed int64 `json:"unclaimed"`
	Bars      []Bar `json:"bars"`
}

// Bar is a job's or a claim's part of a reservation, in the reservation's unit.
type Bar struct {
	// Name is empty for a claim of another project.
	Name      string    `json:"name,omitempty"`
	Claim     bool      `json:"claim,omitempty"`
	Amount    int64     `json:"amount"`
	StartTime time.Time `json:"startTime"`
	EndTime   time.Time `json:"endTime,omitzero"`
}

// Sum is Google's advice for the jobs that overlap in one zone on one path, asked about as one request.
type Sum struct {
	Path        catalog.Path `json:"path"`
	Zone        string       `json:"zone"`
	MachineType string       `json:"machineType"`
	// Nodes is the most that they take at once. Limit, if set, is why no more overlap: Google confirmed no larger sum.
	Nodes    int      `json:"nodes"`
	Limit    int      `json:"limit,omitempty"`
	Jobs     []string `json:"jobs"`
	Evidence []string `json:"evidence"`
}

// Accepted is the claims of a schedule's jobs.
type Accepted struct {
	// ScheduleID is a new one, with the same options, if the accepted schedule was stale.
	ScheduleID string        `json:"scheduleId"`
	Claims     []claim.Claim `json:"claims"`
}

// Total adds costs up. It is unknown if any is.
func Total(costs []*plan.Cost) plan.Cost {
	if n := lo.CountBy(costs, func(c *plan.Cost) bool { return !c.Known() }); n > 0 {
		return plan.Cost{Unknown: "There is no price for " + catalog.Count(n, "jobs") + "."}
	}
	return plan.Cost{Total: lo.SumBy(costs, func(c *plan.Cost) plan.Money { return c.Total })}
}
