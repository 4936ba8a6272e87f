package lint_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

const header = "apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {name: example}\n"

// class is a class with auto-creation on and these priorities, from line 7 on.
func class(priorities ...string) string {
	return header + "spec:\n  nodePoolAutoCreation: {enabled: true}\n  priorities:\n  - {" + strings.Join(priorities, "}\n  - {") + "}\n"
}

// deployment runs pods of the class, with more fields in their spec.
func deployment(replicas int, requests, more string) string {
	return fmt.Sprintf(`---
{kind: Deployment, metadata: {name: app}, spec: {replicas: %d, template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: example}, containers: [{resources: {requests: {%s}}}], %s}}}}
`, replicas, requests, more)
}

// requiring is a node affinity with a term for each expression.
func requiring(expressions ...string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" +
		strings.Join(expressions, "]}, {matchExpressions: [") + "]}]}}}"
}

func mounting(claimSpec string) string {
	return deployment(1, "", "volumes: [{persistentVolumeClaim: {claimName: data}}]") +
		"---\n{kind: PersistentVolumeClaim, metadata: {name: data, namespace: default}, spec: {" + claimSpec + "}}\n"
}

func storageClass(parameters string) string {
	return "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s}, provisioner: pd.csi.storage.gke.io, parameters: {" + parameters + "}}\n"
}

func check(text string, version computeclass.Version) lint.Result {
	return lint.Check(kubefile.Parse("f.yaml", []byte(text)), lint.Options{GKEVersion: version})
}

func brief(findings []lint.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, strings.TrimPrefix(f.Path, "spec.")))
	}
	return lines
}

const (
	n2    = "machineFamily: n2"
	n2d   = "machineFamily: n2d"
	c4    = "machineType: c4-standard-8"
	l4    = "gpu: {type: nvidia-l4, count: 1}"
	t4    = "gpu: {type: nvidia-tesla-t4, count: 1}"
	h200  = "machineType: a3-ultragpu-8g"
	b200  = "machineType: a4-highgpu-8g"
	spot  = ", spot: true"
	flex  = ", flexStart: {enabled: true}"
	named = ", reservations: {affinity: Specific, specific: [{name: r}]}"
)

