package decide

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// Weighing is the verdicts on several shapes, with what they add to the evidence.
type Weighing struct {
	Shapes   []plan.Weighed
	Analyses []Analysis
}

// Weigh judges each shape in place of the spec's own. It tries other regions
// for those that are scarce.
func Weigh(in Input, spec *plan.Spec, shapes []catalog.Shape, snap *snapshot.Snapshot) (Weighing, snapshot.Needs) {
	known := knowledge{&in, snap}
	scopes := make([]*scope, len(shapes))
	for i, shape := range shapes {
		reshaped := *spec
		reshaped.Shape = shape
		scopes[i] = known.scope(fmt.Sprint("shape ", i), &reshaped, known.allowedZones(&reshaped), verdicts)
	}
	if needs := known.needs(scopes...); !needs.None() {
		return Weighing{}, needs
	}
	asked := assessAll(scopes)
	elsewhere := make([][]*scope, len(shapes))
	for i, a := range asked {
		if a.scarce() {
			elsewhere[i] = a.tryOtherRegions()
		}
	}
	if needs := known.needs(slices.Concat(elsewhere...)...); !needs.None() {
		return Weighing{}, needs
	}

	weighed, all := make([]plan.Weighed, len(shapes)), slices.Clone(asked)
	for i, a := range asked {
		weighed[i] = plan.Weighed{Shape: shapes[i], Paths: a.paths, Reservation: a.reservation, Reservations: a.held, Scarce: a.scarce()}
		for _, other := range assessAll(elsewhere[i]) {
			all = append(all, other)
			if alternative, ok := other.improvesOn(a, plan.OtherRegion); ok && !other.scarce() {
				weighed[i].Alternatives = append(weighed[i].Alternatives, alternative)
			}
		}
	}
	return Weighing{weighed, analyses(all)}, snapshot.Needs{}
}

func assessAll(scopes []*scope) []*assessment {
	return lo.Map(scopes, func(s *scope, _ int) *assessment { return s.assess() })
}
