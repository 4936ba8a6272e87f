package planner

import (
	"fmt"
	"slices"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// addSets adds the manifest sets, with the recommendation's first.
func (o *option) addSets(p *plan.Plan) {
	kits := o.designKits(p.Tiers)
	if o.spec.IsJob() {
		kits = o.jobKits()
	}
	if r := p.Recommendation; r != nil {
		i := slices.IndexFunc(kits, func(kit manifest.BuiltSet) bool { return carriesOut(kit, r, p.Tiers) })
		if i < 0 {
			i, kits = len(kits), append(kits, o.kitFor(r))
		}
		r.PairID, kits = kits[i].Set.PairID, slices.Concat(kits[i:i+1], kits[:i], kits[i+1:])
	}
	if i := slices.IndexFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Kind == plan.SmallerSize }); i >= 0 {
		kit := o.capped.cappedKit(o.spec.Shape)
		p.Alternatives[i].PairID, kits = kit.Set.PairID, append(kits, kit)
	}
	for _, kit := range kits {
		p.Sets, p.Artifacts = append(p.Sets, kit.Set), append(p.Artifacts, kit.Artifacts...)
	}
}

func carriesOut(kit manifest.BuiltSet, r *plan.Recommendation, tiers []plan.Tier) bool {
	if kit.Set.Kind != plan.DesignSet {
		return kit.Set.Kind != plan.KueueSet && kit.Set.Path == r.Path && kit.Set.Target.Zone == r.Zone
	}
	// On-Demand counts on the reservations that come before it.
	return tiers[0].Path == r.Path || len(tiers) > 1 && tiers[0].Path == catalog.Reservation && r.Path == catalog.OnDemand && tiers[1].Path == r.Path
}

func (o *option) order(suffix, zone string, start time.Time, notes ...string) manifest.SetRequest {
	return manifest.SetRequest{
		Spec: o.spec, PairID: o.ID + "-" + suffix, Notes: notes,
		Target: plan.Target{Region: catalog.RegionOf(zone), Zone: zone, StartTime: start},
	}
}

func warning(path catalog.Path, zone string, j plan.Judgement) []string {
	if j.Verdict == plan.Viable {
		return nil
	}
	return []string{fmt.Sprintf("%s is not viable in %s: its verdict there is %s. %s", path.Title(), zone, j.Verdict, j.Reasons[0].Message)}
}

// kitFor returns the plainest set that carries out a candidate.
func (o *option) kitFor(c *plan.Recommendation) manifest.BuiltSet {
	suffix := map[catalog.Path]string{
		catalog.Reservation: "reservation", catalog.Calendar: "booking", catalog.FlexStart: "flex-start", catalog.OnDemand: "on-demand", catalog.Spot: "spot",
	}[c.Path]
	return o.carryOut(c, suffix, c.Path == catalog.Spot && o.paths.Spot.Reasons[0].Code == "spread_score")
}

// carryOut builds a candidate's set. With acrossZones, a class may fall back on
// the region's other zones.
func (o *option) carryOut(c *plan.Recommendation, suffix string, acrossZones bool, notes ...string) manifest.BuiltSet {
	notes = append(notes, warning(c.Path, c.Zone, plan.Judgement{Verdict: c.Verdict, Reasons: []plan.Reason{{Message: c.Reason}}})...)
	order, r := o.order(suffix, c.Zone, c.StartTime, notes...), o.region(c.Region)
	if c.Path == catalog.FlexStart && c.Verdict == plan.Viable {
		order = o.queuing(order)
	}
	switch c.Path {
	case catalog.Reservation:
		return manifest.Reserved(order, o.cover.held)
	case catalog.Calendar:
		return manifest.Booking(order, o.bestWindow())
	default:
		zones := []string{c.Zone}
		if acrossZones {
			zones = o.zonesFrom(r, c.Zone)
		}
		_, held := o.credit(r, c.Path)
		return manifest.Direct(order, c.Path, zones, held...)
	}
}

