package lint

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// This file has the CRD's CEL rules between fields, in Go. Like those, they ask
// whether a field is set, so "minCores: 0" counts. A test holds each to a real
// API server.

func (n *notes) conflictIf(broken bool, at place, format string, args ...any) {
	if broken {
		n.refuse(FieldConflict, at, format, args...)
	}
}

func onlyOne(keys ...string) func(*notes, place) {
	return func(n *notes, v place) {
		set := lo.CountBy(keys, func(key string) bool { return v.has(key) })
		n.conflictIf(set > 1, v, "set only one of %s", catalog.Either(keys, strings.Clone))
	}
}

func specificReservations(n *notes, v place) {
	named, specific := len(v.at("specific").items()) > 0, v.Get("affinity").Text() == computeclass.AffinitySpecific
	n.conflictIf(named && !specific, v.at("affinity"), "reservations named under specific need affinity: Specific")
	n.conflictIf(specific && !named, v.at("specific"), "affinity: Specific needs at least one reservation under specific")
}

func bootDiskOptions(n *notes, v place) {
	hyperdisk := v.Get("bootDiskType").Text() == "hyperdisk-balanced"
	iops, throughput := v.has("bootDiskProvisionedIops"), v.has("bootDiskProvisionedThroughput")
	n.conflictIf(v.has("bootDiskStoragePools") && v.has("bootDiskType") && !hyperdisk, v, "bootDiskStoragePools needs bootDiskType: hyperdisk-balanced, or no type")
	n.conflictIf((iops || throughput) && (iops != throughput || !hyperdisk), v,
		"bootDiskProvisionedIops and bootDiskProvisionedThroughput go together, and with bootDiskType: hyperdisk-balanced")
}

func customImage(n *notes, v place) {
	custom := v.Get("imageType").Text() == "custom_containerd"
	n.conflictIf(custom != v.has("customImageConfig"), v.at("imageType"), "imageType: custom_containerd and customImageConfig each need the other")
}

func kubeletOrder(n *notes, v place) {
	const defaultLow = 80
	high, low := v.at("imageGcHighThresholdPercent"), v.at("imageGcLowThresholdPercent").number(defaultLow)
	n.conflictIf(high.Exists() && high.number(0) <= low, high, "this must be above imageGcLowThresholdPercent, which is %d", low)
	critical := v.at("shutdownGracePeriodCriticalPodsSeconds")
	n.conflictIf(critical.Exists() && critical.number(0) > v.at("shutdownGracePeriodSeconds").number(-1), critical,
		"this needs a shutdownGracePeriodSeconds that is at least as long")
}

func (k *classCheck) crossFields() {
	for _, p := range k.priorities {
		k.priorityConflicts(p)
	}
	if lo.FromPtr(k.Spec.PriorityDefaults).NodeSystemConfig != nil {
		grace := shutdownGrace(k.spec.at("priorityDefaults"))
		k.conflictIf(grace.Exists() && !k.every(priority.IsSpot), grace, "as a default, shutdownGracePeriodSeconds needs every priority to be Spot")
	}
	if k.Spec.Autopilot.On() {
		k.autopilotConflicts()
	}
	if k.pool.WorkloadType == "HIGH_THROUGHPUT" && k.Spec.NodePoolGroup == nil {
		k.refuse(FieldConflict, k.spec.at("nodePoolConfig", "workloadType"), "HIGH_THROUGHPUT needs a nodePoolGroup")
	}
	if k.spec.has("nodePoolConfig", "confidentialNodeType") {
		k.confidentialConflicts(k.pool.ConfidentialNodeType)
	}
}

func shutdownGrace(v place) place {
	return v.at("nodeSystemConfig", "kubeletConfig", "shutdownGracePeriodSeconds")
}

