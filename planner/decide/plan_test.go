package decide_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/planner/snapshot"
)

func TestTheRecommendationAndItsSets(t *testing.T) {
	const surest = h100Week + ", prefer: surest"
	held := []snapshot.Reservation{reserved("r", centralB, "a3-highgpu-8g", 4)}
	spotOnly := cloud{zones: zones{centralA: {spot: 0.9, wait: 30 * day}}}
	type testCase struct {
		cloud   cloud
		request string
		// want is the verdict, path and zone, then the start and the time to act by, from now.
		want, sets string
	}
	each(t, map[string]testCase{
		"a reservation comes first": {
			cloud{zones: zones{centralA: plenty.withWindow(4 * day), centralB: scarce}, reservations: held}, h100Week,
			"viable reservation us-central1-b 0s 156h0m0s", "reservation booking queued kueue",
		},
		"for the surest, then a window, to be booked with notice": {only(plenty.withWindow(4 * day)), surest, "viable calendar us-central1-a 96h0m0s 9h0m0s", "booking queued kueue"},
		"then Flex-Start, with time for its wait":                 {only(plenty), h100Week, "viable flex_start us-central1-a 1h0m0s 155h0m0s", "queued kueue"},
		"the pair stays on rank one, and Flex-Start's own zone gets another": {
			cloud{zones: zones{centralA: scarce.withWindow(4 * day), centralB: plenty}}, surest,
			"viable calendar us-central1-a 96h0m0s 9h0m0s", "booking queued queued-us-central1-b kueue",
		},
		"the cheapest is a try, with the window to fall back on": {only(plenty.withWindow(4 * day)), h100Week, "viable flex_start us-central1-a 1h0m0s 6h45m0s", "queued booking kueue"},
		"the pair stays on rank one when Flex-Start is recommended elsewhere": {
			cloud{zones: zones{centralA: scarce.withWindow(4 * day), centralB: plenty}}, h100Week,
			"viable flex_start us-central1-b 1h0m0s 6h45m0s", "queued-us-central1-b booking queued kueue",
		},
		"Spot only for a job that can be interrupted":  {spotOnly, h100Days + ", interruptible: true", "viable spot us-central1-a 0s 33h0m0s", "spot queued kueue"},
		"or else the best lead":                        {spotOnly, h100Days, "unknown on_demand us-central1-a - 36h0m0s", "on-demand queued kueue"},
		"a design prefers On-Demand, and has no times": {only(plenty), a100Design, "viable on_demand us-central1-a - -", "design"},
		"nothing when quota blocks every path":         {cloud{zones: zones{centralA: plenty}, quota: quotas{h100Quota: {}}}, h100Days, "", "queued kueue"},
	}, func(t *testing.T, c testCase) {
		p := c.cloud.decide(t, c.request).Plan
		var got string
		if r := p.Recommendation; r != nil {
			got = fmt.Sprint(r.Verdict, " ", r.Path, " ", r.Zone, " ", fromNow(r.StartTime), " ", fromNow(r.ActBy))
			equal(t, "the recommendation's set", r.PairID, p.Sets[0].PairID)
		}
		var sets []string
		for _, set := range p.Sets {
			sets = append(sets, strings.TrimPrefix(set.PairID, "p-"))
		}
		equal(t, "the recommendation", got, c.want)
		equal(t, "the sets", strings.Join(sets, " "), c.sets)
	})
}

func fromNow(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Sub(now).String()
}

