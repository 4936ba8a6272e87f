package lint_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/testing/testkube"
	"example.com/obtain/internal/testing/testshared"
)

// refuses reports whether a finding says that the API server refuses the class.
func refuses(f lint.Finding) bool {
	return slices.Contains([]lint.Rule{lint.UnknownField, lint.InvalidValue, lint.FieldConflict, lint.ScorePartial}, f.Rule) ||
		f.Rule == lint.AutoCreationOff && strings.Contains(f.Message, "schema refuses")
}

// refusalOf returns why the API server refuses a spec, or "" if it does not.
// It fails the test unless lint gives the same verdict.
func refusalOf(t *testing.T, spec any) string {
	t.Helper()
	text, err := json.Marshal(map[string]any{"apiVersion": "cloud.google.com/v1", "kind": "ComputeClass", "metadata": map[string]any{"name": "a"}, "spec": spec})
	if err != nil {
		t.Fatal(err)
	}
	findings, refusal := check(string(text), "").Findings, testkube.Start(t).DryRun(t, text)
	if slices.ContainsFunc(findings, refuses) != (refusal != nil) {
		t.Errorf("%.700s\nserver: %.400v\nlint: %q", text, refusal, brief(findings))
	}
	if refusal == nil {
		return ""
	}
	return refusal.Error()
}

// agree puts each spec to the API server and to lint, and wants a fair share of both verdicts.
func agree(t *testing.T, specs []any) {
	t.Helper()
	refused := 0
	for _, spec := range specs {
		if refusalOf(t, spec) != "" {
			refused++
		}
	}
	t.Logf("the server refused %d of %d", refused, len(specs))
	if refused < len(specs)/5 || refused > len(specs)*4/5 {
		t.Error("that is too one-sided to show much")
	}
}

// property is a node of the published schema.
type property struct {
	Type                               string
	Properties                         map[string]property
	Items, AdditionalProperties        *property
	Required                           []string
	Enum                               []any
	Minimum, Maximum                   *int
	MaxLength, MaxItems, MaxProperties *int
	Validations                        []struct{ Rule, Message string } `json:"x-kubernetes-validations"`
}

// samples suit one or another of the schema's patterns, and narrowly miss others.
var samples = []any{
	"abc", "", "1", "ml", "True", "100ms", "3s", "2.5s", "301s", "86401s", "604801s", "1h2µs", "10%", "1.5Gi", "/a/%e", "net.*", "rdma", "ek",
	"projects/p/zones/z/storagePools/s", "projects/p/locations/l/keyRings/r/cryptoKeys/k",
}

// least returns a small value that the property is likely to accept.
func (p property) least() any {
	switch {
	case len(p.Enum) > 0:
		return p.Enum[len(p.Enum)-1]
	case p.Minimum != nil:
		return *p.Minimum
	case p.Type == "array":
		return []any{p.Items.least()}
	case p.Type == "object":
		fields := map[string]any{}
		for _, name := range p.Required {
			fields[name] = p.Properties[name].least()
		}
		return fields
	}
	return map[string]any{"string": "abc", "integer": 1, "boolean": true}[p.Type]
}

// edges returns values on both sides of each limit of the property, and of
// everything below it.
func (p property) edges() []any {
	values := slices.Concat([]any{p.least()}, p.Enum)
	for _, bound := range []*int{p.Minimum, p.Maximum} {
		if bound != nil {
			values = append(values, *bound-1, *bound, *bound+1)
		}
	}
	if p.Type == "string" && len(p.Enum) == 0 {
		values = append(values, samples...)
	} else {
		values = append(values, "abc")
	}
	for _, bound := range []*int{p.MaxLength, p.MaxItems, p.MaxProperties} {
		for extra := 0; bound != nil && extra < 2; extra++ {
			values = append(values, p.ofLength(*bound+extra))
		}
	}
	if p.Items != nil {
		values = append(values, []any{}, []any{nil})
		for _, item := range p.Items.edges() {
			values = append(values, []any{item})
		}
	}
	if p.Type == "object" {
		values = append(values, map[string]any{}, p.having("other", "abc"), p.having("kube-env", "abc"), p.having("a.b", 1))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		below := p.Properties[name]
		// The defaults repeat the priorities' settings, which are many.
		if _, isPriority := p.Properties["machineType"]; name == "nodeSystemConfig" && !isPriority {
			below.Properties = nil
		}
		for _, value := range below.edges() {
			values = append(values, p.having(name, value))
		}
		if slices.Contains(p.Required, name) {
			values = append(values, p.having(name, nil))
		}
	}
	return values
}

func (p property) having(name string, value any) any {
	fields := p.least().(map[string]any)
	fields[name] = value
	return fields
}

func (p property) ofLength(n int) any {
	switch p.Type {
	case "string":
		return strings.Repeat("1", n)
	case "array":
		return slices.Repeat([]any{p.Items.least()}, n)
	}
	fields := map[string]any{}
	for i := range n {
		fields[fmt.Sprint("k", i)] = "v"
	}
	return fields
}

// publishedSchema reads the CRD that the tests' API server has.
func publishedSchema(t *testing.T) property {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testshared.Dir(t), "crds", "cloud.google.com_computeclasses.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema property }
			}
		}
	}
	if err := yaml.Unmarshal(data, &crd); err != nil {
		t.Fatal(err)
	}
	return crd.Spec.Versions[0].Schema.OpenAPIV3Schema
}

func TestTheAPIServerAgreesAtEveryLimitOfTheSchema(t *testing.T) {
	agree(t, publishedSchema(t).Properties["spec"].edges())
}

