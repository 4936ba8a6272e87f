package simulator_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testshared"
)

func adviceScenario() *sim.Scenario {
	return &sim.Scenario{Zones: abc, Offers: []sim.Offer{
		{
			Hardware: "a100", Locations: abc[:1], Preemption: []float64{0, 0, 0.5}, SpotPrices: []float64{1.25, 0.0625},
			Spot: sim.Supply{Score: 0.5, Uptime: 10 * sim.Minute, Most: 64}, Flex: sim.Supply{Score: 0.9, Wait: 2 * sim.Hour, Most: 32},
		},
		{Hardware: "a100", Locations: abc[1:2], Preemption: []float64{0.1}, Spot: sim.Supply{Score: 0.9, Uptime: sim.Hour, Most: 32}, Flex: sim.Supply{NotSold: true}},
		{Hardware: "n1", Spot: sim.Supply{Score: 0.9}},
		{Hardware: "n2"},
		{Hardware: "t4", Locations: abc[:1], Spot: sim.Supply{Score: 0.5}},
		{Hardware: "v5e", Locations: abc[:1], Flex: sim.Supply{Wait: sim.Hour}, Windows: []sim.Window{{Start: 20 * sim.Hour, End: 70 * sim.Hour, Most: 256}}},
		{Hardware: "v5e", Locations: abc[1:2], Windows: []sim.Window{{Start: 36 * sim.Hour}}},
		{Hardware: "h100", Locations: abc[:1], Windows: []sim.Window{{Start: 200 * sim.Hour, IgnoresRange: true}}},
	}}
}

func TestCapacity(t *testing.T) {
	const a100, flex = "a2-highgpu-8g", "FLEX_START"
	zoneA := []string{"zones/us-central1-a"}
	for name, tc := range map[string]struct {
		project                     string
		ask                         capacity
		scores, placed, wantRefusal string
	}{
		"a single zone is the best one":          {ask: capacity{size: 4}, scores: `{"obtainability": 0.9, "estimatedUptime": "3600s"}`, placed: "b=4"},
		"a larger request moves to another zone": {ask: capacity{size: 8}, scores: `{"obtainability": 0.5, "estimatedUptime": "600s"}`, placed: "a=8"},
		"a request beyond every zone is scarce":  {ask: capacity{size: 9}, scores: `{"obtainability": 0.1, "estimatedUptime": "60s"}`, placed: "a=9"},
		"ANY splits, and scores the whole":       {ask: capacity{size: 9, shape: "ANY"}, scores: `{"obtainability": 0.5, "estimatedUptime": "600s"}`, placed: "b=4 a=5"},
		"ANY beyond the region is scarce":        {ask: capacity{size: 13, shape: "ANY"}, scores: `{"obtainability": 0.1, "estimatedUptime": "60s"}`, placed: "b=5 a=8"},
		"BALANCED spreads evenly":                {ask: capacity{size: 5, shape: "BALANCED"}, scores: `{"obtainability": 0.5, "estimatedUptime": "600s"}`, placed: "a=3 b=2"},
		"a plentiful type masks a scarce one":    {ask: capacity{size: 99, machine: a100 + ",n1-standard-4"}, scores: `{"obtainability": 0.9}`, placed: "a=99"},
		"attached GPUs have their own score":     {ask: capacity{size: 1, machine: "n1-standard-8", gpu: "nvidia-tesla-t4"}, scores: `{"obtainability": 0.5}`, placed: "a=1"},
		"an unstated score is absent":            {ask: capacity{size: 1, machine: "n2-standard-8"}, scores: `{}`, placed: "a=1"},
		"alpha tells the wait":                   {project: alpha, ask: capacity{size: 4, model: flex, run: "600s"}, scores: `{"obtainability": 0.9, "estimatedWaitDuration": "7200s"}`, placed: "a=4"},
		"too large a request waits for ever":     {project: alpha, ask: capacity{size: 5, model: flex, run: "600s"}, scores: `{"obtainability": 0.1, "estimatedWaitDuration": "999999999s"}`, placed: "a=5"},
		"beta tells no wait":                     {ask: capacity{size: 4, model: flex}, scores: `{"obtainability": 0.9}`, placed: "a=4"},
		"TPUs have Flex-Start advice":            {project: alpha, ask: capacity{size: 4, model: flex, run: "600s", machine: "ct5lp-hightpu-4t", zones: zoneA}, scores: `{"estimatedWaitDuration": "3600s"}`, placed: "a=4"},

		"one unsupported zone fails the call":  {ask: capacity{size: 1, zones: append(zoneA, "zones/us-central1-c")}, wantRefusal: "not supported in locations: [us-central1-c]."},
		"a zone may not sell a model":          {ask: capacity{size: 1, model: flex, zones: []string{"zones/us-central1-b"}}, wantRefusal: "[us-central1-b]"},
		"a bare zone name is refused":          {ask: capacity{size: 1, zones: abc[:1]}, wantRefusal: "The URL is malformed"},
		"TPUs have no Spot advice":             {ask: capacity{size: 1, machine: "ct5lp-hightpu-4t"}, wantRefusal: "not supported"},
		"CPUs have no Flex-Start":              {ask: capacity{size: 1, model: flex, machine: "n2-standard-8"}, wantRefusal: "not supported"},
		"an N1 does not bring every GPU":       {ask: capacity{size: 1, machine: "n1-standard-8", gpu: "nvidia-tesla-v100"}, wantRefusal: "not supported"},
		"built-in GPUs must not be named":      {ask: capacity{size: 1, gpu: "nvidia-tesla-a100"}, wantRefusal: "cannot be attached"},
		"STANDARD is not served":               {ask: capacity{size: 1, model: "STANDARD"}, wantRefusal: "The service is not available for this project."},
		"alpha needs a run duration":           {project: alpha, ask: capacity{size: 1, model: flex}, wantRefusal: "maxRunDuration"},
		"a run over seven days is refused":     {project: alpha, ask: capacity{size: 1, model: flex, run: "604801s"}, wantRefusal: "maxRunDuration"},
		"a duration must be in seconds":        {project: alpha, ask: capacity{size: 1, model: flex, run: "1m0s"}, wantRefusal: "illegal duration"},
		"a size of zero is refused":            {wantRefusal: "resource.size"},
		"an unknown machine type is refused":   {ask: capacity{size: 1, machine: "z9-huge"}, wantRefusal: "does not exist"},
		"more than five types are refused too": {ask: capacity{size: 1, machine: strings.Repeat(a100+",", 5) + a100}, wantRefusal: "1 to 5"},
	} {
		t.Run(name, func(t *testing.T) {
			q := tc.ask
			q.machine, q.model, q.shape = cmp.Or(q.machine, a100), cmp.Or(q.model, "SPOT"), cmp.Or(q.shape, "ANY_SINGLE_ZONE")
			got := start(t, adviceScenario()).call(cmp.Or(tc.project, beta)+central+"/advice/capacity", q.String())
			if tc.wantRefusal != "" {
				got.refused(400, tc.wantRefusal)
				return
			}
			var placed []string
			for _, value := range got.has(scores, tc.scores).at(shards).([]any) {
				shard := reply{value: value}
				_, suffix, _ := strings.Cut(shard.at("zone").(string), "/zones/us-central1-")
				placed = append(placed, fmt.Sprint(suffix, "=", shard.at("instanceCount")))
			}
			if got := strings.Join(placed, " "); got != tc.placed {
				t.Errorf("placed %s, want %s", got, tc.placed)
			}
		})
	}
}

