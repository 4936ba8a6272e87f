package web

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// percent places a share of a drawing's width or height. Drawings have no
// viewBox, so they stretch while their text and strokes do not.
func percent(share float64) string {
	return strconv.FormatFloat(100*min(max(share, 0), 1), 'f', 2, 64) + "%"
}

// axis is a stretch of time, drawn from left to right.
type axis struct{ from, to time.Time }

func (a axis) share(t time.Time) float64 {
	if !a.to.After(a.from) {
		return 0.5
	}
	return float64(t.Sub(a.from)) / float64(a.to.Sub(a.from))
}

func (a axis) at(t time.Time) string { return percent(a.share(t)) }

// width is never so small that a bar would vanish.
func (a axis) width(from, to time.Time) string { return percent(max(a.share(to)-a.share(from), 0.004)) }

// A tick is a labelled moment.
type tick struct {
	time  time.Time
	label string
	// minor ticks are every second one, and never a midnight among hours.
	minor bool
}

// ticks fall on round hours or days in UTC.
func (a axis) ticks() (ticks []tick) {
	const most = 8
	span := a.to.Sub(a.from)
	step := (span / most).Truncate(times.Day) + times.Day
	for _, shorter := range []time.Duration{12 * time.Hour, 6 * time.Hour, 3 * time.Hour, time.Hour} {
		if span <= most*shorter {
			step = shorter
		}
	}
	for t := a.from.UTC().Truncate(min(step, times.Day)); a.share(t) < 0.96 && span > 0; t = t.Add(step) {
		layout := "15:04"
		if t.Hour() == 0 {
			layout = "2 Jan"
		}
		if a.share(t) > 0.04 {
			ticks = append(ticks, tick{t, t.Format(layout), t.Unix()/int64(step.Seconds())%2 == 1})
		}
	}
	return ticks
}

// timeline draws lanes on one axis: a job's options or windows, or the jobs on a reservation.
type timeline struct {
	axis
	markers []marker
}

// A marker is a line through every lane. Its label is on a tier where it meets no other.
type marker struct {
	time         time.Time
	label, class string
	tier         int
}

// present marks now, while the axis has it.
func (a axis) present(now time.Time) []marker {
	if now.After(a.to) {
		return nil
	}
	return []marker{{now, "Now", "now", 0}}
}

func newTimeline(p *plan.Plan, now time.Time, more ...marker) timeline {
	t := timeline{axis: axis{p.CreatedAt, p.Deadline}}
	for _, w := range p.Windows {
		t.to = plan.Later(t.to, w.EndTime)
	}
	t.markers = []marker{{p.Deadline, "Deadline", "deadline", 0}, {p.MustStartBy, "Latest start", "latest", 0}}
	t.markers = slices.Concat(t.markers, more, t.present(now))
	// Labels point toward the middle, so the outer of two goes on top.
	const labelShare = 0.4
	outward := func(m marker) float64 { return max(t.share(m.time), 1-t.share(m.time)) }
	slices.SortStableFunc(t.markers, func(a, b marker) int { return cmp.Compare(outward(b), outward(a)) })
	for i := range t.markers {
		for _, outer := range t.markers[:i] {
			if gap := t.share(outer.time) - t.share(t.markers[i].time); max(gap, -gap) < labelShare {
				t.markers[i].tier = max(t.markers[i].tier, outer.tier+1)
			}
		}
	}
	return t
}

// optionsTimeline also marks the moment at which the answer's try is given up.
func optionsTimeline(v *report.View, now time.Time) timeline {
	if at := v.GiveUpAt(); !at.IsZero() {
		return newTimeline(v.Plan, now, marker{at, "Fall back", "turn", 0})
	}
	return newTimeline(v.Plan, now)
}

const tierHeight = 16

func (t timeline) headHeight() int {
	return (lo.MaxBy(t.markers, func(a, b marker) bool { return a.tier > b.tier }).tier+2)*tierHeight + 4
}