func (o *option) designKits(tiers []plan.Tier) []manifest.BuiltSet {
	if len(tiers) == 0 {
		return nil
	}
	r, zones := o.home()
	var notes []string
	if first := tiers[0]; first.Quota.Status != plan.Fits {
		notes = warning(first.Path, r.name, judgeQuota(first.Quota, r.name))
	}
	return []manifest.BuiltSet{manifest.Design(o.order("design", zones[0], time.Time{}, notes...), tiers, zones, o.drawnOn(r))}
}

func (o *option) jobKits() []manifest.BuiltSet {
	var kits []manifest.BuiltSet
	queues, _ := manifest.CanQueue(o.spec)
	for _, path := range o.preference() {
		c := o.candidate(path)
		switch {
		case c == nil:
		case path == catalog.FlexStart && queues:
			kits = append(kits, o.queuedKits(c)...)
		case path == catalog.Calendar || c.Verdict == plan.Viable:
			kits = append(kits, o.kitFor(c))
		}
	}
	return kits
}

// queuedKits queues in the rank-one window's zone, and also in Flex-Start's own
// best zone where that one serves and the first does not.
func (o *option) queuedKits(flex *plan.Recommendation) []manifest.BuiltSet {
	best := o.queuing(o.order("queued", flex.Zone, flex.StartTime))
	var kits []manifest.BuiltSet
	if len(o.windows) == 0 {
		if flex.Verdict == plan.NotOffered {
			return nil
		}
		kits = append(kits, manifest.Queued(best))
	} else {
		w := o.windows[0]
		there := o.flexIn(w.Zone)
		first := o.queuing(o.order("queued", w.Zone, w.StartTime))
		kits = append(kits, manifest.Queued(first))
		if there.Verdict == plan.Viable || flex.Verdict != plan.Viable {
			best = first
		} else {
			best.PairID += "-" + flex.Zone
			kits = append(kits, manifest.Queued(best))
		}
	}
	best.PairID = o.ID + "-kueue"
	return append(kits, manifest.Kueue(best))
}

// queuing tells an order that Flex-Start is not viable in its zone, or else how
// much of a job's time to start the wait there takes.
func (o *option) queuing(order manifest.SetRequest) manifest.SetRequest {
	name := order.Target.Zone
	zone, _ := o.region(order.Target.Region).advised(catalog.FlexStart, name)
	j := o.flexIn(name)
	order.Notes = append(order.Notes, warning(catalog.FlexStart, name, j)...)
	if wait, _ := zone.Wait(); j.Verdict == plan.Viable && o.spec.IsJob() && wait > 0 {
		order.Wait, order.Notes = wait, append(order.Notes, fmt.Sprintf("Google estimates a wait of %s, so apply this set by %s to start in time.",
			times.FormatDuration(wait), times.Format(o.spec.MustStartBy().Add(-wait))))
	}
	return order
}

// flexIn judges Flex-Start in one zone.
func (o *option) flexIn(name string) plan.Judgement {
	r := o.region(catalog.RegionOf(name))
	zone, advised := r.advised(catalog.FlexStart, name)
	if !advised {
		zone = plan.Zone{Zone: name, Status: plan.NotSupported}
	}
	q, _ := o.quotaOf(r, catalog.FlexStart)
	both := []plan.Judgement{o.judgeZone(catalog.FlexStart, zone, r.model(catalog.FlexStart)), judgeQuota(q, r.name)}
	return slices.MaxFunc(both, func(a, b plan.Judgement) int { return a.Verdict.Compare(b.Verdict) })
}

// cappedKit is the workload cut down to an alternative's size, with a class
// that falls back across zones.
func (o *option) cappedKit(asked catalog.Shape) manifest.BuiltSet {
	note := fmt.Sprintf("This set is capped at %s, in place of the %d asked for.", o.spec.Shape.Title(), asked.Units())
	return o.carryOut(o.recommendation, "capped", true, note)
}
