package app_test

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// movingClock gives a scenario a clock, and returns what moves it on.
func movingClock(scenario *simulator.Scenario) func(time.Duration) {
	var elapsed atomic.Int64
	scenario.Now = func() time.Time {
		return time.Date(2027, 1, 2, 3, 0, 0, 0, time.UTC).Add(time.Duration(elapsed.Load()))
	}
	return func(d time.Duration) { elapsed.Add(int64(d)) }
}

func tpuJob(maxEvidenceAge string) app.Submission {
	return app.Submission{Request: plan.Request{
		Project: "acme-ml", Shape: catalog.Want{Accelerator: "v5e", Nodes: new(64)}, Locations: []string{"us-central1-a", "europe-west4-b"},
		Duration: "12h", Within: "48h", MaxEvidenceAge: maxEvidenceAge,
	}}
}

func mustPlan(t *testing.T, h *harness.Harness, order app.Submission) *plan.Plan {
	t.Helper()
	p, err := h.App.MakePlan(t.Context(), access.Operator, order)
	if err != nil {
		t.Fatal(err)
	}
	return p.Object
}

func cited(t *testing.T, p *plan.Plan, kind evidence.Type) plan.Citation {
	t.Helper()
	for _, citation := range p.Evidence {
		if citation.Type == kind {
			return citation
		}
	}
	t.Fatalf("the plan cites no %s", kind)
	return plan.Citation{}
}

func TestOnlySlowFactsAreKeptByDefault(t *testing.T) {
	t.Parallel()
	scenario := simulator.Demo()
	advance := movingClock(scenario)
	h := harness.New(t, scenario)
	for _, step := range []struct {
		after                  time.Duration
		regions, zones, prices int
	}{{0, 2, 1, 1}, {time.Minute, 4, 1, 1}, {2 * time.Hour, 6, 2, 1}, {23 * time.Hour, 8, 3, 2}} {
		advance(step.after)
		mustPlan(t, h, tpuJob(""))
		fetches := 0
		for _, call := range h.Cloud.Calls(simulator.SKUsList) {
			if link, _ := url.Parse(call.URL); link.Query().Get("pageToken") == "" {
				fetches++
			}
		}
		if regions, zones := h.Cloud.Count(simulator.RegionsGet), h.Cloud.Count(simulator.ZonesList); regions != step.regions || zones != step.zones || fetches != step.prices {
			t.Errorf("at %+v there were %d, %d and %d calls", step, regions, zones, fetches)
		}
	}
}

func TestAllowedEvidenceIsReusedAcrossARestartAndKeepsItsTime(t *testing.T) {
	t.Parallel()
	scenario := simulator.Demo()
	advance := movingClock(scenario)
	dir := t.TempDir()
	shared := func(o *app.Options) { o.Store.DataDir = dir }
	first := mustPlan(t, harness.New(t, scenario, shared), tpuJob(""))

	advance(5 * time.Minute)
	restarted := harness.New(t, scenario, shared)
	second := mustPlan(t, restarted, tpuJob("10m"))
	if restarted.Cloud.Count() != 0 || !second.Viable() {
		t.Errorf("made %d calls for %+v", restarted.Cloud.Count(), second.Recommendation)
	}
	if got := cited(t, second, evidence.Calendar).ObservedAt; !got.Equal(first.CreatedAt) {
		t.Errorf("the reused evidence is dated %v, want %v", got, first.CreatedAt)
	}

	other := tpuJob("10m")
	other.Request.Project = "acme-web"
	if got := cited(t, mustPlan(t, restarted, other), evidence.Calendar).ObservedAt; got.Equal(first.CreatedAt) {
		t.Error("evidence crossed projects")
	}
}

func TestAReusedWindowIsCheckedAgainstThePlansOwnClock(t *testing.T) {
	t.Parallel()
	scenario := simulator.Demo()
	scenario.Rolling = 0
	scenario.Offers = append(scenario.Offers, simulator.Offer{Hardware: "v5e", Locations: []string{"us-central1-a"}, Windows: []simulator.Window{{}}})
	advance := movingClock(scenario)
	h := harness.New(t, scenario)
	first := mustPlan(t, h, tpuJob(""))
	advance(20 * time.Minute)
	second := mustPlan(t, h, tpuJob("1h"))
	if got, want := second.Windows[0].StartTime, first.Windows[0].StartTime.Add(20*time.Minute); !got.Equal(want) {
		t.Errorf("the window starts at %v, want %v", got, want)
	}
}

