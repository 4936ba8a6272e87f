package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass"
	reports "example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// audit gathers the ways in which a plan breaks the rules that hold for all.
type audit struct {
	*plan.Plan
	faults []string
}

func (a *audit) require(ok bool, format string, args ...any) {
	if !ok {
		a.faults = append(a.faults, fmt.Sprintf(format, args...))
	}
}

func wrongDecisions(p *plan.Plan) []string {
	a := &audit{Plan: p}
	a.windows()
	a.verdicts()
	a.recommendation()
	return a.faults
}

func brokenRules(p *plan.Plan, records []evidence.Record, report string) []string {
	a := &audit{p, wrongDecisions(p)}
	a.citations(records)
	var screen strings.Builder
	err := reports.Screen(&screen, p, reports.Around{Next: []plan.Step{{Text: "One", Command: "one"}, {Text: "Two", Command: "two"}}})
	a.require(err == nil && strings.Count(screen.String(), "\n") <= 40, "the answer is more than one screen: %v\n%s", err, &screen)
	for _, path := range plan.Provisioning {
		a.require(strings.Contains(screen.String(), "  "+path.Title()+"  "), "the screen's table lacks %s:\n%s", path, &screen)
	}
	a.require(strings.Contains(report, "partial search") == p.Partial(), "complete is %t, and the headline disagrees", *p.Complete)
	a.require(strings.Contains(report, "Quota is separate from live capacity."), "the report does not set quota apart from capacity")
	a.require(strings.Contains(report, "## Provisioning paths"), "the report lacks the provisioning paths")
	a.require(strings.Contains(report, "## Future windows") == (p.Kind == plan.Job), "future windows belong in the report of a job, and only there")
	for _, word := range []string{"guarantee", "%!", "<nil>", "0001-01-01"} {
		a.require(!strings.Contains(strings.ToLower(report), word), "the report says %q", word)
	}
	return a.faults
}

func (a *audit) windows() {
	notice := 87 * time.Hour
	if a.Shape.IsTPU() {
		notice = 6 * time.Hour
	}
	headroom := func(w plan.Window) int64 {
		if n, known := w.Quota.Headroom(); known && w.Quota.Status != plan.QuotaUnknown {
			return n
		}
		return math.MinInt64
	}
	a.require(slices.IsSortedFunc(a.Windows, func(x, y plan.Window) int {
		return cmp.Or(x.StartTime.Compare(y.StartTime), cmp.Compare(headroom(y), headroom(x)), cmp.Compare(x.Zone, y.Zone))
	}), "the windows are not in order of start, headroom and zone")
	for i, w := range a.Windows {
		end := w.StartTime.Add(a.Duration())
		a.require(w.Rank == i+1, "window %d has rank %d", i+1, w.Rank)
		a.require(!end.After(a.Deadline), "the window in %s misses the deadline", w.Zone)
		a.require(!end.After(w.EndTime), "the window in %s is shorter than the job", w.Zone)
		a.require(w.BookBy.Equal(w.StartTime.Add(-notice)), "the window in %s is to be booked by %s", w.Zone, w.BookBy)
		a.require(!w.BookBy.Before(a.CreatedAt.Add(30*time.Minute)), "the window in %s leaves no time to act", w.Zone)
	}
}

// unaccountedZones compares a job's windows and zone statuses with the zones
// that its request names, out of those that exist.
func unaccountedZones(p *plan.Plan, existing []string) []string {
	if p.Kind != plan.Job || len(p.Request.Locations) == 0 {
		return nil
	}
	if slices.ContainsFunc(p.Request.Locations, plan.IsPrefix) {
		return nil
	}
	named := func(name string) bool { return slices.Contains(p.Request.Locations, name) }
	allowed := slices.DeleteFunc(slices.Sorted(slices.Values(existing)), func(zone string) bool {
		return !named(zone) && (!named(catalog.RegionOf(zone)) || catalog.IsAIZone(zone))
	})
	// Without the project's own list, the catalog's zones are the allowed ones.
	if strings.Contains(strings.Join(p.Assumptions, " "), "zones could not be listed") && !slices.Equal(existing, catalog.Zones()) {
		return unaccountedZones(p, catalog.Zones())
	}
	accounted := slices.Collect(maps.Keys(p.ZoneStatuses))
	for _, w := range p.Windows {
		accounted = append(accounted, w.Zone)
	}
	if slices.Sort(accounted); !slices.Equal(accounted, allowed) {
		return []string{fmt.Sprintf("windows and statuses cover %v, and the allowed zones are %v", accounted, allowed)}
	}
	return nil
}

// judgements has the verdict of each path that the plan weighs.
func judgements(p *plan.Plan) map[catalog.Path]plan.Verdict {
	all := map[catalog.Path]plan.Verdict{catalog.Reservation: p.Reservation.Verdict}
	for _, path := range plan.Provisioning {
		all[path] = p.Paths.Of(path).Verdict
	}
	if p.Calendar != nil {
		all[catalog.Calendar] = p.Calendar.Verdict
	}
	return all
}

func (a *audit) verdicts() {
	for _, path := range plan.Provisioning {
		judged := a.Paths.Of(path)
		a.require(len(judged.Reasons) > 0, "%s has no reason", path)
		for _, r := range judged.Regions {
			a.require(judged.Verdict.Compare(r.Verdict) <= 0, "%s is %s, and better in %s", path, judged.Verdict, r.Region)
			a.require(r.Verdict != plan.Viable || r.Quota.Status == plan.Fits, "%s is viable in %s on quota that is %s", path, r.Region, r.Quota.Status)
			a.require(r.Quota.Status != plan.Short || r.Verdict.Compare(plan.Blocked) >= 0, "%s is short of quota in %s, yet %s", path, r.Region, r.Verdict)
		}
	}
}

