package bench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/simulator"
)

// scaling times some work at a usual size and at ten times that.
func scaling(b *testing.B, name string, work func(large int)) {
	b.Run(name, func(b *testing.B) {
		var took [2]sample
		for b.Loop() {
			for size := range took {
				took[size].time(func() { work(size) })
			}
		}
		b.ReportMetric(took[0].over(time.Millisecond), "ms/usual")
		b.ReportMetric(took[1].over(time.Millisecond), "ms/ten-times")
	})
}

// BenchmarkPlanInterfaces is for plans of 4 and 40 regions, with no latency.
func BenchmarkPlanInterfaces(b *testing.B) {
	r := newRig(b, 0)
	s := r.serve(b)
	var requests, ids, bundles [2]string
	for size, regions := range []int{4, 40} {
		requests[size] = r.job(regions)
		ids[size] = decode(b, s.call(b, "/v1/plans", requests[size])).ID
		bundles[size] = r.write(b, fmt.Sprint("bundle", size), r.run(b, "", "plans", "bundle", ids[size]))
	}
	key := r.write(b, "key.txt", r.run(b, "", "key", "show"))
	scaling(b, "cli/plan", func(size int) { r.run(b, requests[size], "plan", "-") })
	scaling(b, "cli/plan-on-a-server", func(size int) { r.run(b, requests[size], "plan", "-", "--server", s.url) })
	scaling(b, "cli/verify", func(size int) { r.run(b, "", "verify", bundles[size], "--key", key) })
	for _, command := range []string{"show", "manifests", "bundle"} {
		scaling(b, "cli/plans-"+command, func(size int) { r.run(b, "", "plans", command, ids[size]) })
	}
	scaling(b, "http/plan", func(size int) { s.call(b, "/v1/plans", requests[size]) })
	scaling(b, "http/recheck", func(size int) { s.call(b, "/v1/plans/"+ids[size]+"/recheck", "{}") })
	for _, route := range []string{"", "/report", "/manifests", "/terraform", "/evidence", "/bundle"} {
		scaling(b, "http/get"+route, func(size int) { s.call(b, "/v1/plans/"+ids[size]+route, "") })
	}
	scaling(b, "page/plan", func(size int) { s.call(b, "/plans/"+ids[size], "") })
	scaling(b, "page/recheck", func(size int) { s.submit(b, "/plans/"+ids[size]+"/recheck", nil) })
	var later [2]string
	for size, id := range ids {
		later[size] = decode(b, s.call(b, "/v1/plans/"+id+"/stockouts", "zone: "+r.regions[0]+"-a")).ID
	}
	scaling(b, "page/compare", func(size int) { s.call(b, "/compare?plan="+ids[size]+"&plan="+later[size], "") })
}

// BenchmarkRequestInterfaces plans any model in the demo's cloud, in 4 and 40 regions,
// and a Job that comes with 15 and 150 other objects, as from a Helm chart.
func BenchmarkRequestInterfaces(b *testing.B) {
	r := newRig(b, 0, func(s *simulator.Scenario) { *s = *simulator.Demo(); s.Latency = 0 })
	s := r.serve(b)
	job, err := os.ReadFile("../../examples/workloads/job.yaml")
	check(b, err)
	requests := map[string]*[2]string{"any-model": {}, "workload": {}}
	for size, times := range []int{1, 10} {
		regions := lo.Union([]string{"us-central1", "us-east4", "us-east5", "europe-west4"}, r.regions)[:4*times]
		requests["any-model"][size] = strings.NewReplacer(`"h100"`, `"any"`, ":32", ":8").Replace(jobIn(regions, ""))
		chart := string(job) + strings.Join(lo.Times(15*times, func(i int) string {
			return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {text: %s}}\n", i, strings.Repeat("word ", 100))
		}), "")
		requests["workload"][size] = fmt.Sprintf(`{"project": "bench-ml", "duration": "20h", "within": "9d", "workload": %q}`, chart)
	}
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		var ids [2]string
		for size, request := range requests[name] {
			ids[size] = decode(b, s.call(b, "/v1/plans", request)).ID
		}
		scaling(b, "cli/"+name, func(size int) { r.run(b, requests[name][size], "plan", "-") })
		scaling(b, "http/"+name, func(size int) { s.call(b, "/v1/plans", requests[name][size]) })
		scaling(b, "page/"+name, func(size int) { s.call(b, "/plans/"+ids[size], "") })
	}
}

// BenchmarkStoreInterfaces is for stores of 30 and 300 plans.
func BenchmarkStoreInterfaces(b *testing.B) {
	var rigs [2]*rig
	var servers [2]*server
	for size, plans := range []int{30, 300} {
		rigs[size] = newRig(b, 0)
		servers[size] = rigs[size].serve(b)
		for i := range plans {
			servers[size].call(b, "/v1/plans", rigs[size].job(1+i%3))
		}
	}
	for _, command := range []string{"audit", "plans list", "evidence list"} {
		scaling(b, "cli/"+command, func(size int) { rigs[size].run(b, "", strings.Fields(command)...) })
	}
	const shape = "?project=bench-ml&machineType=a3-highgpu-8g"
	for _, path := range []string{"/v1/plans", "/v1/evidence", "/v1/capacity" + shape, "/v1/log/consistency?from=7", "/", "/evidence", "/capacity" + shape} {
		name, _, _ := strings.Cut(path, "?")
		scaling(b, "get"+name, func(size int) { servers[size].call(b, path, "") })
	}
	scaling(b, "cli/copy", func(size int) { rigs[size].run(b, "", "copy", "--to", b.TempDir()) })
	// A copy is pruned, so that every round has as much to drop.
	scaling(b, "cli/copy-and-prune", func(size int) {
		r, to := rigs[size], b.TempDir()
		r.run(b, "", "copy", "--to", to)
		r.run(b, "", "prune", "--before", time.Now().UTC().Format(time.RFC3339), "--data-dir", to, "--key-file", filepath.Join(r.dir, "log.key"))
	})
}

// BenchmarkClassInterfaces is for 20 and 200 copies of an example.
func BenchmarkClassInterfaces(b *testing.B) {
	r := newRig(b, 0)
	s := r.serve(b)
	for _, test := range []struct{ command, example string }{
		{"lint", "classes/fragile.yaml"}, {"fix", "classes/fragile.yaml"}, {"explain", "incident/classes.yaml"},
		{"convert", "convert/nodepools.yaml"}, {"govern", "govern/gold.yaml"},
	} {
		example, err := os.ReadFile("../../examples/" + test.example)
		check(b, err)
		var inputs [2]string
		for size, copies := range []int{20, 200} {
			for i := range copies {
				inputs[size] += "---\n" + strings.ReplaceAll(string(example), "\n  name: ", fmt.Sprintf("\n  name: c%d-", i))
			}
		}
		scaling(b, "cli/"+test.command, func(size int) { r.run(b, inputs[size], "class", test.command, "-") })
		scaling(b, "http/"+test.command, func(size int) { s.call(b, "/v1/computeclasses/"+test.command, inputs[size]) })
	}
}
