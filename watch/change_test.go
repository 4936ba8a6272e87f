package watch_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/samber/lo"
	"pgregory.net/rapid"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/planner/snapshot"
	"example.com/obtain/watch"
)

const first, second = watchtest.First, watchtest.Second

func TestCompare(t *testing.T) {
	t.Parallel()
	startAt := func(hours simulator.Duration) func(*simulator.Scenario) {
		return func(s *simulator.Scenario) { s.Offers[0].Windows[0].Start = hours * simulator.Hour }
	}
	quota := func(q simulator.Quota) func(*simulator.Scenario) {
		return func(s *simulator.Scenario) {
			if q.Pool == "" {
				q.Pool, q.Region = s.Quotas[0].Pool, "us-central1"
			}
			s.Quotas = append(s.Quotas, q)
		}
	}
	short := func(s *simulator.Scenario) {
		s.Quotas[0].Limit, s.Offers[0].Spot.Score, s.Offers[1].Spot.Score = 8, 0.1, 0.1
	}
	noWindows := func(s *simulator.Scenario) { s.Offers[0].Windows, s.Offers[1].Windows = nil, nil }
	for name, c := range map[string]struct {
		before, after func(*simulator.Scenario)
		later         time.Duration
		want          []string
	}{
		"a window that starts at the earliest slides with the clock": {before: startAt(0), after: startAt(0), later: 5 * time.Hour},
		"a window that the clock catches up with slides too":         {later: 20 * time.Hour},
		"windows that slide level and swap ranks are no change":      {later: 40 * time.Hour},
		"usage that moves within its quota is no change":             {after: quota(simulator.Quota{Limit: 64, Usage: 8})},
		"a probe that fails both times is no change":                 {before: watchtest.Refuse(simulator.Fault{}), after: watchtest.Refuse(simulator.Fault{})},

		"a later start is a move":                     {after: startAt(100), want: []string{"window_moved " + first}},
		"a start that comes forward is a move":        {after: startAt(0), want: []string{"window_moved " + first}},
		"a sliding window that falls back is a move":  {before: startAt(0), later: time.Hour, want: []string{"window_moved " + first}},
		"a window that is sold is lost":               {after: watchtest.LoseFirst, want: []string{"recommendation_changed", "window_lost " + first}},
		"a window that comes free is found":           {before: watchtest.LoseFirst, want: []string{"recommendation_changed", "window_found " + first}},
		"a higher limit is a change":                  {after: quota(simulator.Quota{Limit: 128}), want: []string{"quota_changed us-central1"}},
		"usage that leaves a shortfall is a change":   {after: quota(simulator.Quota{Limit: 64, Usage: 40}), want: []string{"quota_changed us-central1"}},
		"a project-wide cap is one change, not forty": {before: quota(simulator.Quota{Pool: "GPUS_ALL_REGIONS", Limit: 99}), after: quota(simulator.Quota{Pool: "GPUS_ALL_REGIONS", Limit: 90}), want: []string{"quota_changed"}},
		"windows are lost once none can be booked in time": {later: 142 * time.Hour, want: []string{
			"recommendation_changed", "window_lost " + second, "window_lost " + first, "verdict_changed calendar"}},
		"a lower score changes a verdict": {
			after: func(s *simulator.Scenario) { s.Offers[0].Spot.Score, s.Offers[1].Spot.Score = 0.1, 0.1 }, want: []string{"verdict_changed spot"}},
		"a queue that grows in one zone changes the recommendation": {
			before: func(s *simulator.Scenario) { noWindows(s); s.Offers[1].Flex.Wait = 2 * simulator.Hour },
			after:  func(s *simulator.Scenario) { noWindows(s); s.Offers[0].Flex.Wait = simulator.UnknownWait }, want: []string{"recommendation_changed"}},

		"a shortfall that can no longer be read has not gone": {
			before: short, after: func(s *simulator.Scenario) {
				short(s)
				watchtest.Refuse(simulator.Fault{Method: simulator.QuotaInfosGet})(s)
			},
			want: []string{"could_not_check flex_start", "could_not_check on_demand", "could_not_check spot", "could_not_check europe-west4", "could_not_check us-central1"}},
		"a zone that fails is not a lost window": {
			after: watchtest.Refuse(simulator.Fault{Method: simulator.CalendarMode, Region: "us-central1"}), want: []string{"could_not_check " + first}},
		"quota that cannot be read has not changed": {
			after: watchtest.Refuse(simulator.Fault{Method: simulator.TimeSeriesList}),
			want:  []string{"could_not_check flex_start", "could_not_check on_demand", "could_not_check spot", "could_not_check europe-west4", "could_not_check us-central1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			planOn := func(change func(*simulator.Scenario), at time.Duration) *plan.Plan {
				cloud := watchtest.Cloud(l.clock)
				if change != nil {
					change(cloud)
				}
				return l.plan(t, cloud, at)
			}
			changes := watch.Compare(planOn(c.before, 0), planOn(c.after, c.later))
			if diff := cmp.Diff(c.want, watchtest.Gist(changes)); diff != "" {
				t.Errorf("(-want +got):\n%s\n%+v", diff, changes)
			}
		})
	}
}

