package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 10*time.Minute, "how long BenchmarkSoak runs")

// BenchmarkSoak keeps four callers planning and reading, each plan for a new
// project, so that anything kept per project or per call would pile up.
func BenchmarkSoak(b *testing.B) {
	r := newRig(b, roundTrip)
	s := r.serve(b)
	id := decode(b, s.call(b, "/v1/plans", r.job(8))).ID
	atRest := s.residentMB(b)

	var resident []float64
	for b.Loop() {
		end := time.Now().Add(*soak)
		var group sync.WaitGroup
		for caller := range 4 {
			group.Go(func() {
				for i := 0; time.Now().Before(end) && !b.Failed(); i++ {
					s.call(b, "/v1/plans", strings.Replace(r.job(1+i%8), "bench-ml", fmt.Sprintf("bench-%d-%d", caller, i), 1))
					s.call(b, []string{"/v1/plans", "/v1/evidence", "/plans/" + id, "/v1/plans/" + id + "/bundle", "/metrics"}[i%5], "")
				}
			})
		}
		for time.Now().Before(end) {
			time.Sleep(*soak / 100)
			resident = append(resident, s.residentMB(b))
		}
		group.Wait()
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	fifth := len(resident) / 5
	// The runtime collects every two minutes when idle, and then gives memory back.
	time.Sleep(3 * time.Minute)
	b.ReportMetric(atRest, "MB/at-rest-before")
	b.ReportMetric(s.residentMB(b), "MB/at-rest-after")
	b.ReportMetric(median(resident[fifth:2*fifth]), "MB/second-fifth")
	b.ReportMetric(median(resident[4*fifth:]), "MB/last-fifth")
}
