package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// findings lists what the reader should know beyond the verdicts, gravest first.
func (o *option) findings(p *plan.Plan) []plan.Finding {
	grave := plan.Error
	if p.Viable() {
		grave = plan.Warning
	}
	all := append([]plan.Finding{}, slices.Concat(
		o.quotaFindings(grave), o.scarcityFindings(grave), o.failureFindings(p), o.flexFindings(), o.hardwareFindings(),
		o.coverFindings(), o.soonerWindows(), o.usageFindings(p),
	)...)
	if o.spec.IsJob() && !o.spec.Interruptible && !p.Viable() && o.paths.Spot.Verdict == plan.Viable {
		all = append(all, finding("spot-not-recommended", plan.Info, o.paths.Spot.Evidence,
			"Spot is viable, but is recommended only for a job that can be interrupted. If this one can, set interruptible."))
	}
	order := []plan.Severity{plan.Error, plan.Warning, plan.Info}
	slices.SortStableFunc(all, func(a, b plan.Finding) int {
		return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
	})
	return all
}

func finding(rule string, severity plan.Severity, cited []string, format string, args ...any) plan.Finding {
	return plan.Finding{Rule: rule, Severity: severity, Message: fmt.Sprintf(format, args...), Evidence: cited}
}

// failureFindings reports the failed probes that the plan leans on, once for
// each remedy.
func (o *option) failureFindings(p *plan.Plan) []plan.Finding {
	cited := slices.Clone(o.reservation.Evidence)
	for _, r := range o.regions {
		for _, path := range plan.Provisioning {
			_, quota := o.quotaOf(r, path)
			cited = append(cited, quota...)
		}
	}
	for _, tier := range p.Tiers {
		cited = append(cited, tier.Evidence...)
	}
	var findings []plan.Finding
	var failures []*evidence.Failure
	var regions [][]string
	for _, record := range o.records[:o.ownRecords] {
		standby := record.Type == evidence.QuotaLimits || record.Type == evidence.QuotaUsage
		if record.Failure == nil || standby && !slices.Contains(cited, record.ID) {
			continue
		}
		i := slices.IndexFunc(failures, func(f *evidence.Failure) bool { return sameTrouble(f, record.Failure) })
		if i < 0 {
			i, failures, regions = len(failures), append(failures, record.Failure), append(regions, nil)
			findings = append(findings, plan.Finding{Rule: strings.ReplaceAll(string(record.Failure.Cause), "_", "-"), Severity: plan.Info})
		}
		findings[i].Evidence = append(findings[i].Evidence, record.ID)
		if record.Type != evidence.Prices && record.Type != evidence.CapacityHistory {
			findings[i].Severity = plan.Warning
		}
		if record.Region != "" && !slices.Contains(regions[i], record.Region) {
			regions[i] = append(regions[i], record.Region)
		}
	}
	for i, failure := range failures {
		where := ""
		if len(regions[i]) > 0 {
			where = " in " + list(regions[i])
		}
		findings[i].Message = fmt.Sprintf("%s failed%s. %s", catalog.Count(len(findings[i].Evidence), "probes"), where, failure.Error())
	}
	return findings
}

// sameTrouble reports whether one finding can stand for two failures. Where the
// cause says little, only the message tells them apart.
func sameTrouble(a, b *evidence.Failure) bool {
	vague := a.Has(evidence.CauseIncomplete) || a.Has(evidence.CauseUnreadable) || a.Has(evidence.CauseRejected)
	return a.Cause == b.Cause && a.Remedy == b.Remedy && (!vague || a.Message == b.Message)
}

func (o *option) flexFindings() []plan.Finding {
	var findings []plan.Finding
	var onBeta []string
	for _, r := range o.regions {
		if model := r.model(catalog.FlexStart); model != nil && model.WithoutDuration {
			onBeta = append(onBeta, r.capacity.ID)
		}
	}
	if len(onBeta) > 0 {
		findings = append(findings, finding("flex-start-without-duration", plan.Info, onBeta,
			"The project has no alpha access, so Flex-Start was asked on beta, without the run duration. Beta gives no estimate of the wait."))
	}
	listed := o.spec.Shape.Accelerator().FlexZones
	unlisted := slices.DeleteFunc(o.offered(o.zones), func(zone string) bool { return slices.Contains(listed, zone) })
	if len(listed) > 0 && len(unlisted) > 0 && o.ruledOut(catalog.FlexStart) == nil {
		findings = append(findings, finding("flex-start-zone", plan.Warning, nil,
			"The catalog, dated %s, lists GKE Flex-Start for %s only in %s, and not in %s. A live answer beats the catalog, but GKE may still refuse the node pool.",
			catalog.Date, o.spec.Shape.Accelerator().Title, list(listed), list(unlisted)))
	}
	return findings
}

func (o *option) hardwareFindings() []plan.Finding {
	var findings []plan.Finding
	shape := o.spec.Shape
	if ends := shape.Accelerator().SupportEnds; ends != "" {
		findings = append(findings, finding("end-of-support", plan.Warning, nil, "Google's support for the %s ends on %s.", shape.Accelerator().Title, ends))
	}
	if shape.AcceleratorType == "" && shape.VCPUsPerNode > catalog.LargeNodeVCPUs && o.spec.Floor.VCPUs <= catalog.LargeNodeVCPUs {
		findings = append(findings, finding("large-shape", plan.Info, nil,
			"Machines of over %d vCPUs come from thinner pools. If the pods fit smaller ones, ask for those.", catalog.LargeNodeVCPUs))
	}
	return findings
}

// coverFindings says what could still take a covering reservation away.
func (o *option) coverFindings() []plan.Finding {
	if o.cover == nil {
		return nil
	}
	var findings []plan.Finding
	r := o.region(catalog.RegionOf(o.cover.zone))
	for _, held := range o.cover.held {
		if !o.spec.IsJob() && !held.EndTime.IsZero() {
			findings = append(findings, finding("reservation-ends", plan.Warning, held.Evidence, "Reservation %s ends at %s.", held.Name, times.Format(held.EndTime)))
		}
		if held.StartTime.IsZero() || held.Calendar || held.Shared {
			continue
		}
		if q, cited := r.book.Judge(o.spec.Shape.Machine, o.slots(held), catalog.Reservation); q.Status == plan.Short {
			findings = append(findings, finding("future-reservation-quota", plan.Warning, ids(held.Evidence, cited),
				"Google delivers %s in full only if there is quota for it at %s. %s", held.Name, times.Format(held.StartTime), describeShortfall(q, r.name)))
		}
	}
	return findings
}

// soonerWindows mentions the windows that Google names but nobody could book.
func (o *option) soonerWindows() []plan.Finding {
	var sooner, cited []string
	for _, r := range o.regions {
		if r.calendar == nil {
			continue
		}
		if offer := r.calendar.Found.Offer; slices.Contains(r.zones, offer.Zone()) && offer.StartTime.Before(o.earliestWindow()) {
			sooner, cited = append(sooner, offer.Zone()+" from "+times.Format(offer.StartTime)), append(cited, r.calendar.ID)
		}
	}
	if len(sooner) == 0 {
		return nil
	}
	return []plan.Finding{finding("window-too-soon", plan.Info, cited,
		"Google also names room in %s. That is too soon to book, since the earliest usable start is %s, so it is not ranked.", list(sooner), times.Format(o.earliestWindow()))}
}
