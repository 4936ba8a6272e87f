package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// maxListedPriorities is the most that the schema takes.
const maxListedPriorities = 1000

// classSchema is GKE's ComputeClass as of August 2026. A field with a default
// is never required here, since the API server fills it in first.
var classSchema = sync.OnceValue(func() schema {
	system := object(fields{"kubeletConfig": kubeletSchema(), "linuxNodeConfig": linuxSchema()})
	strategy := oneOf("lowest-cost", "fleet-efficiency")
	return kubernetesObject(oneOf(computeclass.APIVersion), oneOf(computeclass.Kind), object(fields{
		"description": text,
		"priorities":  listOf(prioritySchema(system, strategy)).upTo(maxListedPriorities),
		"priorityDefaults": object(fields{
			"location": locationSchema(), "nodeSystemConfig": system, "enableNestedVirtualization": boolean,
		}),
		"whenUnsatisfiable": oneOf(computeclass.DoNotScaleUp, computeclass.ScaleUpAnyway),
		"nodePoolAutoCreation": object(same(boolean, "enabled", "dynamicBootDiskSize", "dynamicMaxPodsPerNode").and(fields{
			"shieldedInstanceConfig": object(same(boolean, "enableIntegrityMonitoring", "enableSecureBoot")),
		})),
		"nodePoolConfig":  nodePoolSchema(),
		"nodePoolGroup":   object(fields{"name": text.notEmpty()}, "name"),
		"activeMigration": object(same(boolean, "optimizeRulePriority", "ensureAllDaemonSetPodsRunning")),
		"autoscalingPolicy": object(fields{
			"consolidationDelayMinutes": between(1, 1440), "consolidationThreshold": between(0, 100), "gpuConsolidationThreshold": between(0, 100),
		}),
		"autopilot":                  switchSchema(),
		"minimumCapacity":            object(fields{"targetNodeCount": integer}),
		"allocationStrategyDefaults": object(same(strategy, "onDemand", "spot", "flexStart")),
	}))
})

// same gives several fields one schema.
func same(s schema, names ...string) fields {
	return lo.SliceToMap(names, func(name string) (string, schema) { return name, s })
}

func (f fields) and(more ...fields) fields { return lo.Assign(f, lo.Assign(more...)) }

func switchSchema() schema { return object(fields{"enabled": boolean}) }

