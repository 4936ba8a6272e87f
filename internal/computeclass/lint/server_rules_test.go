package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// celRule is one of the CRD's CEL rules, as the API server names it in a refusal.
type celRule struct{ path, message string }

// celRules lists the rules at and below the property. It leaves out those that
// compare a class with its stored version, which lint never sees.
func (p property) celRules(path string) []celRule {
	var rules []celRule
	for _, v := range p.Validations {
		if !strings.Contains(v.Rule, "oldSelf") {
			rules = append(rules, celRule{strings.TrimPrefix(path, "."), v.Message})
		}
	}
	for name, below := range p.Properties {
		rules = append(rules, below.celRules(path+"."+name)...)
	}
	if p.Items != nil {
		rules = append(rules, p.Items.celRules(path+"[0]")...)
	}
	if p.AdditionalProperties != nil {
		rules = append(rules, p.AdditionalProperties.celRules(path+"[key]")...)
	}
	return rules
}

// boundary is a spec with a gap, %s, and a way to fill it on each side of one rule.
type boundary struct{ spec, refused, accepted string }

// within puts the specs of some boundaries into the gap of each outer spec.
func within(boundaries []boundary, outers ...string) []boundary {
	var all []boundary
	for _, outer := range outers {
		for _, b := range boundaries {
			all = append(all, boundary{fmt.Sprintf(outer, b.spec), b.refused, b.accepted})
		}
	}
	return all
}

func confidential(technology string) string {
	return "nodePoolConfig: {confidentialNodeType: " + technology + "}, priorities: [{%s}]"
}

