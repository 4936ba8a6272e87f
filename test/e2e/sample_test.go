package e2e

import (
	"net/http"
	"testing"
	"time"

	"example.com/obtain/evidence"
	sim "example.com/obtain/internal/simulator"
)

func TestEachProbeRunsByItselfAndIsStored(t *testing.T) {
	t.Parallel()
	offer := withWindow(plenty("h100"), 96*sim.Hour)
	offer.Preemption = []float64{0.25}
	scenario := cloud(h100Quota, 16, offer)
	scenario.Reservations = reserved(1)
	s := serve(t, scenario)
	for kind, want := range map[string]string{
		"quota": `{"type": "quota_check", "request": {"region": "us-central1", "metric": "GPUS_PER_GPU_FAMILY:NVIDIA_H100"},
			"analysis": {"limit": 16, "usage": 0, "needed": 24, "shortBy": 8, "fits": false, "reservations": [{"name": "held", "free": 1}]}}`,
		"reservations": `{"type": "reservation_check", "analysis": {"reservations": [{"name": "held", "usable": true}]}}`,
		"capacity": `{"type": "advice_service_capacity", "apiMethod": "compute.beta.AdviceService.Capacity",
			"analysis": {"availableQuantity": 32, "provisioningModels": {"SPOT": {"obtainability": 0.9}, "FLEX_START": {"estimatedWait": "3600s"}}}}`,
		"capacity-history": `{"type": "advice_service_capacity_history", "analysis": {"preemptionRate": 0.25}}`,
		"calendar":         `{"type": "advice_service_workload_obtainability_planning", "analysis": {"location": "zones/us-central1-a", "startTime": "2027-03-05T09:00:00Z"}}`,
	} {
		record := s.probe(t, kind, h100Week+", region: us-central1")
		equal(t, kind, record.Status, evidence.Completed)
		holds(t, s.Get(t, "/v1/evidence/"+record.ID).Want(t, http.StatusOK).Body, want)
	}
	holds(t, s.Get(t, "/v1/plans").Body, `{"items": []}`)
}