func kubernetesObject(apiVersion, kind, spec schema) schema {
	name := passing(func(s string) bool { return len(content.IsDNS1123Subdomain(s)) == 0 }, "lower-case letters, digits, hyphens and dots")
	label := passing(func(s string) bool { return len(content.IsLabelValue(s)) == 0 }, "at most 63 letters, digits, hyphens, underscores and dots")
	setByServer := same(schema{}, "uid", "resourceVersion", "generation", "selfLink", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "ownerReferences", "finalizers", "managedFields")
	metadata := object(setByServer.and(fields{
		"name": name, "generateName": text, "namespace": text,
		"labels": mapOf(label).checked(qualifiedKeys(strings.Clone)), "annotations": mapOf(text).checked(qualifiedKeys(strings.ToLower)),
	})).checked(func(n *notes, v place) {
		if !v.Get("name").Exists() && v.Get("generateName").Text() == "" {
			n.refuse(InvalidValue, v.at("name"), "name is required")
		}
	})
	return object(fields{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": spec, "status": {}}, "apiVersion", "kind", "metadata", "spec")
}

// qualifiedKeys checks the keys of labels or annotations, each passed through fold.
func qualifiedKeys(fold func(string) string) func(*notes, place) {
	return func(n *notes, v place) {
		for key, value := range v.Fields() {
			if len(content.IsLabelKey(fold(key))) > 0 {
				n.refuse(InvalidValue, v.holding(key, value), "want a key such as team or example.com/team, got %q", input.Clip(key))
			}
		}
	}
}

func prioritySchema(system, strategy schema) schema {
	named := func(more fields) schema { return object(more.and(fields{"name": text}), "name") }
	notEK := func(isEK func(string) bool) schema {
		return passing(func(s string) bool { return !isEK(s) }, "anything but ek, which is for Autopilot's own use")
	}
	return object(fields{
		"machineFamily": notEK(func(s string) bool { return s == "ek" }).checked(shortFamily),
		"machineType":   notEK(func(s string) bool { return strings.HasPrefix(s, "ek") }).upTo(100),
		"podFamily":     oneOf("general-purpose", "general-purpose-arm"),
		"nodepools":     listOf(text),
		"minCores":      atLeast(0),
		"minMemoryGb":   atLeast(0),
		"minCpuPlatform": oneOf("Intel Sandy Bridge", "Intel Ivy Bridge", "Intel Haswell", "Intel Broadwell", "Intel Skylake",
			"Intel Cascade Lake", "Intel Ice Lake", "Intel Sapphire Rapids", "Intel Emerald Rapids", "Intel Granite Rapids",
			"AMD Rome", "AMD Milan", "AMD Genoa", "AMD Turin", "Ampere Altra", "Google Axion", "Nvidia Grace"),
		"gpu": object(fields{
			"type": text, "count": atLeast(0), "topology": text, "driverVersion": oneOf("default", "latest", "autoinstall-disabled"),
			"gpuSharing": object(fields{"sharingStrategy": oneOf("MPS", "TIME_SHARING"), "maxSharedClientsPerGPU": atLeast(0), "gpuPartitionSize": text}),
		}),
		"tpu":  object(fields{"type": text, "count": integer, "topology": text}),
		"spot": boolean,
		"flexStart": object(fields{
			"enabled": boolean, "nodeRecycling": object(fields{"leadTimeSeconds": between(1, 604800)}, "leadTimeSeconds"),
		}),
		"reservations": object(fields{
			"affinity": oneOf(computeclass.AffinitySpecific, computeclass.AffinityAnyBestEffort, computeclass.AffinityAnyThenFail, computeclass.AffinityNone),
			"specific": listOf(named(fields{
				"project": text, "zones": listOf(text).notEmpty(), "reservationBlock": named(fields{"reservationSubBlock": named(fields{})}),
			})),
		}, "affinity").checked(specificReservations),
		"maxRunDurationSeconds":        integer,
		"capacityCheckWaitTimeSeconds": between(1, 86400),
		"priorityScore":                between(1, 1000),
		"allocationStrategy":           strategy,
		"minimumCapacity":              object(fields{"targetNodeCount": integer}),
		"location":                     locationSchema(),
		"placement":                    object(fields{"policyName": text.notEmpty()}, "policyName"),
		"storage":                      storageSchema(),
		"maxPodsPerNode":               between(8, 256),
		"nodeLabels":                   mapOf(text).upTo(100),
		"taints":                       taintsSchema(),
		"instanceMetadata":             instanceMetadataSchema(),
		"nodeSystemConfig":             system,
		"enableNestedVirtualization":   boolean,
		"gpuDirect":                    oneOf("rdma"),
		"acceleratorNetworkProfile":    matching(`^[a-z]([a-z\d-]*[a-z\d])?$`, "lower-case letters, digits and hyphens").upTo(63),
	}).notEmpty()
}

// shortFamily names the usual cause of a long family, which a bare limit would not.
func shortFamily(n *notes, v place) {
	const most = 10
	if family := v.Text(); len([]rune(family)) > most {
		n.refuse(InvalidValue, v, "want a family such as n2, of at most %d characters, got %q; a machine type goes in machineType", most, input.Clip(family))
	}
}

func locationSchema() schema {
	return object(fields{
		"zones":          listOf(text).notEmpty(),
		"zoneTypes":      listOf(oneOf("STANDARD", "AI", "CLUSTER_DEFAULT")).within(1, 3),
		"locationPolicy": oneOf("ANY", "BALANCED"),
	})
}

func storageSchema() schema {
	return object(fields{
		"bootDiskType":                  oneOf("pd-balanced", "pd-standard", "pd-ssd", "hyperdisk-balanced"),
		"bootDiskSize":                  atLeast(10),
		"bootDiskProvisionedIops":       between(2000, 160000),
		"bootDiskProvisionedThroughput": between(140, 2400),
		"bootDiskKMSKey":                matching(`projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]`, "projects/P/locations/L/keyRings/R/cryptoKeys/K"),
		"bootDiskStoragePools":          listOf(matching(`^projects/[a-z\d-]+/zones/[a-z\d-]+/storagePools/[a-z\d-]+$`, "projects/P/zones/Z/storagePools/S")).notEmpty(),
		"localSSDCount":                 atLeast(1),
		"secondaryBootDisks": listOf(object(fields{
			"diskImageName": text, "project": text, "mode": oneOf("MODE_UNSPECIFIED", "CONTAINER_IMAGE_CACHE"),
		}, "diskImageName")),
	}).checked(bootDiskOptions)
}

func taintsSchema() schema {
	return listOf(object(fields{
		"key":    text.upTo(320).checked(reservedTaint),
		"value":  passing(computeclass.IsTaintValue, "no value, one letter or digit, or 3 to 63 characters that do not start with a capital"),
		"effect": oneOf(computeclass.TaintEffects...),
	}, "key", "effect")).upTo(100)
}

func reservedTaint(n *notes, key place) {
	if strings.Contains(key.Text(), "kubernetes.io") {
		n.refuse(ReservedTaint, key, "GKE refuses a taint whose key contains kubernetes.io; use a key of your own")
	}
}

func instanceMetadataSchema() schema {
	form := regexp.MustCompile(`^[\w-]{1,127}$`)
	reserved := strings.Fields(`cluster-location cluster-name cluster-uid common-psm1 configure-sh containerd-configure-sh
		disable-address-manager enable-os-login gci-ensure-gke-docker gci-metrics-enabled gci-update-strategy install-ssh-psm1
		instance-template k8s-node-setup-psm1 kube-env startup-script user-data user-profile-psm1 windows-startup-script-ps1`)
	return mapOf(text.upTo(32768)).upTo(32).checked(func(n *notes, v place) {
		for key, value := range v.Fields() {
			switch {
			case !value.Exists():
			case !form.MatchString(key):
				n.refuse(InvalidValue, v.holding(key, value), "want a key of at most 127 letters, digits, hyphens and underscores")
			case slices.Contains(reserved, key):
				n.refuse(InvalidValue, v.holding(key, value), "GKE sets the metadata key %s itself", key)
			}
		}
	})
}

// seconds is a duration such as "1.5s".
func seconds(least, most float64) schema {
	form := regexp.MustCompile(`^\d+(\.\d{1,9})?s$`)
	return passing(func(s string) bool {
		n, _ := strconv.ParseFloat(strings.TrimSuffix(s, "s"), 64)
		return form.MatchString(s) && least <= n && n <= most
	}, fmt.Sprintf("a duration from %.0fs to %.0fs, in seconds", least, most))
}

func nodePoolSchema() schema {
	return object(fields{
		"serviceAccount": text, "nodeVersion": text, "maintenanceExclusion": text,
		"autoRepair": boolean, "autoUpgrade": boolean,
		"gvnic": switchSchema(), "imageStreaming": switchSchema(),
		"dra":                  object(fields{"networking": switchSchema()}),
		"imageType":            oneOf("cos_containerd", "ubuntu_containerd", "custom_containerd"),
		"customImageConfig":    object(same(text, "imageName", "imageProjectId"), "imageName", "imageProjectId"),
		"confidentialNodeType": oneOf("SEV", "SEV_SNP", "TDX", "CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED"),
		"ipType":               oneOf("public", "private"),
		"workloadMetadata":     oneOf("GCE_METADATA", "GKE_METADATA"),
		"workloadType":         oneOf("HIGH_AVAILABILITY", "HIGH_THROUGHPUT"),
		"sandbox":              object(fields{"type": oneOf("gvisor", "microvm")}),
		"tpu":                  object(fields{"driverMode": oneOf("DevicePlugin", "DynamicResourceAllocation")}),
		"loggingConfig":        object(fields{"loggingVariantConfig": object(fields{"variant": oneOf("DEFAULT", "MAX_THROUGHPUT")})}),
		"nodeDrainConfig": object(fields{
			"graceTerminationDuration": seconds(0, 24*3600), "pdbTimeoutDuration": seconds(0, 7*24*3600), "respectPdbDuringNodePoolDeletion": boolean,
		}),
		"nodeLabels":          mapOf(text).upTo(100),
		"taints":              taintsSchema(),
		"taintConfig":         object(fields{"architectureTaintBehavior": oneOf("NONE", "ARM")}),
		"instanceMetadata":    instanceMetadataSchema(),
		"resourceManagerTags": listOf(object(same(text, "key", "value"), "key", "value")).upTo(5),
	}).checked(customImage)
}