func TestEqualRequestsAtOnceShareTheirCalls(t *testing.T) {
	t.Parallel()
	const requests = 20
	scenario := simulator.Demo()
	movingClock(scenario)
	// No probe is answered until every request has finished its first round.
	var located sync.WaitGroup
	located.Add(requests)
	scenario.OnCall = func(call simulator.Call) {
		if call.Method != simulator.ZonesList && call.Method != simulator.MachineTypesList {
			located.Wait()
		}
	}
	h := harness.New(t, scenario)
	var group sync.WaitGroup
	for range requests {
		order, once := tpuJob(""), sync.OnceFunc(located.Done)
		order.Progress = func(int, int) { once() }
		group.Go(func() {
			if p, err := h.App.MakePlan(t.Context(), access.Operator, order); err != nil || !p.Object.Viable() {
				t.Errorf("no viable plan: %v", err)
			}
		})
	}
	group.Wait()
	together := h.Cloud.Count() - h.Cloud.Count(simulator.ZonesList, simulator.MachineTypesList, simulator.SKUsList)
	before := h.Cloud.Count()
	mustPlan(t, h, tpuJob(""))
	if alone := h.Cloud.Count() - before; together != alone {
		t.Errorf("%d requests made %d probe calls, and one makes %d", requests, together, alone)
	}
}

func TestPricesOutliveAFailedRenewalForAWeek(t *testing.T) {
	t.Parallel()
	scenario := simulator.Demo()
	advance := movingClock(scenario)
	h := harness.New(t, scenario)
	first := mustPlan(t, h, tpuJob(""))
	scenario.Faults = []simulator.Fault{{Kind: simulator.APIOff, Method: simulator.SKUsList}}
	if err := h.Cloud.Set(scenario); err != nil {
		t.Fatal(err)
	}
	advance(48 * time.Hour)
	if p := mustPlan(t, h, tpuJob("")); !p.Recommendation.Cost.Known() || !cited(t, p, evidence.Prices).ObservedAt.Equal(first.CreatedAt) {
		t.Errorf("after two days the cost is %+v, from %+v", p.Recommendation.Cost, cited(t, p, evidence.Prices))
	}
	advance(6 * 24 * time.Hour)
	if p := mustPlan(t, h, tpuJob("")); p.Recommendation.Cost.Known() || !p.Viable() || !cited(t, p, evidence.Prices).Failure.Has(evidence.CauseAPIOff) {
		t.Errorf("after eight days the recommendation is %+v", p.Recommendation)
	}
}

func TestACallerThatGivesUpLeavesNothingStored(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	scenario := simulator.Demo()
	scenario.OnCall = func(call simulator.Call) {
		if call.Method == simulator.CalendarMode {
			cancel()
		}
	}
	h := harness.New(t, scenario)
	if _, err := h.App.MakePlan(ctx, access.Operator, tpuJob("")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if page, err := h.Store.Records(t.Context(), openapi.ListEvidenceParams{}, nil); err != nil || len(page.Items) > 0 {
		t.Errorf("%d records are stored (%v)", len(page.Items), err)
	}
}

func TestARequestThatWaitedItsTurnSharesWhatArrivedMeanwhile(t *testing.T) {
	t.Parallel()
	scenario := simulator.Demo()
	movingClock(scenario)
	h := harness.New(t, scenario)
	waiting, done, err := h.App.Admit(t.Context(), access.Operator)
	mustSucceed(t, err)
	defer done()
	mustPlan(t, h, tpuJob(""))
	before := h.Cloud.Count()
	_, err = h.App.MakePlan(waiting, access.Operator, tpuJob(""))
	mustSucceed(t, err)
	if h.Cloud.Count() != before {
		t.Errorf("it made %d calls of its own", h.Cloud.Count()-before)
	}
}
