package decide_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

const (
	westA    = "us-west1-a"
	europeA  = "europe-west4-a"
	h100Long = h100Design + ", duration: 10d, interruptible: true"
)

// choice is the recommendation, and then when it is given up and for what.
func (d decision) choice() string {
	r := d.Plan.Recommendation
	if r == nil {
		return "none"
	}
	text := fmt.Sprint(r.Verdict, " ", r.Path, " ", r.Zone)
	if f := r.Fallback; f != nil {
		text += fmt.Sprint(", at ", fromNow(f.ActBy), " ", f.Path, " ", f.Zone, " from ", fromNow(f.StartTime))
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "m0s", "m"), "h0m", "h")
}

type choiceCase struct {
	cloud         cloud
	request, want string
}

func checkChoice(t *testing.T, c choiceCase) {
	equal(t, "the choice", c.cloud.decide(t, c.request).choice(), c.want)
}

func waiting(wait time.Duration) zone { return zone{spot: 0.9, wait: wait} }

func TestThePreferenceRanksTheViableOptions(t *testing.T) {
	two := func(dearer int64) cloud {
		return cloud{zones: zones{centralA: waiting(20 * time.Hour), eastA: waiting(time.Hour)}, dearer: map[string]int64{"us-east4": dearer}}
	}
	const flex = h100Days + ", allowedPaths: [flex_start]"
	all := only(plenty.withWindow(4 * day))
	unpriced := all
	unpriced.denied = []evidence.Type{evidence.Prices, evidence.CapacityHistory}
	each(t, map[string]choiceCase{
		"the cheapest wins, however late":     {two(3), flex, "viable flex_start us-central1-a"},
		"within 2%, the sooner wins":          {two(1), flex, "viable flex_start us-east4-a, at 8h52m flex_start us-central1-a from 28h52m"},
		"the soonest wins, however dear":      {two(50), flex + ", prefer: soonest", "viable flex_start us-east4-a, at 8h52m flex_start us-central1-a from 28h52m"},
		"but not over the budget":             {two(50), flex + ", prefer: soonest, budget: 2000", "viable flex_start us-central1-a"},
		"nothing is within a small budget":    {two(0), flex + ", budget: 100", "none"},
		"a reservation is within no budget":   {cloud{zones: zones{centralA: plenty}, reservations: []snapshot.Reservation{reserved("r", centralA, "a3-highgpu-8g", 4)}}, h100Days + ", budget: 0", "viable reservation us-central1-a"},
		"the surest is the window":            {all, h100Week + ", prefer: surest", "viable calendar us-central1-a"},
		"Spot is cheapest for who can use it": {all, h100Week + ", interruptible: true", "viable spot us-central1-a, at 8h45m calendar us-central1-a from 96h"},
		"without prices, the usual order":     {unpriced, h100Week, "viable flex_start us-central1-a, at 8h45m calendar us-central1-a from 96h"},
		"no price is never within a budget":   {unpriced, h100Week + ", budget: 1000000", "unknown flex_start us-central1-a"},
		"of several shapes, the cheapest":     {all, "anyOf: [{accelerator: b200, accelerators: 32}, {accelerator: h100, accelerators: 32}], duration: 12h, within: 48h, allowedPaths: [flex_start], budget: 2000", "viable flex_start us-central1-a"},
	}, checkChoice)
}

func TestATryGoesFirstOnlyWithAWayBackOrTimeToSpare(t *testing.T) {
	closing := func(wait time.Duration) zone { return zone{wait: wait, window: 4 * day, windowEnd: 5 * day} }
	each(t, map[string]choiceCase{
		"the first window outlasts the try":    {only(closing(4 * time.Hour)), h100Week, "viable flex_start us-central1-a, at 8h45m calendar us-central1-a from 96h"},
		"a late window outlasts a longer wait": {only(waiting(20 * time.Hour).withWindow(4 * day)), h100Week, "viable flex_start us-central1-a, at 51h45m calendar us-central1-a from 139h"},
		"ten times the wait is time to spare":  {only(closing(15 * time.Hour)), h100Week, "viable flex_start us-central1-a"},
		"with neither, the window is booked":   {only(closing(16 * time.Hour)), h100Week, "viable calendar us-central1-a"},
		"a window elsewhere is no way back": {
			cloud{zones: zones{centralA: waiting(20 * time.Hour), eastA: scarce.withWindow(4 * day)}}, h100Week, "viable calendar us-east4-a",
		},
		"but it is a fallback where there is no other": {
			cloud{zones: zones{centralA: plenty, eastA: scarce.withWindow(4 * day)}}, h100Week, "viable flex_start us-central1-a, at 8h45m calendar us-east4-a from 96h",
		},
		"with nothing firm, the next try is the fallback": {
			cloud{zones: zones{centralA: plenty, eastA: waiting(2 * time.Hour)}}, h100Days, "viable flex_start us-central1-a, at 24h flex_start us-east4-a from 26h",
		},
		"a try that could no longer start in time is none": {
			cloud{zones: zones{centralA: plenty, eastA: waiting(35 * time.Hour)}}, h100Days, "viable flex_start us-central1-a",
		},
		"a window over the budget is neither": {only(closing(16 * time.Hour)), h100Week + ", budget: 2500", "viable flex_start us-central1-a"},
		"a later window, where the first would cut the try short": {
			only(waiting(4 * time.Hour).withWindow(4 * day)), h100Week, "viable flex_start us-central1-a, at 40h calendar us-central1-a from 139h",
		},
	}, checkChoice)
}

