package cluster_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/plan"
)

func load(t *testing.T, text string) *cluster.Snapshot {
	t.Helper()
	snapshot := cluster.New()
	if err := snapshot.AddFiles(kubefile.Parse("f", []byte(text))); err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestSavedObjectsAreToldApartByContent(t *testing.T) {
	for text, want := range map[string]cluster.Part{
		`{items: [{metadata: {name: a, labels: {}}}]}`:                                                                                             cluster.Nodes,
		`{items: [{metadata: {name: a}, spec: {containers: []}}]}`:                                                                                 cluster.Pods,
		`[{metadata: {name: a}, spec: {priorities: []}}]`:                                                                                          cluster.Classes,
		`{items: [{metadata: {name: a}, involvedObject: {}}]}`:                                                                                     cluster.Events,
		`{items: [{metadata: {name: a, labels: {}}, usage: {}}]}`:                                                                                  cluster.NodeMetrics,
		`{kind: PodMetricsList, items: [{metadata: {name: a}}]}`:                                                                                   cluster.PodMetrics,
		`{kind: poddisruptionbudget, metadata: {name: a}}`:                                                                                         cluster.Budgets,
		`{timestamp: 2027-03-01 12:00:00 UTC, jsonPayload: {resultInfo: {}}}`:                                                                      cluster.AutoscalerLogs,
		`{kind: ConfigMap, metadata: {name: a, labels: {}}}`:                                                                                       "",
		`{timestamp: "2027-03-01T12:00:00Z", jsonPayload: {message: unknown}}`:                                                                     "",
		`{entries: [{timestamp: "2027-03-01T12:00:00Z", protoPayload: {methodName: io.k8s.core.v1.nodes.delete, resourceName: core/v1/nodes/a}}]}`: cluster.AuditLogs,
	} {
		snapshot := load(t, text)
		for _, part := range append([]cluster.Part{cluster.AutoscalerLogs, cluster.AuditLogs}, cluster.APIParts...) {
			if snapshot.Has(part) != (part == want) {
				t.Errorf("%s: has %s is %v", text, part, snapshot.Has(part))
			}
		}
	}
}

func TestWhatCannotBeReadIsNamedWithItsLine(t *testing.T) {
	entry := func(name string) string {
		return `{"timestamp":"2027-03-01T12:00:00Z","resource":{"labels":{"cluster_name":"` + name + `","location":"x"}},"jsonPayload":{"decision":{}}}` + "\n"
	}
	for text, want := range map[string]string{
		"\nkind: Node\nmetadata: {name: [a]}":                                 "f:2: metadata.name cannot be of type array",
		"{kind: ComputeClass, metadata: {name: a}, Spec: {priorities: [{}]}}": "f:1: spec.priorities must be given once",
		"kind: Pod": "f:1: the object has no metadata.name",
		"{kind: Node, metadata: {name: a, creationTimestamp: 03/01/2027}}":             `f:1: "03/01/2027" is not a time`,
		"{kind: Node, metadata: {name: a}, status: {allocatable: {cpu: many}}}":        `f:1: "many" is not a quantity`,
		`{kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "1e9999999"}}}`: `f:1: "1e9999999" is not a quantity`,
		"{jsonPayload: {decision: {}}}":                                                "f:1: timestamp: the log entry has none",
		entry("a") + entry("b"):                                                        `f:2: the logs are of two clusters, "a in x" and "b in x"`,
	} {
		if err := cluster.New().AddFiles(kubefile.Parse("f", []byte(text))); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestEventsOfEitherAPIGroup(t *testing.T) {
	event := load(t, `{apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: e}, reason: FailedScaleUp, regarding: {name: p}, note: why,
 eventTime: "2027-03-01T11:00:00.000000Z", deprecatedLastTimestamp: null, series: {lastObservedTime: "2027-03-01T12:00:00.000000Z"}}`).Events[cluster.Ref{Namespace: "default", Name: "e"}]
	if event.Subject().Name != "p" || event.Text() != "why" || event.Time().Hour() != 12 {
		t.Errorf("read as %+v", event)
	}
}

func podOf(t *testing.T, spec string) *cluster.Pod {
	t.Helper()
	return load(t, "{kind: Pod, metadata: {name: p}, spec: {"+spec+"}}").Pods[cluster.Ref{Namespace: "default", Name: "p"}]
}

func TestRequestsAreCountedAsTheSchedulerCountsThem(t *testing.T) {
	cpu := func(amount string) string { return "resources: {requests: {cpu: " + amount + "}}" }
	for name, test := range map[string]struct {
		spec string
		want cluster.Amounts
	}{
		"containers add up":            {"containers: [{" + cpu("1") + "}, {" + cpu("250m") + "}]", cluster.Amounts{1250}},
		"a limit alone is the request": {"containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 2, memory: 1Ki, nvidia.com/gpu: 8}}}]", cluster.Amounts{0, 1024, 8}},
		"an init container runs alone": {"initContainers: [{" + cpu("3") + "}], containers: [{" + cpu("1") + "}]", cluster.Amounts{3000}},
		"but for the sidecars before it": {
			"initContainers: [{restartPolicy: Always, " + cpu("1") + "}, {" + cpu("3") + "}, {restartPolicy: Always, " + cpu("1") + "}], containers: [{" + cpu("1") + "}]",
			cluster.Amounts{4000},
		},
		"the pod's own request wins, plus overhead": {cpu("4") + ", overhead: {cpu: 100m}, containers: [{" + cpu("1") + "}]", cluster.Amounts{4100}},
		"an absurd request does not overflow":       {"containers: [{resources: {requests: {memory: 7Ei}}}]", cluster.Amounts{0, 1 << 46}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := podOf(t, test.spec).Requests(); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestAffinitySelectsAClassAndRefusesNodes(t *testing.T) {
	pod := podOf(t, `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
 {matchExpressions: [{key: cloud.google.com/compute-class, operator: In, values: [c]}, {key: zone, operator: In, values: [a]}]},
 {matchExpressions: [{key: zone, operator: NotIn, values: [a, b]}, {key: spot, operator: DoesNotExist}]}]}}}`)
	if class := pod.SelectedClass(); class != "c" {
		t.Errorf("selects %q", class)
	}
	for labels, want := range map[[2]string]bool{{"a", "true"}: true, {"b", ""}: false, {"c", ""}: true, {"c", "true"}: false} {
		if pod.Choice().Accepts(map[string]string{"zone": labels[0], "spot": labels[1]}) != want {
			t.Errorf("%v: want %v", labels, want)
		}
	}
}

func TestUsageLeavesOutWhatIsNotMeasuredAndWhatHasEnded(t *testing.T) {
	const objects = `
- {kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8, memory: 1000, nvidia.com/gpu: 2}}}
- {kind: Node, metadata: {name: new}, status: {allocatable: {cpu: 8, memory: 1000}}}
- {kind: Pod, metadata: {name: p, ownerReferences: [{kind: Job, name: j}]}, spec: {nodeName: a, containers: [{resources: {limits: {cpu: 4, memory: 100, nvidia.com/gpu: 1}}}]}}
- {kind: Pod, metadata: {name: busy}, spec: {nodeName: a, containers: [{resources: {requests: {cpu: 1}}}]}}
- {kind: Pod, metadata: {name: done}, spec: {nodeName: a, containers: [{resources: {requests: {cpu: 1}}}]}, status: {phase: Succeeded}}
- {kind: Pod, metadata: {name: q}, spec: {nodeName: new, containers: [{resources: {requests: {cpu: 2}}}]}}
`
	const metrics = `- {kind: NodeMetrics, metadata: {name: a}, timestamp: "2027-03-01T12:00:00Z", usage: {cpu: 2500000000n, memory: 90}}
- {kind: PodMetrics, metadata: {name: p}, containers: [{usage: {cpu: 300m, memory: 50}}, {usage: {cpu: 200m}}]}
- {kind: PodMetrics, metadata: {name: busy}, containers: [{usage: {cpu: 2}}]}`
	for text, want := range map[string]*plan.Usage{
		objects + metrics: {
			ObservedAt: time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC), Nodes: 1, Pods: 2, UnmeasuredNodes: 1,
			Resources: []plan.ResourceUsage{
				{Resource: "cpu", Unit: "millicores", Allocatable: 8000, Requested: 5000, Used: new(int64(2500))},
				{Resource: "memory", Unit: "bytes", Allocatable: 1000, Requested: 100, Used: new(int64(90))},
				{Resource: "nvidia.com/gpu", Unit: "GPUs", Allocatable: 2, Requested: 1},
			},
			Workloads: []plan.WorkloadUsage{{Namespace: "default", Name: "Job/j", Pods: 1, RequestedMillicores: 4000, UsedMillicores: 500, RequestedBytes: 100, UsedBytes: 50}},
		},
		objects: {Nodes: 2, Pods: 3, Resources: []plan.ResourceUsage{
			{Resource: "cpu", Unit: "millicores", Allocatable: 16000, Requested: 7000},
			{Resource: "memory", Unit: "bytes", Allocatable: 2000, Requested: 100},
			{Resource: "nvidia.com/gpu", Unit: "GPUs", Allocatable: 2, Requested: 1},
		}},
		"{kind: Node, metadata: {name: a}}": nil,
	} {
		snapshot := load(t, text)
		if diff := cmp.Diff(want, snapshot.Usage("", snapshot.SortedNodes(), snapshot.Running())); diff != "" {
			t.Error(diff)
		}
	}
}
