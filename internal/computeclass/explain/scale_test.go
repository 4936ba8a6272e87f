package explain_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
)

var saveTo = flag.String("save", "", "`folder` in which the benchmark saves its clusters, to time the command on them")

// largeCluster is JSON lines of a class that has everything wrong with it: ten
// pods for each node, a tenth of them waiting with an event each, a spent
// budget for each node, and metrics and audit entries throughout.
func largeCluster(nodes int) []byte {
	var b bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&b, strings.ReplaceAll(format, "\n", "")+"\n", args...) }
	line(`{"kind":"ComputeClass","metadata":{"name":"c"},"spec":{"activeMigration":{"optimizeRulePriority":true},
"priorities":[{"machineFamily":"n4","spot":true},{"machineFamily":"n4"}]}}`)
	environment := strings.Repeat(`{"name":"SOME_VARIABLE","value":"some value of a usual length"},`, 50) + "{}"
	for n := range nodes {
		line(`{"kind":"Node","metadata":{"name":"n%d","annotations":{"ccc_priority_index":"1"},"labels":{"cloud.google.com/compute-class":"c",
"topology.kubernetes.io/zone":"us-central1-a"}},"status":{"allocatable":{"cpu":"32","memory":"120Gi"},"conditions":[{"type":"Ready","status":"True"}]}}`, n)
		line(`{"kind":"NodeMetrics","metadata":{"name":"n%d"},"usage":{"cpu":"3","memory":"20Gi"}}`, n)
		line(`{"kind":"PodDisruptionBudget","metadata":{"namespace":"ns","name":"b%d"},
"spec":{"selector":{"matchLabels":{"app":"shared","shard":"s%[1]d"}}},"status":{"disruptionsAllowed":0}}`, n)
		line(`{"timestamp":%q,"protoPayload":{"methodName":"io.k8s.core.v1.nodes.patch","resourceName":"core/v1/nodes/n%d",
"request":{"metadata":{"annotations":{"ccc_priority_index":"1"}}}}}`, stamp("09:00"), n)
		line(`{"kind":"Event","metadata":{"namespace":"ns","name":"e%d"},"involvedObject":{"namespace":"ns","name":"p%[1]d-0"},"reason":"FailedScaleUp",
"lastTimestamp":%q,"message":"Node scale up in zones us-central1-a associated with this pod failed: GCE out of resources."}`, n, stamp("11:58"))
		for p, nodeName := 0, ""; p < 10; p, nodeName = p+1, fmt.Sprint("n", n) {
			line(`{"kind":"Pod","metadata":{"namespace":"ns","name":"p%d-%d","labels":{"app":"shared","shard":"s%[1]d"},"ownerReferences":[{"kind":"Job","name":"j%[1]d"}]},
"spec":{"nodeName":%[3]q,"nodeSelector":{"cloud.google.com/compute-class":"c"},
"containers":[{"env":[%s],"resources":{"requests":{"cpu":"2","memory":"8Gi"}}}]}}`, n, p, nodeName, environment)
			line(`{"kind":"PodMetrics","metadata":{"namespace":"ns","name":"p%d-%d"},"containers":[{"usage":{"cpu":"250000000n","memory":"2Gi"}}]}`, n, p)
		}
	}
	return b.Bytes()
}

func explainLarge(t testing.TB, data []byte) *explain.Class {
	t.Helper()
	snapshot := cluster.New()
	if err := snapshot.AddFiles(kubefile.Parse("large", data)); err != nil {
		t.Fatal(err)
	}
	d, err := explain.Explain(snapshot, explain.Options{Now: noon})
	if err != nil || textOf(t, d) == "" || len(d.Classes[0].Search("acme-ml", explain.RemedyOptions{}).Shapes) == 0 {
		t.Fatalf("no diagnosis, text or search: %v", err)
	}
	return d.Classes[0]
}

func TestAllocationsGrowInLineWithTheCluster(t *testing.T) {
	var allocations [2]float64
	for i, nodes := range []int{50, 500} {
		data := largeCluster(nodes)
		allocations[i] = testing.AllocsPerRun(1, func() {
			c := explainLarge(t, data)
			check(t, [4]int{nodes, nodes, nodes, 9 * nodes}, [4]int{*c.WaitingPods, len(c.Migrations), len(c.Timeline.Nodes), c.Usage.Pods})
		})
	}
	if allocations[1] > 11*allocations[0] {
		t.Errorf("ten times the cluster takes %v allocations, up from %v", allocations[1], allocations[0])
	}
}

func BenchmarkExplain(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		b.Run(fmt.Sprintf("nodes=%d/pods=%d", nodes, 10*nodes), func(b *testing.B) {
			data := largeCluster(nodes)
			if *saveTo != "" {
				if err := os.WriteFile(filepath.Join(*saveTo, fmt.Sprint(nodes, ".jsonl")), data, 0o600); err != nil {
					b.Fatal(err)
				}
			}
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				explainLarge(b, data)
			}
		})
	}
}