func TestARiskyTryFollowsASafeOne(t *testing.T) {
	const l4 = "shape: {accelerator: l4, accelerators: 8}, duration: 6h, within: 2d, allowedPaths: [on_demand]"
	dearer := map[string]int64{"us-east4": 10}
	each(t, map[string]choiceCase{
		"one with an hour to spare": {cloud{zones: zones{centralA: waiting(35 * time.Hour), eastA: plenty}, dearer: dearer}, h100Days, "viable flex_start us-east4-a"},
		"unless it is alone":        {only(waiting(35 * time.Hour)), h100Days, "viable flex_start us-central1-a"},
		"On-Demand where all else scores low": {
			cloud{zones: zones{centralA: scarce, eastA: plenty, westA: plenty}, dearer: map[string]int64{"us-east4": 10, "us-west1": 20}},
			strings.Replace(l4, "[on_demand]", "[on_demand, spot]", 1), "viable on_demand us-east4-a, at 1h on_demand us-west1-a from 1h",
		},
		"of equal tries, the one with the cheaper way out": {
			cloud{zones: zones{centralA: plenty, eastA: plenty.withWindow(4 * day)}}, h100Design + ", duration: 12h, within: 30d",
			"viable flex_start us-east4-a, at 8h45m calendar us-east4-a from 96h",
		},
	}, checkChoice)
}

func TestAReservationThatIsNotUsedIsNamed(t *testing.T) {
	const job = "shape: {accelerator: h100, nodes: 8}, duration: 2d, within: 4d"
	ends := func(r *snapshot.Reservation) { r.EndTime = now.Add(day) }
	for want, r := range map[string]snapshot.Reservation{
		"have room for 7 of the 8":            reserved("r", centralA, "a3-highgpu-8g", 7),
		"but only until 2027-03-02T09:00:00Z": reserved("r", centralA, "a3-highgpu-8g", 8, ends),
	} {
		p := cloud{zones: zones{centralA: plenty}, reservations: []snapshot.Reservation{r}}.decide(t, job).Plan
		if !lo.SomeBy(p.Findings, func(f plan.Finding) bool { return f.Pressing && strings.Contains(f.Message, want) }) {
			t.Errorf("no finding says %q: %v", want, p.Findings)
		}
	}
}

func TestSpotAndChainsAllowForTheirInterruptions(t *testing.T) {
	const spot = ", allowedPaths: [spot], interruptible: true"
	each(t, map[string]verdictCase{
		"Google's lowest uptime is unlikely for a job": {only(zone{spot: 0.9, uptime: time.Minute}), h100Days + spot, catalog.Spot, "unlikely short_uptime"},
		"and not for a design":                         {only(zone{spot: 0.9, uptime: time.Minute}), h100Design, catalog.Spot, "viable score"},
		"a quarter more time must fit":                 {only(plenty), h100Design + ", duration: 12h, within: 15h" + spot, catalog.Spot, "viable score"},
		"or Spot is unlikely":                          {only(plenty), h100Design + ", duration: 12h, within: 14h59m" + spot, catalog.Spot, "unlikely no_slack"},
		"frequent interruptions take longer":           {only(plenty), h100Days + ", checkpoint: {every: 2h, interruptedEvery: 20m}", catalog.Spot, "unlikely no_slack"},
		"saving less often than the VMs last":          {only(zone{spot: 0.9, uptime: 10 * time.Minute}), h100Days + ", checkpoint: {every: 2h}", catalog.Spot, "unlikely short_uptime"},
		"a rate alone keeps the usual checkpoints":     {only(plenty), h100Design + ", duration: 3d, within: 4d, checkpoint: {interruptedEvery: 8h}", catalog.Spot, "viable score"},
		"a run that would never end is no overflow":    {only(plenty), h100Long + ", within: 300d, checkpoint: {interruptedEvery: 1s}", catalog.Spot, "unlikely no_slack"},
		"a long job chains Flex-Start runs":            {only(plenty), h100Long + ", within: 11d", catalog.FlexStart, "viable wait"},
		"each of which waits anew":                     {only(plenty), h100Long + ", within: 10d3h", catalog.FlexStart, "unlikely no_slack"},
		"only if it can be interrupted":                {only(plenty), h100Design + ", duration: 10d, within: 11d", catalog.FlexStart, "blocked too_long"},
	}, checkVerdict)
}

