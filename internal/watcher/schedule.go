package watcher

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// scheduler works out a new watch's Times, Every and Until.
type scheduler struct {
	*storedWatch
	plan   *plan.Plan
	faults input.Faults
}

func (s *scheduler) schedule(r watch.Request) {
	at, until := s.future("at", r.At), s.future("until", r.Until)
	s.Until = until
	if s.plan.Kind == plan.Job && (until.IsZero() || until.After(s.plan.Deadline)) {
		s.Until = s.plan.Deadline
	}
	switch {
	case r.At != "" && r.Every != "":
		s.faults.Add("every", "give either at or every, not both").Plain = "give either an interval or a single time, not both"
	case r.Every != "":
		s.repeat(r.Every)
	case r.Until != "":
		s.faults.Merge(input.Faults{{Path: "until", Message: "it ends a watch that repeats; add every, or leave it out",
			Plain: "it ends a watch that repeats; give an interval, or leave it out"}})
	case r.At == "":
		s.byDefault()
	case at.IsZero():
	case !s.inTime(at):
		s.faults.Add("at", "%s is not before the plan's latest start, %s, after which nothing can meet its deadline", times.Format(at), times.Format(s.plan.MustStartBy))
	default:
		s.Times, s.Until = []time.Time{at}, plan.Later(s.Until, at)
	}
}

// inTime reports whether a plan could still be made at a time.
func (s *scheduler) inTime(t time.Time) bool {
	return s.plan.Kind != plan.Job || t.Before(s.plan.MustStartBy)
}

// future reads a time. One that has only just passed is taken as now.
func (s *scheduler) future(field, text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	t, err := times.Parse(text)
	switch {
	case err != nil:
		s.faults.Add(field, "%v", err)
	case t.Before(s.CreatedAt.Add(-watch.LateAfter)):
		s.faults.Add(field, "%s is in the past; it is now %s", times.Format(t), times.Format(s.CreatedAt))
	case t.Sub(s.CreatedAt) > plan.MaxHorizon:
		s.faults.Add(field, "further off than the limit of %s", times.FormatDuration(plan.MaxHorizon))
	default:
		return plan.Later(t.Truncate(time.Second), s.CreatedAt)
	}
	return time.Time{}
}

func (s *scheduler) repeat(text string) {
	every, err := times.ParseDuration(text)
	every = every.Round(time.Second)
	switch {
	case err != nil:
		s.faults.Add("every", "%v", err)
	case every < watch.MinEvery:
		s.faults.Add("every", "shorter than the minimum of %s", times.FormatDuration(watch.MinEvery))
	}
	if s.Until.IsZero() {
		s.faults.Merge(input.Faults{{Path: "until", Message: "a cluster design has no deadline to end at, so every needs until",
			Plain: "a cluster design has no deadline, so say when the watch ends"}})
	}
	if len(s.faults) > 0 {
		return
	}
	last := s.Until
	if !s.inTime(last) {
		last = s.plan.MustStartBy.Add(-time.Second)
		s.note("Runs stop at the latest start, %s, after which nothing can meet the deadline.", times.Format(s.plan.MustStartBy))
	}
	switch span := last.Sub(s.CreatedAt); {
	case span < every:
		fault := fmt.Sprintf("no run would fall before %s, which is %s away; shorten it, or ", times.Format(last), report.TimeLeft(max(span, 0)))
		s.faults.Add("every", "%sgive at", fault).Plain = fault + "watch once"
	case span/every > watch.MaxRuns:
		fault := fmt.Sprintf("that makes %d runs, and the limit is %d; give at least %s, or an earlier ",
			int(span/every), watch.MaxRuns, times.FormatDuration((span/watch.MaxRuns).Truncate(time.Minute)+time.Minute))
		s.faults.Add("every", "%suntil", fault).Plain = fault + "end"
	default:
		for t := s.CreatedAt.Add(every); !t.After(last); t = t.Add(every) {
			s.Times = append(s.Times, t)
		}
		s.Every = times.FormatDuration(every)
	}
}

func (s *scheduler) byDefault() {
	r := lo.FromPtr(s.plan.Recommendation)
	if f := r.Fallback; f != nil && f.ActBy.After(s.CreatedAt) {
		s.untilFallback(f.ActBy)
		return
	}
	before := func(what string, t time.Time) {
		switch at := t.Add(-watch.Lead); {
		case t.IsZero():
		case at.Before(s.CreatedAt):
			s.note("Two hours before the %s, %s, has passed, so that run is dropped.", what, times.Format(t))
		default:
			s.note("The run at %s is two hours before the %s.", times.Format(at), what)
			s.Times = append(s.Times, at)
		}
	}
	if r.Path == catalog.Calendar {
		before("book-by time", r.ActBy)
	} else {
		before("last moment to act", r.ActBy)
	}
	before("start", r.StartTime)
	slices.SortFunc(s.Times, time.Time.Compare)
	s.Times = slices.CompactFunc(s.Times, time.Time.Equal)
	if len(s.Times) == 0 {
		const fault = "the plan has no book-by time or start that is more than two hours away; give "
		s.faults.Add("at", fault+"at, or every with until").Plain = fault + "a single time, or an interval and an end"
	}
}

// untilFallback runs every hour until the fallback is due, so that its loss is
// told while there is time to act. A wait of over two days is checked less often.
func (s *scheduler) untilFallback(actBy time.Time) {
	const mostRuns = 48
	span := actBy.Sub(s.CreatedAt)
	step := max(time.Hour, (span / mostRuns).Round(time.Hour))
	for at := actBy.Add(-time.Hour); at.After(s.CreatedAt); at = at.Add(-step) {
		s.Times = append(s.Times, at)
	}
	if len(s.Times) == 0 {
		s.Times = []time.Time{s.CreatedAt.Add(span / 2).Truncate(time.Second)}
	}
	slices.Reverse(s.Times)
	s.note("It runs every %s until the fallback is due, at %s.", times.FormatDuration(step), times.Format(actBy))
}
