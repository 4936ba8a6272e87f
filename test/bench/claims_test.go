package bench

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/plan"
)

// BenchmarkBesideClaims works beside open claims that queue for one reservation. Google takes no time.
func BenchmarkBesideClaims(b *testing.B) {
	scenario, err := simulator.Load([]byte(`{zones: [us-central1-a], offers: [{hardware: h100}],
		reservations: [{name: pool, zone: us-central1-a, machineType: a3-highgpu-8g, count: 4, nameOnly: true}]}`))
	check(b, err)
	now := time.Now().Truncate(time.Hour)
	scenario.Now = func() time.Time { return now }
	a := harness.New(b, scenario, func(o *app.Options) { o.Google.CallsPerMinute = 1_000_000 }).App
	ctx, open := b.Context(), 0
	for _, size := range []int{50, 500} {
		var planning, accepting, looking, listing sample
		for ; open < size; open++ {
			if open == size-10 {
				planning, accepting, looking, listing = nil, nil, nil, nil
			}
			request := plan.Request{Project: "acme", Name: fmt.Sprint("job", open), Duration: "2h", Within: "50d"}
			request.Shape.Accelerator, request.Shape.Nodes = "h100", new(3)
			var p app.Made[*plan.Plan]
			var c app.Made[*claim.Claim]
			for _, step := range []struct {
				took *sample
				do   func()
			}{
				{&planning, func() { p, err = a.MakePlan(ctx, access.Operator, app.Submission{Request: request}) }},
				{&accepting, func() { c, err = a.Accept(ctx, access.Operator, app.Followup{PlanID: p.ID}, claim.Acceptance{}) }},
				{&looking, func() { _, _, err = a.LookAtClaim(ctx, access.Operator, c.ID) }},
				{&listing, func() { _, err = a.Claims(ctx, access.Operator, app.ClaimFilter{}) }},
			} {
				step.took.time(step.do)
				check(b, err)
			}
		}
		for name, took := range map[string]sample{"plan": planning, "accept": accepting, "look": looking, "list": listing} {
			b.ReportMetric(took.over(time.Millisecond), fmt.Sprintf("ms/%s-beside-%d", name, size))
		}
	}
}

// BenchmarkClaimInterfaces is for 20 and 200 open claims beside as many that are done. The one
// that is shown is on a plan with as many re-checks.
func BenchmarkClaimInterfaces(b *testing.B) {
	var rigs [2]*rig
	var servers [2]*server
	var plans, claims [2]string
	for size, open := range []int{20, 200} {
		r := newRig(b, 0)
		s := r.serve(b)
		for i := range 2 * open {
			// Each has a project, and so a quota, of its own.
			plans[size] = decode(b, s.call(b, "/v1/plans", strings.Replace(r.job(1), "bench-ml", fmt.Sprint("bench-", i), 1))).ID
			claims[size] = path.Base(s.submit(b, "/plans/"+plans[size]+"/accept", nil))
			if i < open {
				for _, state := range []string{"requested", "running", "done"} {
					s.call(b, "/v1/claims/"+claims[size]+"/events", "state: "+state)
				}
			}
		}
		for range open {
			s.call(b, "/v1/plans/"+plans[size]+"/recheck", "{}")
		}
		rigs[size], servers[size] = r, s
	}
	for _, way := range []struct{ name, command, path string }{
		{"show", "claims show ID", "/claims/ID"},
		{"list", "claims list", "/claims"},
		{"list-by-state", "claims list --state accepted", "/claims?state=accepted"},
		{"accuracy", "accuracy", "/accuracy"},
	} {
		fill := func(text string, size int) string { return strings.Replace(text, "ID", claims[size], 1) }
		scaling(b, "cli/"+way.name, func(size int) { rigs[size].run(b, "", strings.Fields(fill(way.command, size))...) })
		scaling(b, "http/"+way.name, func(size int) { servers[size].call(b, "/v1"+fill(way.path, size), "") })
		scaling(b, "page/"+way.name, func(size int) { servers[size].call(b, fill(way.path, size), "") })
	}
	scaling(b, "page/claimed-plan", func(size int) { servers[size].call(b, "/plans/"+plans[size], "") })
}