func TestSpotsExpectedCostFollowsTheCheckpoints(t *testing.T) {
	const job = h100Design + ", duration: 72h, within: 14d, checkpoint: {takes: 6m, restart: 15m, interruptedEvery: %s}"
	p := only(plenty).decide(t, fmt.Sprintf(job, "8h")).Plan
	spot := p.Interruptions
	equal(t, "hours and costs", fmt.Sprintf("%.2f %s %s", spot.ExpectedHours, spot.Uninterrupted.Rounded(), spot.Expected.Rounded()), "87.39 $4,608 $5,593")
	equal(t, "the end", p.Recommendation.EndTime.Sub(now).Hours(), spot.ExpectedHours)
	equal(t, "the rival", spot.Rival, catalog.FlexStart)

	// Spot is cheaper at the break-even rate, and dearer a minute short of it.
	flex, _ := lo.Find(p.Options, func(o plan.Option) bool { return o.Path == catalog.FlexStart })
	even := time.Duration(spot.BreakEvenHours * float64(time.Hour)).Round(time.Minute)
	for between, cheaper := range map[time.Duration]bool{even: true, even - time.Minute: false} {
		at := only(plenty).decide(t, fmt.Sprintf(job, between)).Plan.Interruptions
		equal(t, fmt.Sprint("cheaper when interrupted every ", between), at.Expected <= flex.Cost.Total, cheaper)
	}
}

func TestOfUnlikelyOptionsTheOneWithAGoodSignalLeads(t *testing.T) {
	c := cloud{zones: zones{centralA: {spot: 0.9, uptime: time.Minute, wait: 20 * time.Minute}, eastA: {spot: 0.8, uptime: time.Hour, wait: 30 * time.Minute}}}
	c.dearer = map[string]int64{"us-east4": 10}
	checkChoice(t, choiceCase{c, h100Long + ", within: 10d1h, allowedPaths: [spot, flex_start]", "unlikely spot us-east4-a"})
}

func TestWhatIsPaidForIsUsedFirst(t *testing.T) {
	idle := cloud{zones: zones{centralA: scarce, eastA: plenty, westA: plenty}, reservations: []snapshot.Reservation{reserved("paid", westA, "g2-standard-8", 20)}}
	bare := cloud{zones: idle.zones, dearer: map[string]int64{"us-east4": 5, "us-west1": 9}}
	type testCase struct {
		choiceCase
		machine     string
		held, added int
	}
	each(t, map[string]testCase{
		"a design tops idle nodes up":                 {choiceCase{idle, "shape: {machineType: g2-standard-8, nodes: 24}", "viable on_demand us-west1-a"}, "g2-standard-8", 20, 0},
		"or else avoids a zone where all scores low":  {choiceCase{bare, "shape: {machineType: g2-standard-8, nodes: 24}", "viable on_demand us-east4-a"}, "g2-standard-8", 0, 0},
		"a model takes the reservation's machine":     {choiceCase{idle, "shape: {accelerator: l4, accelerators: 16}, largestPod: {accelerators: 1}", "viable reservation us-west1-a"}, "g2-standard-8", 16, 1},
		"also to top it up":                           {choiceCase{idle, "shape: {accelerator: l4, accelerators: 24}", "viable on_demand us-west1-a"}, "g2-standard-8", 20, 1},
		"or one node that is larger":                  {choiceCase{cloud{zones: idle.zones, reservations: []snapshot.Reservation{reserved("big", westA, "a2-highgpu-8g", 1)}}, "shape: {accelerator: a100, accelerators: 4}", "viable reservation us-west1-a"}, "a2-highgpu-8g", 1, 1},
		"but not if its pods would not fit":           {choiceCase{idle, "shape: {accelerator: l4, accelerators: 16}, largestPod: {accelerators: 2}", "viable on_demand us-east4-a"}, "g2-standard-96", 0, 0},
		"nor if the request names a machine type too": {choiceCase{idle, "shape: {machineType: g2-standard-96, accelerators: 16}", "viable on_demand us-east4-a"}, "g2-standard-96", 0, 0},
	}, func(t *testing.T, c testCase) {
		d := c.cloud.decide(t, c.request)
		p := d.Plan
		equal(t, "the choice", d.choice(), c.want)
		equal(t, "the machine and its held nodes", fmt.Sprint(p.Shape.MachineType, p.Recommendation.Cost.HeldNodes), fmt.Sprint(c.machine, c.held))
		equal(t, "the rounds beyond one", d.rounds-1, c.added)
		equal(t, "the sets", lo.Map(p.Sets, func(s plan.Set, _ int) string { return fmt.Sprint(s.Kind, " ", s.Path) }), []string{"design " + string(p.Recommendation.Path)})
	})
}

