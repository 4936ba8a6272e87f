package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
)

// mostCalls is how many commands stay in plain view.
const mostCalls = 40

var recordTitles = map[evidence.Type]string{
	evidence.Locations:        "Locations",
	evidence.Quota:            "Quota",
	evidence.QuotaLimits:      "Quota limits",
	evidence.QuotaUsage:       "Quota usage",
	evidence.Reservations:     "Reservations",
	evidence.Capacity:         "Capacity advice",
	evidence.CapacityHistory:  "Spot history",
	evidence.Calendar:         "Calendar advice",
	evidence.CalendarAnalysis: "Window ranking",
	evidence.Prices:           "Prices",
	evidence.ResourceUsage:    "Cluster usage",
	evidence.ClassDiagnosis:   "ComputeClass diagnosis",
}

// RecordType names a type of record in prose.
func RecordType(t evidence.Type) string { return cmp.Or(recordTitles[t], string(t)) }

// Record names a record in prose: "Capacity advice, us-central1". A machine type
// is named only where it is not the plan's.
func Record(p *plan.Plan, c plan.Citation) string {
	if c.MachineType == p.Shape.MachineType {
		c.MachineType = ""
	}
	parts := []string{RecordType(c.Type), c.MachineType, c.Region}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// calls lists every record, with the commands that repeat its calls.
func calls(p *plan.Plan) []block {
	var items []item
	var total, failed int
	for _, c := range p.Evidence {
		it := item{line: words(Record(p, c))}
		if age := Age(p, c.ID); age != "" {
			it.line = it.line.then(", %s", age)
		}
		it.line = append(it.line, Span{Faint, " (" + c.ID + ")"})
		if c.Failure != nil {
			failed++
			it.line = append(it.line.then(" "), Span{Unsure, "failed"}).then(": %s", c.Failure.Error())
		}
		if total += len(c.Commands); len(c.Commands) > 0 {
			it.below = []block{commands(c.Commands)}
		}
		items = append(items, it)
	}
	summary := say("%s to Google gave %s", catalog.Count(total, "calls"), catalog.Count(len(items), "records"))
	if failed > 0 {
		summary = summary.then(", of which %d failed", failed)
	}
	var records block = bullets(items...)
	if total > mostCalls {
		records = fold{fmt.Sprintf("All %d commands", total), []block{records}}
	}
	return section("Evidence", summary.then(". Each command repeats one call."), records)
}
