package advice_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/testing/canned"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

const zone, region = "us-central1-a", "us-central1"

type replies = []canned.Reply

func ok(body string) replies { return replies{{Body: body}} }

func refusal(when string, status int, message string) canned.Reply {
	return canned.Reply{When: when, Status: status, Body: fmt.Sprintf(`{"error": {"code": %d, "message": %q}}`, status, message)}
}

func fourH100Nodes() catalog.Shape {
	machine, _ := catalog.LookupMachine("a3-highgpu-8g")
	return catalog.NewShape(machine, 4)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAZonesSignal(t *testing.T) {
	advised := func(scores, zone string, nodes int) string {
		return fmt.Sprintf(`{"recommendations": [{"scores": {%s}, "shards": [{"zone": "zones/%s", "instanceCount": %d}]}]}`, scores, zone, nodes)
	}
	const good = `"obtainability": 0.9, "estimatedWaitDuration": "600s"`
	type signal struct {
		Status plan.ZoneStatus
		Score  *float64
		Wait   string
		OnBeta bool
		Cause  evidence.Cause
	}
	unreadable := signal{Status: plan.StatusUnknown, Cause: evidence.CauseUnreadable}
	for name, c := range map[string]struct {
		replies replies
		want    signal
	}{
		"a score and a wait":               {ok(advised(good, zone, 4)), signal{Status: plan.Scored, Score: new(0.9), Wait: "600s"}},
		"a score of 0 is a score":          {ok(advised(`"obtainability": 0`, zone, 4)), signal{Status: plan.Scored, Score: new(0.0)}},
		"no score is not a score of 0":     {ok(advised("", zone, 4)), signal{Status: plan.StatusUnknown}},
		"no recommendation":                {ok(`{}`), signal{Status: plan.StatusUnknown}},
		"a score for only some nodes":      {ok(advised(good, zone, 3)), signal{Status: plan.StatusUnknown}},
		"a score above 1":                  {ok(advised(`"obtainability": 1.5`, zone, 4)), unreadable},
		"a wait that is no duration":       {ok(advised(`"estimatedWaitDuration": "soon"`, zone, 4)), unreadable},
		"nodes in another zone":            {ok(advised(good, "us-east4-a", 4)), unreadable},
		"a page from a proxy":              {ok("<html>"), unreadable},
		"an unsupported zone is an answer": {replies{refusal("", 400, "Machine specification is not supported in locations: [].")}, signal{Status: plan.NotSupported}},
		"without alpha access, beta is asked": {
			replies{refusal("/alpha/", 403, "Required 'Alpha Access' permission"), {When: "/beta/", Body: advised(`"obtainability": 0.5`, zone, 4)}},
			signal{Status: plan.Scored, Score: new(0.5), OnBeta: true},
		},
		"after any other refusal it is not": {
			replies{refusal("/alpha/", 403, "Required permission"), {When: "/beta/", Body: advised(good, zone, 4)}},
			signal{Status: plan.StatusUnknown, Cause: evidence.CausePermission},
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := snapshot.CapacityQuery{Project: "acme", Region: region, Zones: []string{zone}, Shape: fourH100Nodes(), FlexStart: true, Run: time.Hour}
			observed := advice.Capacity(t.Context(), canned.Google(c.replies...), q)
			model := observed.Found.Model(catalog.FlexStart)
			z := model.Zones[0]
			equal(t, signal{z.Status, z.Obtainability, z.EstimatedWait, model.WithoutDuration, canned.Cause(observed.Failure)}, c.want)
		})
	}
}

func TestAZonesWindow(t *testing.T) {
	advised := func(fields string) replies {
		return ok(`{"recommendations": [{"recommendationsPerSpec": {"spec": {` + fields + `}}}]}`)
	}
	const place = `"location": "zones/` + zone + `", `
	for name, c := range map[string]struct {
		replies replies
		want    string
	}{
		"times come with a Pacific offset": {advised(place + `"startTime": "2027-03-05T01:00:00-08:00", "endTime": "2027-03-06T09:00:00Z"`), "window 2027-03-05 09:00:00"},
		"no capacity":                      {advised(`"otherLocations": {"zones/` + zone + `": {"status": "NO_CAPACITY"}}`), "NO_CAPACITY"},
		"a window without an end":          {advised(place + `"startTime": "2027-03-05T09:00:00Z"`), "failed unreadable"},
		"a window that ends first":         {advised(place + `"startTime": "2027-03-05T09:00:00Z", "endTime": "2027-03-04T09:00:00Z"`), "failed unreadable"},
		"an unsupported zone is an answer": {replies{refusal("", 400, "Machine specification is not supported in locations: [].")}, "NOT_SUPPORTED"},
		"a project that is not enrolled":   {replies{refusal("", 400, "The service is not available for this project.")}, "failed not_enrolled"},
	} {
		t.Run(name, func(t *testing.T) {
			q := snapshot.CalendarQuery{
				Project: "acme", Region: region, Zones: []string{zone}, RegionZones: []string{zone, "us-central1-b"}, Shape: fourH100Nodes(), Days: 1,
				From: canned.Now, Earliest: canned.Now.AddDate(0, 0, 4), Latest: canned.Now.AddDate(0, 0, 6),
			}
			observed := advice.Calendar(t.Context(), canned.Google(c.replies...), q)
			offer := observed.Found.Zones[zone]
			got := string(offer.Of(zone).Status)
			if offer.Failure != nil {
				got = "failed " + string(offer.Failure.Cause)
			} else if offer.Zone() == zone {
				got = "window " + offer.StartTime.Format(time.DateTime)
			}
			equal(t, got, c.want)
			if command := observed.Exchanges[1].Command; !strings.Contains(command, "us-central1-a=ALLOW,us-central1-b=DENY") {
				t.Errorf("the zone's call does not deny the other zone: %s", command)
			}
		})
	}
}

