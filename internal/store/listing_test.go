package store_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

func uuidOf(first, last int) string { return fmt.Sprintf("%08x-0000-7000-8000-0000%08x", first, last) }

func TestFiltersTakeTheNamesThatARequestDoes(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := open(t, o)
		// None has Complete, so they are stored as planner version 1 stored them.
		for i, c := range []struct {
			name, machine, accelerator, region string
			recommendation                     *plan.Recommendation
			reservation                        plan.Verdict
		}{
			{"big-run", "a3-highgpu-8g", "nvidia-h100-80gb", "us-central1", &plan.Recommendation{Verdict: plan.Viable, Path: catalog.Calendar, Zone: "us-central1-a"}, plan.Blocked},
			{"refused", "a3-highgpu-1g", "nvidia-h100-80gb", "us-east4", nil, plan.Blocked},
			{"unread", "n1-standard-8", "nvidia-tesla-t4", "europe-west4", nil, plan.Unknown},
			{"slim", "n1-standard-8", "nvidia-tesla-v100", "europe-west4", &plan.Recommendation{Verdict: plan.Unlikely, Region: "europe-west4"}, plan.Blocked},
		} {
			p, _ := samplePlan(uuidOf(i, 0xabc0+i))
			p.Name, p.Shape.MachineType, p.Shape.AcceleratorType, p.Recommendation, p.Reservation.Verdict = c.name, c.machine, c.accelerator, c.recommendation, c.reservation
			p.ZoneStatuses = map[string]plan.ZoneStatus{c.region + "-a": plan.NoCapacity, "asia-east1-a": plan.NoCapacity}
			r := sampleRecord(c.name)
			r.PlanID, r.MachineType, r.Region, r.Type = p.ID, c.machine, c.region, evidence.Capacity
			r.Request = json.RawMessage(fmt.Sprintf(`{"region":%q,"machineType":%q,"nodeCount":1,"acceleratorType":%q,"acceleratorCount":1}`, c.region, c.machine, c.accelerator))
			r.Analysis = json.RawMessage(`{"zones":[],"zoneStatuses":{},"provisioningModels":{}}`)
			check(t, s.SavePlan(t.Context(), p, sampleInput, []evidence.Record{r}, nil))
		}
		same := func(filter any, want, got []string) {
			t.Helper()
			if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b string) bool { return a < b }), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%+v:\n%s", filter, diff)
			}
		}
		for f, want := range map[openapi.ListPlansParams][]string{
			{MachineType: " NVIDIA H100"}:  {"big-run", "refused"},
			{MachineType: "A3-HighGPU-1g"}: {"refused"},
			{MachineType: "t4"}:            {"unread"},
			{MachineType: "n1"}:            {"unread", "slim"},
			{MachineType: "h200"}:          nil,
			{Name: "Big Rün!"}:             {"big-run"},
			{Name: "0000ABC1"}:             {"refused"},
			{Name: uuidOf(1, 0xabc1)}:      {"refused"},
			{Name: uuidOf(9, 0xabc1)}:      nil,
			{Answer: plan.AnswerYes}:       {"big-run"},
			{Answer: plan.AnswerNo}:        {"refused"},
			{Answer: plan.AnswerUnknown}:   {"unread"},
			{Answer: plan.AnswerUnlikely}:  {"slim"},

			{Region: "zones/US-central1-a"}:         {"big-run"},
			{Region: "us-central1-b"}:               nil,
			{Region: "us"}:                          {"big-run", "refused"},
			{Region: "europe-west4"}:                {"unread", "slim"},
			{Region: "asia-east1-a"}:                {"refused", "unread"}, // The others searched it too, and recommend another place.
			{Region: "asia", Answer: plan.AnswerNo}: {"refused"},
		} {
			f.PageSize = new(1)
			same(f, want, allPages(t, 1, true, func(token string) (store.Page[plan.Summary], error) {
				f.PageToken = token
				return s.Plans(t.Context(), f, nil)
			}, func(p plan.Summary) string { return p.Name }))
		}
		for f, want := range map[openapi.ListEvidenceParams][]string{
			{MachineType: "h100"}:        {"big-run", "refused"},
			{MachineType: "V100"}:        {"slim"},
			{Region: "zones/US-east4-b"}: {"refused"},
			{Region: "europe"}:           {"unread", "slim"},
		} {
			f.PageSize = new(1)
			same(f, want, allPages(t, 1, true, func(token string) (store.Page[evidence.Record], error) {
				f.PageToken = token
				return s.Records(t.Context(), f, nil)
			}, func(r evidence.Record) string { return r.ID }))
		}
		wantSound(t, o, 4, 4)
	})
}

func TestCountingStops(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := open(t, o)
		save(t, s, "p")
		copies := fmt.Sprintf("WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < %d) ", store.MostCounted)
		execute(t, s, copies+"INSERT INTO evidence SELECT n || id, n || plan_id, series_id, observed_at, record FROM copies CROSS JOIN evidence")
		execute(t, s, copies+`INSERT INTO plans SELECT n || id, created_at, scope, project, name, kind, verdict, machine_type,
			previous_plan_id, summary, seal, plan FROM copies CROSS JOIN plans`)
		records := lo.Must(s.Records(t.Context(), openapi.ListEvidenceParams{}, nil))
		plans := lo.Must(s.Plans(t.Context(), openapi.ListPlansParams{}, nil))
		sifted := lo.Must(s.Plans(t.Context(), openapi.ListPlansParams{Answer: plan.AnswerNo}, nil))
		got := []any{records.Total, records.MoreThanTotal, plans.Total, plans.MoreThanTotal, sifted.Total, sifted.MoreThanTotal}
		if diff := cmp.Diff([]any{1000, true, 1000, true, 1000, true}, got); diff != "" {
			t.Error(diff)
		}
	})
}
