package decide

import (
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// assumptions lists what the plan took for granted, each once.
func assumptions(a *assessment, tiers []plan.Tier) []string {
	all := append([]string{}, a.spec.Assumptions...)
	assume := func(text string) {
		if text != "" && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	switch listing := a.listing(a.spec.Shape.Machine); {
	case len(a.spec.Locations) > 0:
	case listing != nil && listing.Failure == nil:
		assume("No locations were given, so every zone that lists the shape is allowed, except AI zones.")
	default:
		assume("No locations were given, and Google's list of machine types could not be read, so every zone that may have the shape is allowed.")
	}
	if a.snap.Zones.Failure != nil {
		assume("The project's zones could not be listed, so those of the catalog, dated " + catalog.Date + ", are used.")
	}
	if len(a.ExcludedZones) > 0 {
		assume("Reported stocked out, and so left out: " + strings.Join(a.ExcludedZones, ", ") + ".")
	}
	if a.spec.Duration == 0 && a.open(catalog.FlexStart) {
		assume("No duration was given, so Flex-Start is asked for its longest run, " + times.FormatDuration(catalog.FlexMaxRun) + ".")
	}
	if horizon := a.spec.Shape.CalendarLimits().Horizon; a.spec.IsJob() && a.open(catalog.Calendar) && a.spec.MustStartBy().After(a.horizon()) {
		assume("Calendar mode shows only " + times.FormatDuration(horizon) + " ahead, so later starts were not asked about.")
	}
	var quotas []plan.Quota
	for _, path := range plan.Provisioning {
		for _, r := range a.paths.Of(path).Regions {
			if r.Verdict != plan.NotOffered {
				quotas = append(quotas, r.Quota.All()...)
			}
		}
	}
	for _, tier := range tiers {
		quotas = append(quotas, tier.Quota.All()...)
	}
	for _, q := range quotas {
		assume(q.Note)
	}
	return all
}
