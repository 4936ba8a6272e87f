package govern

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
)

// largestCluster is the most nodes that GKE runs in one, and so limits nothing.
const largestCluster = "65000"

func (g governor) quota() {
	if g.GKEVersion.Before(computeclass.SinceCapacityQuota) {
		g.note("nothing caps the class: CapacityQuota needs GKE %s", computeclass.SinceCapacityQuota)
		return
	}
	g.note("a CapacityQuota needs GKE %s, and holds back only the cluster autoscaler", computeclass.SinceCapacityQuota)
	nodes := map[string]string{computeclass.Label: g.Name}
	switch {
	case len(g.Limits) > 0:
		g.add(emit.CapacityQuota(g.Name, nodes, g.Limits))
	case len(g.Committed) == 0:
		// Under a name of its own, so that it never replaces a real limit.
		name := g.Name + "-usage"
		g.add(emit.CapacityQuota(name, nodes, map[string]string{"nodes": largestCluster}))
		g.note("no limit was given, so the CapacityQuota %s only counts the class's nodes; read its status.used, then set a limit", name)
	}
}

// spillover caps each committed family. The class must have another family for
// the rest of the demand, or the cap would only leave pods pending.
func (g governor) spillover() input.Faults {
	if len(g.Committed) == 0 {
		return nil
	}
	var spec computeclass.Spec
	if err := g.Get("spec").Decode(&spec); err != nil {
		return input.Bad(fmt.Sprintf("%s:%d", g.File, g.Line), "cannot read the class; obtain class lint says why")
	}
	families := lo.Uniq(lo.Compact(lo.Map(spec.Order(), func(i, _ int) string { return spec.Priorities[i].Family() }))) // Most preferred first.
	var faults input.Faults
	for _, family := range slices.Sorted(maps.Keys(g.Committed)) {
		if !slices.Contains(families, family) || validation.IsDNS1123Label(family) != nil {
			faults.Add("committed", "%s has no priority in the family %q; it has %q", g.Name, input.Clip(family), input.Clip(strings.Join(families, " ")))
			continue
		}
		// A commitment does not pay for Spot nodes, so they must not use up its cap.
		var spared []string
		if slices.ContainsFunc(spec.Priorities, func(p computeclass.Priority) bool { return p.IsSpot() && p.Family() == family }) {
			spared = []string{workload.SpotLabel}
		}
		g.add(emit.CapacityQuota(g.Name+"-committed-"+family,
			map[string]string{computeclass.Label: g.Name, workload.FamilyLabel: family}, map[string]string{"cpu": strconv.Itoa(g.Committed[family])}, spared...))
	}
	uncapped := slices.IndexFunc(families, func(family string) bool { return g.Committed[family] == 0 })
	switch {
	case faults != nil:
	case uncapped < 0:
		faults.Add("committed", "%s has no other family to spill over to; add a priority with one, or set a plain limit", g.Name)
	case uncapped < len(g.Committed):
		g.note("the class prefers %s to a committed family, so the commitment may go unused; move its priority up", families[uncapped])
	}
	return faults
}
