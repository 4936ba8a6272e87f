package lint

import (
	"slices"
)

// Rule is the name of a check. docs/rules.md has an entry for each.
type Rule string

// The rules.
var (
	Unreadable                 = define("unreadable", "A file or document cannot be read")
	UnknownField               = define("unknown-field", "The schema has no such field")
	InvalidValue               = define("invalid-value", "A value is missing, of the wrong type or out of range")
	FieldConflict              = define("field-conflict", "The schema refuses these fields together")
	ScorePartial               = define("score-partial", "Some priorities have a score and others do not")
	ScoreTierTooLarge          = define("score-tier-too-large", "More than three priorities share a score")
	DuplicatePriority          = define("duplicate-priority", "A priority repeats an earlier one")
	NoFallback                 = define("no-fallback", "The class is pinned to one machine family or one zone")
	NoOnDemandFloor            = define("no-on-demand-floor", "Nothing dependable lies under the Spot or Flex-Start priorities")
	LargeShape                 = define("large-shape", "Every CPU priority needs more than 32 vCPUs")
	PriorityStarvation         = define("priority-starvation", "The list is too long for GKE to reach its end")
	DiskGenerationMix          = define("disk-generation-mix", "A priority cannot attach the workloads' Persistent Disks")
	HyperdiskIncompatible      = define("hyperdisk-incompatible", "A priority cannot attach the workloads' Hyperdisks")
	BootDiskIncompatible       = define("boot-disk-incompatible", "The machine cannot boot from that type of disk")
	AutoCreationOff            = define("auto-creation-off", "GKE may not create node pools for the class")
	ScaleUpAnywayAccelerator   = define("scale-up-anyway-accelerator", "The last resort of a GPU or TPU class has no accelerator")
	SpotUnset                  = define("spot-unset", "A priority above a Spot one leaves spot unset")
	FamilyTypeMixUp            = define("family-type-mix-up", "A machine type is given as a family, or a family as a type")
	UnknownHardware            = define("unknown-hardware", "The catalog has no such family, machine type, accelerator or zone")
	ImpossibleShape            = define("impossible-shape", "No machine has all that a priority asks for")
	PathNotOffered             = define("path-not-offered", "The hardware is not sold in the way that a priority buys it")
	ReservationLocation        = define("reservation-location", "A specific reservation has a location beside it")
	ReservationConflict        = define("reservation-conflict", "A Spot or Flex-Start priority asks for a reservation")
	LocationConflict           = define("location-conflict", "The class's zones cannot hold together")
	FlexRunDuration            = define("flex-run-duration", "A Flex-Start run is outside 10 minutes to 7 days")
	LocalSSDWithoutType        = define("local-ssd-without-type", "Local SSDs are counted on a priority with no machine type or GPU")
	ReservedTaint              = define("reserved-taint", "A taint's key belongs to Kubernetes")
	UnusableName               = define("unusable-name", "The name is too long to select, or belongs to GKE")
	Placeholder                = define("placeholder", "A value is still a template's placeholder")
	PodTooLarge                = define("pod-too-large", "No priority can hold a workload's pod")
	PodMismatch                = define("pod-mismatch", "A workload's selectors or tolerations keep it off the class")
	ArmToleration              = define("arm-toleration", "Pods do not tolerate the taint of Arm nodes")
	ArmImage                   = define("arm-image", "Images may land on an architecture that they are not built for")
	GKEVersion                 = define("gke-version", "The cluster's version lacks a feature")
	CapacityQuotaInstanceType  = define("capacity-quota-instance-type", "A CapacityQuota selects an instance type")
	WorkloadClassNeverProtects = define("workload-class-never-protects", "A WorkloadClass does not hold disruptions off")
	BadSilence                 = define("bad-silence", "An annotation names no rule, or gives no reason")
	QuotaExceeded              = define("quota-exceeded", "The workloads need more than the project's quota")
	RegionalScarcity           = define("regional-scarcity", "The hardware is scarce or absent in every zone of the region")
	LiveUnknown                = define("live-unknown", "Google could not be asked about a priority")
)

var (
	defined   []Rule
	summaries = map[Rule]string{}
)

func define(rule Rule, summary string) Rule {
	defined = append(defined, rule)
	summaries[rule] = summary
	return rule
}

// Rules lists every rule.
func Rules() []Rule { return slices.Clone(defined) }

// Summary says in one line what the rule finds. It is "" for no rule.
func (r Rule) Summary() string { return summaries[r] }
