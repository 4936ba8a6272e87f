package planner

import (
	"cmp"
	"context"
	"slices"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/plan"
	"example.com/obtain/quota"
)

// option is one request in some zones: what was asked, or an alternative to it.
type option struct {
	*survey
	spec    *plan.Spec
	zones   []string
	regions []*region
	tiers   []plan.Tier
	prices  *evidence.Observed[Prices]
	// ownRecords is how many records the survey had once these probes started.
	ownRecords int

	// decide sets the rest.
	held           []plan.Held
	cover          *cover
	reservation    plan.Judgement
	paths          plan.Paths
	calendar       *plan.Calendar
	windows        []plan.Window
	zoneStatuses   map[string]plan.ZoneStatus
	zoneDetails    map[string]string
	recommendation *plan.Recommendation
	// capped is the alternative that is cut down to fit the quota.
	capped *option
}

// region is an option's probes in one region. One that was not run is nil.
type region struct {
	name     string
	zones    []string
	book     quota.Book
	capacity *evidence.Observed[advice.Signals]
	history  *evidence.Observed[plan.History]
	calendar *evidence.Observed[advice.CalendarOffers]
}

// depth is how much of an option is probed.
type depth int

const (
	quotaOnly depth = iota
	verdicts
	// everything adds what the report shows beside the verdicts: history,
	// prices and the quota of a design's fallbacks.
	everything
)

// probe starts every call that an option needs. None depends on another.
func (s *survey) probe(ctx context.Context, spec *plan.Spec, zones []string, depth depth) *option {
	o := &option{survey: s, spec: spec, zones: zones}
	if depth == everything && !spec.IsJob() {
		o.tiers = design.Tiers(spec)
	}
	s.startProject(ctx, spec.Project, spec.ReservationProjects)
	names := catalog.RegionsOf(zones)
	book := o.startPools(ctx, names)
	for _, name := range names {
		r := &region{name: name, zones: catalog.ZonesIn(name, zones), book: book}
		o.regions = append(o.regions, r)
		r.book.Region = start(s, func() evidence.Observed[map[string]quota.Row] { return quota.Region(ctx, s.Google, spec.Project, name) })
		if depth == quotaOnly {
			continue
		}
		q := o.capacityQuery(name, o.offered(r.zones))
		if len(q.Zones) > 0 && (q.Spot || q.FlexStart) {
			r.capacity = start(s, func() evidence.Observed[advice.Signals] { return advice.Capacity(ctx, s.Google, q) })
		}
		if len(q.Zones) > 0 && q.Spot && depth == everything && advice.HasHistory(spec.Shape.Machine) {
			r.history = start(s, func() evidence.Observed[plan.History] {
				return advice.History(ctx, s.Google, spec.Project, name, spec.Shape.MachineType)
			})
		}
		if spec.IsJob() && o.ruledOut(catalog.Calendar) == nil {
			q := o.calendarQuery(name, r.zones)
			r.calendar = start(s, func() evidence.Observed[advice.CalendarOffers] { return advice.Calendar(ctx, s.Google, q) })
		}
	}
	if depth == everything && len(names) > 0 {
		o.prices = start(s, func() evidence.Observed[Prices] { return o.readPrices(ctx, names) })
	}
	o.ownRecords = len(s.records)
	return o
}

// startPools asks Cloud Quotas and Monitoring at once, without waiting to learn
// whether a region's own list makes them needless: that would cost a round trip.
func (o *option) startPools(ctx context.Context, regions []string) quota.Book {
	book := quota.Book{Caps: o.caps, Limits: map[catalog.Pool]*evidence.Observed[quota.Limits]{}, Usage: map[string]*evidence.Observed[quota.Usage]{}}
	if len(regions) == 0 {
		return book
	}
	pools := quota.Pools(o.spec.Shape.Machine)
	for _, tier := range o.tiers {
		pools = append(pools, quota.Pools(tier.Shape.Machine)...)
	}
	for _, pool := range pools {
		if book.Limits[pool] == nil {
			book.Limits[pool] = start(o.survey, func() evidence.Observed[quota.Limits] {
				return quota.ReadLimits(ctx, o.Google, o.spec.Project, pool, regions)
			})
		}
		if metric := quota.UsageMetric(pool); book.Usage[metric] == nil {
			book.Usage[metric] = start(o.survey, func() evidence.Observed[quota.Usage] {
				return quota.ReadUsage(ctx, o.Google, o.spec.Project, pool, regions)
			})
		}
	}
	return book
}

func (o *option) capacityQuery(region string, zones []string) advice.CapacityQuery {
	shape := o.spec.Shape
	// No listing says where a GPU can be attached to an N1; a Spot answer does.
	locates := shape.Attached() && o.ruledOut(catalog.OnDemand) == nil
	return advice.CapacityQuery{
		Project: o.spec.Project, Region: region, Zones: zones, Shape: shape, Run: o.spec.FlexRun(),
		Spot:      o.ruledOut(catalog.Spot) == nil && !shape.IsTPU() || locates,
		FlexStart: o.ruledOut(catalog.FlexStart) == nil,
		Spread:    !o.spec.IsJob() && len(zones) > 1 && shape.Nodes > 1 && o.spec.Allows(catalog.Spot),
	}
}

// offered drops the zones that are known to lack the option's machine.
func (o *option) offered(zones []string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return o.lacks(o.spec.Shape.Machine, zone) })
}

func (o *option) region(name string) *region {
	return o.regions[slices.IndexFunc(o.regions, func(r *region) bool { return r.name == name })]
}

// decide judges every path. It makes no call, and reads no clock.
func (o *option) decide() {
	o.matchReservations()
	o.reservation = o.judgeReservations()
	for _, path := range plan.Provisioning {
		*o.paths.Of(path) = o.judgePath(path)
	}
	o.judgeCalendar()
	o.recommendation = o.recommend()
	o.assessQuota()
}

// assessQuota completes the records whose analysis draws on several probes.
func (o *option) assessQuota() {
	for _, holdings := range o.holdings {
		if holdings.Analysis == nil {
			quota.Describe(holdings, o.spec.Project, o.spec)
		}
	}
	for _, r := range o.regions {
		assessment := quota.Assessment{Paths: map[catalog.Path]plan.Quota{}, Reservations: []plan.Held{}}
		for _, path := range plan.Provisioning {
			if o.spec.Shape.Offers(path) {
				q, cited := o.quotaOf(r, path)
				assessment.Paths[path], assessment.Evidence = q, append(assessment.Evidence, cited...)
			}
		}
		for _, held := range o.held {
			if catalog.RegionOf(held.Zone) == r.name && len(assessment.Reservations) < MaxReservations {
				assessment.Reservations = append(assessment.Reservations, held)
			}
		}
		assessment.Evidence = slices.DeleteFunc(ids(assessment.Evidence), func(id string) bool { return id == r.book.Region.ID })
		r.book.Assess(o.spec.Shape, assessment)
	}
}

// ids joins lists of record ids, each once, in the records' own order.
func ids(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.SortFunc(all, func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return slices.Compact(all)
}
