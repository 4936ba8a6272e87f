package lint

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/kubefile"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

var weekdays = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

var workloadClassSchema = sync.OnceValue(func() schema {
	clock := matching(`^([01]?\d|2[0-3]):[0-5]\d$`, "a time from 00:00 to 23:59")
	return kubernetesObject(text, text, object(fields{
		"podSelector": selectorSchema(),
		"disruptionPolicy": object(same(int32From(0), "maxNonDisruptionDurationDays", "minInitialRunDurationDays", "graceTerminationDuration").and(fields{
			"emergencyOverride": boolean,
			"allowedDisruptionWindows": listOf(object(fields{
				"name": text, "startTime": clock, "endTime": clock,
				// The API server takes any word, and the controller only these.
				"daysOfWeek": listOf(oneOf(weekdays...)),
				"timeZone":   matching(`^[A-Za-z_]+/[A-Za-z_]+$`, "a zone of two parts such as Etc/UTC or Europe/Paris"),
			})),
			"allowedDisruptionsOutsideOfWindow": listOf(object(fields{
				"kind": oneOf("User", "Group", "ServiceAccount"), "name": text.within(1, 253),
				"namespace": matching(`^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$`, "the name of a namespace"),
			}, "kind", "name")),
		})),
	}))
})

// guardrails is the tightest of each limit among the input's guardrails.
type guardrails struct {
	days, windows int
	forbidden     map[string]bool
}

func tightestGuardrails(objects []kubefile.Object) guardrails {
	g := guardrails{days: math.MaxInt, windows: math.MaxInt, forbidden: map[string]bool{}}
	for _, o := range objects {
		if o.Kind != "WorkloadClassGuardrail" {
			continue
		}
		limits := place{Value: o.Get("spec", "constraints", "disruption")}
		g.days = min(g.days, limits.at("maxNonDisruptionDurationDays").number(math.MaxInt))
		g.windows = min(g.windows, limits.at("maxAllowedWindows").number(math.MaxInt))
		allowed := limits.at("allowedDisruptionDays").items()
		for _, weekday := range weekdays {
			if len(allowed) > 0 && !slices.ContainsFunc(allowed, func(v place) bool { return v.Text() == weekday }) {
				g.forbidden[weekday] = true
			}
		}
	}
	return g
}

func (n *notes) workloadClass(limits guardrails) {
	n.conform(n.root, workloadClassSchema())
	policy := n.root.at("spec", "disruptionPolicy")
	lapse, windows := policy.at("maxNonDisruptionDurationDays"), policy.at("allowedDisruptionWindows").items()
	days := lapse.number(0)
	needed := max(int(longestGap(windows)/day), policy.at("minInitialRunDurationDays").number(0)) + 1
	switch {
	case days <= 0:
		n.add(WorkloadClassNeverProtects, Error, lapse,
			"without maxNonDisruptionDurationDays the class is always overdue, and an overdue class allows every eviction; set it to %d or more", needed)
	case days < needed:
		n.add(WorkloadClassNeverProtects, Warning, lapse,
			"protection lapses after %s, before the next window or the end of the initial run; set this to %d or more", catalog.Count(days, "days"), needed)
	}
	const ignored = "a guardrail %s, and a class that breaks one is ignored altogether"
	if days > limits.days {
		n.add(WorkloadClassNeverProtects, Error, lapse, ignored, "allows at most "+catalog.Count(limits.days, "days"))
	}
	if len(windows) > limits.windows {
		n.add(WorkloadClassNeverProtects, Error, policy.at("allowedDisruptionWindows"), ignored, "allows at most "+catalog.Count(limits.windows, "windows"))
	}
	for _, window := range windows {
		for _, weekday := range window.at("daysOfWeek").items() {
			if limits.forbidden[weekday.Text()] {
				n.refuse(WorkloadClassNeverProtects, weekday, ignored, "does not allow "+weekday.Text())
			}
		}
	}
}

// longestGap returns the longest time of the week with no window open, or 0
// when there are no windows. It takes them all to be in one time zone.
func longestGap(windows []place) time.Duration {
	clock := func(v place) time.Duration {
		t, _ := time.Parse("15:04", cmp.Or(v.Text(), "00:00"))
		return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute
	}
	// Two weeks, so that the gap across the end of the first is seen whole.
	var open [][2]time.Duration
	for _, window := range windows {
		start, end := clock(window.at("startTime")), clock(window.at("endTime"))
		if end <= start {
			end += day
		}
		for _, weekday := range window.at("daysOfWeek").items() {
			if i := slices.Index(weekdays, weekday.Text()); i >= 0 {
				midnight := time.Duration(i) * day
				open = append(open, [2]time.Duration{midnight + start, midnight + end}, [2]time.Duration{week + midnight + start, week + midnight + end})
			}
		}
	}
	slices.SortFunc(open, func(a, b [2]time.Duration) int { return cmp.Compare(a[0], b[0]) })
	var longest, closed time.Duration
	for i, span := range open {
		if i > 0 {
			longest = max(longest, span[0]-closed)
		}
		closed = max(closed, span[1])
	}
	return longest
}
