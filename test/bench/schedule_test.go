package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

// month is so many jobs of five teams' projects, each in three regions.
func (r *rig) month(jobs int) string {
	random := rand.New(rand.NewPCG(uint64(jobs), 7))
	request, _ := json.Marshal(schedule.Request{Jobs: lo.Times(jobs, func(i int) schedule.JobRequest {
		hours := 2 + random.IntN(70)
		return schedule.JobRequest{Priority: random.IntN(3), Request: plan.Request{
			Project: fmt.Sprint("team-", i%5), Shape: catalog.Want{Accelerator: "h100", Nodes: new(1 << random.IntN(3))},
			Locations: r.regions[:3], Duration: fmt.Sprint(hours, "h"), Within: fmt.Sprint(hours+24+random.IntN(600), "h"),
		}}
	})})
	return string(request)
}

// BenchmarkScheduleInterfaces is for 50 and 500 jobs with no latency, each with its plan stored.
func BenchmarkScheduleInterfaces(b *testing.B) {
	r := newRig(b, 0)
	s, requests := r.serve(b), []string{r.month(50), r.month(500)}
	var made [2]schedule.Schedule
	var calls [2]int
	scaling(b, "cli/make", func(size int) { r.run(b, requests[size], "schedule", "-") })
	scaling(b, "http/make", func(size int) {
		before := r.cloud.Count()
		check(b, json.Unmarshal(s.call(b, "/v1/schedules", requests[size]), &made[size]))
		if calls[size] = r.cloud.Count() - before; !made[size].Complete || made[size].Placed < len(made[size].Jobs)/2 {
			b.Fatalf("it places %d jobs, with the gaps %v", made[size].Placed, made[size].Gaps)
		}
	})
	scaling(b, "page/make", func(size int) { s.submit(b, "/schedules", url.Values{"jobs": {requests[size]}}) })
	scaling(b, "cli/show", func(size int) { r.run(b, "", "schedules", "show", made[size].ID) })
	scaling(b, "http/show", func(size int) { s.call(b, "/v1/schedules/"+made[size].ID, "") })
	scaling(b, "page/show", func(size int) { s.call(b, "/schedules/"+made[size].ID, "") })
	b.Logf("calls to Google: %v; placed: %d and %d", calls, made[0].Placed, made[1].Placed)
}

// BenchmarkAcceptASchedule accepts a new one each time, since claims would sway the next.
func BenchmarkAcceptASchedule(b *testing.B) {
	for _, jobs := range []int{50, 500} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			var accepting, showing sample
			for b.Loop() {
				r := newRig(b, 0)
				s := r.serve(b)
				address := s.submit(b, "/schedules", url.Values{"jobs": {r.month(jobs)}})
				accepting.time(func() { s.call(b, "/v1"+address+"/accept", " ") })
				showing.time(func() { s.call(b, address, "") })
			}
			b.ReportMetric(accepting.over(time.Millisecond), "ms/accept")
			b.ReportMetric(showing.over(time.Millisecond), "ms/page-with-claims")
		})
	}
}