func TestAFallbackIsLostOnlyWhenItCannotBeTaken(t *testing.T) {
	t.Parallel()
	type change = func(*simulator.Scenario)
	windows := func(all ...simulator.Window) change { return func(s *simulator.Scenario) { s.Offers[0].Windows = all } }
	const hour = simulator.Hour
	for name, c := range map[string]struct {
		before, after change
		later         time.Duration
		want          string
	}{
		"nothing changes":                  {later: 5 * time.Hour},
		"its window is about to close":     {later: 8*time.Hour + 40*time.Minute},
		"a late window slides":             {before: windows(simulator.Window{}), after: windows(simulator.Window{}), later: 9 * time.Hour},
		"its zone could not be asked":      {after: watchtest.Refuse(simulator.Fault{Method: simulator.CalendarMode})},
		"its time has passed":              {after: watchtest.LoseFirst, later: 9 * time.Hour},
		"its window is sold":               {after: watchtest.LoseFirst, want: "cannot be taken"},
		"only a later window is left":      {after: windows(simulator.Window{Start: 130 * hour}), want: "In its place there is the window in " + first},
		"only one that must be booked now": {after: windows(simulator.Window{End: 113 * hour}), want: "cannot be taken"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			l.prefer = plan.Cheapest
			planOn := func(change change, at time.Duration) *plan.Plan {
				cloud := watchtest.Cloud(l.clock)
				cloud.Offers[1].Flex.Wait = 2 * hour
				if change != nil {
					change(cloud)
				}
				return l.plan(t, cloud, at)
			}
			before := planOn(c.before, 0)
			if f := before.Recommendation.Fallback; f == nil || f.Path != catalog.Calendar || f.Zone != first {
				t.Fatalf("the fallback is %+v", f)
			}
			lost, _ := lo.Find(watch.Compare(before, planOn(c.after, c.later)), func(c watch.Change) bool { return c.Kind == watch.FallbackLost })
			if (lost.Message == "") != (c.want == "") || !strings.Contains(lost.Message, c.want) {
				t.Errorf("got %q, want %q", lost.Message, c.want)
			}
		})
	}
}

// lab plans without a store, which makes a property test quick.
type lab struct {
	cloud  *simulator.Server
	clock  *watchtest.Clock
	prefer plan.Preference
}

func newLab(t *testing.T) lab {
	clock := watchtest.NewClock()
	cloud, err := simulator.Start(watchtest.Cloud(clock), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cloud.Close() })
	cloud.StopLogging()
	return lab{cloud, clock, plan.Surest}
}

func (l lab) plan(t rapid.TB, scenario *simulator.Scenario, at time.Duration, edits ...func(*planner.Input)) *plan.Plan {
	l.clock.Set(at)
	if err := l.cloud.Set(scenario); err != nil {
		t.Fatal(err)
	}
	google, err := gcp.Connect(context.Background(), gcp.Config{Endpoint: l.cloud.URL}, l.clock.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer google.Close()
	sources := planner.Sources{
		Google: google.Session(gcp.SessionOptions{Now: l.clock.Now()}),
		Prices: func(context.Context, catalog.Machine, []string) snapshot.Prices { return snapshot.Prices{} },
	}
	in := planner.Input{ID: "0190a000-0000-7000-8000-000000000000", Now: l.clock.Now(), Origin: evidence.Simulated, Request: plan.Request{
		Project: "acme-ml", Shape: catalog.Want{Accelerator: "h100", Nodes: new(4)}, Locations: []string{first, second},
		Duration: "12h", Deadline: times.Format(l.clock.At(10 * times.Day)), Prefer: l.prefer,
	}}
	for _, edit := range edits {
		edit(&in)
	}
	result, err := planner.Plan(context.Background(), sources, in)
	if err != nil {
		t.Fatal(err)
	}
	return result.Plan
}

// anyCloud has nothing that runs out, or comes too late, in its first five days.
func (l lab) anyCloud(t *rapid.T) *simulator.Scenario {
	s := watchtest.Cloud(l.clock)
	s.Quotas[0].Limit = rapid.SampledFrom([]int{16, 64}).Draw(t, "limit")
	for i := range s.Offers {
		o := &s.Offers[i]
		o.Windows[0].Start = simulator.Duration(rapid.IntRange(0, 300*60).Draw(t, "start")) * simulator.Minute
		o.Absent = rapid.IntRange(0, 5).Draw(t, "absent") == 5
		o.Spot.Score = rapid.SampledFrom([]float64{0, 0.1, 0.9}).Draw(t, "score")
		o.Flex.Wait = rapid.SampledFrom([]simulator.Duration{0, simulator.Hour, simulator.Day, simulator.UnknownWait}).Draw(t, "wait")
	}
	return s
}

func anyFault(t *rapid.T) simulator.Fault {
	return simulator.Fault{
		Kind:   simulator.Permission,
		Method: rapid.SampledFrom(append(simulator.Methods(), "")).Draw(t, "method"),
		Region: rapid.SampledFrom([]string{"", "us-central1", "europe-west4"}).Draw(t, "region"),
	}
}

func TestAPlanAgainstItselfLaterHasNoChanges(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	rapid.Check(t, func(t *rapid.T) {
		cloud := l.anyCloud(t)
		cloud.Faults = rapid.SliceOfN(rapid.Custom(anyFault), 0, 1).Draw(t, "faults")
		later := time.Duration(rapid.IntRange(0, 5*24*60).Draw(t, "later")) * time.Minute
		if changes := watch.Compare(l.plan(t, cloud, 0), l.plan(t, cloud, later)); len(changes) > 0 {
			t.Fatalf("%+v", changes)
		}
	})
}

func TestAFailedProbeIsNeverNews(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	rapid.Check(t, func(t *rapid.T) {
		cloud := l.anyCloud(t)
		before := l.plan(t, cloud, 0)
		cloud.Faults = rapid.SliceOfN(rapid.Custom(anyFault), 1, 3).Draw(t, "faults")
		changes := watch.Compare(before, l.plan(t, cloud, time.Hour))
		if slices.ContainsFunc(changes, func(c watch.Change) bool { return c.Kind != watch.CouldNotCheck }) {
			t.Fatalf("%+v", changes)
		}
	})
}
