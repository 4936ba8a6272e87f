package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// finder words what the reader should know beyond the verdicts.
type finder struct {
	*assessment
	plan *plan.Plan
}

// addFindings lists them, gravest first. UsageEvidence is the record of the input's usage.
func (c *contest) addFindings(p *plan.Plan, usageEvidence []string) {
	f := &finder{c.lead, p}
	p.Findings = []plan.Finding{}
	f.quotaGaps()
	f.scarcity()
	f.failedProbes()
	for _, other := range lo.Without(c.asked, c.lead) {
		own := &finder{other, &plan.Plan{}}
		own.failedProbes()
		p.Findings = append(p.Findings, lo.Reject(own.plan.Findings, func(found plan.Finding, _ int) bool {
			return slices.ContainsFunc(p.Findings, func(known plan.Finding) bool { return known.Rule == found.Rule })
		})...)
	}
	f.noWayForward()
	f.flexCaveats()
	f.hardwareCaveats()
	f.coverCaveats()
	f.soonerWindows()
	f.usage(usageEvidence)
	f.queueRoom(c.ranked)
	f.selectedReservation()
	f.recentStockouts(c.ranked)
	f.othersBookings()
	f.aboutTheChoice(c)
	if f.spec.IsJob() && !f.spec.Interruptible && !p.Viable() && f.viable(catalog.Spot) {
		f.add("spot-not-recommended", plan.Info, p.Paths.Spot.Evidence,
			"Spot is viable, but is recommended only for a job that can be interrupted. If this one can, set interruptible.")
	}
	for i, found := range p.Findings {
		p.Findings[i].Pressing = c.pressing(p, found)
	}
	order := []plan.Severity{plan.Error, plan.Warning, plan.Info}
	slices.SortStableFunc(p.Findings, func(a, b plan.Finding) int {
		return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
	})
}

// pressing reports whether a finding touches the answer itself. One about a path
// that was passed over does not.
func (c *contest) pressing(p *plan.Plan, found plan.Finding) bool {
	if c.settled() {
		return false
	}
	switch found.Rule {
	case "end-of-support", "usage":
		return found.Severity != plan.Info
	case "reservation-ends", "future-reservation-quota":
		return c.chosen != nil && c.chosen.path == catalog.Reservation
	case "quota-exceeded":
		// With no recommendation, each path's own reason says it.
		return c.chosen != nil && found.Severity == plan.Error && c.chosen.quota.ShortBy > 0
	case "regional-scarcity":
		return c.chosen == nil || c.chosen.Verdict == plan.Unlikely || c.chosen.unverified()
	}
	citesFailure := func(a *assessment) bool {
		return slices.ContainsFunc((&finder{a, p}).failuresThatMatter(), func(s *snapshot.Source) bool { return slices.Contains(found.Evidence, s.ID) })
	}
	return found.Pressing || found.Severity == plan.Error || p.Partial() && slices.ContainsFunc(c.asked, citesFailure)
}

// noWayForward says what was tried, when a no has no alternative.
func (f *finder) noWayForward() {
	if f.plan.Viable() || f.plan.Settled() || len(f.plan.Alternatives) > 0 {
		return
	}
	tried := []string{"a smaller size"}
	if nextDoor, further := f.outside(); len(nextDoor)+len(further) > 0 {
		tried = append(tried, "the nearest other zones and regions")
	}
	if len(f.neighbours()) > 0 {
		tried = append(tried, "the nearest other models")
	}
	if f.spec.IsJob() {
		tried = append(tried, "a later deadline")
	}
	message := "No alternative is known to do better: Obtain weighed more quota, " + list(tried) + "."
	if left := lo.Filter(f.preference(), func(path catalog.Path, _ int) bool { return f.spec.Shape.Offers(path) && !f.spec.Allows(path) }); len(left) > 0 && !f.spec.KeptToReservation() {
		message += " allowedPaths leaves out " + list(lo.Map(left, func(path catalog.Path, _ int) string { return path.Title() })) + ", which might serve."
	}
	if f.plan.Partial() {
		message += " What could not be checked might serve, so mend that first."
	} else {
		message += " Capacity changes, so re-check later, or ask your Google account team."
	}
	f.press("no-way-forward", plan.Info, nil, message)
}

func (f *finder) add(rule string, severity plan.Severity, cited []string, format string, args ...any) {
	f.plan.Findings = append(f.plan.Findings, plan.Finding{Rule: rule, Severity: severity, Message: fmt.Sprintf(format, args...), Evidence: cited})
}

// press adds a finding that touches the answer itself.
func (f *finder) press(rule string, severity plan.Severity, cited []string, message string) {
	f.plan.Findings = append(f.plan.Findings, plan.Finding{Rule: rule, Severity: severity, Message: message, Evidence: cited, Pressing: true})
}

// grave is the severity of an obstacle: an error, unless the answer is yes anyway.
func (f *finder) grave() plan.Severity {
	return lo.Ternary(f.plan.Viable(), plan.Warning, plan.Error)
}

func (f *finder) scarcity() {
	if f.scarce() {
		var cited []string
		for _, r := range f.regions {
			if r.Capacity != nil {
				cited = append(cited, r.Capacity.ID)
			}
			if r.Calendar != nil {
				cited = append(cited, r.Calendar.ID)
			}
		}
		// A tight deadline makes a bad signal of any wait, however plentiful the hardware.
		lack := lo.Ternary(f.spec.IsJob() && !f.everyScoreLow(), "is not expected in time in any", "is scarce in every")
		f.add("regional-scarcity", f.grave(), cited,
			"%s %s allowed zone of %s, which no quota can change. %s", f.spec.Shape.MachineType, lack, list(catalog.RegionsOf(f.zones)), f.describeElsewhere())
	} else if zones := f.zonesWith(plan.NoCapacity); len(zones) > 0 && len(f.windows) == 0 {
		f.add("no-capacity", plan.Warning, f.plan.Calendar.Evidence, "Calendar mode has no free capacity in %s before the deadline.", list(zones))
	} else if len(f.offered(f.zones)) == 0 && len(f.zones) > 0 && len(f.windows) == 0 {
		f.add("not-offered", f.grave(), []string{f.listing(f.spec.Shape.Machine).ID},
			"No allowed zone lists %s. %s", f.spec.Shape.MachineType, f.describeElsewhere())
	}
}

