package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// QuotaRow is one quota in one place. Paths that draw on it share a row, and so
// do all regions under a project-wide cap.
type QuotaRow struct {
	Where string
	Quota plan.Quota
	// Paths names those that draw on it.
	Paths    string
	Evidence []string
}

// Metric names the row's quota.
func (r QuotaRow) Metric() string { return cmp.Or(r.Quota.Metric, "no known metric") }

// Quotas lists a plan's quotas, those that matter most to the answer first.
func Quotas(p *plan.Plan) []QuotaRow {
	type key struct{ where, standing string }
	var users groups[key]
	byKey := map[key]QuotaRow{}
	for _, name := range plan.Provisioning {
		for _, r := range p.Paths.Of(name).Regions {
			if r.Verdict == plan.NotOffered || r.Quota.Status == "" {
				continue
			}
			for _, q := range r.Quota.All() {
				k := key{r.Region, Quota(q)}
				if q.ProjectWide {
					k.where = "all regions"
				}
				users.add(k, name.Title())
				byKey[k] = QuotaRow{k.where, q, users.joined(k), r.Evidence}
			}
		}
	}
	regions := RegionOrder(p)
	slices.SortStableFunc(users.keys, func(a, b key) int {
		return cmp.Compare(slices.Index(regions, a.where), slices.Index(regions, b.where))
	})
	rows := make([]QuotaRow, len(users.keys))
	for i, k := range users.keys {
		rows[i] = byKey[k]
	}
	return rows
}

// QuotaNotes say what to do about the quotas that are short or unknown.
func QuotaNotes(rows []QuotaRow) []plan.Step {
	var remarks groups[plan.Step]
	for _, row := range rows {
		q := row.Quota
		if q.Status == plan.Short && q.AskFor > 0 {
			remarks.add(plan.Step{Text: fmt.Sprintf("ask for a limit of at least %d on %s.", q.AskFor, q.Metric), Command: q.Command}, row.Where)
		}
		if q.Failure != nil {
			remarks.add(plan.Step{Text: q.Failure.Error()}, row.Where)
		}
	}
	notes := make([]plan.Step, len(remarks.keys))
	for i, r := range remarks.keys {
		notes[i] = plan.Step{Text: remarks.joined(r) + ": " + r.Text, Command: r.Command}
	}
	return notes
}

func quotas(p *plan.Plan) []block {
	all := Quotas(p)
	var rows [][]Line
	for _, r := range all {
		rows = append(rows, []Line{words(r.Where), {QuotaMark(r.Quota)}, say("%d", r.Quota.Needed), words(Unused(r.Quota)), say("%s (%s)", r.Metric(), r.Paths)})
	}
	return section("Quota", slices.Concat(
		[]block{words(AboutQuota)},
		foldedTable([]string{"Where", "Status", "Needed", "Unused", "Quota"}, rows, "quotas"),
		foldedList(stepItems(QuotaNotes(all)), "notes on quota"),
	)...)
}

// RegionOrder lists the regions, some more than once, those that matter most to
// the answer first.
func RegionOrder(p *plan.Plan) []string {
	var regions []string
	if p.Recommendation != nil {
		regions = append(regions, p.Recommendation.Region)
	}
	for _, name := range plan.Provisioning {
		for _, r := range p.Paths.Of(name).Regions {
			regions = append(regions, r.Region)
		}
	}
	return regions
}

// Unused is the room left in a quota: "56 of 64".
func Unused(q plan.Quota) string {
	room, known := q.Headroom()
	switch {
	case q.Unlimited:
		return "no limit"
	case known:
		return fmt.Sprintf("%d of %d", max(room, 0), *q.Limit)
	case q.Limit != nil:
		return fmt.Sprintf("unknown, of %d", *q.Limit)
	}
	return "unknown"
}

func reservations(p *plan.Plan) []block {
	held := slices.SortedStableFunc(slices.Values(p.Reservations), func(a, b plan.Held) int {
		return cmp.Compare(HeldMark(a).Style, HeldMark(b).Style)
	})
	var items []item
	for _, h := range held {
		items = append(items, item{line: Line{HeldMark(h)}.then(": %s", Held(p, h))})
	}
	summary := words(reasons(p.Reservation))
	if p.Reservation.Verdict == plan.Viable || p.Reservation.Verdict == plan.Unknown {
		summary = judged(p, catalog.Reservation, p.Reservation)
	}
	return section("Reservations", append([]block{summary}, foldedList(items, "reservations")...)...)
}

// HeldMark says whether the request can use a reservation.
func HeldMark(h plan.Held) Span {
	if h.Usable {
		return Span{Yes, "usable"}
	}
	return Span{No, "not usable"}
}

// Held describes a reservation, and for a near miss says why it does not match.
func Held(p *plan.Plan, h plan.Held) string {
	parts := []string{fmt.Sprintf("%s in %s has %d of %s free (%s)", h.Name, h.Zone, h.Free, catalog.Count(h.Total, h.Unit), h.Hardware)}
	if h.Project != p.Project {
		parts = append(parts, "owned by "+h.Project)
	} else if h.Shared {
		parts = append(parts, "shared")
	}
	if h.NameOnly {
		parts = append(parts, "only for VMs that name it")
	}
	if !h.StartTime.IsZero() {
		parts = append(parts, "from "+times.Format(h.StartTime))
	}
	if !h.EndTime.IsZero() {
		parts = append(parts, "until "+times.Format(h.EndTime))
	}
	return strings.TrimSpace(strings.Join(parts, ", ") + ". " + h.Mismatch)
}

// QuotaLine is Quota with its sign.
func QuotaLine(q plan.Quota) Line { return Line{QuotaMark(q)}.then("%s", quotaNumbers(q)) }

func tiers(p *plan.Plan) []block {
	if len(p.Tiers) == 0 {
		return nil
	}
	var items []item
	for _, t := range p.Tiers {
		items = append(items, item{
			Line{{Strong, t.Path.Title()}}.then(": %s as %s. %s", t.Shape.Title(), Hardware(t.Shape), t.Note),
			[]block{facts{{"Quota", QuotaLine(t.Quota)}}},
		})
	}
	return section("Fallback tiers", words(AboutTiers), list{true, items})
}
