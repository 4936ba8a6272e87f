package lint

// Rule is the name of a check. docs/rules.md has an entry for each.
type Rule string

// The rules.
const (
	Unreadable                 Rule = "unreadable"
	UnknownField               Rule = "unknown-field"
	InvalidValue               Rule = "invalid-value"
	FieldConflict              Rule = "field-conflict"
	ScorePartial               Rule = "score-partial"
	ScoreTierTooLarge          Rule = "score-tier-too-large"
	DuplicatePriority          Rule = "duplicate-priority"
	NoFallback                 Rule = "no-fallback"
	NoOnDemandFloor            Rule = "no-on-demand-floor"
	LargeShape                 Rule = "large-shape"
	PriorityStarvation         Rule = "priority-starvation"
	DiskGenerationMix          Rule = "disk-generation-mix"
	HyperdiskIncompatible      Rule = "hyperdisk-incompatible"
	BootDiskIncompatible       Rule = "boot-disk-incompatible"
	AutoCreationOff            Rule = "auto-creation-off"
	ScaleUpAnywayAccelerator   Rule = "scale-up-anyway-accelerator"
	SpotUnset                  Rule = "spot-unset"
	FamilyTypeMixUp            Rule = "family-type-mix-up"
	UnknownHardware            Rule = "unknown-hardware"
	ImpossibleShape            Rule = "impossible-shape"
	PathNotOffered             Rule = "path-not-offered"
	ReservationLocation        Rule = "reservation-location"
	ReservationConflict        Rule = "reservation-conflict"
	LocationConflict           Rule = "location-conflict"
	FlexRunDuration            Rule = "flex-run-duration"
	LocalSSDWithoutType        Rule = "local-ssd-without-type"
	ReservedTaint              Rule = "reserved-taint"
	UnusableName               Rule = "unusable-name"
	Placeholder                Rule = "placeholder"
	PodTooLarge                Rule = "pod-too-large"
	PodMismatch                Rule = "pod-mismatch"
	ArmToleration              Rule = "arm-toleration"
	ArmImage                   Rule = "arm-image"
	GKEVersion                 Rule = "gke-version"
	CapacityQuotaInstanceType  Rule = "capacity-quota-instance-type"
	WorkloadClassNeverProtects Rule = "workload-class-never-protects"
	BadSilence                 Rule = "bad-silence"
	QuotaExceeded              Rule = "quota-exceeded"
	RegionalScarcity           Rule = "regional-scarcity"
	LiveUnknown                Rule = "live-unknown"
)

var summaries = []struct {
	rule Rule
	text string
}{
	{Unreadable, "A file or document cannot be read"},
	{UnknownField, "The schema has no such field"},
	{InvalidValue, "A value is missing, of the wrong type or out of range"},
	{FieldConflict, "The schema refuses these fields together"},
	{ScorePartial, "Some priorities have a score and others do not"},
	{ScoreTierTooLarge, "More than three priorities share a score"},
	{DuplicatePriority, "A priority repeats an earlier one"},
	{NoFallback, "The class is pinned to one machine family or one zone"},
	{NoOnDemandFloor, "Nothing dependable lies under the Spot or Flex-Start priorities"},
	{LargeShape, "Every CPU priority needs more than 32 vCPUs"},
	{PriorityStarvation, "The list is too long for GKE to reach its end"},
	{DiskGenerationMix, "A priority cannot attach the workloads' Persistent Disks"},
	{HyperdiskIncompatible, "A priority cannot attach the workloads' Hyperdisks"},
	{BootDiskIncompatible, "The machine cannot boot from that type of disk"},
	{AutoCreationOff, "GKE may not create node pools for the class"},
	{ScaleUpAnywayAccelerator, "The last resort of a GPU or TPU class has no accelerator"},
	{SpotUnset, "A priority above a Spot one leaves spot unset"},
	{FamilyTypeMixUp, "A machine type is given as a family, or a family as a type"},
	{UnknownHardware, "The catalog has no such family, machine type, accelerator or zone"},
	{ImpossibleShape, "No machine has all that a priority asks for"},
	{PathNotOffered, "The hardware is not sold in the way that a priority buys it"},
	{ReservationLocation, "A specific reservation has a location beside it"},
	{ReservationConflict, "A Spot or Flex-Start priority asks for a reservation"},
	{LocationConflict, "The class's zones cannot hold together"},
	{FlexRunDuration, "A Flex-Start run is outside 10 minutes to 7 days"},
	{LocalSSDWithoutType, "Local SSDs are counted on a priority with no machine type or GPU"},
	{ReservedTaint, "A taint's key belongs to Kubernetes"},
	{UnusableName, "The name is too long to select, or belongs to GKE"},
	{Placeholder, "A value is still a template's placeholder"},
	{PodTooLarge, "No priority can hold a workload's pod"},
	{PodMismatch, "A workload's selectors or tolerations keep it off the class"},
	{ArmToleration, "Pods do not tolerate the taint of Arm nodes"},
	{ArmImage, "Images may land on an architecture that they are not built for"},
	{GKEVersion, "The cluster's version lacks a feature"},
	{CapacityQuotaInstanceType, "A CapacityQuota selects an instance type"},
	{WorkloadClassNeverProtects, "A WorkloadClass does not hold disruptions off"},
	{BadSilence, "An annotation names no rule, or gives no reason"},
	{QuotaExceeded, "The workloads need more than the project's quota"},
	{RegionalScarcity, "The hardware is scarce or absent in every zone of the region"},
	{LiveUnknown, "Google could not be asked about a priority"},
}

// Rules lists every rule.
func Rules() []Rule {
	rules := make([]Rule, len(summaries))
	for i, s := range summaries {
		rules[i] = s.rule
	}
	return rules
}

// Summary says in one line what the rule finds. It is "" for no rule.
func (r Rule) Summary() string {
	for _, s := range summaries {
		if s.rule == r {
			return s.text
		}
	}
	return ""
}

func ruleNames() []string {
	var names []string
	for _, rule := range Rules() {
		names = append(names, string(rule))
	}
	return names
}