func TestHistory(t *testing.T) {
	c := start(t, adviceScenario())
	const path, a100 = central + "/advice/capacityHistory", "a2-highgpu-8g"

	c.call(beta+path, history(a100, "zones/us-central1-a")).
		has("preemptionHistory 0", `{"preemptionRate": 0, "interval": {"startTime": "2027-02-13T08:00:00Z", "endTime": "2027-02-15T08:00:00Z"}}`).
		has("preemptionHistory 19", `{"preemptionRate": 0.5, "interval": {"startTime": "2027-03-14T08:00:00Z", "endTime": "2027-03-15T07:00:00Z"}}`).
		has("preemptionHistory 20", `null`).
		has("priceHistory * listPrice", `[{"currencyCode": "USD", "units": "10"}, {"currencyCode": "USD", "nanos": "500000000"}]`)
	c.call(v1+path, history(a100, "zones/us-central1-a")).has("priceHistory 1 listPrice nanos", `500000000`)
	c.call(beta+path, history(a100, "zones/us-central1-b")).has("preemptionHistory * preemptionRate", `[0.1]`).has("priceHistory", `null`)
	for _, region := range []string{"", "regions/us-central1"} {
		c.call(beta+path, history(a100, region)).
			has("location", `"https://www.googleapis.com`+beta+central+`"`).has("preemptionHistory 1 preemptionRate", `0.3`)
	}
	c.call(beta+path, history("n2-standard-8", "")).has("machineType", `"n2-standard-8"`).has("preemptionHistory", `null`)

	c.call(beta+path, history(a100, "us-central1-a")).refused(400, "The URL is malformed")
	c.call(beta+path, history(a100, "zones/us-central1-c")).refused(400, "[us-central1-c]")
	c.call(beta+path, history("ct5lp-hightpu-4t", "")).refused(400, "not supported")
	c.call(beta+path, strings.Replace(history(a100, ""), "SPOT", "FLEX_START", 1)).refused(400, "Must be SPOT")
}

