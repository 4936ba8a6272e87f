package web

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

func showPlan(v *visit, s *app.Standing) error {
	return v.show(planPage(&planView{View: report.New(s.Plan), standing: s}))
}

// mainFile stands for the name of a set's YAML, which is its first file.
const mainFile = "yaml"

func downloadFile(v *visit) error {
	files, err := v.App.SetFiles(v.ctx, v.caller, v.r.PathValue("id"), v.r.PathValue("pairId"))
	if err != nil {
		return err
	}
	for _, file := range files {
		if name := v.r.PathValue("name"); name == file.Name || name == mainFile {
			return v.download(file.Name, file.Data)
		}
	}
	return errNoPage
}

// planView gives a plan's view the parts of its page.
type planView struct {
	*report.View
	// standing is nil where only parts of the plan are shown.
	standing *app.Standing
	// refusal says why the plan could not be accepted just now.
	refusal string
}

func (p *planView) current() bool { return p.refusal == "" && p.standing.Current() }

func (p *planView) mayAct(ctx context.Context) bool {
	return visitOf(ctx).caller.Can(access.Plan, p.Plan.Projects()...)
}

func (p *planView) mayAccept(ctx context.Context) bool {
	return p.mayAct(ctx) && p.current() && p.standing.MayAccept()
}

func planURL(id string) string { return "/plans/" + url.PathEscape(id) }

func recordURL(id string) string { return "/evidence/" + url.PathEscape(id) }

func (p *planView) fileURL(pairID, name string) string {
	return planURL(p.Plan.ID) + "/sets/" + url.PathEscape(pairID) + "/" + url.PathEscape(name)
}

// grounds is the address of some records: the record if there is one, or else
// the plan's list, narrowed to them.
func (p *planView) grounds(ids []string) string {
	switch len(ids) {
	case 0:
		return planURL(p.Plan.ID) + "/evidence"
	case 1:
		return recordURL(ids[0])
	}
	var indexes []string
	for _, id := range ids {
		indexes = append(indexes, strconv.Itoa(p.Place(id)))
	}
	return planURL(p.Plan.ID) + "/evidence?only=" + strings.Join(indexes, ",")
}

// optionGrounds is the address of the records behind a row of the table of options.
func (p *planView) optionGrounds(options []plan.Option, row int) string {
	if row >= len(options) {
		return p.grounds(nil)
	}
	o := options[row]
	return p.grounds(lo.FilterMap(p.Plan.Evidence, func(c plan.Citation, _ int) (string, bool) {
		return c.ID, c.MachineType == o.Shape.MachineType && c.Region == o.Region() || c.Type == evidence.Reservations && o.Path == catalog.Reservation
	}))
}

func (p *planView) cited(m report.Mark) templ.Component { return cited(m.Span, p.grounds(m.Evidence)) }

func setAnchor(number int) string { return "set-" + strconv.Itoa(number) }

// A part is one section of the page.
type part struct {
	id, title, about string
	present          bool
	content          templ.Component
}

func (p *planView) parts() []part {
	var aboutWindows string
	if windows := p.Plan.Windows; len(windows) > 0 {
		aboutWindows = windows[0].Zone + " ranks first: " + plan.WhyFirst(windows, p.Plan.ZoneStatuses)
	}
	lanes := p.Lanes()
	parts := []part{
		{"options", "Options", report.AboutOptions, len(p.Plan.Options) > 0, card(p.optionsTable(p.BestOptions(len(p.Plan.Options))))},
		{"timeline", "Timeline", "When each viable option would run the job, and by when to act on it.", len(lanes) > 0, p.timeline(lanes)},
		{"findings", "Findings", "", len(p.Findings) > 0, card(folded(p.Findings, doc.InView, "findings", p.findingRows))},
		{"windows", "Future windows", aboutWindows, p.Calendar != nil, p.windows()},
		{"paths", "Provisioning paths", "Each verdict weighs quota and capacity, and leads to its evidence.", true, p.paths()},
		{"capacity", "Live capacity", p.Grid.About + " " + report.AboutScores, len(p.Grid.Regions) > 0, p.grid()},
		{"quota", "Quota", report.AboutQuota, len(p.Grid.Regions) > 0, p.quotas()},
		{"reservations", "Reservations", "", len(p.Reservations) > 0, p.reservations()},
		{"cost", "Cost", report.AboutCost, len(p.Costs) > 0, p.costs()},
		{"history", "Spot history", report.AboutPreemption, len(p.Histories) > 0, card(folded(p.Histories, historiesInView, "regions", p.historyRows))},
		{"tiers", "Fallback tiers", report.AboutTiers, len(p.Plan.Tiers) > 0, p.tiers()},
	}
	// After a no, the way forward matters more than the grounds.
	alternatives := part{"alternatives", "Alternatives", "Changed requests, each with the verdict that it would get.", len(p.Plan.Alternatives) > 0, p.alternatives()}
	if p.Plan.Viable() {
		parts = append(parts, alternatives)
	} else {
		parts = slices.Insert(parts, 0, alternatives)
	}
	parts = append(parts,
		part{"sets", "Manifest sets", p.AboutSets(), len(p.Sets) > 0, p.sets()},
		part{"request", "Request", "", true, p.request()},
		part{"evidence", "Evidence", "", true, p.evidence()})
	return slices.DeleteFunc(parts, func(s part) bool { return !s.present })
}

// How many rows are in plain view, where each row is tall.
const (
	regionsInView   = 4
	historiesInView = 2
	reasonsInView   = 2
)

// quotaBar is a quota's numbers as shares of a bar's width.
type quotaBar struct{ usage, limit, end float64 }

// newQuotaBar reports false where a number is unknown, or there is no limit to draw.
func newQuotaBar(q plan.Quota) (quotaBar, bool) {
	if q.Limit == nil || q.Usage == nil || q.Unlimited {
		return quotaBar{}, false
	}
	usage, limit := float64(*q.Usage), float64(*q.Limit)
	end := usage + float64(q.Needed)
	whole := max(limit, end, 1)
	return quotaBar{usage / whole, limit / whole, end / whole}, true
}

// costShare is a path's cost against the dearest.
func (p *planView) costShare(c *plan.Cost) float64 {
	dearest := plan.Money(1)
	for _, row := range p.Costs {
		amount, _ := report.Price(row.Cost)
		dearest = max(dearest, amount)
	}
	amount, _ := report.Price(c)
	return float64(amount) / float64(dearest)
}