func (k *classCheck) priorityConflicts(p priority) {
	var set []string
	for key, value := range p.place.Fields() {
		if value.Exists() {
			set = append(set, key)
		}
	}
	has := func(key string) bool { return slices.Contains(set, key) }
	// refuseIf refuses a field, if it is set, under a condition.
	refuseIf := func(key string, broken bool, message string) {
		if broken && has(key) {
			k.refuse(FieldConflict, p.place.at(key), "%s %s", key, message)
		}
	}
	for _, key := range set {
		refuseIf(key, has("nodepools") && key != "nodepools" && key != "priorityScore" && key != "allocationStrategy",
			"cannot stand beside nodepools, since the pools have their own settings")
	}
	refuseIf("machineFamily", has("machineType"), "cannot stand beside machineType; keep one")
	for _, key := range []string{"minCores", "minMemoryGb"} {
		refuseIf(key, has("machineType"), "cannot stand beside machineType, which fixes the size; use machineFamily")
	}
	refuseIf("flexStart", p.IsSpot() && p.IsFlexStart(), "cannot be enabled on a Spot priority; give Flex-Start and Spot a priority each")
	refuseIf("capacityCheckWaitTimeSeconds", p.TPU == nil && !p.IsFlexStart(), "needs a tpu, or flexStart enabled")
	refuseIf("gpuDirect", !has("acceleratorNetworkProfile"), "needs an acceleratorNetworkProfile")
	refuseIf("podFamily", !k.Spec.Autopilot.On(), "needs autopilot.enabled: true")

	const exact = "needs a machineType, a gpu, a tpu or a specific reservation"
	isExact := has("machineType") || has("gpu") || has("tpu") || p.Affinity() == computeclass.AffinitySpecific
	refuseIf("minimumCapacity", !isExact && lo.FromPtr(p.MinimumCapacity).TargetNodeCount != nil, exact)
	k.conflictIf(!isExact && lo.FromPtr(k.Spec.MinimumCapacity).TargetNodeCount != nil, p.place, "under the class's minimumCapacity, every priority %s", exact)
	if p.NodeSystemConfig != nil && !p.IsSpot() {
		grace := shutdownGrace(p.place)
		k.conflictIf(grace.Exists(), grace, "shutdownGracePeriodSeconds is only for Spot priorities")
	}
	if p.GPU != nil && p.place.has("gpu", "topology") && (p.Placement == nil || p.MachineFamily != "a4x" && p.GPU.Type != "nvidia-gb200") {
		k.refuse(FieldConflict, p.place.at("gpu", "topology"), "a GPU topology needs the a4x family or nvidia-gb200, and a placement.policyName")
	}
}

func (k *classCheck) autopilotConflicts() {
	// forbid refuses a field that is set, unless to the one allowed value.
	forbid := func(v place, allowed string) {
		k.conflictIf(v.Exists() && (allowed == "" || v.Text() != allowed), v, "Autopilot does not allow this setting")
	}
	congestionControl := []string{"nodeSystemConfig", "linuxNodeConfig", "sysctls", "net.ipv4.tcp_congestion_control"}
	forbid(k.spec.at("nodePoolConfig", "imageType"), "cos_containerd")
	forbid(k.spec.at("nodePoolConfig", "loggingConfig", "loggingVariantConfig", "variant"), "DEFAULT")
	forbid(k.spec.at("priorityDefaults").at(congestionControl...), "")
	for _, p := range k.priorities {
		forbid(p.place.at("nodepools"), "")
		forbid(p.place.at(congestionControl...), "")
	}
	if creation := k.Spec.NodePoolAutoCreation; creation != nil && !creation.Enabled {
		k.refuse(FieldConflict, k.spec.at("nodePoolAutoCreation", "enabled"), "nodePoolAutoCreation cannot be disabled when Autopilot is enabled")
	}
}

func (k *classCheck) confidentialConflicts(technology string) {
	needsZones := k.some(func(p priority) bool { return p.GPU != nil }) && !k.spec.has("priorityDefaults", "location", "zones")
	for _, p := range k.priorities {
		if wanted := confidentialHardware(technology, p); wanted != "" {
			k.refuse(FieldConflict, p.hardwareField(), "confidentialNodeType %s needs %s", input.Clip(technology), wanted)
		}
		k.conflictIf(needsZones && !p.place.has("location", "zones"), p.place, "with confidential GPUs, every priority needs location.zones")
	}
}

// confidentialHardware returns what the technology needs and the priority
// lacks, or "" when it lacks nothing.
func confidentialHardware(technology string, p priority) (wanted string) {
	family := p.Family()
	gpuIs := func(gpu string) bool { return !p.place.has("gpu", "type") || p.GPU.Type == gpu }
	switch technology {
	case "SEV":
		if !slices.Contains([]string{"n2d", "c2d", "c3d", "c4d"}, family) && (p.MachineType != "g4-standard-48" || !gpuIs("nvidia-rtx-pro-6000")) {
			return "n2d, c2d, c3d, c4d, or g4-standard-48 with nvidia-rtx-pro-6000"
		}
	case "SEV_SNP":
		if family != "n2d" {
			return "n2d"
		}
	case "TDX":
		gpu, supported := map[string]string{"c3": "nvidia-h100-80gb", "c4": "nvidia-h100-80gb", "a3": "nvidia-h100-80gb", "a4": "nvidia-b200"}[family]
		typeAllowed := strings.HasPrefix(p.MachineType, "c3-standard-") || strings.HasPrefix(p.MachineType, "c4-standard-") ||
			slices.Contains([]string{"", "a3-highgpu-1g", "a4-highgpu-8g"}, p.MachineType)
		if !supported || !gpuIs(gpu) || !typeAllowed {
			return "a standard c3 or c4, a3-highgpu-1g with nvidia-h100-80gb, or a4-highgpu-8g with nvidia-b200"
		}
	}
	if !p.place.has("machineFamily") && !p.place.has("machineType") {
		return "a machineFamily or a machineType on every priority"
	}
	return ""
}