func TestCalendar(t *testing.T) {
	const (
		allowB = `"zones/us-central1-b": {"preference": "ALLOW"}`
		denyA  = `"zones/us-central1-a": {"preference": "DENY"}`
		second = 1.0 / 3600
	)
	for name, tc := range map[string]struct {
		body        string
		start       float64
		zones       string // The status of a, b and c; "here" has the window, and "-" is left out.
		wantRefusal string
	}{
		"the earliest zone has times, and others none": {body: calendar(chips(256), 24, 0, 36, ""), start: 20, zones: "here RECOMMENDED NOT_SUPPORTED"},
		"ALLOW narrows nothing":                        {body: calendar(chips(256), 24, 0, 36, allowB), start: 20, zones: "here RECOMMENDED NOT_SUPPORTED"},
		"DENY does":                                    {body: calendar(chips(256), 24, 0, 36, denyA), start: 36, zones: "- here NOT_SUPPORTED"},
		"a second too late is no capacity":             {body: calendar(chips(256), 24, 0, 36-second, denyA), zones: "- NO_CAPACITY NOT_SUPPORTED"},
		"an open window starts when asked":             {body: calendar(chips(256), 24, 25.5, 30, ""), start: 25.5, zones: "here NO_CAPACITY NOT_SUPPORTED"},
		"a window that ends too soon is passed over":   {body: calendar(chips(256), 24, 47, 50, ""), start: 47, zones: "NO_CAPACITY here NOT_SUPPORTED"},
		"a larger request gets a later window":         {body: calendar(chips(512), 24, 0, 36, ""), start: 36, zones: "NO_CAPACITY here NOT_SUPPORTED"},
		"a window may ignore the range":                {body: calendar(vms("a3-highgpu-8g", 4), 24, 0, 36, ""), start: 200, zones: "here NOT_SUPPORTED NOT_SUPPORTED"},
		"under a day breaks a condition":               {body: calendar(chips(256), 12, 0, 36, ""), zones: "CONDITIONS_NOT_MET CONDITIONS_NOT_MET NOT_SUPPORTED"},
		"so does a size that is not sold":              {body: calendar(chips(192), 24, 0, 36, ""), zones: "CONDITIONS_NOT_MET CONDITIONS_NOT_MET NOT_SUPPORTED"},
		"so do too many VMs":                           {body: calendar(vms("a3-highgpu-8g", 81), 24, 0, 36, ""), zones: "CONDITIONS_NOT_MET NOT_SUPPORTED NOT_SUPPORTED"},
		"so does a start beyond the horizon":           {body: calendar(chips(4), 24, 3000, 3001, ""), zones: "CONDITIONS_NOT_MET CONDITIONS_NOT_MET NOT_SUPPORTED"},
		"A100s are not sold this way":                  {body: calendar(vms("a2-highgpu-8g", 1), 24, 0, 36, ""), zones: "NOT_SUPPORTED NOT_SUPPORTED NOT_SUPPORTED"},
		"a bound on the end bounds the start": {
			body:  strings.Replace(calendar(chips(256), 24, 0, 59, ""), "startTimeNotLaterThan", "endTimeNotLaterThan", 1),
			start: 20, zones: "here NO_CAPACITY NOT_SUPPORTED",
		},
		"a contradictory range is refused": {body: calendar(chips(4), 24, 36, 0, ""), wantRefusal: "timeRangeSpec"},
		"a bare zone name is refused":      {body: calendar(chips(4), 24, 0, 36, `"us-central1-a": {}`), wantRefusal: "The URL is malformed"},
		"TPUs as VMs are refused":          {body: calendar(vms("ct5lp-hightpu-4t", 1), 24, 0, 36, ""), wantRefusal: "aggregate"},
		"no resources are refused":         {body: calendar(`{}`, 24, 0, 36, ""), wantRefusal: "Exactly one kind"},
		"no spec is refused":               {body: `{}`, wantRefusal: "Exactly one spec"},
	} {
		t.Run(name, func(t *testing.T) {
			got := start(t, adviceScenario()).call(beta+central+"/advice/calendarMode", tc.body)
			if tc.wantRefusal != "" {
				got.refused(400, tc.wantRefusal)
				return
			}
			for i, status := range strings.Fields(tc.zones) {
				if status == "here" {
					got.has(window+"location", `"zones/`+abc[i]+`"`).has(window+"startTime", at(tc.start)).has(window+"endTime", at(tc.start+24))
				}
				got.has(window+"otherLocations zones/"+abc[i]+" status", cmp.Or(map[string]string{"here": "null", "-": "null"}[status], `"`+status+`"`))
			}
			if tc.start == 0 {
				got.has(window+"location", `null`).has(window+"startTime", `null`)
			}
		})
	}
}

func TestWhatGcloudSendsIsAnswered(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testshared.Dir(t), "reference", "gcloud-requests.json"))
	if err != nil {
		t.Fatal(err)
	}
	var recorded struct {
		Requests []struct {
			Command, Path string
			Body          json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &recorded); err != nil || len(recorded.Requests) == 0 {
		t.Fatalf("no requests: %v", err)
	}
	c := start(t, sim.Demo())
	for _, r := range recorded.Requests {
		if status, body, err := c.try(r.Path, strings.TrimPrefix(string(r.Body), "null")); status != 200 {
			t.Errorf("%s: %d %s %v", r.Command, status, body, err)
		}
	}
}