var cases = map[string]struct {
	text    string
	version computeclass.Version
	want    []string
	// says is part of the first finding's message.
	says string
}{
	"three faults of a GPU class are each named by their field": {
		text: class(l4+named+", location: {zones: [us-central1-a]}", l4+spot+flex, t4) + "  whenUnsatisfiable: ScaleUpAnyway\n",
		want: []string{"error reservation-location priorities[0].location.zones", "error field-conflict priorities[1].flexStart", "warning scale-up-anyway-accelerator whenUnsatisfiable"},
	},
	"with no auto-creation and no pools on Standard nothing can scale": {
		text: strings.Replace(class(n2, n2d), "enabled: true", "enabled: false", 1) + "\n---\n{kind: Node, metadata: {name: gke-prod-a}}",
		want: []string{"warning auto-creation-off nodePoolAutoCreation"}, says: "nothing can scale",
	},
	"Autopilot's nodes show that pools are always created": {
		text: strings.Replace(class(n2, n2d), "enabled: true", "enabled: false", 1) + "\n---\n{kind: Node, metadata: {name: gk3-prod-a}}",
	},
	"and so does its Config Connector object": {
		text: strings.Replace(class(n2, n2d), "enabled: true", "enabled: false", 1) + "\n---\n{kind: ContainerCluster, spec: {enableAutopilot: true}}",
	},
	"with no auto-creation and an unknown mode, the warning holds for both": {
		text: header + "spec: {priorities: [{machineFamily: n2}, {machineFamily: n2d}, {machineFamily: e2}]}",
		want: []string{"warning auto-creation-off nodePoolAutoCreation"}, says: "matters only on a Standard cluster",
	},
	"a node of the class shows that it has a pool": {
		text: header + "spec: {priorities: [{machineFamily: n2}, {machineFamily: e2}]}\n---\n{kind: Node, metadata: {labels: {cloud.google.com/compute-class: example}}}",
	},
	"two GPU models on one family are a fallback": {text: class(t4, "gpu: {type: nvidia-tesla-v100, count: 1}")},
	"a floor that the pod does not fit is none": {
		text: class("machineType: n2d-standard-32"+spot, "machineType: n2-standard-4") + deployment(1, "cpu: 20", ""),
		want: []string{"warning no-on-demand-floor priorities"}, says: "no On-Demand priority can hold a pod of Deployment/app",
	},
	"the order of zones and a default written out make no other priority": {
		text: class(n2+", location: {zones: [us-east1-b, us-east1-c]}", n2+", location: {zones: [us-east1-c, us-east1-b]}", n2d, n2d+", minCores: 0, flexStart: {enabled: false}"),
		want: []string{"warning duplicate-priority priorities[1]", "warning duplicate-priority priorities[3]"},
	},
	"a location policy keeps the default zone": {
		text: class(n2, n2d+", location: {locationPolicy: ANY}") + "  priorityDefaults: {location: {zones: [us-east1-b]}}\n",
		want: []string{"warning no-fallback priorityDefaults.location.zones"},
	},
	"zone types merge with default zones": {
		text: class(n2, n2d+", location: {zoneTypes: [STANDARD]}") + "  priorityDefaults: {location: {zones: [us-east1-b, us-east1-c]}}\n",
		want: []string{"error location-conflict priorities[1].location"},
	},
	"default zone types clash with a named reservation": {
		text: class(n2+named, n2d) + "  priorityDefaults: {location: {zoneTypes: [STANDARD]}}\n",
		want: []string{"error reservation-location priorityDefaults.location.zoneTypes"},
	},
	"zone types need their version": {
		text: class(n2, n2d+", location: {zoneTypes: [STANDARD]}"), version: "1.34", want: []string{"error gke-version priorities[1].location.zoneTypes"},
	},
	"zones beside zone types": {
		text: class(n2, n2d+", location: {zones: [us-east1-b], zoneTypes: [AI]}"), want: []string{"error location-conflict priorities[1].location.zoneTypes"},
	},
	"zones of two regions": {
		text: class(n2+", location: {zones: [us-east1-b]}", n2d+", location: {zones: [europe-west4-a]}"),
		want: []string{"warning location-conflict priorities[1].location.zones"},
	},
	"a pod may not also require Spot": {
		text: class(n2, n2d) + deployment(1, "", requiring("{key: cloud.google.com/gke-spot, operator: Exists}")),
		want: []string{"warning pod-mismatch metadata.name"}, says: "cloud.google.com/gke-spot",
	},
	"an Arm pod on x86 priorities": {
		text: class(n2, n2d) + deployment(1, "", requiring("{key: kubernetes.io/arch, operator: In, values: [arm64]}")),
		want: []string{"warning pod-mismatch priorities"}, says: "runs only on arm64",
	},
	"unless another term takes any node": {
		text: class(n2, n2d) + deployment(1, "", requiring("{key: kubernetes.io/arch, operator: In, values: [arm64]}", "{key: a, operator: DoesNotExist}")),
	},
	"a pod in a zone that the class lacks": {
		text: class(n2, n2d) + "  priorityDefaults: {location: {zones: [us-east1-b, us-east1-c]}}\n" +
			deployment(1, "", requiring("{key: topology.kubernetes.io/zone, operator: In, values: [us-east1-d]}")),
		want: []string{"warning pod-mismatch priorities"}, says: "runs only in us-east1-d",
	},
	"a pod that does not tolerate the class's taint": {
		text: class(n2, n2d) + "  nodePoolConfig: {taints: [{key: team, value: web, effect: NoSchedule}]}\n" + deployment(1, "", "tolerations: [{key: team, value: data}]"),
		want: []string{"warning pod-mismatch nodePoolConfig.taints"},
	},
	"and one that does": {
		text: class(n2, n2d) + "  nodePoolConfig: {taints: [{key: team, value: web, effect: NoSchedule}]}\n" + deployment(1, "", "tolerations: [{key: team, value: web}]"),
	},
	"a pd-balanced volume rules out c4": {
		text: class(n2, c4) + mounting("storageClassName: s") + storageClass("type: pd-balanced"),
		want: []string{"error disk-generation-mix priorities[1].machineType"}, says: "c4-standard-8 cannot attach pd-balanced",
	},
	"dynamic-rwo allows c4 on a GKE that has it": {text: class(n2, c4) + mounting("storageClassName: dynamic-rwo"), version: "1.35.3-gke.1290000"},
	"dynamic-rwo does not on the build before": {
		text: class(n2, c4) + mounting("storageClassName: dynamic-rwo"), version: "1.35.3-gke.1289999",
		want: []string{"warning disk-generation-mix priorities[1].machineType", "error gke-version storageClassName"},
	},
	"type dynamic without the topology does not either": {
		text: class(n2, c4) + mounting("storageClassName: s") + storageClass("type: dynamic"), want: []string{"warning disk-generation-mix priorities[1].machineType"},
	},
	"a third generation takes both kinds of disk": {text: class(n2, "machineFamily: c3") + mounting("storageClassName: standard-rwo")},
	"generations may mix when there is no volume": {text: class(n2, c4) + deployment(1, "cpu: 1", "")},
	"a file share is no disk": {
		text: class(n2, c4) + mounting("storageClassName: s") + "---\n{kind: StorageClass, metadata: {name: s}, provisioner: filestore.csi.storage.gke.io}",
	},
	"an assumed default StorageClass only warns": {
		text: class(n2, c4) + mounting(""), want: []string{"warning disk-generation-mix priorities[1].machineType"}, says: "standard-rwo",
	},
	"a claim that no workload mounts only warns": {
		text: class(n2, c4) + "---\n{kind: PersistentVolumeClaim, metadata: {name: d}, spec: {storageClassName: premium-rwo}}",
		want: []string{"warning disk-generation-mix priorities[1].machineType"},
	},
	"Hyperdisk Extreme needs a large c3, and no n4": {
		text: class("machineFamily: c3", "machineFamily: n4") + mounting("storageClassName: s") + storageClass("type: hyperdisk-extreme"),
		want: []string{"warning hyperdisk-incompatible priorities[0].machineFamily", "error hyperdisk-incompatible priorities[1].machineFamily"}, says: "-88",
	},
	"a gap in the catalog's disk table is no error": {
		text: class(h200+flex, "machineFamily: n4d") + mounting("storageClassName: s") + storageClass("type: hyperdisk-ml"),
		want: []string{"warning hyperdisk-incompatible priorities[0].machineType", "warning hyperdisk-incompatible priorities[1].machineFamily"},
	},
	"a namespace's default class gets its workloads": {
		text: class("machineType: n2-standard-2", "machineType: e2-standard-2") +
			"---\n{kind: Namespace, metadata: {name: ns, labels: {cloud.google.com/default-compute-class: example}}}\n---\n" +
			"{kind: CronJob, metadata: {name: j, namespace: ns}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{resources: {limits: {cpu: 4}}}]}}}}}}",
		want: []string{"error pod-too-large priorities"}, says: "CronJob/j",
	},
	"every kind that can be planned is reviewed": {
		text: class("machineType: n2-standard-2", "machineType: e2-standard-2") + `---
{kind: PyTorchJob, metadata: {name: j}, spec: {pytorchReplicaSpecs: {Worker: {template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: example}, containers: [{resources: {limits: {cpu: 4}}}]}}}}}}`,
		want: []string{"error pod-too-large priorities"}, says: "PyTorchJob/j",
	},
	"required affinity selects a class too": {
		text: class("machineType: n2-standard-2", "machineType: e2-standard-2") + `---
{kind: Pod, spec: {containers: [{resources: {requests: {memory: 7Gi}}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
  {nodeSelectorTerms: [{matchExpressions: [{key: cloud.google.com/compute-class, operator: In, values: [other, example]}]}]}}}}}`,
		want: []string{"warning pod-mismatch metadata.name", "warning pod-too-large priorities"},
	},
	"small pods are advised smaller shapes": {
		text: class(n2+", minCores: 64", n2d+", minCores: 64") + deployment(20, "cpu: 4", ""),
		want: []string{"warning large-shape priorities[0].machineFamily"}, says: "the pods fit smaller nodes",
	},
	"a large pod is not": {
		text: class(n2+", minCores: 64", n2d+", minCores: 64") + deployment(1, "cpu: 48", ""),
		want: []string{"info large-shape priorities[0].machineFamily"}, says: "keep the size",
	},
	"32 vCPUs is not large":            {text: class("machineType: n2-standard-32", "machineType: n2d-standard-64")},
	"a custom type has its size":       {text: class("machineType: n2-custom-48-49152", n2d+", minCores: 48"), want: []string{"warning large-shape priorities[0].machineType"}},
	"Flex-Start is the floor of H200s": {text: class(h200+spot, b200+flex)},
	"so is a reservation":              {text: class(h200+named, b200+spot)},
	"Spot alone is not": {
		text: class(h200+spot, b200+spot), want: []string{"warning no-on-demand-floor priorities"}, says: "not sold On-Demand",
	},
	"Flex-Start is no floor where On-Demand is sold": {text: class(l4+spot, t4+flex), want: []string{"warning no-on-demand-floor priorities"}},
	"one zone in the defaults is one zone": {
		text: class(n2, n2d) + "  priorityDefaults: {location: {zones: [us-east1-b]}}\n", want: []string{"warning no-fallback priorityDefaults.location.zones"},
	},
	"a GPU and its machine type are one family": {text: class(l4, "machineType: g2-standard-24"), want: []string{"warning no-fallback priorities"}, says: "another accelerator"},
	"default zones reach a specific reservation": {
		text: class(n2+named, n2d) + "  priorityDefaults: {location: {zones: [us-east1-b, us-east1-c]}}\n", want: []string{"error reservation-location priorityDefaults.location.zones"},
	},
	"a location policy may stand beside a reservation": {text: class(n2+named+", location: {locationPolicy: BALANCED}", n2d)},
	"four families come to 196 configurations":         {text: class("machineFamily: n4", "machineFamily: c3", n2, "machineFamily: e2")},
	"three more types pass 200": {
		text: class("machineFamily: n4", "machineFamily: c3", n2, "machineFamily: e2", c4, c4+"0", "machineType: c2-standard-8"),
		want: []string{"warning priority-starvation priorities", "warning unknown-hardware priorities[5].machineType"}, says: "about 202",
	},
	"ten rules are not too many": {text: class(append(sizes("n2-standard", 2, 4, 8, 16, 32), sizes("e2-standard", 2, 4, 8, 16, 32)...)...)},
	"eleven are": {
		text: class(append(sizes("n2-standard", 2, 4, 8, 16, 32, 48), sizes("e2-standard", 2, 4, 8, 16, 32)...)...),
		want: []string{"warning priority-starvation priorities"}, says: "11 priorities",
	},
	"with scores, position is not preference": {
		text: class(n2+spot+", priorityScore: 1", n2+", priorityScore: 9", n2d+", spot: false, priorityScore: 5"), want: []string{"warning spot-unset priorities[1].spot"},
	},
	"rules that differ in any field are no duplicates": {text: class(n2, n2+", allocationStrategy: lowest-cost", n2d)},
	"pods pinned to x86 need no Arm toleration": {
		text: class("machineFamily: n4a", "machineFamily: n4") + strings.Replace(deployment(1, "", ""), "example}", "example, kubernetes.io/arch: amd64}", 1),
	},
	"an invented field is told apart from a typo": {
		text: class(n2, n2d) + "  allowedNamespaces: [a]\n", want: []string{"error unknown-field allowedNamespaces"}, says: "no field limits a class to namespaces",
	},
	"a field in the wrong place is sent to the right one": {
		text: class(n2+", zones: [a]", n2d), want: []string{"error unknown-field priorities[0].zones"}, says: `under "location"`,
	},
	"letter case matters, as it does to the API server": {
		text: class(n2+", Spot: true", n2d), want: []string{"error unknown-field priorities[0].Spot"}, says: `did you mean "spot"`,
	},
	"a silenced flood of unknown fields hides no other error": {
		text: strings.Replace(class(n2+", maxPodsPerNode: 1", n2d), "example}\nspec:\n", "example, annotations: {obtain/ignore-unknown-field: newer GKE}}\nspec:\n"+junk(60), 1),
		want: []string{"error invalid-value priorities[0].maxPodsPerNode"},
	},
	"a JobSet and a RayJob have pods too": {
		text: class("machineType: n2-standard-2", "machineType: e2-standard-2") + `---
{kind: JobSet, metadata: {name: j}, spec: {replicatedJobs: [{template: {spec: {template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: example}, containers: [{resources: {requests: {cpu: 1}}}], volumes: [{ephemeral: {volumeClaimTemplate: {spec: {storageClassName: hyperdisk-ml}}}}]}}}}}]}}
---
{kind: RayJob, metadata: {name: r}, spec: {rayClusterSpec: {workerGroupSpecs: [{template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: example}, containers: [{resources: {requests: {cpu: 3, memory: 1e999999999}}}]}}}]}}}`,
		want: []string{"error pod-too-large priorities", "warning hyperdisk-incompatible priorities[0].machineType", "warning hyperdisk-incompatible priorities[1].machineType"}, says: "RayJob/r",
	},
	"a key given twice would lose a value": {text: class(n2 + ", " + n2d), want: []string{"error invalid-value priorities[0].machineFamily"}},
	"a class in an invented API group does not pass unseen": {
		text: strings.Replace(class(n2, n2d), "cloud.google.com", "autopilot.gke.io", 1), want: []string{"error invalid-value apiVersion"},
	},
	"another product's ComputeClass is not judged": {text: strings.Replace(class(n2), "cloud.google.com", "example.org", 1)},
	"a broken document hides nothing":              {text: "a: [\n---\n" + class(n2), want: []string{"error unreadable ", "warning no-fallback priorities"}},
	"a quota's expression is checked like its labels": {
		text: `{apiVersion: autoscaling.x-k8s.io/v1beta1, kind: CapacityQuota, metadata: {name: q},
  spec: {selector: {matchExpressions: [{key: beta.kubernetes.io/instance-type, operator: Exists}]}, limits: {resources: {cpu: 500m, memory: 2Ti}}}}`,
		version: "1.36.1",
		want:    []string{"error gke-version kind", "error invalid-value limits.resources.cpu", "error capacity-quota-instance-type selector.matchExpressions[0].key"},
	},
	"protection must outlast the gap between windows": {
		text: weekend(5), want: []string{"warning workload-class-never-protects disruptionPolicy.maxNonDisruptionDurationDays"}, says: "6 or more",
	},
	"six days span a working week": {text: weekend(6)},
	"a class that breaks a guardrail is ignored": {
		text: weekend(6) + "---\n{kind: WorkloadClassGuardrail, spec: {constraints: {disruption: {maxNonDisruptionDurationDays: 30, allowedDisruptionDays: [Saturday]}}}}",
		want: []string{"error workload-class-never-protects disruptionPolicy.allowedDisruptionWindows[0].daysOfWeek[1]"},
	},
}

