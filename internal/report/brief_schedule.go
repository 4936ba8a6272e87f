package report

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

// ScheduleBrief is what Schedule writes, as a value.
type ScheduleBrief struct {
	schedule.Summary
	Headline string   `json:"headline"`
	Saving   string   `json:"saving"`
	Complete bool     `json:"complete"`
	Gaps     []string `json:"gaps,omitempty"`
	// Jobs has the unplaced first.
	Jobs []JobBrief `json:"jobs"`
}

// JobBrief is a job's row in a ScheduleBrief.
type JobBrief struct {
	Name       string          `json:"name"`
	Status     schedule.Status `json:"status"`
	Fixed      claim.State     `json:"fixed,omitempty"`
	PlanID     string          `json:"planId,omitempty"`
	Hardware   string          `json:"hardware,omitempty"`
	Path       catalog.Path    `json:"path,omitempty"`
	Zone       string          `json:"zone,omitempty"`
	Firm       bool            `json:"firm"`
	Unverified bool            `json:"unverified,omitempty"`
	StartTime  time.Time       `json:"startTime,omitzero"`
	EndTime    time.Time       `json:"endTime,omitzero"`
	ActBy      time.Time       `json:"actBy,omitzero"`
	CostUSD    *float64        `json:"costUsd,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	// Changes would each place it.
	Changes []string `json:"changes,omitempty"`
}

// BriefOfSchedule leaves out the timelines, the sums and the evidence.
func BriefOfSchedule(s *schedule.Schedule) ScheduleBrief {
	jobs := lo.Map(s.Jobs, func(job schedule.Job, _ int) JobBrief {
		row := JobBrief{
			Name: job.Name, Status: job.Status, Fixed: job.Fixed, PlanID: job.PlanID, Path: job.Path, Zone: job.Zone, Firm: job.Path.Firm(), Unverified: job.Unverified,
			StartTime: job.StartTime, EndTime: job.EndTime, ActBy: job.ActBy, Reason: job.Reason,
			Changes: lo.Map(job.Changes, func(a plan.Alternative, _ int) string { return a.Summary }),
		}
		if job.Shape != nil {
			row.Hardware = compactName(nil, *job.Shape)
		}
		row.CostUSD, _ = inDollars(job.Cost)
		return row
	})
	unplaced, placed := lo.FilterReject(jobs, func(job JobBrief, _ int) bool { return job.Status == schedule.Unplaced })
	return ScheduleBrief{s.Summary, ScheduleHeadline(s), Saving(s), s.Complete, s.Gaps, slices.Concat(unplaced, placed)}
}
