package e2e

import (
	"strings"
	"testing"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/simulator/skus"
	"example.com/obtain/internal/testing/testshared"
	"example.com/obtain/plan"
)

func TestAnErrorWithStatus200FailsItsProbeOnEveryAPI(t *testing.T) {
	cases := map[string]sim.Method{}
	for _, method := range sim.Methods() {
		cases[string(method)] = method
	}
	// Only an inventory makes these calls, and its own tests fail them.
	for _, method := range []sim.Method{sim.RegionsList, sim.QuotaInfosList, sim.ProjectsList, sim.FoldersList} {
		delete(cases, string(method))
	}
	each(t, cases, func(t *testing.T, method sim.Method) {
		scenario := everyPath()
		scenario.Faults = []sim.Fault{verbatim(method, `{"error": {"code": 503, "message": "Backend error."}}`)}
		a := ask(t, scenario, h100Week+oneZone+", reservationProjects: [owner]")
		want := evidence.CauseUnreadable
		if method == sim.SKUsList {
			want = evidence.CauseUnavailable
		}
		failed := false
		for _, cited := range a.Evidence {
			failed = failed || cited.Failure.Has(want)
		}
		equal(t, "a probe failed", failed, true)
	})
}

func TestUsageThatCannotBeReadIsNotZero(t *testing.T) {
	each(t, map[string]string{
		"an error":      `{"error": {"code": 403, "message": "Denied."}}`,
		"another reply": `{"kind": "compute#region", "name": "us-central1"}`,
		"a proxy's":     `{"status": "ok"}`,
	}, func(t *testing.T, reply string) {
		scenario := cloud(h100Quota, 64, plenty("h100"))
		scenario.Faults = []sim.Fault{verbatim(sim.TimeSeriesList, reply)}
		equal(t, "On-Demand", verdict(ask(t, scenario, h100Design+central).Paths.OnDemand.Judgement), "unknown unreadable")
	})
}

func TestAValueThatObtainDoesNotKnowIsNoYes(t *testing.T) {
	type testCase struct {
		path   string
		method sim.Method
		// reply is a yes with known in place of the %s, and unknown is new to Obtain.
		reply, known, unknown string
	}
	const (
		shard    = `{"recommendations": [{"scores": {"obtainability": 0.9}, "shards": [{"zone": "zones/us-central1-a", "instanceCount": 4, %s}]}]}`
		machines = `"instanceProperties": {"machineType": "a3-highgpu-8g"}`
		held     = `{"items": {"zones/us-central1-a": {"reservations": [{"name": "r", "specificReservation": {"count": "4", ` + machines + `}, %s}]}}}`
	)
	each(t, map[string]testCase{
		"a provisioning model": {"spot", sim.Capacity, shard, `"provisioningModel": "SPOT"`, `"provisioningModel": "SURPLUS"`},
		"a machine":            {"spot", sim.Capacity, shard, `"machineType": "a3-highgpu-8g"`, `"machineType": "a2-highgpu-8g"`},
		"a kind of window": {"calendar", sim.CalendarMode, `{"recommendations": [{"recommendationsPerSpec": {"spec": {"location": "zones/us-central1-a",
			"startTime": "2027-03-06T00:00:00Z", "endTime": "2027-03-07T00:00:00Z", "recommendationType": "%s"}}}]}`, "FUTURE_RESERVATION", "WAITING_LIST"},
		"a quota's dimension": {"spot", sim.QuotaInfosGet, `{"dimensionsInfos": [{"dimensions": {"%s": "us-east4"}, "details": {}}, {"details": {"value": "64"}}]}`, "region", "tier"},
		"a region's status":   {"spot", sim.RegionsGet, `{"name": "us-central1", "status": "%s"}`, "UP", "DRAINING"},
		"a way to share":      {"reservation", sim.ReservationsList, held, `"status": "READY"`, `"status": "READY", "shareSettings": {"shareType": "FOLDER"}`},
		"a status":            {"reservation", sim.ReservationsList, held, `"status": "READY"`, `"status": "LENT"`},
		"confidential VMs":    {"reservation", sim.ReservationsList, held, `"status": "READY"`, `"status": "READY", "confidentialComputeType": "CONFIDENTIAL_COMPUTE_TYPE_TDX"`},
		"a booking's status": {"reservation", sim.FutureReservationsList, `{"items": {"zones/us-central1-a": {"futureReservations": [{"name": "f", "status": {"procurementStatus": "%s"},
			"specificSkuProperties": {"totalCount": "4", ` + machines + `}, "timeWindow": {"startTime": "2027-03-02T00:00:00Z", "endTime": "2027-03-09T00:00:00Z"}}]}}}`, "APPROVED", "ON_HOLD"},
	}, func(t *testing.T, c testCase) {
		for value, want := range map[string]bool{c.known: true, c.unknown: false} {
			scenario := everyPath()
			scenario.Faults = []sim.Fault{verbatim(c.method, strings.Replace(c.reply, "%s", value, 1))}
			equal(t, "viable with "+value, ask(t, scenario, h100Week+oneZone+", interruptible: true, allowedPaths: ["+c.path+"]").Viable(), want)
		}
	})
}

