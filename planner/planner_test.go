package planner_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/testing/canned"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/planner"
	"example.com/obtain/planner/snapshot"
)

const a100s = "project: acme, shape: {accelerator: a100, accelerators: 8}"

// sources has one zone with A100s and their quota. Every other call fails.
func sources() planner.Sources {
	return planner.Sources{
		Google: canned.Google(
			canned.Reply{When: "/zones?", Body: `{"items": [{"name": "us-central1-a"}, {"name": "us-future9-a"}]}`},
			canned.Reply{When: "/machineTypes", Body: `{"items": {"zones/us-central1-a": {"machineTypes": [{"name": "a2-highgpu-8g"}]}}}`},
			canned.Reply{When: "/advice/", Status: 403, Body: `{}`},
			canned.Reply{When: "/regions/", Body: `{"quotas": [{"metric": "NVIDIA_A100_GPUS", "limit": 8}]}`},
			canned.Reply{When: "name%2Cquotas", Body: `{"name": "acme"}`},
		),
		Prices: func(context.Context, catalog.Machine, []string) snapshot.Prices {
			return snapshot.Prices{FetchedAt: canned.Now}
		},
	}
}

func input(t *testing.T, fields string) planner.Input {
	t.Helper()
	in := planner.Input{ID: "0195d3c0-0000-7000-8000-000000000000", Now: canned.Now, Origin: evidence.Simulated}
	if faults := yamldoc.Decode([]byte("{"+fields+"}"), &in.Request); len(faults) > 0 {
		t.Fatal(faults)
	}
	return in
}

func TestNamesThatTheCatalogLacksAreLeftToGoogle(t *testing.T) {
	for name, c := range map[string]struct {
		request          string
		offline, refused bool
	}{
		"a known zone":                  {request: a100s + ", locations: [us-central1-a]"},
		"a new zone that Google lists":  {request: a100s + ", locations: [us-future9-a]"},
		"a new zone that it does not":   {request: a100s + ", locations: [us-future8-a]", refused: true},
		"a machine that it does not":    {request: "project: acme, shape: {machineType: z9-standard-8, nodes: 1}", refused: true},
		"a name that could be no zone":  {request: a100s + ", locations: [iowa]", offline: true, refused: true},
		"a new zone beside a bad field": {request: a100s + ", locations: [us-future9-a], duration: soon", offline: true, refused: true},
	} {
		in := input(t, c.request)
		_, err := planner.Plan(t.Context(), sources(), in)
		if faults := planner.Check(in); (len(faults) > 0) != c.offline || (err != nil) != c.refused {
			t.Errorf("%s: without Google %v, and with it %v", name, faults, err)
		}
	}
}

func TestAPlanCitesValidRecordsInOrderAndReplays(t *testing.T) {
	for name, c := range map[string]struct {
		request string
		viable  bool
	}{
		"a design":                {a100s, true},
		"a job":                   {a100s + ", duration: 1h, within: 1d", true},
		"a no, with alternatives": {"project: acme, shape: {accelerator: a100, accelerators: 16}", false},
	} {
		t.Run(name, func(t *testing.T) {
			in := input(t, c.request+", allowedPaths: [on_demand]")
			result, err := planner.Plan(t.Context(), sources(), in)
			if err != nil || result.Plan.Viable() != c.viable || c.viable == (len(result.Plan.Alternatives) > 0) {
				t.Fatalf("got %+v, %v", result, err)
			}
			for i, record := range result.Records {
				if _, err := record.Encode(); err != nil || record.ID != snapshot.RecordID(in.ID, i+1) || result.Plan.Evidence[i].ID != record.ID {
					t.Errorf("record %d is %s: %v", i+1, record.ID, err)
				}
			}
			replayed, err := planner.Replay(t.Context(), in, result.Records)
			want, _ := json.MarshalIndent(result, "", " ")
			got, _ := json.MarshalIndent(replayed, "", " ")
			if diff := cmp.Diff(string(want), string(got)); err != nil || diff != "" {
				t.Errorf("replay: %v\n%s", err, diff)
			}
		})
	}
}

func TestAProbesOwnRecordComesFirstUnderTheInputsID(t *testing.T) {
	in := input(t, a100s+", locations: [us-central1], duration: 1d, within: 7d")
	for kind, want := range map[planner.ProbeKind]evidence.Type{
		planner.QuotaProbe: evidence.Quota, planner.ReservationsProbe: evidence.Reservations, planner.CapacityProbe: evidence.Capacity,
		planner.HistoryProbe: evidence.CapacityHistory, planner.CalendarProbe: evidence.Calendar,
	} {
		records, err := planner.Probe(t.Context(), sources(), kind, in)
		if err != nil || records[0].Type != want || records[0].ID != in.ID {
			t.Fatalf("%s: got %+v, %v", kind, records, err)
		}
		if i := slices.IndexFunc(records, func(r evidence.Record) bool { _, err := r.Encode(); return err != nil }); i >= 0 {
			t.Errorf("%s: record %s does not fit its schema", kind, records[i].Type)
		}
	}
}
