package watch

import (
	"fmt"
	"slices"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

const (
	// Lead is how long before a book-by time or a start a watch looks, and reminds.
	Lead = 2 * time.Hour
	// MinEvery is the shortest interval between runs.
	MinEvery = 5 * time.Minute
	// MaxRuns is the most that one watch may have.
	MaxRuns = 1000
	// LateAfter is how far past its time a run may begin without being late.
	LateAfter = time.Minute
)

// Request is a watch as its author wrote it. With neither At nor Every, it runs
// Lead before the plan's book-by time and Lead before its start.
type Request struct {
	PlanID string `json:"planId"`
	At     string `json:"at,omitempty"`
	Every  string `json:"every,omitempty"`
	Until  string `json:"until,omitempty"`
	// Destinations are names from the server's configuration. nil means all that
	// may be sent the plan's projects, and an empty list none.
	Destinations []string `json:"destinations,omitzero"`
}

// scheduler works out a new watch's Times, Every and Until.
type scheduler struct {
	*Summary
	plan   *plan.Plan
	faults input.Faults
}

func (s *scheduler) schedule(r Request) {
	at, until := s.future("at", r.At), s.future("until", r.Until)
	if s.Until = until; s.plan.Kind == plan.Job && (until.IsZero() || until.After(s.plan.Deadline)) {
		s.Until = s.plan.Deadline
	}
	switch {
	case r.At != "" && r.Every != "":
		s.faults.Add("every", "give either at or every, not both")
	case r.Every != "":
		s.repeat(r.Every)
	case r.Until != "":
		s.faults.Merge(input.Bad("until", "it ends a watch that repeats; add every, or leave it out"))
	case r.At == "":
		s.byDefault()
	case at.IsZero():
	case !s.inTime(at):
		s.faults.Add("at", "%s is not before the plan's latest start, %s, after which nothing can meet its deadline", timeText(at), timeText(s.plan.MustStartBy))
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
	case t.Before(s.CreatedAt.Add(-LateAfter)):
		s.faults.Add(field, "%s is in the past; it is now %s", times.Format(t), timeText(s.CreatedAt))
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
	case every < MinEvery:
		s.faults.Add("every", "shorter than the minimum of %s", times.FormatDuration(MinEvery))
	}
	if s.Until.IsZero() {
		s.faults.Merge(input.Bad("until", "a cluster design has no deadline to end at, so every needs until"))
	}
	if len(s.faults) > 0 {
		return
	}
	last := s.Until
	if !s.inTime(last) {
		last = s.plan.MustStartBy.Add(-time.Second)
		s.note("Runs stop at the latest start, %s, after which nothing can meet the deadline.", timeText(s.plan.MustStartBy))
	}
	switch span := last.Sub(s.CreatedAt); {
	case span < every:
		s.faults.Add("every", "no run would fall before %s, which is %s away; shorten it, or give at", timeText(last), times.FormatDuration(max(span, 0)))
	case span/every > MaxRuns:
		s.faults.Add("every", "that makes %d runs, and the limit is %d; give at least %s, or an earlier until",
			int(span/every), MaxRuns, times.FormatDuration((span/MaxRuns).Truncate(time.Minute)+time.Minute))
	default:
		for t := s.CreatedAt.Add(every); !t.After(last); t = t.Add(every) {
			s.Times = append(s.Times, t)
		}
		s.Every = times.FormatDuration(every)
	}
}

func (s *scheduler) byDefault() {
	r := s.plan.Recommendation
	if r == nil {
		r = new(plan.Recommendation)
	}
	before := func(what string, t time.Time) {
		switch at := t.Add(-Lead); {
		case t.IsZero():
		case at.Before(s.CreatedAt):
			s.note("Two hours before the %s, %s, has passed, so that run is dropped.", what, timeText(t))
		default:
			s.note("The run at %s is two hours before the %s.", timeText(at), what)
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
	if s.Times = slices.CompactFunc(s.Times, time.Time.Equal); len(s.Times) == 0 {
		s.faults.Add("at", "the plan has no book-by time or start that is more than two hours away; give at, or every with until")
	}
}

func (s *Summary) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