func TestAFieldThatObtainDoesNotKnowIsNamedBesideTheYes(t *testing.T) {
	t.Parallel()
	scenario := everyPath()
	scenario.Faults = []sim.Fault{verbatim(sim.Capacity, `{"recommendations": [{"scores": {"obtainability": 0.9, "confidence": "LOW"}}]}`)}
	a := ask(t, scenario, h100Design+oneZone+", allowedPaths: [spot]")
	says(t, a.unchecked(), "recommendations.scores.confidence")
	says(t, a.report, "recommendations.scores.confidence")
}

func TestPublishedErrorsHaveTheRemedyThatWorks(t *testing.T) {
	type testCase struct {
		listing, reply string
		cause          evidence.Cause
		remedy         string
	}
	each(t, map[string]testCase{
		"a quota project that may not be used": {
			listing: "rebuilt-error-user-project-denied", cause: evidence.CauseCredentials,
			remedy: "add-iam-policy-binding example-project --member=user:YOUR_EMAIL --role=roles/serviceusage.serviceUsageConsumer",
		},
		"a closed region": {listing: "rebuilt-error-location-policy", cause: evidence.CausePolicy, remedy: "choose another"},
		"gcloud's own project": {
			reply: `{"error": {"code": 403, "message": "Compute Engine API has not been used in project 764086051850 before or it is disabled."}}`,
			cause: evidence.CauseCredentials, remedy: "gcloud auth application-default set-quota-project acme",
		},
	}, func(t *testing.T, c testCase) {
		if c.listing != "" {
			c.reply = read(t, testshared.Dir(t), "reference", "listings", c.listing+".json")
		}
		scenario := sim.Scenario{Faults: []sim.Fault{{Kind: sim.Verbatim, Method: sim.RegionsGet, Status: 403, Body: c.reply}}}
		failure := serve(t, scenario).probe(t, "quota", a100Design+central).Failure
		equal(t, "cause", failure.Cause, c.cause)
		says(t, failure.Remedy, c.remedy)
	})
}

func TestASimulatorsPricesAreNotKeptForAnotherScenario(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	hourly := func(region string) (plan.Money, int) {
		scenario := cloud(a100Quota, 64, plenty("a100"))
		scenario.SKUs = skus.Default([]string{region})
		a := serve(t, scenario, func(o *app.Options) { o.Store.DataDir = dir }).ask(t, a100Design+central)
		return a.Paths.OnDemand.Cost.Hourly, a.api.Cloud.Count(sim.SKUsList)
	}
	first, _ := hourly("us-central1")
	again, fetches := hourly("us-central1")
	other, _ := hourly("us-east4")
	if first == 0 || again != first || fetches != 0 || other != 0 {
		t.Errorf("got %v, then %v after %d fetches, then %v from a list without the region", first, again, fetches, other)
	}
}
