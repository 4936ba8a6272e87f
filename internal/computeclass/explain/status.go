package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/times"
)

// statusLag is how long a condition may outlast its backoff: GKE checks each
// minute, and writes every 30 seconds.
const statusLag = 90 * time.Second

// ruleStates has each known type of condition, in lower case.
var ruleStates = map[string]RuleState{
	"rulemisconfigured":          RuleMisconfigured,
	"provisioningsuspended":      Suspended,
	"provisioningconstrained":    Constrained,
	"nodeprovisioninginprogress": Provisioning,
	"mincapacityprovisioning":    Ready,
	"mincapacityprovisioned":     Ready,
}

// readStatus gives each rule its entry of status.priorityStatuses.
func (e *explainer) readStatus(c *Class) {
	stale := 0
	for _, entry := range mergeEntries(c.object.Status.Priorities, c.spec()) {
		s := c.Fallback
		if rule := c.rule(entry.Identifier); rule != nil {
			s = &rule.Standing
		} else if entry.Identifier != ScaleUpAnyway {
			stale++
			continue
		}
		s.Usage, s.History = entry.Resources, entry.History
		s.readConditions(entry.Conditions, e.now)
		for _, other := range entry.Conditions {
			if ruleStates[strings.ToLower(other.Type)] == "" && !other.Is("False") {
				c.note("A condition of %s is new to Obtain, and was not judged: %s. %s", shortSource(entry.Identifier), other.Type, other.Message)
			}
		}
	}
	if stale > 0 {
		c.note("The status covers %s that the class does not have. That part was left out.", catalog.Count(stale, "rules"))
	}
	older := func(condition cluster.Condition) bool {
		return condition.ObservedGeneration > 0 && condition.ObservedGeneration < c.object.Generation
	}
	if slices.ContainsFunc(c.object.Status.Priorities, func(p cluster.PriorityStatus) bool { return slices.ContainsFunc(p.Conditions, older) }) {
		c.note("The class was edited after part of its status was written, so a state may belong to the rule that was in that position before.")
	}
	if lo.CountBy(c.standings(), func(s *Standing) bool { return s.State == Suspended && s.Reason == quotaExceeded }) > 1 {
		c.note("GKE writes one rule's quota error on every rule that is backed off, so some of these may be stockouts.")
	}
}

// mergeEntries gives one entry for each rule. The fallback of ScaleUpAnyway
// has two: one past the end of the list with its conditions, and one by name
// with its resources. Their merger is identified as ScaleUpAnyway.
func mergeEntries(entries []cluster.PriorityStatus, spec *computeclass.Spec) (merged []cluster.PriorityStatus) {
	at := map[string]int{}
	for _, entry := range entries {
		i, numeric := position(entry.Identifier)
		if entry.Identifier == computeclass.ScaleUpAnyway || numeric && hasFallback(spec) && i >= len(spec.Priorities) {
			entry.Identifier = ScaleUpAnyway
		}
		if entry.Identifier == ScaleUpAnyway && !hasFallback(spec) {
			continue // Under DoNotScaleUp, it only totals the nodes that match no rule.
		}
		if _, seen := at[entry.Identifier]; !seen {
			at[entry.Identifier], merged = len(merged), append(merged, cluster.PriorityStatus{Identifier: entry.Identifier})
		}
		into := &merged[at[entry.Identifier]]
		into.Conditions = append(into.Conditions, entry.Conditions...)
		if len(entry.Resources) > 0 {
			into.Resources = entry.Resources
		}
		if into.History == nil || entry.History != nil && entry.History.Provisioned > into.History.Provisioned {
			into.History = entry.History
		}
	}
	return merged
}

// readConditions lets the gravest condition that still holds name the state.
func (s *Standing) readConditions(conditions cluster.Conditions, now time.Time) {
	var found []Condition
	var scalingSince time.Time
	for _, raw := range conditions {
		c := Condition{State: ruleStates[strings.ToLower(raw.Type)], Reason: raw.Reason, Since: raw.Since.UTC(), Message: raw.Message}
		switch {
		case c.State == "" || c.State == Ready || !raw.Is("True"):
			continue
		case c.State == Provisioning:
			scalingSince = c.Since
		case c.State == RuleMisconfigured:
			c.Owner = Config
		default:
			c.Owner, c.Until = causeOf(c.Reason).owner, expiry(c.Message)
			if c.endedBy(now) {
				c.State = Expired
			}
		}
		found = append(found, c)
	}
	gravity := []RuleState{RuleMisconfigured, Suspended, Constrained, Provisioning, Expired}
	slices.SortStableFunc(found, func(a, b Condition) int {
		return cmp.Or(cmp.Compare(slices.Index(gravity, a.State), slices.Index(gravity, b.State)), b.Until.Compare(a.Until))
	})
	s.Condition = Condition{State: Ready}
	if len(found) > 0 {
		s.Condition = found[0]
		s.Also = slices.DeleteFunc(found[1:], func(c Condition) bool { return !c.State.failed() })
	}
	s.hasRoom = s.State == Constrained && !scalingSince.IsZero() && !scalingSince.Before(s.Since)
}

// endedBy reports whether the backoff is known to be over at some time.
func (c Condition) endedBy(t time.Time) bool { return !c.Until.IsZero() && t.Sub(c.Until) > statusLag }

// out reports whether the rule can add no node.
func (s *Standing) out() bool { return s.State.failed() && !s.hasRoom }

const timeForm = `(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)? ?(?:[A-Z]+|[+-]\d\d(?::?\d\d)?))`

var untilForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)until ` + timeForm) })

// expiry reads the end of a backoff, which GKE gives only in the message.
func expiry(message string) time.Time { return timeIn(untilForm(), message) }

// timeIn is zero when a message has no such time, or when its zone is an
// abbreviation such as IST, which names several offsets.
func timeIn(form *regexp.Regexp, message string) time.Time {
	match := form.FindStringSubmatch(strings.Join(strings.Fields(message), " "))
	if match == nil {
		return time.Time{}
	}
	at, err := times.Parse(match[1])
	if err != nil {
		return time.Time{}
	}
	return inRange(at)
}

var subsetForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\((\d{1,6})/(\d{1,6})\)`) })

// lostSomeShapes reports whether GKE says that only some of the rule's
// configurations are excluded, as in "(2/24)".
func (s *Standing) lostSomeShapes() bool {
	match := subsetForm().FindStringSubmatch(s.Message)
	if s.State != Constrained || match == nil {
		return false
	}
	excluded, _ := strconv.Atoi(match[1]) // The pattern admits only small numbers.
	all, _ := strconv.Atoi(match[2])
	return excluded < all
}