func TestPublishedRepliesAreReadCorrectly(t *testing.T) {
	const (
		n2      = "shape: {machineType: n2-standard-2, nodes: 100}"
		tpu7x   = "shape: {accelerator: tpu7x, accelerators: 64}"
		twoA100 = "shape: {accelerator: a100, accelerators: 16}"
	)
	type testCase struct {
		sample, probe, request string
		fault                  sim.Fault
		// zone lists a reservation there.
		zone string
		// analysis is part of the record's, and cause is set when the probe must fail.
		analysis string
		cause    evidence.Cause
	}
	each(t, map[string]testCase{
		"a window, with a runner-up that has no times": {
			sample: "docs-calendar-mode", probe: "calendar", request: h100Design + ", duration: 3d, within: 200d", fault: sim.Fault{Method: sim.CalendarMode},
			analysis: `{"location": "zones/us-central1-a", "startTime": "2026-02-07T00:00:00Z", "endTime": "2026-02-10T00:00:00Z", "otherLocations": {
				"zones/us-central1-b": {"status": "RECOMMENDED"}, "zones/us-central1-c": {"status": "NO_CAPACITY"}, "zones/us-central1-f": {"status": "NOT_SUPPORTED"}}}`,
		},
		"one score for a placement over two zones": {
			sample: "docs-capacity-spot", probe: "capacity", request: n2, fault: sim.Fault{Method: sim.Capacity, Contains: `"ANY"`},
			analysis: `{"provisioningModels": {"SPOT": {"spread": {"obtainability": 0.9, "nodes": {"us-central1-a": 90, "us-central1-c": 10}}}}}`,
		},
		"prices with quoted nanos and no units": {
			sample: "docs-capacity-history", probe: "capacity-history", request: n2, fault: sim.Fault{Method: sim.CapacityHistory},
			analysis: `{"preemptionRate": 0.58, "prices": [{"hourlyMicros": 478720}, {"hourlyMicros": 502720}]}`,
		},
		"a rate of 0 over two weeks": {
			sample: "wild-capacity-history-merged-interval", probe: "capacity-history", request: n2, fault: sim.Fault{Method: sim.CapacityHistory},
			analysis: `{"preemptionRate": 0, "preemption": [{"startTime": "2026-09-03T07:00:00Z", "endTime": "2026-09-17T07:00:00Z"}], "prices": []}`,
		},
		"more in use than assured": {
			sample: "docs-reservation-gpu-degraded", probe: "reservations", request: "shape: {accelerator: gb200, nodes: 1}", fault: sim.Fault{Method: sim.ReservationsList}, zone: "us-central1-a",
			analysis: `{"reservations": [{"total": 36, "free": 0, "usable": false, "mismatch": "None of it is free.", "nameOnly": true, "shared": true, "endTime": "2025-10-01T00:00:00Z"}]}`,
		},
		"chips with no status": {
			sample: "docs-reservation-tpu-fragment", probe: "reservations", request: tpu7x, fault: sim.Fault{Method: sim.ReservationsList}, zone: "us-central1-c",
			analysis: `{"reservations": [{"hardware": "tpu7x", "unit": "chips", "total": 128, "free": 80, "shared": true, "usable": false}]}`,
		},
		"a reservation for any CPU platform": {
			sample: "wild-reservation-cpu", probe: "reservations", fault: sim.Fault{Method: sim.ReservationsList}, zone: "us-central1-a",
			analysis: `{"reservations": [{"hardware": "e2-medium", "zone": "us-central1-a", "free": 2, "usable": true}]}`,
		},
		"a draft that holds nothing": {
			sample: "wild-future-reservation-shared-draft", probe: "reservations", fault: sim.Fault{Method: sim.FutureReservationsList}, zone: "us-central1-a",
			analysis: `{"reservations": [{"name": "example-fr", "startTime": "2026-11-10T00:00:00Z", "usable": false}]}`,
		},
		"a family's row for the region": {
			sample: "wild-quotainfo-cpus-per-vm-family", probe: "quota", request: "shape: {machineFamily: n4, vcpus: 200}", fault: sim.Fault{Method: sim.QuotaInfosGet},
			analysis: `{"limit": 200, "fits": true}`,
		},
		"a family with no row": {
			sample: "wild-quotainfo-cpus-per-vm-family", probe: "quota", request: "shape: {machineFamily: c4d, vcpus: 16}", fault: sim.Fault{Method: sim.QuotaInfosGet},
			analysis: `{"limit": 0, "fits": false}`,
		},
		"standard and preemptible A100s": {
			sample: "wild-region-a100-quotas-fragment", probe: "quota", request: a100Design, fault: sim.Fault{Method: sim.RegionsGet},
			analysis: `{"paths": {"on_demand": {"limit": 16, "shortBy": 16}, "spot": {"limit": 64, "status": "fits"}}}`,
		},
		"a region with an unlimited row and no preemptible CPUs": {
			sample: "wild-region-fragment", probe: "quota", request: "shape: {machineType: e2-standard-8, nodes: 3}", fault: sim.Fault{Method: sim.RegionsGet},
			analysis: `{"fits": true, "paths": {"spot": {"metric": "CPUS", "limit": 24, "status": "fits"}}}`,
		},
		"a region with no row for the GPU": {
			sample: "wild-region-fragment", probe: "quota", request: twoA100, fault: sim.Fault{Method: sim.RegionsGet}, analysis: `{"status": "unknown", "fits": null}`,
		},
		"a zone without the shape": {
			sample: "rebuilt-error-unsupported-location", probe: "capacity", request: twoA100, fault: sim.Fault{Method: sim.Capacity, Zone: "us-central1-c", Status: 400},
			analysis: `{"zones": [{"zone": "us-central1-a"}, {"zone": "us-central1-b"}], "zoneStatuses": {"us-central1-c": "NOT_SUPPORTED"}}`,
		},
		"not enrolled": {
			sample: "rebuilt-error-not-enrolled", probe: "capacity", request: twoA100, fault: sim.Fault{Method: sim.Capacity, Status: 400},
			analysis: `{"zones": [], "availableQuantity": null}`, cause: evidence.CauseNotEnrolled,
		},
		"not found": {
			sample: "wild-error-404", probe: "reservations", fault: sim.Fault{Method: sim.FutureReservationsList, Status: 404},
			analysis: `{"reservations": []}`, cause: evidence.CauseNotFound,
		},
	}, func(t *testing.T, c testCase) {
		c.fault.Kind, c.fault.Body = sim.Verbatim, sample(t, c.sample)
		if c.zone != "" {
			field := map[sim.Method]string{sim.ReservationsList: "reservations", sim.FutureReservationsList: "futureReservations"}[c.fault.Method]
			c.fault.Body = aggregated(field, c.zone, c.fault.Body)
		}
		// The clock is before every time in the samples.
		clock := func() time.Time { return time.Date(2025, 9, 1, 0, 0, 0, 0, time.UTC) }
		fields := "region: us-central1"
		if c.request != "" {
			fields += ", " + c.request
		}
		record := serve(t, sim.Scenario{Offers: []sim.Offer{plenty("")}, Faults: []sim.Fault{c.fault}, Now: clock}).probe(t, c.probe, fields)
		holds(t, record.Analysis, c.analysis)
		if failed := record.Status == evidence.Failed; failed != (c.cause != "") || failed && record.Failure.Cause != c.cause {
			t.Errorf("got the failure %v, want the cause %q", record.Failure, c.cause)
		}
	})
}

func TestAZoneThatHasRoomButNoTimesIsNoWindow(t *testing.T) {
	t.Parallel()
	scenario := cloud(h100Quota, 32, scarce("h100"))
	scenario.Zones, scenario.Faults = append([]string{"us-central1-f"}, fewZones...), []sim.Fault{verbatim(sim.CalendarMode, sample(t, "docs-calendar-mode"))}
	scenario.Now = func() time.Time { return time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC) }
	a := ask(t, scenario, h100Design+central+", duration: 3d, within: 14d")
	equal(t, "windows", windows(a), []string{"us-central1-a +144h"})
	equal(t, "statuses", a.ZoneStatuses, statuses{"us-central1-b": "UNKNOWN", "us-central1-c": "NO_CAPACITY", "us-central1-f": "NOT_SUPPORTED"})
}