func (a *audit) recommendation() {
	order := []catalog.Path{catalog.Reservation, catalog.Calendar, catalog.FlexStart, catalog.OnDemand}
	if a.Kind == plan.Design {
		order = []catalog.Path{catalog.Reservation, catalog.OnDemand, catalog.FlexStart}
	}
	if a.Kind == plan.Design || a.Request.Interruptible || a.Request.Checkpoint != nil {
		order = append(order, catalog.Spot)
	}
	verdicts, r := judgements(a.Plan), a.Recommendation
	first := slices.IndexFunc(order, func(path catalog.Path) bool { return verdicts[path] == plan.Viable })
	a.require(a.Viable() == (first >= 0) || a.Request.Budget != nil && !a.Viable(), "the verdicts are %v, and the recommendation is %+v", verdicts, r)
	if r == nil {
		return
	}
	if byPath := a.Kind == plan.Design || a.Request.Prefer == plan.Surest; byPath && a.Request.Budget == nil {
		a.require(first < 0 || r.Path == order[first], "%s is recommended, and the verdicts are %v", r.Path, verdicts)
	}
	a.require(slices.Contains(order, r.Path) && a.Options[0].Path == r.Path && a.Options[0].Zone == r.Zone, "%s is recommended, and the options start with %+v", r.Path, a.Options[0])
	a.require(r.Verdict == verdicts[r.Path] || a.Request.Budget != nil, "%s is %s, and recommended as %s", r.Path, verdicts[r.Path], r.Verdict)
	a.require(r.Verdict.Compare(plan.Blocked) < 0, "%s is recommended as %s", r.Path, r.Verdict)
	a.require(a.Sets[0].PairID == r.PairID, "the first set is not the recommendation's")
	if f := r.Fallback; f != nil {
		a.require(carriesOut(a.Plan, f.PairID, f.Path, f.Zone), "the set %q does not carry out the fallback", f.PairID)
		a.require(!f.EndTime.After(a.Deadline) && !f.StartTime.Before(f.ActBy), "the fallback runs from %s to %s", f.StartTime, f.EndTime)
	}
	a.require(!r.StartTime.After(a.MustStartBy), "the recommended start, %s, is too late", r.StartTime)
	a.require(carriesOut(a.Plan, r.PairID, r.Path, r.Zone), "the set %q does not carry out %s in %s", r.PairID, r.Path, r.Zone)
	for _, alt := range a.Alternatives {
		a.require(alt.PairID == "" || carriesOut(a.Plan, alt.PairID, alt.Path, alt.Zone), "the set %q does not carry out its alternative", alt.PairID)
	}
}

// carriesOut judges a set by its objects, and not by its label.
func carriesOut(p *plan.Plan, pairID string, path catalog.Path, zone string) bool {
	_, artifacts, _ := p.Set(pairID)
	manifests := map[plan.ArtifactType]json.RawMessage{}
	for _, artifact := range artifacts {
		manifests[artifact.Type] = artifact.Manifest
	}
	if manifests[plan.ProvisioningRequest] != nil {
		return path == catalog.FlexStart && strings.Contains(string(manifests[plan.PodTemplate]), `"topology.kubernetes.io/zone":"`+zone+`"`)
	}
	var class computeclass.Class
	if json.Unmarshal(manifests[plan.ComputeClass], &class) != nil || (manifests[plan.FutureReservation] != nil) != (path == catalog.Calendar) {
		return false
	}
	rules := class.Spec.Priorities
	if slices.Contains(plan.Provisioning, path) { // Idle reserved nodes come before any that are bought.
		rules = slices.DeleteFunc(rules, func(rule computeclass.Priority) bool { return rule.Reservations != nil })
	}
	if len(rules) == 0 {
		return false
	}
	first := rules[0]
	return (first.Reservations != nil) == (path == catalog.Reservation || path == catalog.Calendar) &&
		first.IsSpot() == (path == catalog.Spot) && (first.FlexStart != nil) == (path == catalog.FlexStart) &&
		slices.Contains(class.Spec.Zones(first), zone)
}

var citedLists = regexp.MustCompile(`"evidence":\["([^\]]*)"\]`)

func (a *audit) citations(records []evidence.Record) {
	var stored, listed []string
	analyses := 0
	for _, record := range records {
		_, err := record.Encode()
		a.require(err == nil, "%v", err)
		if stored = append(stored, record.ID); record.Type == evidence.CalendarAnalysis {
			analyses++
		}
	}
	for _, citation := range a.Evidence {
		listed = append(listed, citation.ID)
	}
	a.require(slices.Equal(listed, stored), "the plan lists the records %v, and has %v", listed, stored)
	a.require(analyses <= 1 && (analyses == 1) == (a.Kind == plan.Job), "a %s has %d analyses of its windows", a.Kind, analyses)

	whole, err := json.Marshal(a.Plan)
	a.require(err == nil, "%v", err)
	for _, match := range citedLists.FindAllSubmatch(whole, -1) {
		for id := range strings.SplitSeq(string(match[1]), `","`) {
			a.require(slices.Contains(stored, id), "%q is cited, and is no record", id)
		}
	}
	a.require(a.Recommendation == nil || len(a.Recommendation.Evidence) > 0, "the recommendation cites nothing")
	for _, alt := range a.Alternatives {
		a.require(len(alt.Evidence) > 0, "the alternative %q cites nothing", alt.Summary)
	}
}
