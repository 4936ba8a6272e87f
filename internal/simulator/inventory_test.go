package simulator_test

import (
	"net/url"
	"testing"

	"google.golang.org/api/cloudbilling/v1"

	"example.com/obtain/catalog"
	sim "example.com/obtain/internal/simulator"
)

const (
	inA = "items zones/us-central1-a "
	inB = "items zones/us-central1-b "
)

func TestMachineTypes(t *testing.T) {
	c := start(t, &sim.Scenario{
		Zones:    abc,
		Machines: []catalog.Machine{{MachineType: "a9-highgpu-8g", VCPUsPerNode: 224, MemoryGBPerNode: 2, AcceleratorType: "nvidia-x900", AcceleratorsPerNode: 8, LocalSSDGB: 750}},
		Offers: []sim.Offer{
			{Hardware: "a9"}, {Hardware: "v6e", Locations: []string{"us-central1"}}, {Hardware: "n2"},
			{Hardware: "a9-highgpu-8g", Locations: abc[1:2], Absent: true},
		},
	})
	list := func(filter string) reply {
		return c.get(v1 + "/aggregated/machineTypes?filter=" + url.QueryEscape(filter))
	}
	list(`name = "a9-highgpu-8g"`).
		has(inA+"machineTypes * accelerators", `[[{"guestAcceleratorType": "nvidia-x900", "guestAcceleratorCount": 8}]]`).
		has(inA+"machineTypes 0 memoryMb", `2048`).has(inA+"machineTypes 0 zone", `"us-central1-a"`).
		has(inA+"machineTypes 0 bundledLocalSsds partitionCount", `2`).
		has(inB+"warning code", `"NO_RESULTS_ON_PAGE"`)
	list(`(name = "n2-standard-8") OR (name = "ct6e-standard-4t") OR (name = "c3-standard-4") OR (name = "none")`).
		has(inB+"machineTypes * name", `["ct6e-standard-4t", "n2-standard-8"]`).
		has(inB+"machineTypes 0 accelerators 0 guestAcceleratorType", `"ct6e"`)
	list(`name eq n2-high...-8`).has(inA+"machineTypes * name", `["n2-highcpu-8", "n2-highmem-8"]`)
	list("").has(inA+"machineTypes 0 name", `"a9-highgpu-8g"`)
	for _, filter := range []string{`guestCpus = 4`, `name eq (`, `(name = "a") AND (name = "b")`} {
		list(filter).refused(400, "Invalid list filter")
	}
}

