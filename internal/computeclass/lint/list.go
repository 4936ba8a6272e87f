package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/kubefile"
)

// This file has the rules on the list of priorities as a whole, and on the name.

func (k *classCheck) scores() {
	scored := func(p priority) bool { return p.PriorityScore != 0 }
	if !k.some(scored) {
		return
	}
	k.needVersion(computeclass.SincePriorityScore, "priorityScore", k.priorities[0].place.at("priorityScore"))
	if i := slices.IndexFunc(k.priorities, func(p priority) bool { return !scored(p) }); i >= 0 {
		k.add(ScorePartial, Error, k.priorities[i].place.at("priorityScore"),
			"priorityScore is set on %d of %d priorities; set it on all or on none", i, len(k.priorities))
	}
	sharing := map[int]int{}
	for _, p := range k.priorities {
		sharing[p.PriorityScore]++
		if scored(p) && sharing[p.PriorityScore] == computeclass.MaxPerScore+1 {
			k.add(ScoreTierTooLarge, Error, p.place.at("priorityScore"),
				"more than %d priorities share the score %d; move the rest to a lower score", computeclass.MaxPerScore, p.PriorityScore)
		}
	}
}

func (n *notes) needVersion(since computeclass.Version, feature string, at place) {
	if n.GKEVersion.Before(since) {
		n.add(GKEVersion, Error, at, "%s needs GKE %s or later, and the cluster has %s", feature, since, n.GKEVersion)
	}
}

func (k *classCheck) duplicates() {
	alike := lo.CountValuesBy(k.priorities, func(p priority) *hardware { return p.hardware })
	first := map[string]priority{}
	for _, p := range k.priorities {
		if alike[p.hardware] == 1 {
			continue
		}
		form := Canonical(p.place.Value)
		if earlier, seen := first[form]; seen {
			k.add(DuplicatePriority, Warning, p.place, "this repeats %s, and so adds no capacity; vary the family, zone, size or purchase path", earlier.ref())
		} else {
			first[form] = p
		}
	}
}

// Canonical returns the same text for priorities that create the same nodes,
// leaving aside their scores and the given fields.
func Canonical(rule kubefile.Value, aside ...string) string {
	var set map[string]any
	// What is not an object has no fields to compare.
	_ = rule.Decode(&set)
	maps.DeleteFunc(set, func(key string, value any) bool {
		return isDefault(key, value) || key == "priorityScore" || slices.Contains(aside, key)
	})
	if gpu, ok := set["gpu"].(map[string]any); ok && gpu["driverVersion"] == "default" {
		delete(gpu, "driverVersion")
	}
	if location, ok := set["location"].(map[string]any); ok {
		zones, _ := location["zones"].([]any)
		slices.SortFunc(zones, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	text, _ := json.Marshal(set)
	return string(text)
}

// isDefault reports whether a priority's field means the same as leaving it out.
func isDefault(key string, value any) bool {
	flex, _ := value.(map[string]any)
	return value == nil ||
		key == "spot" && value == false ||
		key == "flexStart" && flex["enabled"] == false ||
		strings.HasPrefix(key, "min") && fmt.Sprint(value) == "0"
}

func (k *classCheck) spotUnset() {
	// Only the last few are compared, so that a long list takes linear time.
	var spotBelow []priority
	for _, p := range slices.Backward(k.priorities) {
		if p.IsSpot() {
			spotBelow = append([]priority{p}, spotBelow[:min(len(spotBelow), computeclass.MaxPriorities)]...)
		}
		if p.Spot != nil || p.Path() != catalog.OnDemand || len(spotBelow) == 0 {
			continue
		}
		if spot, ok := lo.Find(spotBelow, p.overlaps); ok {
			k.add(SpotUnset, Warning, p.place.at("spot"),
				"with spot unset this also matches the Spot nodes of %s, which are then reported as this priority's; write spot: false", spot.ref())
		} else {
			k.add(SpotUnset, Info, p.place.at("spot"), "with spot unset this would match Spot nodes of its hardware too; write spot: false")
		}
	}
}

// overlaps reports whether one node could match both priorities' hardware.
func (p priority) overlaps(other priority) bool {
	if p.family == "" || other.family == "" {
		return true
	}
	return p.family == other.family && (p.MachineType == "" || other.MachineType == "" || p.MachineType == other.MachineType)
}

func (k *classCheck) starvation() {
	if len(k.priorities) > computeclass.MaxPriorities {
		advice := "merge or drop some"
		if k.some(func(p priority) bool { return p.MachineType != "" && !p.accelerated }) {
			advice = "replace the machine types by a few machineFamily rules with minCores"
		}
		k.add(PriorityStarvation, Warning, k.list,
			"there are %d priorities; past about %d, the first ones come out of backoff before GKE reaches the last, which are then never tried; %s",
			len(k.priorities), computeclass.MaxPriorities, advice).Aspect = TooManyRules
	}
	total, firstCut, seen := 0, "", map[*hardware]bool{}
	for _, p := range k.priorities {
		if !seen[p.hardware] {
			seen[p.hardware] = true
			total += p.configurations
		}
		if total > computeclass.MaxConfigurations && firstCut == "" {
			firstCut = p.ref()
		}
	}
	if firstCut != "" {
		k.add(PriorityStarvation, Warning, k.list,
			"the priorities expand to about %d configurations, and GKE checks the availability of only the first %d, ending within %s; "+
				"a family counts once for each of its types, so raise minCores or name machine types",
			total, computeclass.MaxConfigurations, firstCut).Aspect = TooManyConfigurations
	}
}

func (k *classCheck) name() {
	const mostInLabel = 63
	at := k.root.at("metadata", "name")
	switch {
	case len(k.Name) > mostInLabel:
		k.add(UnusableName, Error, at, "pods select a class by a label value of at most %d characters, and this name has %d", mostInLabel, len(k.Name))
	case computeclass.IsReservedName(k.Name):
		k.add(UnusableName, Warning, at, "GKE keeps names that start with gke or autopilot for its own classes, and may refuse this one")
	}
}
