package app_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func TestARecheckKeepsItsQuestionWhenTheDefaultsAndTheCatalogChange(t *testing.T) {
	t.Parallel()
	clock, data := watchtest.NewClock(), store.Options{DataDir: t.TempDir()}
	h := harness.New(t, watchtest.Cloud(clock), func(o *app.Options) {
		o.Store, o.DefaultProject = data, "acme-ml"
		o.Defaults = map[string]plan.Defaults{"acme-ml": {Locations: []string{watchtest.Second}, Namespace: "research", ClusterQueue: "gpus"}}
	})
	p := sealPlan(t, h.App, "{shape: {accelerator: h100, accelerators: 32}, duration: 12h, within: 7d}")
	// As if the catalog of the day had read "h100" as nodes of four.
	p.Shape = sealPlan(t, h.App, "{shape: {machineType: a3-highgpu-4g, nodes: 8}}").Shape

	other, err := app.Open(t.Context(), app.Options{Store: data, Google: gcp.Config{Endpoint: h.Cloud.URL}, DefaultProject: "another", Now: clock.Now})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	clock.Set(time.Hour)
	again, err := app.PlanAgain(t.Context(), other, p)
	if err != nil {
		t.Fatal(err)
	}
	want := plan.Request{
		Project: "acme-ml", Shape: catalog.Want{MachineType: "a3-highgpu-4g", Nodes: new(8)}, Locations: []string{watchtest.Second},
		Duration: "12h", Deadline: times.Format(p.Deadline), Kubernetes: plan.Kubernetes{Namespace: "research", ClusterQueue: "gpus"},
	}
	if diff := cmp.Diff(want, again.Request); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestARecheckIsRefusedWhenItCouldNotAnswerTheSameQuestion(t *testing.T) {
	t.Parallel()
	clock := watchtest.NewClock()
	s := harness.New(t, watchtest.Cloud(clock)).App
	p := sealPlan(t, s, watchtest.Job)
	refusal := func(p plan.Plan) string {
		_, err := app.PlanAgain(t.Context(), s, &p)
		if _, ok := errors.AsType[input.Faults](err); err != nil && !ok {
			t.Fatal(err)
		} else if ok {
			return err.Error()
		}
		return ""
	}
	live := *p
	live.Origin = evidence.Live
	if got := refusal(live); !strings.Contains(got, "would be simulated") {
		t.Errorf("a live plan against a simulator: %q", got)
	}
	if clock.Set(156 * time.Hour); refusal(*p) != "" {
		t.Error("it is refused at the latest start")
	}
	if clock.Set(156*time.Hour + time.Second); !strings.Contains(refusal(*p), "latest start") {
		t.Error("it is not refused a second later")
	}
}

func TestStockoutsAddUpWhicheverPlanTheyAreReportedFor(t *testing.T) {
	t.Parallel()
	s := harness.New(t, watchtest.Cloud(watchtest.NewClock())).App
	report := func(p *plan.Plan, zone string, wantMade bool) *plan.Plan {
		next, err := s.ReportStockout(t.Context(), access.Operator, app.Followup{PlanID: p.ID}, zone)
		if err != nil || next.Existed == wantMade {
			t.Fatalf("reporting %s: made is %t; %v", zone, !next.Existed, err)
		}
		return next.Object.Plan
	}
	p := sealPlan(t, s, watchtest.Job)
	next := report(p, " Zones/US-Central1-A ", true)
	if report(p, watchtest.First, false).ID != next.ID || report(next, watchtest.First, false).ID != next.ID {
		t.Error("the same report gives another plan")
	}
	for _, last := range []*plan.Plan{report(p, watchtest.Second, true), report(next, watchtest.Second, true)} {
		if diff := cmp.Diff([]string{watchtest.Second, watchtest.First}, last.ExcludedZones); diff != "" || last.Recommendation != nil {
			t.Errorf("got %+v, and the zones (-want +got):\n%s", last.Recommendation, diff)
		}
	}
}
