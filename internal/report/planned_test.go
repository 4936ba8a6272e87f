package report_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/samber/lo"
	"pgregory.net/rapid"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
)

// planned is a real plan, in the cloud of package watchtest after a change.
func planned(t *testing.T, request string, change func(*simulator.Scenario)) (*plan.Plan, *app.App) {
	t.Helper()
	cloud := watchtest.Cloud(&watchtest.Clock{Start: now})
	change(cloud)
	var order app.Submission
	order.Faults = yamldoc.Decode([]byte(request), &order.Request)
	a := harness.New(t, cloud).App
	made, err := a.MakePlan(t.Context(), access.Operator, order)
	if err != nil {
		t.Fatal(err)
	}
	return made.Object, a
}

func unchanged(*simulator.Scenario) {}

func TestASetsHeadingSaysWhatItHoldsAndWhetherItWouldWork(t *testing.T) {
	t.Parallel()
	const pair = ", as a ProvisioningRequest and LocalQueue pair"
	for name, test := range map[string]struct {
		request string
		change  func(*simulator.Scenario)
		want    []string
	}{
		"a no": {
			watchtest.Try, func(s *simulator.Scenario) {
				s.Offers[0].Windows, s.Offers[1].Windows = nil, nil
				s.Quotas = []simulator.Quota{{Pool: "GPUS_PER_GPU_FAMILY:NVIDIA_H100", Limit: 16}, {Pool: "PREEMPTIBLE_NVIDIA_H100_GPUS", Limit: 16}}
			},
			[]string{
				"Set 1: Queue for Flex-Start in us-central1-a" + pair + " (blocked)",
				"Set 2: Queue for Flex-Start in us-central1-a through Kueue (blocked)",
				"Set 3: Run on Flex-Start in us-central1-a, with only 16 H100 GPUs of the 32 asked for",
			},
		},
		"a try and its fallback": {watchtest.Try, unchanged, []string{
			"Set 1: Queue for Flex-Start in us-central1-a" + pair + " (recommended)",
			"Set 2: Book us-central1-a from 2027-03-05T09:00:00Z (the fallback)",
			"Set 3: Queue for Flex-Start in us-central1-a through Kueue",
		}},
		"a pair that would wait too long": {
			watchtest.Job, func(s *simulator.Scenario) { s.Offers[0].Flex.Wait = 200 * simulator.Hour },
			[]string{
				"Set 1: Book us-central1-a from 2027-03-05T09:00:00Z (recommended)",
				"Set 2: Queue for Flex-Start in us-central1-a" + pair + " (unlikely)",
				"Set 3: Queue for Flex-Start in europe-west4-b" + pair,
				"Set 4: Queue for Flex-Start in europe-west4-b through Kueue",
			},
		},
	} {
		p, _ := planned(t, test.request, test.change)
		got := lo.Map(report.New(p).Sets, func(s report.Set, _ int) string { return s.Heading })
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func screen(t *testing.T, p *plan.Plan, around report.Around) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Screen(&out, p, around); err != nil {
		t.Fatal(err)
	}
	return unwrapped(out.String())
}

func TestALowScoreHasNoTickAndTravelsWithItsPrice(t *testing.T) {
	t.Parallel()
	p, _ := planned(t, watchtest.Job, func(s *simulator.Scenario) { s.Offers[0].Flex.Score, s.Offers[1].Flex.Score = 0.1, 0.1 })
	v := report.New(p)
	if m := v.Grid.Regions[0].Zones[0].Mark(catalog.FlexStart); m.Style != doc.Doubtful {
		t.Errorf("the signal %q has style %v", m.Text, m.Style)
	}
	const caveat = "but its start is only an estimate, and Google scores it only 0.1 (low)"
	for form, got := range map[string]string{"screen": screen(t, p, report.Around{}), "text": unwrapped(text(t, p)), "Markdown": string(report.Markdown(p))} {
		if !strings.Contains(got, caveat) || !strings.Contains(got, "viable: low score") || strings.Contains(got, "✓ viable: low score") {
			t.Errorf("the %s hides the low score: %.1500s", form, got)
		}
	}
}

func TestTimeLeftIsNeverRoundedUp(t *testing.T) {
	for left, want := range map[time.Duration]string{
		29*time.Minute + 59*time.Second: "29m", 2*time.Hour - time.Second: "1h59m", 5*time.Hour + 56*time.Minute: "5h50m",
		4*times.Day - time.Minute: "3d23h", 4 * times.Day: "4d",
	} {
		if got := report.TimeLeft(left); got != want {
			t.Errorf("%s is written %s, want %s", left, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		left := time.Duration(rapid.Int64Range(int64(time.Minute), int64(plan.MaxHorizon)).Draw(t, "left"))
		if written, err := times.ParseDuration(report.TimeLeft(left)); err != nil || written > left || left-written >= time.Hour {
			t.Fatalf("%s is written %s (%v)", left, written, err)
		}
	})
	p := job()
	p.Recommendation.ActBy = now.Add(2*time.Hour + 56*time.Minute)
	if got := text(t, p); !strings.Contains(got, "(+2h50m)") {
		t.Errorf("the time to book is not rounded down: %.600s", got)
	}
}

func TestAClaimReadsRightFromAcceptedToDone(t *testing.T) {
	t.Parallel()
	p, a := planned(t, watchtest.Try, unchanged)
	ctx, followup := t.Context(), app.Followup{PlanID: p.ID}
	written := func(c *claim.Claim, err error) string {
		t.Helper()
		var out bytes.Buffer
		if err != nil || report.Claim(&out, c) != nil {
			t.Fatal(err)
		}
		return unwrapped(out.String())
	}
	made, err := a.Accept(ctx, access.Operator, followup, claim.Acceptance{})
	if got := written(made.Object, err); strings.Contains(got, "as reported") || !strings.Contains(got, "32 of") {
		t.Errorf("once accepted: %s", got)
	}

	written(a.ReportClaim(ctx, access.Operator, made.ID, claim.Report{State: claim.Running}, nil))
	again, err := a.Recheck(ctx, access.Operator, followup)
	if err != nil {
		t.Fatal(err)
	}
	const headline = "Flex-Start in us-central1-a is running. There is nothing to do while the job runs."
	got := screen(t, again.Object.Plan, report.Around{Since: "Since then", Changes: []report.Point{{Title: again.Object.Changes[0].Message}}})
	if strings.Count(got, headline) != 1 || strings.Contains(got, "Starts") || !report.Started(again.Object.Plan) {
		t.Errorf("a re-check while it runs: %s", got)
	}

	if got := written(a.ReportClaim(ctx, access.Operator, made.ID, claim.Report{State: claim.Done}, nil)); strings.Contains(got, "32 of") || !strings.Contains(got, "done, as reported") {
		t.Errorf("once done: %s", got)
	}
}

func demoPlan(t *testing.T, fields string) *plan.Plan {
	t.Helper()
	p, _ := planned(t, "{project: acme, locations: [us-central1], "+fields+"}", func(s *simulator.Scenario) {
		clock := s.Now
		*s = *simulator.Demo()
		s.Now = clock
	})
	return p
}

func TestUnderANoEachPathIsAboutItsBestOptionAndNamesTheShape(t *testing.T) {
	t.Parallel()
	p := demoPlan(t, "anyOf: [{accelerator: a100, accelerators: 400}, {accelerator: b200, accelerators: 256, duration: 2d}], duration: 10d, within: 11d, allowedPaths: [on_demand, flex_start]")
	got := screen(t, p, report.Around{})
	for _, want := range []string{
		"No: ", "On-Demand ✗ blocked, for 400 A100 40GB GPUs. NVIDIA_A100_GPUS is", "Flex-Start ✗ blocked, for 256 B200 GPUs. PREEMPTIBLE_NVIDIA_B200_GPUS is",
		"Spot ✗ blocked, for " + p.Shape.Title() + ". allowedPaths leaves",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in: %s", want, got)
		}
	}
	flex, _ := lo.Find(report.Brief(p, nil, nil).Obstacles, func(o plan.BriefObstacle) bool { return o.Path == catalog.FlexStart })
	if flex.Code != plan.ReasonQuotaShort || !strings.HasPrefix(flex.Message, "256 B200: ") {
		t.Errorf("the brief has %+v", flex)
	}
}

func TestUnderANoAPathThatTheRequestsTermsBarHasNoTick(t *testing.T) {
	p := job()
	closed := &plan.Reason{Code: plan.ReasonQueueClosed, Message: "The queue admits nothing."}
	p.Recommendation, p.Paths.Spot.Verdict = nil, plan.Viable
	p.Options = lo.Map([]catalog.Path{catalog.FlexStart, catalog.Spot}, func(path catalog.Path, _ int) plan.Option {
		return plan.Option{Shape: p.Shape, Path: path, Verdict: plan.Blocked, Obstacle: closed}
	})
	if got := screen(t, p, report.Around{}); strings.Count(got, "✗ blocked. "+closed.Message) != 2 {
		t.Errorf("got %s", got)
	}
}

func TestATryThatStartsLaterSaysWhenAndThatItsSignalIsTodays(t *testing.T) {
	t.Parallel()
	const job, later = "shape: {accelerator: a100, nodes: 1}, duration: 12h, within: 60d, interruptible: true, ", ", notBefore: 2027-04-01T00:00:00Z"
	type says struct{ start, caveat bool }
	for fields, want := range map[string]says{
		"allowedPaths: [spot]":               {},
		"allowedPaths: [spot]" + later:       {true, true},
		"allowedPaths: [flex_start]" + later: {true, true},
		"allowedPaths: [on_demand]" + later:  {start: true},
	} {
		headline := report.New(demoPlan(t, job+fields)).Answer.Headline
		if got := (says{strings.Contains(headline, "2027-04-01T00:00:00Z"), strings.Contains(headline, "today's signal")}); got != want {
			t.Errorf("with %s: %s", fields, headline)
		}
	}
}