func TestReservations(t *testing.T) {
	c := start(t, &sim.Scenario{
		Zones: abc,
		Reservations: []sim.Reservation{
			{
				Name: "gpus", Zone: abc[0], MachineType: "a3-highgpu-8g", Count: 36, InUse: 35, Assured: new(33), LocalSSDs: new(1),
				NameOnly: true, Calendar: true, SharedWith: []string{"friend"}, End: sim.Day,
			},
			{Name: "tpus", Zone: abc[1], MachineType: "ct6e-standard-4t", Count: 32, InUse: 12, WorkloadType: "BATCH"},
			{Name: "t4s", Zone: abc[1], MachineType: "n1-standard-8", Accelerator: "t4", Count: 1},
			{Name: "theirs", Project: "other", Zone: abc[0], MachineType: "n2-standard-8", Count: 1},
		},
		FutureReservations: []sim.Reservation{
			{Name: "soon", Zone: abc[0], MachineType: "a3-highgpu-8g", Count: 4, Start: 20 * sim.Hour, End: 44 * sim.Hour, Calendar: true},
			{Name: "begun", Creates: "tpus", Status: "FULFILLED", Zone: abc[1], MachineType: "ct6e-standard-4t", Count: 32, Start: -sim.Day, End: sim.Day},
		},
	})
	friend := `"` + sim.ProjectNumber("friend") + `"`
	c.get(v1+"/aggregated/reservations").
		has(inA+"reservations * name", `["gpus"]`).
		has(inA+"reservations 0 specificReservation", `{"count": "36", "inUseCount": "35", "assuredCount": "33", "instanceProperties": {
			"machineType": "a3-highgpu-8g", "minCpuPlatform": "Any CPU Platform", "localSsds": [{"diskSizeGb": "375", "interface": "NVME"}],
			"guestAccelerators": [{"acceleratorType": "nvidia-h100-80gb", "acceleratorCount": 8}]}}`).
		has(inA+"reservations 0 shareSettings projectMap", `{`+friend+`: {"projectId": `+friend+`}}`).
		has(inA+"reservations 0 specificReservationRequired", `true`).
		has(inA+"reservations 0 deleteAtTime", `"2027-03-15T16:00:00.000-07:00"`).
		has(inA+"reservations 0 reservationMode", `null`).
		has(inB+"reservations 0 specificReservation", `null`).
		has(inB+"reservations 0 aggregateReservation reservedResources", `[{"accelerator": {"acceleratorCount": 128, "acceleratorType": "projects/p/zones/us-central1-b/acceleratorTypes/ct6e"}}]`).
		has(inB+"reservations 0 aggregateReservation inUseResources 0 accelerator acceleratorCount", `48`).
		has(inB+"reservations 1 specificReservation instanceProperties guestAccelerators 0 acceleratorType", `"nvidia-tesla-t4"`)
	c.get(beta+"/aggregated/reservations").has(inA+"reservations 0 reservationMode", `"CALENDAR"`)
	c.get("/v3/projects/friend").has("name", `"projects/`+friend[1:])
	c.get("/v1/projects/friend").has("projectNumber", friend)

	for _, project := range []string{v1, beta, alpha} {
		c.get(project+"/aggregated/futureReservations").
			has(inA+"futureReservations 0 timeWindow", `{"startTime": `+at(20)+`, "endTime": `+at(44)+`}`).
			has(inA+"futureReservations 0 status", `{"procurementStatus": "APPROVED"}`).
			has(inA+"futureReservations 0 specificSkuProperties totalCount", `"4"`).
			has(inB+"futureReservations 0 status autoCreatedReservations", `["https://www.googleapis.com`+project+`/zones/us-central1-b/reservations/tpus"]`)
	}
}

func TestPaging(t *testing.T) {
	held := func(name, zone string) sim.Reservation {
		return sim.Reservation{Name: name, Zone: zone, MachineType: "n2-standard-8", Count: 1}
	}
	c := start(t, &sim.Scenario{
		Zones: abc, PageSize: 2, SKUs: []*cloudbilling.Sku{{SkuId: "1"}, {SkuId: "2"}, {SkuId: "3"}},
		Reservations: []sim.Reservation{held("b1", abc[1]), held("a1", abc[0]), held("b2", abc[1])},
	})
	next := func(path string, page reply) reply {
		return c.get(path + "?pageToken=" + page.at("nextPageToken").(string))
	}
	const reservations, skus = v1 + "/aggregated/reservations", "/v1/services/6F81-5844-456A/skus"
	next(reservations, c.get(reservations).has(inA+"reservations * name", `["a1"]`).has(inB+"reservations * name", `["b1"]`)).
		has(inA+"warning code", `"NO_RESULTS_ON_PAGE"`).has(inB+"reservations * name", `["b2"]`).has("nextPageToken", `null`)
	next(skus, c.get(skus).has("skus * skuId", `["1", "2"]`)).has("skus * skuId", `["3"]`).has("nextPageToken", `""`)
	next(v1+"/zones", c.get(v1+"/zones?maxResults=1").has("items * name", `["us-central1-a"]`)).has("items * name", `["us-central1-b", "us-central1-c"]`)

	c.get(reservations+"?pageToken=junk").refused(400, "pageToken")
	c.get(reservations+"?maxResults=-1").refused(400, "maxResults")
	c.get("/v1/services/other/skus").refused(404, "services/other")
}

func TestThereIsABuiltInPriceList(t *testing.T) {
	start(t, &sim.Scenario{Zones: abc}).get("/v1/services/6F81-5844-456A/skus").has("skus 0 serviceRegions", `["us-central1"]`)
}