func TestAlternatives(t *testing.T) {
	const central, onDemand, flex = ", locations: [us-central1]", ", allowedPaths: [on_demand]", ", allowedPaths: [flex_start]"
	const v5e = "shape: {accelerator: v5e, accelerators: 64}, duration: 12h, within: 48h"
	type testCase struct {
		cloud   cloud
		request string
		// want leaves out other accelerators, which this cloud has wherever it has any.
		want   []string
		rounds int
	}
	each(t, map[string]testCase{
		"a yes seeks none":      {only(plenty), h100Days, nil, 1},
		"unless it is asked to": {cloud{zones: zones{centralA: plenty, eastA: plenty}}, h100Days + central + ", alternatives: true", []string{"other_region viable flex_start us-east4 4"}, 3},
		"short quota gives the increase, and the size that fits": {
			cloud{zones: zones{centralA: plenty}, quota: quotas{a100Quota: {Limit: 24, Usage: 1}}}, a100Design + onDemand,
			[]string{"quota_increase viable on_demand us-central1 0", "smaller_size viable on_demand us-central1 2"}, 3,
		},
		"an increase is no yes while usage is unknown": {
			cloud{zones: zones{centralA: plenty}, quota: quotas{h100Quota: {Limit: 4}}, denied: []evidence.Type{evidence.QuotaUsage}}, h100Days + flex,
			[]string{"quota_increase unknown flex_start us-central1 0"}, 3,
		},
		"no increase where there is no capacity": {cloud{zones: zones{centralA: scarce}, quota: quotas{h100Quota: {}}}, h100Days + flex, nil, 3},
		"scarcity points to another region": {
			cloud{zones: zones{centralA: scarce, eastA: plenty}}, h100Days + central + flex, []string{"other_region viable flex_start us-east4 4"}, 3,
		},
		"a long wait gives a later deadline": {only(zone{wait: 3 * day}), h100Days + flex, []string{"later_deadline viable flex_start us-central1 0 by 84h30m0s"}, 3},
		"and so does a later window": {
			only(scarce.withWindow(10 * day)), v5e + ", allowedPaths: [calendar]", []string{"later_deadline viable calendar us-central1 0 by 252h0m0s"}, 3,
		},
	}, func(t *testing.T, c testCase) {
		d := c.cloud.decide(t, c.request)
		var got []string
		for _, a := range d.Plan.Alternatives {
			nodes, by := 0, ""
			if a.Shape != nil {
				nodes = a.Shape.Nodes
			}
			if !a.Deadline.IsZero() {
				by = " by " + fromNow(a.Deadline)
			}
			if a.Kind != "other_accelerator" {
				got = append(got, fmt.Sprint(a.Kind, " ", a.Verdict, " ", a.Path, " ", a.Region, " ", nodes, by))
			}
		}
		equal(t, "the alternatives", got, c.want)
		equal(t, "the rounds of calls", d.rounds, c.rounds)
	})
}

func TestFindings(t *testing.T) {
	both := zones{centralA: plenty, eastA: plenty}
	type testCase struct {
		cloud   cloud
		request string
		want    []string
	}
	each(t, map[string]testCase{
		"a plain yes has none":                {only(plenty), h100Days, nil},
		"a shortfall that blocks is an error": {cloud{zones: both, quota: quotas{h100Quota: {Limit: 1}}}, h100Days, []string{"error quota-exceeded", "info usage-not-checked"}},
		"one beside a good region is a note":  {cloud{zones: both, quota: quotas{"us-east4/" + h100Quota: {Limit: 1}}}, h100Days, []string{"info quota-exceeded"}},
		"scarcity everywhere":                 {only(scarce), h100Days, []string{"error regional-scarcity", "info no-way-forward"}},
		"Spot that could serve":               {only(zone{spot: 0.9, wait: 30 * day}), h100Days, []string{"info spot-not-recommended"}},
		"one finding for each remedy": {
			cloud{zones: both, denied: []evidence.Type{evidence.Calendar, evidence.Reservations}}, h100Week, []string{"warning permission-denied", "warning permission-denied"},
		},
	}, func(t *testing.T, c testCase) {
		var got []string
		for _, f := range c.cloud.decide(t, c.request).Plan.Findings {
			got = append(got, fmt.Sprint(f.Severity, " ", f.Rule))
		}
		equal(t, "the findings", got, c.want)
	})
}

func TestHardwareIsCalledScarceOnlyWhereGoogleScoresItLow(t *testing.T) {
	type testCase struct {
		zone          zone
		request, want string
	}
	each(t, map[string]testCase{
		"low scores": {scarce, h100Days, "is scarce in every allowed zone"},
		"a short wait, and no slack": {
			waiting(2 * time.Hour), h100Design + ", duration: 12h, within: 13h, allowedPaths: [flex_start]", "is not expected in time in any allowed zone",
		},
	}, func(t *testing.T, c testCase) {
		findings := only(c.zone).decide(t, c.request).Plan.Findings
		if len(findings) == 0 || !strings.Contains(findings[0].Message, c.want) {
			t.Errorf("the findings are %+v, want the first to say that it %s", findings, c.want)
		}
	})
}

func TestEveryRecordThatNeedsAnAnalysisGetsOne(t *testing.T) {
	d := cloud{zones: zones{centralA: scarce, eastA: plenty}}.decide(t, h100Days+", locations: [us-central1]")
	want := []string{d.snap.Holdings[0].ID}
	for survey := range maps.Values(d.snap.Surveys) {
		for _, r := range survey.Regions {
			want = append(want, r.Quotas.ID)
		}
	}
	var got []string
	for _, analysis := range d.Analyses {
		got = append(got, analysis.RecordID)
	}
	slices.Sort(got)
	slices.Sort(want)
	equal(t, "the records analysed", got, want)
	if len(d.snap.Surveys) < 2 || len(d.Records) != 1 || d.Records[0].ID != snapshot.RecordID("p", d.snap.Records+1) {
		t.Errorf("after %d surveys and %d records, deciding added %+v", len(d.snap.Surveys), d.snap.Records, d.Records)
	}
}
