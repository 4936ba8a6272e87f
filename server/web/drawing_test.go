package web

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/obtain/plan"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func hoursOn(n int) time.Time { return noon.Add(time.Duration(n) * time.Hour) }

func TestATimelinePlacesItsMarkersAndHoldsAWindowThatEndsAfterTheDeadline(t *testing.T) {
	p := &plan.Plan{CreatedAt: noon, MustStartBy: hoursOn(30), Deadline: hoursOn(40), Windows: []plan.Window{{StartTime: hoursOn(26), EndTime: hoursOn(50)}}}
	line := newTimeline(p, hoursOn(5))
	got := map[string][]any{}
	for _, m := range line.markers {
		got[m.label] = []any{line.at(m.time), m.tier}
	}
	want := map[string][]any{"Now": {"10.00%", 0}, "Latest start": {"60.00%", 1}, "Deadline": {"80.00%", 0}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnAxisOfAnyLengthHasAFewTicksInsideIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := noon.Add(time.Duration(rapid.IntRange(0, 24*60).Draw(t, "start")) * time.Minute)
		a := axis{from, from.Add(time.Duration(rapid.Int64Range(0, int64(plan.MaxHorizon)).Draw(t, "span")))}
		ticks := a.ticks()
		if len(ticks) > 8 || len(ticks) < 2 && a.to.Sub(a.from) > 4*time.Hour {
			t.Fatalf("%d ticks", len(ticks))
		}
		for _, k := range ticks {
			if k.time.Before(a.from) || k.time.After(a.to) {
				t.Fatalf("a tick at %s", k.time)
			}
		}
	})
}

func TestAChartsLineBreaksWhereAValueIsMissing(t *testing.T) {
	for name, test := range map[string]struct {
		values []value
		want   string
	}{
		"a failed probe between two": {
			[]value{{time: noon, amount: 1}, {time: hoursOn(2), amount: 0.5}, {time: hoursOn(5), gap: unknownGap}, {time: hoursOn(10)}},
			"M0.0 0.0L20.0 50.0M100.0 100.0",
		},
		"hours that Google's history leaves out": {
			[]value{{time: noon, end: hoursOn(2), amount: 1}, {time: hoursOn(2), end: hoursOn(3)}, {time: hoursOn(8), end: hoursOn(10), amount: 0.5}},
			"M0.0 0.0H20.0L20.0 100.0H30.0M80.0 50.0H100.0",
		},
	} {
		if got := (chart{axis: axis{noon, hoursOn(10)}, top: 1, values: test.values}).path(); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAQuotaWithAnUnknownNumberHasNoBar(t *testing.T) {
	if _, ok := newQuotaBar(plan.Quota{Limit: new(int64(64)), Needed: 8}); ok {
		t.Error("unknown usage is drawn as zero")
	}
	got, _ := newQuotaBar(plan.Quota{Limit: new(int64(30)), Usage: new(int64(10)), Needed: 30})
	if want := (quotaBar{usage: 0.25, limit: 0.75, end: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAShortAxisIsLabelledWithTimesOfDay(t *testing.T) {
	for hours, want := range map[int]string{3: "1 Mar 15:00", 72: "4 Mar"} {
		if a := (axis{noon, hoursOn(hours)}); a.label(a.to) != want {
			t.Errorf("an axis of %d hours ends at %q, want %q", hours, a.label(a.to), want)
		}
	}
}