func junk(fields int) string {
	var text strings.Builder
	for i := range fields {
		fmt.Fprintf(&text, "  junk%d: 1\n", i)
	}
	return text.String()
}

func sizes(series string, vcpus ...int) (rules []string) {
	for _, n := range vcpus {
		rules = append(rules, fmt.Sprintf("machineType: %s-%d", series, n))
	}
	return rules
}

func weekend(days int) string {
	return fmt.Sprintf(`{apiVersion: workloads.gke.io/v1, kind: WorkloadClass, metadata: {name: w}, spec: {disruptionPolicy: {maxNonDisruptionDurationDays: %d,
  allowedDisruptionWindows: [{daysOfWeek: [Saturday, Sunday], startTime: "22:00", endTime: "04:00"}]}}}
`, days)
}

func TestRules(t *testing.T) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			findings := check(test.text, test.version).Findings
			if diff := cmp.Diff(test.want, brief(findings)); diff != "" {
				t.Fatalf("%s\n%+v", diff, findings)
			}
			if test.says != "" && !strings.Contains(findings[0].Message, test.says) {
				t.Errorf("%q does not say %q", findings[0].Message, test.says)
			}
		})
	}
}

func TestAnAnnotationSilencesOneRuleOnOneObject(t *testing.T) {
	silenced := strings.Replace(class(n2+spot), "{name: example}", "{name: quiet, annotations: {obtain/ignore-no-fallback: licensed}}", 1)
	got := check(silenced+"---\n"+class(n2), "")
	for _, findings := range [][]lint.Finding{got.Findings, got.Silenced} {
		for i := range findings {
			findings[i].Message = ""
		}
	}
	want := lint.Result{
		Classes: 2,
		Findings: []lint.Finding{
			{Rule: lint.NoOnDemandFloor, Severity: lint.Warning, Class: "quiet", File: "f.yaml", Line: 6, Path: "spec.priorities"},
			{Rule: lint.NoFallback, Severity: lint.Warning, Class: "example", File: "f.yaml", Line: 14, Path: "spec.priorities", Aspect: lint.OneFamily},
		},
		Silenced: []lint.Finding{
			{Rule: lint.NoFallback, Severity: lint.Warning, Class: "quiet", File: "f.yaml", Line: 6, Path: "spec.priorities", Aspect: lint.OneFamily, SilencedFor: "licensed"},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzCheck(f *testing.F) {
	for _, test := range cases {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		review := lint.NewReview(kubefile.Parse("f", []byte(text)), lint.Options{GKEVersion: "1.35"})
		result, err := review.Live("us-central1", answering)
		if _, unfit := json.Marshal(result.SARIF()); err != nil || unfit != nil {
			t.Fatal(err, unfit)
		}
		for _, finding := range result.Findings {
			if finding.Rule.Summary() == "" || finding.Message == "" || finding.Line == 0 && finding.Rule != lint.Unreadable {
				t.Fatalf("incomplete finding %+v", finding)
			}
		}
	})
}

// BenchmarkLint sets reading and linting classes against parsing them alone.
func BenchmarkLint(b *testing.B) {
	families := []string{"n2", "n2d", "c3", "n4", "e2", "c4a", "t2d"}
	for _, classes := range []int{1000, 10000, 100000} {
		var text bytes.Buffer
		for i := range classes {
			fmt.Fprintf(&text, "---\napiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata:\n  name: class-%d\nspec:\n  nodePoolAutoCreation:\n    enabled: true\n  priorities:\n", i)
			for j := range 1 + i%6 {
				fmt.Fprintf(&text, "  - machineFamily: %s\n    minCores: %d\n    spot: %t\n", families[(i+j*j)%7], 2<<(i%5), j == 0)
			}
		}
		b.Run(fmt.Sprint(classes, "/parse"), func(b *testing.B) {
			for b.Loop() {
				for decoder := yaml.NewDecoder(bytes.NewReader(text.Bytes())); decoder.Decode(new(any)) == nil; {
					continue
				}
			}
		})
		b.Run(fmt.Sprint(classes, "/read-and-lint"), func(b *testing.B) {
			for b.Loop() {
				if got := lint.Check(kubefile.Parse("f", text.Bytes()), lint.Options{}).Classes; got != classes {
					b.Fatalf("linted %d classes", got)
				}
			}
		})
	}
}
