package decide

import (
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// quotaGap is one short quota, with all that it blocks.
type quotaGap struct {
	// first is the best option that it blocks.
	first               *option
	paths, otherRegions []string
	// everywhere is set when it leaves some path with no region at all.
	everywhere bool
}

// quotaGaps reports each short quota once. Regions that fall short beside a
// better one are only named.
func (f finder) quotaGaps() []plan.Finding {
	var gaps []*quotaGap
	for _, path := range f.preference() {
		for _, o := range f.shortfalls(path) {
			i := slices.IndexFunc(gaps, func(g *quotaGap) bool { return g.first.quota.Metric == o.quota.Metric })
			if i < 0 {
				i, gaps = len(gaps), append(gaps, &quotaGap{first: o})
			}
			g := gaps[i]
			g.everywhere = g.everywhere || f.best(path).Verdict == plan.Blocked
			g.paths = appendNew(g.paths, path.Title())
			if o.region() != g.first.region() {
				g.otherRegions = appendNew(g.otherRegions, o.region())
			}
		}
	}
	findings := make([]plan.Finding, len(gaps))
	for i, g := range gaps {
		findings[i] = f.describeGap(g)
	}
	return findings
}

func (f finder) describeGap(g *quotaGap) plan.Finding {
	q := g.first.quota
	title, extent := "Regional Quota Exceeded Violation", ""
	if q.ProjectWide {
		title, extent = "Project-wide quota exceeded", " Another region does not help."
	} else if len(g.otherRegions) > 0 {
		extent = fmt.Sprintf(" It is short in %s too.", list(slices.Sorted(slices.Values(g.otherRegions))))
	}
	for _, other := range q.Others {
		if other.Status == plan.Short {
			extent += fmt.Sprintf(" %s is %d short as well; ask for %d.", other.Metric, other.ShortBy, other.AskFor)
		}
	}
	fits := "No smaller size is known to fit."
	if smaller, ok := f.spec.Shape.Resize(f.largestFit(g.first)); ok {
		fits = fmt.Sprintf("The largest size that fits is %s (%s).", smaller.Title(), catalog.Count(smaller.Nodes, "nodes"))
	}
	severity := f.grave()
	if f.plan.Viable() && !g.everywhere {
		severity = plan.Info
	}
	return finding("quota-exceeded", severity, g.first.Evidence,
		"%s: %s That blocks %s; ask for a limit of %d.%s %s", title, describeShortfall(q, g.first.region()), list(g.paths), q.AskFor, extent, fits)
}

// failedProbes reports the failures that the plan leans on, once for each remedy.
func (f finder) failedProbes() []plan.Finding {
	var groups [][]*snapshot.Source
	for _, source := range f.failuresThatMatter() {
		i := slices.IndexFunc(groups, func(group []*snapshot.Source) bool { return sameTrouble(group[0].Failure, source.Failure) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], source)
	}
	findings := make([]plan.Finding, len(groups))
	for i, group := range groups {
		var cited, regions []string
		failure, severity, where := group[0].Failure, plan.Info, ""
		for _, source := range group {
			cited, regions = append(cited, source.ID), appendNew(regions, source.Region)
			if source.Type != evidence.Prices && source.Type != evidence.CapacityHistory {
				severity = plan.Warning
			}
		}
		if len(regions) > 0 {
			where = " in " + list(regions)
		}
		rule := strings.ReplaceAll(string(failure.Cause), "_", "-")
		findings[i] = finding(rule, severity, cited, "%s failed%s. %s", catalog.Count(len(group), "probes"), where, failure.Error())
	}
	return findings
}

// failuresThatMatter lists the request's own failed probes. Those of Cloud
// Quotas and Monitoring are run just in case, so they count only where cited.
func (f finder) failuresThatMatter() []*snapshot.Source {
	cited := slices.Clone(f.reservation.Evidence)
	for _, r := range f.regions {
		for _, path := range plan.Provisioning {
			_, quota := f.quotaOf(r, path)
			cited = append(cited, quota...)
		}
	}
	for _, tier := range f.plan.Tiers {
		cited = append(cited, tier.Evidence...)
	}
	sources := []*snapshot.Source{&f.snap.Zones.Source, &f.snap.Listings[0].Source, &f.snap.Caps.Source}
	for _, holdings := range f.snap.Holdings {
		sources = append(sources, &holdings.Source)
	}
	return slices.DeleteFunc(append(sources, f.survey.Sources...), func(source *snapshot.Source) bool {
		justInCase := source.Type == evidence.QuotaLimits || source.Type == evidence.QuotaUsage
		return source.Failure == nil || justInCase && !slices.Contains(cited, source.ID)
	})
}

// sameTrouble reports whether one finding can stand for two failures. Where the
// cause says little, only the message tells them apart.
func sameTrouble(a, b *evidence.Failure) bool {
	vague := a.Has(evidence.CauseIncomplete) || a.Has(evidence.CauseUnreadable) || a.Has(evidence.CauseRejected)
	return a.Cause == b.Cause && a.Remedy == b.Remedy && (!vague || a.Message == b.Message)
}
