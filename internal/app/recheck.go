package app

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// TooLate reports whether a plan's job can no longer meet its deadline.
func (s *Service) TooLate(p *plan.Plan) bool {
	return p.Kind == plan.Job && s.Now().After(p.MustStartBy)
}

// CanRecheck says why a plan cannot be made again, if it cannot.
func (s *Service) CanRecheck(p *plan.Plan) input.Faults {
	switch {
	case p.Origin != s.origin:
		return input.Bad("planId", "the plan is %s, and a new one here would be %s; make a new plan", p.Origin, s.origin)
	case s.TooLate(p):
		return input.Bad("planId", "the plan's latest start, %s, has passed, so nothing can meet its deadline; make a new plan with a later one", times.Format(p.MustStartBy))
	}
	return nil
}

// Recheck asks a plan's question again: the same project, shape, deadline and
// excluded zones, with a fresh clock and fresh evidence. It fills in the
// order's request, and adds to its ExcludedZones.
func (s *Service) Recheck(ctx context.Context, p *plan.Plan, order Order) (*plan.Plan, error) {
	if faults := slices.Concat(order.Faults, s.CanRecheck(p)); len(faults) > 0 {
		return nil, faults
	}
	sealed, err := s.Store.PlanInput(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	var first planner.Input
	if err := json.Unmarshal(sealed, &first); err != nil {
		return nil, fmt.Errorf("reading the input of plan %s: %w", p.ID, err)
	}
	order.Request, order.PreviousPlanID, order.Usage = s.sameRequest(p, first.Defaults), p.ID, first.Usage
	order.ExcludedZones = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.ExcludedZones, order.ExcludedZones))))
	return s.Plan(ctx, order)
}

// sameRequest spells out whatever would otherwise mean something else today.
// The rest stays as it was written, so that its assumptions are listed again.
func (s *Service) sameRequest(p *plan.Plan, then plan.Defaults) plan.Request {
	request := p.Request
	request.MaxEvidenceAge = ""
	if p.Kind == plan.Job {
		request.Within, request.Deadline = "", times.Format(p.Deadline)
	}
	if s.Projects(request)[0] != p.Project {
		request.Project = p.Project
	}
	// A command run on the server's database has none of the server's defaults.
	today := s.options.Defaults[p.Project]
	if len(request.Locations) == 0 && len(today.Locations) == 0 {
		request.Locations = then.Locations
	}
	if today.ClusterQueue == "" {
		request.Kubernetes.ClusterQueue = cmp.Or(request.Kubernetes.ClusterQueue, then.ClusterQueue)
	}
	in := s.input(Order{Request: request})
	spec, _ := plan.Resolve(request, in.Defaults, in.Now, plan.Known{Zones: catalog.Zones()})
	if today.Namespace == "" && (spec == nil || spec.Workload == nil || spec.Workload.Namespace == "") {
		request.Kubernetes.Namespace = cmp.Or(request.Kubernetes.Namespace, then.Namespace)
	}
	// A newer catalog may read a loose shape differently.
	if shape := p.Shape; spec != nil && (spec.Shape.MachineType != shape.MachineType || spec.Shape.Nodes != shape.Nodes) {
		request.Shape = catalog.Want{MachineType: shape.MachineType, Nodes: &shape.Nodes, Topology: shape.Topology}
		if shape.Attached() {
			request.Shape.Accelerator, request.Shape.AcceleratorsPerNode = shape.AcceleratorType, &shape.AcceleratorsPerNode
		}
	}
	return request
}

// Stockout re-checks a plan without a zone, nor any reported for it earlier.
// For a zone that was reported before, it returns the plan that followed then,
// and made is false.
func (s *Service) Stockout(ctx context.Context, p *plan.Plan, zone string, order Order) (next *plan.Plan, made bool, err error) {
	name := plan.Location(zone)
	switch allowed := allowedZones(p); {
	case slices.Contains(allowed, name), slices.Contains(p.ExcludedZones, name):
	case name == "":
		order.Faults.Merge(input.Bad("zone", "give the zone that was stocked out"))
	case len(allowed) == 0:
		order.Faults.Merge(input.Bad("zone", "the plan has no zone left"))
	default:
		order.Faults.Merge(input.Bad("zone", "%s", input.Unknown("zone of this plan", zone, allowed)))
	}
	if len(order.Faults) > 0 {
		return nil, false, order.Faults
	}
	if slices.Contains(p.ExcludedZones, name) {
		return p, false, nil
	}
	reported, err := s.Store.Stockouts(ctx, p.ID)
	if err != nil {
		return nil, false, err
	}
	if reported[name] == "" {
		if next, err = s.leaveOut(ctx, p, name, slices.Collect(maps.Keys(reported)), order); !errors.Is(err, errReported) {
			return next, err == nil, err
		}
		if reported, err = s.Store.Stockouts(ctx, p.ID); err != nil {
			return nil, false, err
		}
	}
	next, err = s.Store.Plan(ctx, reported[name])
	return next, false, err
}

var errReported = errors.New("the same report came first")

func (s *Service) leaveOut(ctx context.Context, p *plan.Plan, zone string, earlier []string, order Order) (*plan.Plan, error) {
	given := order
	order.ExcludedZones = slices.Concat(earlier, []string{zone})
	order.Also = func(ctx context.Context, tx *sql.Tx, next *plan.Plan) error {
		err := store.AddStockout(ctx, tx, p.ID, zone, next.ID)
		if errors.Is(err, store.ErrExists) {
			return errReported
		} else if err != nil || given.Also == nil {
			return err
		}
		return given.Also(ctx, tx, next)
	}
	return s.Recheck(ctx, p, order)
}

// allowedZones lists the zones that a plan weighed.
func allowedZones(p *plan.Plan) []string {
	zones := slices.Collect(maps.Keys(p.ZoneStatuses))
	for _, w := range p.Windows {
		zones = append(zones, w.Zone)
	}
	for _, path := range plan.Provisioning {
		for _, region := range p.Paths.Of(path).Regions {
			for _, z := range region.Zones {
				zones = append(zones, z.Zone)
			}
		}
	}
	for _, held := range p.Reservations {
		if held.Usable {
			zones = append(zones, held.Zone)
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}
