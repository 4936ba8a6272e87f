package bench

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"example.com/obtain/internal/simulator"
	"example.com/obtain/inventory"
)

// organization serves one level of projects in every region. Each has two reservations with room,
// a booking, and quota in three regions from each of its sources, so none can be passed over.
func (r *rig) organization(b *testing.B, projects int, latency time.Duration) {
	scenario := &simulator.Scenario{Latency: simulator.Duration(latency), Reservations: []simulator.Reservation{
		{Name: "training", Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 8, InUse: 5, End: 9 * simulator.Day},
		{Name: "serving", Zone: "us-east5-b", MachineType: "ct6e-standard-4t", Count: 16, InUse: 12, NameOnly: true},
	}, FutureReservations: simulator.Demo().FutureReservations}
	for _, region := range []string{"us-central1", "us-east5", "europe-west4"} {
		for _, pool := range []string{"NVIDIA_L4_GPUS", "GPUS_PER_GPU_FAMILY:NVIDIA_H100", "TPUS_PER_TPU_FAMILY:CT6E", "PREEMPTIBLE_NVIDIA_B200_GPUS"} {
			scenario.Quotas = append(scenario.Quotas, simulator.Quota{Pool: pool, Region: region, Limit: 128, Usage: 64})
		}
	}
	for i := range projects {
		scenario.Projects = append(scenario.Projects, simulator.Project{ID: fmt.Sprintf("bench-%d", i), Parent: "organizations/1"})
	}
	check(b, r.cloud.Set(scenario))
}

func wholeInventory(b *testing.B, reply []byte, projects int) {
	var inv inventory.Inventory
	check(b, json.Unmarshal(reply, &inv))
	if !inv.Complete || len(inv.Reservations) != 2*projects || !inv.Reservations[0].UnusedCostPerDay.Known() {
		b.Fatalf("the inventory is not whole: %.2000s", reply)
	}
}

// BenchmarkInventory counts the time beyond the listing of projects, whose pages hold 500.
// round-trips is all of that time, and so includes the work of both Obtain and the simulator.
// waits is how much longer it takes when each call takes longer, which leaves that work out.
func BenchmarkInventory(b *testing.B) {
	const slowTrip = 4 * time.Second
	for _, projects := range []int{20, 200, 2000} {
		for _, by := range []string{"process", "server"} {
			b.Run(fmt.Sprintf("%d/%s", projects, by), func(b *testing.B) {
				r := newRig(b, 0)
				take := func() []byte { return r.run(b, "", "inventory", "--parent=organizations/1", "-o", "json") }
				if by == "server" {
					s := r.serve(b, "--config="+r.write(b, "usual-budget.yaml", []byte("google: {timeLimit: 5m}")))
					take = func() []byte { return s.call(b, "/v1/inventory?parent=organizations/1", "") }
				}
				measure := func(took *sample, latency time.Duration) {
					r.organization(b, projects, latency)
					var reply []byte
					took.time(func() { reply = take() })
					wholeInventory(b, reply, projects)
				}
				r.organization(b, 1, 0)
				take() // This fetches the prices.
				var usual, slow, slower sample
				before, listing := r.cloud.Count(), float64((projects+499)/500)
				rounds := inRounds(b, min(1+1000/projects, 11), func() { measure(&usual, roundTrip) })
				b.ReportMetric(usual.over(roundTrip)-listing, "round-trips")
				b.ReportMetric(float64(r.cloud.Count()-before)/float64(rounds*projects), "calls/project")
				if projects == 200 {
					measure(&slow, slowTrip/2)
					measure(&slower, slowTrip)
					b.ReportMetric(slower.over(slowTrip/2)-slow.over(slowTrip/2)-listing, "waits")
				}
			})
		}
	}
}

// BenchmarkInventoryInterfaces is for 20 and 200 projects, with no latency.
func BenchmarkInventoryInterfaces(b *testing.B) {
	var rigs [2]*rig
	var servers [2]*server
	for size, projects := range []int{20, 200} {
		rigs[size] = newRig(b, 0)
		rigs[size].organization(b, projects, 0)
		servers[size] = rigs[size].serve(b)
		wholeInventory(b, servers[size].call(b, "/v1/inventory?parent=organizations/1", ""), projects)
	}
	scaling(b, "cli", func(size int) { rigs[size].run(b, "", "inventory", "--parent=organizations/1") })
	scaling(b, "http", func(size int) { servers[size].call(b, "/v1/inventory?parent=organizations/1", "") })
	scaling(b, "page", func(size int) { servers[size].call(b, "/inventory?parent=organizations/1", "") })
}
