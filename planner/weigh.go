package planner

import (
	"context"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/input"
	"example.com/obtain/plan"
	"example.com/obtain/planner/decide"
	"example.com/obtain/planner/snapshot"
)

// MaxShapes is the most that one call to Weigh takes.
const MaxShapes = 200

// Weigh judges several shapes as designs, in the project and locations of the
// input's request, and returns the records behind the verdicts.
func Weigh(ctx context.Context, sources Sources, in Input, shapes []catalog.Shape) ([]plan.Weighed, []evidence.Record, error) {
	if len(shapes) == 0 {
		return nil, nil, nil
	}
	if len(shapes) > MaxShapes {
		return nil, nil, input.Bad("", "more than the limit of %d shapes to probe", MaxShapes)
	}
	// Any shape serves to have the project and the locations checked.
	in.Request.Shape = catalog.Want{MachineType: "n2-standard-2", Nodes: new(1)}
	if faults := Check(in); len(faults) > 0 {
		return nil, nil, faults
	}
	machineTypes := lo.Map(shapes, func(shape catalog.Shape, _ int) string { return shape.MachineType })
	g := newGatherer(sources, in)
	g.list(ctx, snapshot.ListQuery{Project: in.Request.Projects(in.Defaults)[0], MachineTypes: machineTypes})
	spec, faults := g.resolveListed()
	if len(faults) > 0 {
		return nil, nil, faults
	}
	weighing := settle(ctx, g, func() (decide.Weighing, snapshot.Needs) { return decide.Weigh(in, spec, shapes, &g.snap) })
	return weighing.Shapes, g.finish("", weighing.Analyses), nil
}