func TestSpotHistory(t *testing.T) {
	days := func(from, to int) string {
		return fmt.Sprintf(`"interval": {"startTime": "2027-02-%02dT00:00:00Z", "endTime": "2027-02-%02dT00:00:00Z"}`, from, to)
	}
	price := func(money string) string {
		return `{"priceHistory": [{` + days(1, 2) + `, "listPrice": {` + money + `}}]}`
	}
	type history struct {
		Rate   *float64
		Prices []plan.Money
		Cause  evidence.Cause
	}
	for name, c := range map[string]struct {
		reply string
		want  history
	}{
		"rates are weighted by time": {`{"preemptionHistory": [{` + days(1, 4) + `, "preemptionRate": 0.1}, {` + days(4, 5) + `, "preemptionRate": 0.5}]}`, history{Rate: new(0.2)}},
		"a missing rate is not 0":    {`{"preemptionHistory": [{` + days(1, 4) + `}]}`, history{}},
		"a rate above 1":             {`{"preemptionHistory": [{` + days(1, 4) + `, "preemptionRate": 2}]}`, history{Cause: evidence.CauseUnreadable}},
		"nanos may be quoted":        {price(`"currencyCode": "USD", "units": "2", "nanos": "500000000"`), history{Prices: []plan.Money{2_500_000}}},
		"euros are not dollars":      {price(`"currencyCode": "EUR", "units": "2"`), history{}},
		"a negative price":           {price(`"currencyCode": "USD", "units": "-2"`), history{Cause: evidence.CauseUnreadable}},
	} {
		t.Run(name, func(t *testing.T) {
			observed := advice.History(t.Context(), canned.Google(ok(c.reply)...), "acme", region, "a3-highgpu-8g")
			got := history{Rate: observed.Found.PreemptionRate, Cause: canned.Cause(observed.Failure)}
			for _, point := range observed.Found.Prices {
				got.Prices = append(got.Prices, point.Hourly)
			}
			equal(t, got, c.want)
		})
	}
}

func TestWhereAMachineIsListed(t *testing.T) {
	const listed = `"items": {"zones/` + zone + `": {"machineTypes": [{"name": "a3-highgpu-8g"}]}`
	const missed, page = "The reply to compute.v1.MachineTypes.AggregatedList is incomplete: Google could not reach ", `{"kind": "list", `
	for name, c := range map[string]struct {
		replies        replies
		zones, failure string
	}{
		"one page":          {ok(page + listed + `}}`), zone, ""},
		"an empty listing":  {ok(`{"kind": "list"}`), "", ""},
		"no listing at all": {ok(`{}`), "", "The reply to compute.v1.MachineTypes.AggregatedList cannot be used: it is no listing."},
		"a zone's warning":  {ok(page + listed + `, "zones/us-east4-a": {"warning": {"code": "UNREACHABLE"}}}}`), zone, missed + "us-east4-a."},
		"a zone with none":  {ok(page + listed + `, "zones/us-east4-a": {"warning": {"code": "NO_RESULTS_ON_PAGE"}}}}`), zone, ""},
		"a page's warning":  {ok(page + listed + `}, "warning": {"code": "PARTIAL_SUCCESS"}}`), zone, missed + "every zone."},
		"an unreachable zone on a page with no items": {
			replies{{When: "pageToken=2", Body: page + listed + `}}`}, {Body: page + `"unreachables": ["zones/us-east4-a"], "nextPageToken": "2"}`}}, zone, missed + "us-east4-a.",
		},
		"a later page that fails": {
			replies{refusal("pageToken=2", 503, "Down"), {Body: page + listed + `}, "nextPageToken": "2"}`}}, zone, "compute.v1.MachineTypes.AggregatedList answered 503: Down.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			observed := advice.Offers(t.Context(), canned.Google(c.replies...), "acme", []string{"a3-highgpu-8g"})
			var failure string
			if observed.Failure != nil {
				failure = observed.Failure.Message
			}
			equal(t, []string{strings.Join(observed.Found.Offers["a3-highgpu-8g"], " "), failure}, []string{c.zones, c.failure})
		})
	}
}