// Fields that the schema's rules between fields speak of.
var (
	hardware = strings.Split(`machineFamily: n2d|machineFamily: c3|machineFamily: a3|machineFamily: g4|machineFamily: a4x|machineFamily: a4|`+
		`machineType: c4-standard-8|machineType: c3-highmem-8|machineType: g4-standard-48|machineType: g4-standard-96|machineType: n2d-standard-4|`+
		`machineType: a3-highgpu-1g|machineType: a3-highgpu-8g|machineType: a4-highgpu-8g|nodepools: [a]|podFamily: general-purpose|minCores: 4`, "|")
	ruleFields = strings.Split(`minCores: 0
minMemoryGb: 8
machineFamily: n2d
machineType: null
spot: true
spot: false
flexStart: {enabled: true}
flexStart: {}
priorityScore: 5
allocationStrategy: lowest-cost
capacityCheckWaitTimeSeconds: 60
tpu: {}
gpu: {count: 1}
gpu: {type: nvidia-h100-80gb}
gpu: {type: nvidia-b200}
gpu: {type: nvidia-rtx-pro-6000}
{gpu: {type: nvidia-gb200, topology: 1x72}, placement: {policyName: p}}
{gpu: {topology: 1x72}, placement: {policyName: p}}
gpu: {type: nvidia-gb200, topology: 1x72}
gpuDirect: rdma
{gpuDirect: rdma, acceleratorNetworkProfile: auto}
location: {zones: [a]}
minimumCapacity: {targetNodeCount: 0}
minimumCapacity: {}
reservations: {affinity: Specific, specific: [{name: r}]}
reservations: {affinity: None, specific: []}
storage: {bootDiskType: hyperdisk-balanced, bootDiskProvisionedIops: 3000, bootDiskProvisionedThroughput: 200}
storage: {bootDiskProvisionedIops: 3000, bootDiskProvisionedThroughput: 200}
storage: {bootDiskType: pd-ssd, bootDiskStoragePools: [projects/p/zones/z/storagePools/s]}
nodeSystemConfig: {kubeletConfig: {shutdownGracePeriodSeconds: 30, shutdownGracePeriodCriticalPodsSeconds: 30}}
{spot: true, nodeSystemConfig: {kubeletConfig: {shutdownGracePeriodSeconds: 30, shutdownGracePeriodCriticalPodsSeconds: 31}}}
nodeSystemConfig: {kubeletConfig: {imageGcLowThresholdPercent: 50, imageGcHighThresholdPercent: 51}}
nodeSystemConfig: {kubeletConfig: {imageGcLowThresholdPercent: 50, imageGcHighThresholdPercent: 50}}
nodeSystemConfig: {linuxNodeConfig: {sysctls: {net.ipv4.tcp_congestion_control: bbr}}}
nodeSystemConfig: {linuxNodeConfig: {swapConfig: {bootDiskProfile: {}, dedicatedLocalSsdProfile: {}}}}
nodeSystemConfig: {linuxNodeConfig: {swapConfig: {bootDiskProfile: {swapSizeGib: 1, swapSizePercent: 1}}}}`, "\n")
	specFields = strings.Split(`autopilot: {enabled: true}
{autopilot: {enabled: true}, nodePoolAutoCreation: {enabled: true}}
{autopilot: {enabled: true}, nodePoolAutoCreation: {enabled: true, dynamicBootDiskSize: true}}
nodePoolAutoCreation: {}
minimumCapacity: {targetNodeCount: 1}
nodePoolConfig: {confidentialNodeType: SEV}
nodePoolConfig: {confidentialNodeType: SEV_SNP}
nodePoolConfig: {confidentialNodeType: TDX}
{nodePoolConfig: {confidentialNodeType: TDX}, priorityDefaults: {location: {zones: [a]}}}
{nodePoolConfig: {confidentialNodeType: SEV}, priorityDefaults: {location: {zones: [a]}}}
nodePoolConfig: {confidentialNodeType: CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED}
nodePoolConfig: {imageType: ubuntu_containerd}
nodePoolConfig: {imageType: custom_containerd, customImageConfig: {imageName: a, imageProjectId: b}}
nodePoolConfig: {loggingConfig: {loggingVariantConfig: {variant: MAX_THROUGHPUT}}}
{nodePoolConfig: {workloadType: HIGH_THROUGHPUT}, nodePoolGroup: {name: g}}
priorityDefaults: {nodeSystemConfig: {kubeletConfig: {shutdownGracePeriodSeconds: 0}}}
priorityDefaults: {nodeSystemConfig: {linuxNodeConfig: {sysctls: {net.ipv4.tcp_congestion_control: bbr}}}}`, "\n")
)

func TestTheAPIServerAgreesOnRandomMixesOfFields(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	mix := func(into map[string]any, fields []string, n int) map[string]any {
		for range n {
			var more map[string]any
			if err := yaml.Unmarshal([]byte(fields[random.IntN(len(fields))]), &more); err != nil {
				t.Fatal(err)
			}
			maps.Copy(into, more)
		}
		return into
	}
	specs := make([]any, 1500)
	for i := range specs {
		priorities := make([]any, 1+random.IntN(4)/3)
		for j := range priorities {
			priorities[j] = mix(mix(map[string]any{}, hardware, 1), ruleFields, random.IntN(3))
		}
		specs[i] = mix(map[string]any{"priorities": priorities}, specFields, random.IntN(3))
	}
	agree(t, specs)
}