func (f *finder) describeElsewhere() string {
	machine, regions := f.spec.Shape.Machine, f.elsewhere()
	switch listing := f.listing(machine); {
	case machine.Attached():
		return "Google lists no zones for GPUs that are attached to an N1."
	case listing == nil || listing.Failure != nil:
		return "Which other regions have it could not be listed."
	case len(regions) == 0:
		return "No other region lists it."
	}
	return "Elsewhere it is listed in " + list(regions) + "."
}

func (f *finder) flexCaveats() {
	var onBeta []string
	for _, r := range f.regions {
		if model := r.model(catalog.FlexStart); model != nil && model.WithoutDuration && model.Failure == nil {
			onBeta = append(onBeta, r.Capacity.ID)
		}
	}
	if len(onBeta) > 0 {
		f.add("flex-start-without-duration", plan.Info, onBeta,
			"The project has no alpha access, so Flex-Start was asked on beta, without the run duration. Beta gives no estimate of the wait.")
	}
}

func (f *finder) hardwareCaveats() {
	shape := f.spec.Shape
	if ends := shape.Accelerator().SupportEnds; ends != "" {
		f.add("end-of-support", plan.Warning, nil, "Google's support for the %s ends on %s.", shape.Accelerator().Title, ends)
	}
	if shape.AcceleratorType == "" && shape.VCPUsPerNode > catalog.LargeNodeVCPUs && f.spec.Floor.VCPUs <= catalog.LargeNodeVCPUs {
		f.add("large-shape", plan.Info, nil,
			"Machines of over %d vCPUs come from thinner pools. If the pods fit smaller ones, ask for those.", catalog.LargeNodeVCPUs)
	}
}

// coverCaveats says what could still take a covering reservation away.
func (f *finder) coverCaveats() {
	cover := f.best(catalog.Reservation)
	if cover == nil {
		return
	}
	r := f.regionOf(cover.zone)
	for _, held := range cover.held {
		if !f.spec.IsJob() && !held.EndTime.IsZero() {
			f.add("reservation-ends", plan.Warning, held.Evidence, "Reservation %s ends at %s.", held.Name, times.Format(held.EndTime))
		}
		if held.StartTime.IsZero() || held.Calendar || held.Shared {
			continue
		}
		if q, cited := r.quota.judge(f.spec.Shape.Machine, f.slots(held), catalog.Reservation); q.Status == plan.Short {
			f.add("future-reservation-quota", plan.Warning, cite(held.Evidence, cited),
				"Google delivers %s in full only if there is quota for it at %s. %s", held.Name, times.Format(held.StartTime), describeShortfall(q, r.name))
		}
	}
}

// soonerWindows mentions the windows that Google names but nobody could book.
func (f *finder) soonerWindows() {
	var sooner, cited []string
	for _, r := range f.regions {
		if r.Calendar == nil {
			continue
		}
		if offer := r.Calendar.Found.Offer; slices.Contains(r.zones, offer.Zone()) && offer.StartTime.Before(f.earliestWindow()) {
			sooner, cited = append(sooner, offer.Zone()+" from "+times.Format(offer.StartTime)), append(cited, r.Calendar.ID)
		}
	}
	if len(sooner) > 0 {
		f.add("window-too-soon", plan.Info, cited,
			"Google also names room in %s. That is too soon to book, since the earliest usable start is %s, so it is not ranked.", list(sooner), times.Format(f.earliestWindow()))
	}
}

// usage sets what a cluster uses against what it asks for, so that nobody
// reserves what they do not use.
func (f *finder) usage(cited []string) {
	if f.Usage == nil {
		reshapes := slices.ContainsFunc(f.plan.Alternatives, func(a plan.Alternative) bool { return a.Kind == plan.SmallerSize || a.Kind == plan.OtherAccelerator })
		if len(f.windows) > 0 || reshapes || len(f.plan.Tiers) > 0 {
			f.add("usage-not-checked", plan.Info, nil,
				"Actual usage was not checked. Before booking or changing shapes, give `obtain plan` the cluster with --kubeconfig, or its saved metrics with --usage.")
		}
		return
	}
	severity, measured := plan.Info, []string{}
	for _, r := range f.Usage.Resources {
		switch {
		case r.Used != nil && r.Requested > 0:
			percent := *r.Used * 100 / r.Requested
			measured = append(measured, fmt.Sprintf("%d%% of the %s that they request", percent, r.Resource))
			if percent < 50 {
				severity = plan.Warning
			}
		case r.Used == nil && r.Allocatable > 0:
			measured = append(measured, fmt.Sprintf("an unmeasured share of %s (%d of %d requested)", r.Resource, r.Requested, r.Allocatable))
		}
	}
	if len(measured) == 0 {
		f.add("usage-not-checked", plan.Info, cited, "Actual usage was not checked: the cluster gave no metrics.")
		return
	}
	f.add("usage", severity, cited,
		"On %d nodes, %d pods use %s. That is one sample, so allow for spikes before asking for less.", f.Usage.Nodes, f.Usage.Pods, list(measured))
}