var boundaries = slices.Concat(
	[]boundary{
		{"autopilot: {enabled: true}, nodePoolAutoCreation: {enabled: %s}", "false", "true"},
		{"autopilot: {enabled: %s}, nodePoolAutoCreation: {enabled: true}, priorities: [{podFamily: general-purpose}]", "false", "true"},
		{"nodePoolConfig: {workloadType: HIGH_THROUGHPUT}, %s", "", "nodePoolGroup: {name: g}"},
		{"priorities: [{machineFamily: n2, priorityScore: 1}, {machineFamily: e2, %s}]", "", "priorityScore: 2"},
		{"priorities: [{spot: %s}], priorityDefaults: {nodeSystemConfig: {kubeletConfig: {shutdownGracePeriodSeconds: 30}}}", "false", "true"},
		{"minimumCapacity: {targetNodeCount: 1}, priorities: [{%s}]", n2, c4},
	},
	within([]boundary{
		{"priorities: [{%s}]", "nodepools: [a]", n2},
		{"nodePoolConfig: {imageType: %s}", "ubuntu_containerd", "cos_containerd"},
		{"nodePoolConfig: {loggingConfig: {loggingVariantConfig: {variant: %s}}}", "MAX_THROUGHPUT", "DEFAULT"},
		{"priorityDefaults: {nodeSystemConfig: {linuxNodeConfig: {sysctls: {%s}}}}", "net.ipv4.tcp_congestion_control: bbr", "vm.swappiness: 1"},
		{"priorities: [{nodeSystemConfig: {linuxNodeConfig: {sysctls: {%s}}}}]", "net.ipv4.tcp_congestion_control: bbr", "vm.swappiness: 1"},
	}, "autopilot: {enabled: true}, nodePoolAutoCreation: {enabled: true}, %s"),
	within([]boundary{{"%s", "minCores: 4", n2}}, confidential("CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED")),
	within([]boundary{{"%s", "machineFamily: c2d", n2d}}, confidential("SEV_SNP")),
	within([]boundary{
		{"%s", n2, n2d},
		{"machineType: %s", "g4-standard-96", "g4-standard-48"},
		{"machineType: g4-standard-48, gpu: {}, %s", "", "location: {zones: [a]}"},
	}, confidential("SEV")),
	within([]boundary{
		{"machineType: %s", "c3-highmem-8", "c3-standard-8"},
		{"machineFamily: c3, location: {zones: [a]}, gpu: {type: %s}", "nvidia-b200", "nvidia-h100-80gb"},
		{"machineFamily: c4, location: {zones: [a]}, gpu: {type: %s}", "nvidia-b200", "nvidia-h100-80gb"},
		{"machineFamily: a3, location: {zones: [a]}, gpu: {type: %s}", "nvidia-b200", "nvidia-h100-80gb"},
		{"machineFamily: a4, location: {zones: [a]}, gpu: {type: %s}", "nvidia-h100-80gb", "nvidia-b200"},
	}, confidential("TDX")),
	within([]boundary{
		{"imageType: custom_containerd, %s", "", "customImageConfig: {imageName: a, imageProjectId: b}"},
		{"imageType: %s, customImageConfig: {imageName: a, imageProjectId: b}", "cos_containerd", "custom_containerd"},
		{"nodeDrainConfig: {graceTerminationDuration: %s}", "-1s", "0s"},
		{"nodeDrainConfig: {graceTerminationDuration: %s}", "86401s", "86400s"},
		{"nodeDrainConfig: {pdbTimeoutDuration: %s}", "-1s", "0s"},
		{"nodeDrainConfig: {pdbTimeoutDuration: %s}", "604801s", "604800s"},
	}, "nodePoolConfig: {%s}"),
	within([]boundary{
		{"nodepools: [a], %s", "spot: false", "priorityScore: 1"},
		{c4 + ", %s", "machineFamily: c4", ""},
		{c4 + ", %s", "minCores: 0", ""},
		{"machineFamily: %s", "ek", "e2"},
		{"machineType: %s", "ek-standard-8", "e2-standard-8"},
		{"flexStart: {enabled: true}, spot: %s", "true", "false"},
		{"capacityCheckWaitTimeSeconds: 60, flexStart: {enabled: %s}", "false", "true"},
		{"nodeSystemConfig: {kubeletConfig: {shutdownGracePeriodSeconds: 30}}, spot: %s", "false", "true"},
		{"gpu: {type: nvidia-gb200, topology: 1x72}, %s", "", "placement: {policyName: p}"},
		{"gpuDirect: rdma, %s", "", "acceleratorNetworkProfile: auto"},
		{"gpuDirect: %s, acceleratorNetworkProfile: auto", "tcpx", "rdma"},
		{"acceleratorNetworkProfile: %s", "a-", "a-1"},
		{"minimumCapacity: {targetNodeCount: 1}, %s", n2, c4},
		{"reservations: {affinity: %s, specific: [{name: r}]}", "None", "Specific"},
		{"reservations: {affinity: %s}", "Specific", "None"},
		{"storage: {bootDiskStoragePools: [projects/p/zones/z/storagePools/s], bootDiskType: %s}", "pd-ssd", "hyperdisk-balanced"},
		{"storage: {bootDiskType: hyperdisk-balanced, bootDiskProvisionedIops: 3000, %s}", "", "bootDiskProvisionedThroughput: 200"},
	}, "priorities: [{%s}]"),
	within([]boundary{
		{"%s: v", "a.b", "a_b"},
		{"%s: v", "kube-env", "my-env"},
		{"k: %s", strings.Repeat("v", 32769), strings.Repeat("v", 32768)},
	}, "nodePoolConfig: {instanceMetadata: {%s}}", "priorities: [{instanceMetadata: {%s}}]"),
	within([]boundary{
		{"kubeletConfig: {imageGcLowThresholdPercent: 50, imageGcHighThresholdPercent: %s}", "50", "51"},
		{"kubeletConfig: {imageGcHighThresholdPercent: %s}", "80", "81"},
		{"kubeletConfig: {shutdownGracePeriodSeconds: 30, shutdownGracePeriodCriticalPodsSeconds: %s}", "31", "30"},
		{"kubeletConfig: {containerLogMonitorInterval: %s}", "2.9s", "3s"},
		{"kubeletConfig: {containerLogMonitorInterval: %s}", "301s", "300s"},
		{"linuxNodeConfig: {swapConfig: {bootDiskProfile: {}, %s}}", "dedicatedLocalSsdProfile: {}", ""},
		{"linuxNodeConfig: {swapConfig: {bootDiskProfile: {swapSizeGib: 1, %s}}}", "swapSizePercent: 1", ""},
		{"linuxNodeConfig: {swapConfig: {ephemeralLocalSsdProfile: {swapSizeGib: 1, %s}}}", "swapSizePercent: 1", ""},
	}, "priorities: [{spot: true, nodeSystemConfig: {%s}}]", "priorityDefaults: {nodeSystemConfig: {%s}}"),
)

// A rule counts as covered by a spec that breaks no other, since lint might be
// refusing only the other one. A rule that the CRD gains has no such spec.
func TestTheAPIServerAgreesOnBothSidesOfEachCELRule(t *testing.T) {
	rules := publishedSchema(t).celRules("")
	refusalWith := func(b boundary, filling string) string {
		var spec any
		if err := yaml.Unmarshal(fmt.Appendf(nil, "{"+b.spec+"}", filling), &spec); err != nil {
			t.Fatalf("%s: %v", b.spec, err)
		}
		return refusalOf(t, spec)
	}
	covered := map[celRule]bool{}
	for _, b := range boundaries {
		if refusal := refusalWith(b, b.accepted); refusal != "" {
			t.Errorf("%s is refused with %.40q: %.400s", b.spec, b.accepted, refusal)
		}
		refusal := refusalWith(b, b.refused)
		broken := slices.DeleteFunc(slices.Clone(rules), func(r celRule) bool {
			return !strings.Contains(refusal, r.path+": ") || !strings.Contains(refusal, r.message)
		})
		if len(broken) != 1 {
			t.Errorf("%s with %.40q breaks %d rules, want 1: %.400s", b.spec, b.refused, len(broken), refusal)
			continue
		}
		covered[broken[0]] = true
	}
	for _, rule := range rules {
		if !covered[rule] {
			t.Errorf("no boundary covers the rule of %s: %s", rule.path, rule.message)
		}
	}
	t.Logf("%d of %d rules are covered", len(covered), len(rules))
}