func TestOnlyNewSpendIsPricedAndNoSmallerSizeIsBelowWhatIsHeld(t *testing.T) {
	const job = "duration: 2d, within: 3d, shape: {accelerator: h100, nodes: %d}"
	c := cloud{zones: zones{centralA: plenty}, quota: quotas{"PREEMPTIBLE_NVIDIA_H100_GPUS": {Limit: 32}}}
	four := c.decide(t, fmt.Sprintf(job, 4)).Plan.Paths.OnDemand.Cost
	c.reservations = []snapshot.Reservation{reserved("pool", centralA, "a3-highgpu-8g", 8)}
	p := c.decide(t, fmt.Sprintf(job, 12)).Plan
	equal(t, "the cost of 12 nodes, with 8 held", p.Recommendation.Cost.Total, four.Total)
	smaller, _ := lo.Find(p.Alternatives, func(a plan.Alternative) bool { return a.Kind == plan.SmallerSize })
	equal(t, "the smaller size", fmt.Sprint(smaller.Verdict, " ", smaller.Path, " ", smaller.Shape.Nodes), "viable reservation 8")
}

func TestADesignsClassStartsWithItsHeadline(t *testing.T) {
	p := cloud{zones: zones{centralA: plenty}, quota: quotas{a100Quota: {Limit: 8}, "PREEMPTIBLE_" + a100Quota: {Limit: 32}}}.decide(t, a100Design).Plan
	equal(t, "the headline, the first tier and the first set", fmt.Sprint(p.Recommendation.Path, p.Tiers[0].Path, p.Sets[0].Path, p.Sets[0].Kind), "flex_startflex_startflex_startdesign")
}

func TestASearchIsPartialOnlyIfWhatFailedCouldHaveWon(t *testing.T) {
	both := zones{centralA: plenty.withWindow(4 * day), eastA: plenty.withWindow(5 * day)}
	failing := func(dearer int64) cloud {
		return cloud{zones: both, failing: []string{"us-east4"}, dearer: map[string]int64{"us-east4": dearer}}
	}
	held := []snapshot.Reservation{reserved("r", centralA, "a3-highgpu-8g", 4)}
	type testCase struct {
		cloud   cloud
		request string
		want    []string
	}
	each(t, map[string]testCase{
		"nothing failed":                  {cloud{zones: both}, h100Week, nil},
		"a region that may be sooner":     {failing(0), h100Week, []string{"Flex-Start in us-east4"}},
		"a region that is dearer anyway":  {failing(10), h100Week, nil},
		"unless the soonest is wanted":    {failing(10), h100Week + ", prefer: soonest", []string{"Flex-Start in us-east4"}},
		"a window that may be earlier":    {failing(10), h100Week + ", prefer: surest", []string{"Calendar mode in us-east4"}},
		"a firm fallback that may exist":  {cloud{zones: both, denied: []evidence.Type{evidence.Calendar}}, h100Week, []string{"Calendar mode in us-central1 and us-east4"}},
		"reservations that may be free":   {cloud{zones: both, denied: []evidence.Type{evidence.Reservations}}, h100Week, []string{"the reservations of acme"}},
		"prices":                          {cloud{zones: both, denied: []evidence.Type{evidence.Prices}}, h100Week, []string{"prices"}},
		"prices that have no say":         {cloud{zones: both, denied: []evidence.Type{evidence.Prices}}, h100Week + ", prefer: surest", nil},
		"Spot's price, which is not used": {cloud{zones: both, denied: []evidence.Type{evidence.CapacityHistory}}, h100Week, nil},
		"nothing beats a reservation":     {cloud{zones: both, failing: []string{"us-east4"}, reservations: held}, h100Week, nil},
		"an owner closed to the caller":   {cloud{zones: both, defaults: plan.Defaults{ReservationProjects: []string{"pool"}}}, h100Week, []string{"the reservations of pool"}},
	}, func(t *testing.T, c testCase) {
		p := c.cloud.decide(t, c.request).Plan
		equal(t, "the gaps", p.Gaps, c.want)
		equal(t, "complete", *p.Complete, c.want == nil)
		for _, claim := range []string{"cheapest", "soonest", "earliest", "only"} {
			if words := p.Recommendation.Basis + p.Recommendation.Reason; p.Partial() && strings.Contains(words, claim) {
				t.Errorf("a partial search claims %q: %s", claim, words)
			}
		}
	})
}

