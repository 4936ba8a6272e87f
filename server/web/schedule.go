package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

// scheduleView is a schedule's page.
type scheduleView struct {
	app.FollowedSchedule
	// refusal is why it has just not been accepted.
	refusal string
}

func showSchedule(v *visit, s app.FollowedSchedule) error {
	return v.show(schedulePage(scheduleView{FollowedSchedule: s}))
}

// acceptSchedule leads to the schedule that was accepted, which is a new one if this was stale.
func acceptSchedule(v *visit) error {
	id := v.r.PathValue("id")
	made, err := v.App.AcceptSchedule(v.ctx, v.caller, id, false)
	if err == nil {
		return v.redirect(scheduleURL(made.ID), nil)
	}
	problem := v.Problem(v.r, err)
	if problem.Status != http.StatusConflict {
		return problem
	}
	s, err := v.App.FollowSchedule(v.ctx, v.caller, id)
	if err != nil {
		return err
	}
	return v.render(problem.Status, schedulePage(scheduleView{s, sentence(problem.Detail)}))
}

// lapsed reports whether the time to act on a job has passed, and nothing shows that anyone did.
func (s scheduleView) lapsed(ctx context.Context) bool {
	return s.Claimed == 0 && slices.ContainsFunc(s.Jobs, func(job schedule.Job) bool {
		return plan.Lapsed(s.CreatedAt, job.ActBy, visitOf(ctx).now, job.Deadline.Sub(job.EndTime))
	})
}

// jobs is the terminal's table, with each job's claim once there are any. A job leads to its plan.
func (s scheduleView) jobs() (doc.Table, func(row, column int) string) {
	table, placed := report.ScheduleJobs(s.Schedule), report.PlacedJobs(s.Schedule)
	claimColumn := len(table.Head)
	if len(s.Claims) > 0 {
		table.Head = append(table.Head, "Claim")
		for i, job := range placed {
			var state doc.Line
			if c := s.Claims[job.Name]; c != nil {
				state = doc.Text(string(c.State))
			}
			table.Rows[i] = append(table.Rows[i], state)
		}
	}
	return table, func(row, column int) string {
		switch job := placed[row]; {
		case column == 0:
			return planURL(job.PlanID)
		case column == claimColumn && s.Claims[job.Name] != nil:
			return claimURL(s.Claims[job.Name].ID)
		}
		return ""
	}
}

// scale is shared by all the timelines.
func (s scheduleView) scale(now time.Time) timeline {
	t := timeline{axis: axis{s.CreatedAt, report.ScheduleEnd(s.Schedule)}}
	t.markers = t.present(now)
	return t
}

// barWidth cuts a bar off where the axis begins, and draws one with no end up to the edge.
func barWidth(a axis, bar schedule.Bar) string {
	return a.width(plan.Later(bar.StartTime, a.from), cmp.Or(bar.EndTime, a.to))
}
