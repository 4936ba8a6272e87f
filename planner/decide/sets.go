package decide

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// setPicker says which manifest sets a plan gets. Package manifest builds them.
type setPicker struct{ *assessment }

// addSets adds the sets, with the recommendation's first. Smaller is behind the
// plan's alternative of a smaller size, if it has one.
func addSets(p *plan.Plan, asked, smaller *assessment) {
	picker := setPicker{asked}
	sets := picker.forDesign(p.Tiers)
	if asked.spec.IsJob() {
		sets = picker.forJob()
	}
	if chosen := asked.choose(); chosen != nil {
		i := slices.IndexFunc(sets, func(built manifest.BuiltSet) bool { return carriesOut(built.Set, chosen, p.Tiers) })
		if i < 0 {
			i, sets = len(sets), append(sets, picker.plainest(chosen))
		}
		p.Recommendation.PairID = sets[i].Set.PairID
		sets = slices.Concat(sets[i:i+1], sets[:i], sets[i+1:])
	}
	if i := slices.IndexFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Kind == plan.SmallerSize }); i >= 0 {
		note := fmt.Sprintf("This set is capped at %s, in place of the %d asked for.", smaller.spec.Shape.Title(), asked.spec.Shape.Units())
		capped := setPicker{smaller}.carryOut(smaller.choose(), "capped", true, note)
		p.Alternatives[i].PairID, sets = capped.Set.PairID, append(sets, capped)
	}
	for _, built := range sets {
		p.Sets, p.Artifacts = append(p.Sets, built.Set), append(p.Artifacts, built.Artifacts...)
	}
}

func carriesOut(set plan.Set, o *option, tiers []plan.Tier) bool {
	if set.Kind != plan.DesignSet {
		return set.Kind != plan.KueueSet && set.Path == o.path && set.Target.Zone == o.zone
	}
	// On-Demand counts on the reservations that come before it.
	topsUp := len(tiers) > 1 && tiers[0].Path == catalog.Reservation && tiers[1].Path == catalog.OnDemand
	return tiers[0].Path == o.path || topsUp && o.path == catalog.OnDemand
}

func (s setPicker) request(suffix, zone string, start time.Time, notes ...string) manifest.SetRequest {
	return manifest.SetRequest{
		Spec: s.spec, PairID: s.ID + "-" + suffix, Notes: notes,
		Target: plan.Target{Region: catalog.RegionOf(zone), Zone: zone, StartTime: start},
	}
}

// warning is the note on a set whose path is not viable.
func warning(path catalog.Path, place string, verdict plan.Verdict, why string) []string {
	if verdict == plan.Viable {
		return nil
	}
	return []string{fmt.Sprintf("%s is not viable in %s: its verdict there is %s. %s", path.Title(), place, verdict, why)}
}

// plainest returns the simplest set that carries out an option.
func (s setPicker) plainest(o *option) manifest.BuiltSet {
	spread := o.Verdict == plan.Viable && o.Has(plan.ReasonSpreadScore)
	return s.carryOut(o, o.path.Traits().Slug, spread)
}

// carryOut builds an option's set. With acrossZones, a class may fall back on
// the region's other zones.
func (s setPicker) carryOut(o *option, suffix string, acrossZones bool, notes ...string) manifest.BuiltSet {
	request := s.request(suffix, o.zone, o.start, append(notes, warning(o.path, o.zone, o.Verdict, o.Explain())...)...)
	switch {
	case o.path == catalog.Reservation:
		return manifest.Reserved(request, o.held)
	case o.path == catalog.Calendar:
		return manifest.Booking(request, s.bestWindow())
	case o.path == catalog.FlexStart && o.Verdict == plan.Viable:
		request = s.withWait(request)
	}
	zones := []string{o.zone}
	if acrossZones {
		zones = s.zonesFrom(o.zone)
	}
	return manifest.Direct(request, o.path, zones, o.held...)
}

func (s setPicker) forDesign(tiers []plan.Tier) []manifest.BuiltSet {
	if len(tiers) == 0 {
		return nil
	}
	r, zones := s.home()
	quota := judgeQuota(tiers[0].Quota, nil, r.name, "")
	request := s.request("design", zones[0], time.Time{}, warning(tiers[0].Path, r.name, quota.Verdict, quota.Explain())...)
	return []manifest.BuiltSet{manifest.Design(request, tiers, zones, s.drawnOn(r))}
}

func (s setPicker) forJob() []manifest.BuiltSet {
	var sets []manifest.BuiltSet
	queues, _ := manifest.CanQueue(s.spec)
	for _, path := range s.preference() {
		switch o := s.best(path); {
		case o == nil:
		case path == catalog.FlexStart && queues:
			sets = append(sets, s.queued(o)...)
		case path == catalog.Calendar || o.Verdict == plan.Viable:
			sets = append(sets, s.plainest(o))
		}
	}
	return sets
}

// queued builds a ProvisioningRequest for the rank-one window's zone, and another
// for Flex-Start's best zone if only that one is viable. The last of them also
// gets a set for Kueue.
func (s setPicker) queued(flex *option) []manifest.BuiltSet {
	var requests []manifest.SetRequest
	switch {
	case len(s.windows) > 0:
		w := s.windows[0]
		requests = append(requests, s.withWait(s.request("queued", w.Zone, w.StartTime)))
		if flex.Verdict == plan.Viable && s.flexIn(w.Zone).Verdict != plan.Viable {
			requests = append(requests, s.withWait(s.request("queued-"+flex.zone, flex.zone, flex.start)))
		}
	case flex.Verdict != plan.NotOffered:
		requests = append(requests, s.withWait(s.request("queued", flex.zone, flex.start)))
	default:
		return nil
	}
	sets := lo.Map(requests, func(request manifest.SetRequest, _ int) manifest.BuiltSet { return manifest.Queued(request) })
	kueue := requests[len(requests)-1]
	kueue.PairID = s.ID + "-kueue"
	return append(sets, manifest.Kueue(kueue))
}

// withWait notes that Flex-Start is not viable in a set's zone, or else how
// much sooner the set must be applied to allow for the wait there.
func (s setPicker) withWait(request manifest.SetRequest) manifest.SetRequest {
	name := request.Target.Zone
	j := s.flexIn(name)
	request.Notes = append(request.Notes, warning(catalog.FlexStart, name, j.Verdict, j.Deciding().Message)...)
	zone, _ := s.regionOf(name).advised(catalog.FlexStart, name)
	if wait, _ := zone.Wait(); j.Verdict == plan.Viable && s.spec.IsJob() && wait > 0 {
		request.Wait = wait
		request.Notes = append(request.Notes, fmt.Sprintf("Google estimates a wait of %s, so apply this set by %s to start in time.",
			times.FormatDuration(wait), times.Format(s.spec.MustStartBy().Add(-wait))))
	}
	return request
}

// flexIn judges Flex-Start in one zone.
func (s setPicker) flexIn(name string) plan.Judgement {
	r := s.regionOf(name)
	zone, advised := r.advised(catalog.FlexStart, name)
	if !advised {
		zone = plan.Zone{Zone: name, Status: plan.NotSupported}
	}
	q, cited := s.quotaOf(r, catalog.FlexStart)
	return weigh(s.judgeZone(catalog.FlexStart, zone, r.model(catalog.FlexStart)), judgeQuota(q, cited, r.name, ""))
}