func TestLocationsAreWhereTheRequestItsClustersAndTheProjectAllow(t *testing.T) {
	world := zones{centralA: plenty, eastA: plenty, westA: plenty, europeA: plenty}
	type testCase struct {
		defaults      plan.Defaults
		fields, zones string
	}
	each(t, map[string]testCase{
		"a continent":                {plan.Defaults{}, "locations: [US]", "us-central1-a us-east4-a us-west1-a"},
		"part of one":                {plan.Defaults{}, "locations: [us-east, europe-*]", "europe-west4-a us-east4-a"},
		"the clusters' regions":      {plan.Defaults{Locations: []string{"us"}}, "kubernetes: {clusters: [{name: prod, location: europe-west4-b}]}", "europe-west4-a"},
		"the project's limit":        {plan.Defaults{AllowedLocations: []string{"europe"}}, "name: x", "europe-west4-a"},
		"a prefix within that limit": {plan.Defaults{AllowedLocations: []string{"us-west1", "europe"}}, "locations: [us]", "us-west1-a"},
	}, func(t *testing.T, c testCase) {
		p := cloud{zones: world, defaults: c.defaults}.decide(t, h100Days+", alternatives: true, "+c.fields).Plan
		flex := lo.FilterMap(p.Options, func(o plan.Option, _ int) (string, bool) { return o.Zone, o.Path == catalog.FlexStart })
		equal(t, "the zones", strings.Join(flex, " "), c.zones)
		for _, a := range p.Alternatives {
			if limit := c.defaults.AllowedLocations; limit != nil && !lo.SomeBy(limit, func(l string) bool { return plan.Covers(l, a.Zone) }) {
				t.Errorf("an alternative is outside the project's limit: %s", a.Summary)
			}
		}
	})
}

