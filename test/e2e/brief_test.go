package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/report"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// checkBrief makes a plan, and holds its brief to its size and to what the plan says.
func checkBrief(t *testing.T, s *testserver.Server, request string) plan.Brief {
	t.Helper()
	reply := s.Post(t, "/v1/plans?view=brief", request).Want(t, http.StatusCreated)
	b := testserver.JSON[plan.Brief](t, reply)
	p := testserver.JSON[*plan.Plan](t, s.Get(t, reply.Header.Get("Location")))
	t.Logf("%d bytes, %s, for %s", len(reply.Body), b.Answer, request)
	if len(reply.Body) > report.BriefBytes+1 {
		t.Errorf("the brief has %d bytes: %s", len(reply.Body), reply.Body)
	}
	says(t, b.Headline, report.New(p).Answer.Headline)
	opening := map[plan.Answer][]string{
		plan.AnswerYes: {"Yes:"}, plan.AnswerUnverified: {"capacity unverified"}, plan.AnswerNo: {"No:"},
		plan.AnswerUnlikely: {"Unlikely:"}, plan.AnswerUnknown: {"Unknown:", "Unlikely, but not every path could be checked"},
	}
	if !slices.ContainsFunc(opening[b.Answer], func(words string) bool { return strings.Contains(b.Headline, words) }) {
		t.Errorf("the answer %q goes with the headline %q", b.Answer, b.Headline)
	}
	equal(t, "complete", b.Complete, *p.Complete)
	equal(t, "what was not checked", len(b.NotChecked), len(p.NotChecked))
	equal(t, "firm", b.Firm, p.Viable() && p.Options[0].Firm)
	equal(t, "has a fallback", b.Fallback != nil, p.Recommendation != nil && p.Recommendation.Fallback != nil)
	for _, o := range b.Obstacles {
		if slices.ContainsFunc(p.Options, func(option plan.Option) bool { return option.Path == o.Path && option.Verdict == plan.Viable }) {
			t.Errorf("%s has a viable option, and the obstacle %+v", o.Path, o)
		}
	}
	if len(b.Next) == 0 {
		t.Error("there is no next step")
	}
	return b
}

func TestABriefIsSmallAndAgreesWithItsPlanOnRandomClouds(t *testing.T) {
	each(t, cloudSeeds(), func(t *testing.T, seed uint64) {
		scenario, request := randomWorld(seed)
		if d := (dice{rand.New(rand.NewPCG(seed, 2))}); seed%3 == 0 {
			scenario, request = d.wideWorld()
			request += ", duration: 12h, within: 7d" + pick(d, "", ", interruptible: true", ", budget: 40")
		}
		checkBrief(t, serve(t, scenario).Server, body(request))
	})
}

func TestABriefIsSmallForTheWidestRequests(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{App: unbudgeted})
	for _, fields := range []string{
		"shape: {accelerator: any, accelerators: 8}, locations: [us], interruptible: true",
		"anyOf: [{accelerator: h100, accelerators: 128}, {accelerator: h200, accelerators: 128}, {accelerator: b200, accelerators: 64}], budget: 100",
		"shape: {accelerator: b200, accelerators: 6400}",
		"shape: {accelerator: h100, accelerators: 512}, alternatives: true, name: " + strings.Repeat("n", 200),
	} {
		checkBrief(t, s, "{project: acme-ml, duration: 12h, within: 7d, "+fields+"}")
	}
}

func TestAPipelineTellsTheKindsOfAnswerByTheirFields(t *testing.T) {
	const job = "shape: {accelerator: h100, nodes: 2}, locations: [us-central1], duration: 12h, within: 7d"
	demo := func(faults ...sim.Fault) *sim.Scenario {
		scenario := sim.Demo()
		scenario.Faults = faults
		return scenario
	}
	type fields struct {
		Answer                 plan.Answer
		Firm, Complete, Failed bool
	}
	type situation struct {
		cloud   *sim.Scenario
		request string
		want    fields
	}
	each(t, map[string]situation{
		"a try":    {demo(), job + ", allowedPaths: [flex_start]", fields{Answer: plan.AnswerYes, Complete: true}},
		"a window": {demo(), job + ", allowedPaths: [calendar]", fields{Answer: plan.AnswerYes, Firm: true, Complete: true}},
		"a no":     {demo(), job + ", budget: 1, allowedPaths: [calendar]", fields{Answer: plan.AnswerNo, Complete: true}},
		"quota alone": {
			demo(), "shape: {machineType: n2-standard-8, nodes: 2}, locations: [us-central1], allowedPaths: [on_demand]",
			fields{Answer: plan.AnswerUnverified, Complete: true},
		},
		"Google refuses every call": {
			demo(sim.Fault{Kind: sim.Verbatim, Status: 403, Body: `{"error": {"code": 403, "message": "Required permission"}}`}), job,
			fields{Answer: plan.AnswerUnknown, Failed: true},
		},
	}, func(t *testing.T, c situation) {
		b := checkBrief(t, testserver.Start(t, testserver.Options{Scenario: c.cloud}), body(c.request))
		equal(t, "the fields", fields{b.Answer, b.Firm, b.Complete, len(b.Failures) > 0}, c.want)
		equal(t, "the origin", b.Origin, evidence.Simulated)
	})
}

func TestTheGoClientGetsABriefFromEveryPlanRoute(t *testing.T) {
	t.Parallel()
	s, ctx := testserver.Start(t, testserver.Options{}), t.Context()
	client, err := openapi.NewClient(s.URL, openapi.WithHTTPClient(s.HTTP))
	if err != nil {
		t.Fatal(err)
	}
	read := func(response *http.Response, err error) *plan.Brief {
		t.Helper()
		b, err := openapi.ReadBrief(response, err)
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	var request plan.Request
	if err := json.Unmarshal([]byte(`{"project": "acme", "shape": {"accelerator": "h100", "nodes": 2}, "locations": ["us-central1"], "duration": "12h", "within": "7d"}`), &request); err != nil {
		t.Fatal(err)
	}
	//nolint:bodyclose // ReadBrief closes them.
	{
		made := read(client.CreatePlan(ctx, nil, request, openapi.InBrief))
		equal(t, "read back", read(client.GetPlan(ctx, made.ID, openapi.InBrief)), made)
		equal(t, "re-checked", read(client.RecheckPlan(ctx, made.ID, nil, openapi.InBrief)).PreviousPlanID, made.ID)
		moved := read(client.ReportStockout(ctx, made.ID, nil, openapi.Stockout{Zone: made.Recommendation.Zone}, openapi.InBrief))
		says(t, strings.Join(moved.Changes, " "), made.Recommendation.Zone)

		_, err = openapi.ReadBrief(client.GetPlan(ctx, "missing", openapi.InBrief))
		says(t, fmt.Sprint(err), "nothing with this id")
		_, err = openapi.ReadBrief(client.GetPlan(ctx, made.ID))
		says(t, fmt.Sprint(err), "holds no brief")
		queued, err := client.CreatePlan(ctx, &openapi.CreatePlanParams{Prefer: "respond-async"}, request, openapi.InBrief)
		_, err = openapi.ReadBrief(queued, err)
		says(t, fmt.Sprint(err), "202")
		says(t, queued.Header.Get("Location"), "?view=brief")
	}
}