func TestEveryNoHasAWayForwardOrSaysWhyThereIsNone(t *testing.T) {
	late := zones{}
	for i, region := range []string{"asia-east1", "asia-south1", "europe-west1", "us-central1", "us-west1"} {
		late[region+"-b"] = scarce.withWindow(time.Duration(20-i) * day)
	}
	future := reserved("r", centralA, "a3-highgpu-8g", 4, func(r *snapshot.Reservation) { r.StartTime = now.Add(3 * day) })
	each(t, map[string]choiceCase{
		"the zone next door comes first": {
			cloud{zones: zones{centralA: scarce, centralB: plenty, eastA: plenty}}, h100Days + ", locations: [us-central1-a]", "other_zone flex_start us-central1-b",
		},
		"a region with a reservation is tried before nearer ones": {
			cloud{
				zones:        zones{centralA: scarce, eastA: scarce, westA: scarce, "us-east5-a": scarce, europeA: scarce},
				reservations: []snapshot.Reservation{reserved("r", europeA, "a3-highgpu-8g", 4)},
			}, h100Days + ", locations: [us-central1]", "other_region reservation europe-west4-a",
		},
		"the first window of any region": {cloud{zones: late}, h100Week, "later_deadline calendar us-west1-b"},
		"a reservation that starts late": {cloud{zones: zones{centralA: scarce}, reservations: []snapshot.Reservation{future}}, h100Days, "later_deadline reservation us-central1-a"},
		"time for Spot's interruptions":  {only(plenty), h100Design + ", duration: 12h, within: 13h, interruptible: true, allowedPaths: [spot]", "later_deadline spot us-central1-a"},
		"a larger budget":                {only(plenty), h100Days + ", budget: 100", "larger_budget flex_start us-central1-a"},
		"Spot, if the job can take it":   {only(zone{spot: 0.9, wait: 30 * day}), h100Days, "interruptible spot us-central1-a"},
		"a chain, if the job can stop":   {only(plenty), h100Design + ", duration: 10d, within: 11d, allowedPaths: [flex_start]", "interruptible flex_start us-central1-a"},
		"none":                           {only(scarce), h100Days + ", allowedPaths: [flex_start]", "allowedPaths leaves out Reservation, Calendar mode and On-Demand"},
	}, func(t *testing.T, c choiceCase) {
		p := c.cloud.decide(t, c.request).Plan
		why, _ := lo.Find(p.Findings, func(f plan.Finding) bool { return f.Rule == "no-way-forward" })
		got := why.Message
		if len(p.Alternatives) > 0 {
			a := p.Alternatives[0]
			got = fmt.Sprint(a.Kind, " ", a.Path, " ", a.Zone)
		}
		if p.Viable() || !strings.Contains(got, c.want) {
			t.Errorf("got %q, want a no with %q", got, c.want)
		}
	})
}

func TestSixteenShapesTakeOneRoundAndThePlanIsThatOfTheChosen(t *testing.T) {
	var shapes []string
	for n := 16; n > 0; n-- {
		shapes = append(shapes, fmt.Sprintf("{accelerator: h100, nodes: %d, duration: %dh}", n, lo.Ternary(n == 3, 1, 12)))
	}
	d := only(plenty).decide(t, "within: 7d, anyOf: ["+strings.Join(shapes, ", ")+"]")
	equal(t, "rounds, shapes, and the chosen one's nodes and hours", fmt.Sprint(d.rounds, len(d.Plan.Shapes), d.Plan.Shape.Nodes, d.Plan.DurationHours), "1 16 3 1")
}

func TestAJobThatAllowsOnlySpotIsTakenToSurviveIt(t *testing.T) {
	configured := only(plenty)
	configured.defaults.AllowedPaths = []catalog.Path{catalog.Spot}
	each(t, map[string]choiceCase{
		"Spot alone":                         {only(plenty), h100Days + ", allowedPaths: [spot]", "viable spot us-central1-a"},
		"but not beside another path":        {only(plenty), h100Days + ", allowedPaths: [spot, reservation]", "none"},
		"nor by the project's configuration": {configured, h100Days, "none"},
	}, checkChoice)
}

func TestAShapeThatIsInDoubtKeepsTheAnswerFromBeingNo(t *testing.T) {
	const a100, h100 = "{accelerator: a100, nodes: 4}", "{accelerator: h100, nodes: 4}"
	const beyondTheHorizon = "], duration: 1d, notBefore: 2027-06-01T00:00:00Z, within: 200d"
	c := cloud{zones: zones{centralA: plenty}, quota: quotas{a100Quota: {}, h100Quota: {}}}
	for shapes, want := range map[string]plan.Answer{a100: plan.AnswerNo, h100: plan.AnswerUnknown, a100 + ", " + h100: plan.AnswerUnknown} {
		equal(t, shapes, c.decide(t, "anyOf: ["+shapes+beyondTheHorizon).Plan.Answer(), want)
	}
}

func TestAnAlternativeNamesItsCostItsShapeAndAScarceZone(t *testing.T) {
	const request = "anyOf: [{accelerator: a100, nodes: 4}, {accelerator: a100, nodes: 8}], duration: 12h, within: 48h"
	p := cloud{zones: zones{centralA: scarce}, quota: quotas{a100Quota: {}}}.decide(t, request).Plan
	increases := lo.Filter(p.Alternatives, func(a plan.Alternative, _ int) bool { return a.Kind == plan.QuotaIncrease })
	equal(t, "the increases", len(increases), 2)
	for i, a := range increases {
		for _, want := range []string{"for " + p.Shapes[i].Title() + " on On-Demand", "about " + p.Options[i].Cost.Amount(), "every other path scores low"} {
			if !strings.Contains(a.Summary, want) {
				t.Errorf("no %q in %q", want, a.Summary)
			}
		}
	}
}
