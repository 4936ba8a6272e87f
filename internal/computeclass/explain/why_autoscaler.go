package explain

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
)

// provisionTime is how long the autoscaler waits for a node before it gives up.
const provisionTime = 15 * time.Minute

// signalsAbout lists what the autoscaler has said of some pods, oldest first.
func (q *inquiry) signalsAbout(pods []*cluster.Pod) (signals []signal) {
	own, controllers := map[cluster.Ref]bool{}, map[controller]bool{}
	for _, pod := range pods {
		own[pod.Ref], controllers[controller{pod.Namespace, pod.Controller()}] = true, true
		for _, event := range q.about[cluster.Key{Kind: workload.Pod, Ref: pod.Ref}] {
			if q.Events[event.Ref] == event {
				signals = append(signals, eventSignals(event)...)
			}
		}
	}
	// The log names only a sample of a controller's pods, which may since have been replaced.
	isOwn := func(p cluster.LogPod) bool {
		return own[p.Ref] || q.explainer.Pods[p.Ref] == nil && controllers[controller{p.Namespace, p.Controller}]
	}
	var unclaimed []signal
	q.readLog(func(s signal, named []cluster.LogPod) {
		if slices.ContainsFunc(named, isOwn) {
			signals = append(signals, s)
		} else if named == nil && !s.isBackoff() {
			unclaimed = append(unclaimed, s)
		}
	})
	for _, entry := range q.Autoscaler {
		for _, unhandled := range entry.NoDecision.NoScaleUp.Unhandled {
			if isOwn(unhandled.PodGroup.Sample) {
				signals = append(signals, logRefusal(entry, unhandled))
			}
		}
	}
	if len(unclaimed) > 0 && !q.Live && !slices.ContainsFunc(signals, func(s signal) bool { return s.kind == failure && !s.isBackoff() }) &&
		!slices.ContainsFunc(q.Autoscaler, func(e cluster.AutoscalerEntry) bool { return e.Decision.EventID != "" }) {
		signals = append(signals, unclaimed...)
		q.note("The log's failed scale-ups name no pod, and are taken to be for this one. The decision with the same eventId would tell.")
	}
	slices.SortFunc(signals, bySignalTime)
	return signals
}

// logRefusal puts the reasons of a noScaleUp entry in one message, as an event has them.
func logRefusal(entry cluster.AutoscalerEntry, pods cluster.Unhandled) signal {
	reasons := slices.Clone(pods.NotCreated)
	for _, group := range slices.Concat(pods.Rejected, pods.Skipped, entry.NoDecision.NoScaleUp.Skipped) {
		reasons = append(reasons, group.Reason)
	}
	texts := lo.Map(reasons, func(m cluster.Message, _ int) string {
		return strings.TrimSpace(m.ID + " " + strings.Join(m.Parameters, " "))
	})
	return signal{kind: refusal, Signal: Signal{Time: entry.Time, Reason: "noScaleUp", Message: strings.Join(lo.Uniq(texts), ", ")}}
}

func quoteSignal(s signal) Quote {
	return Quote{s.Time, lo.CoalesceOrEmpty(s.event, s.Reason), s.Message}
}

// atAutoscaler returns nil unless a scale-up for the pod has failed or is under way.
func (q *inquiry) atAutoscaler(pod *cluster.Pod, signals []signal, nodes nodeSurvey) *Hold {
	if len(signals) == 0 {
		return nil
	}
	// Events go on saying why other pools do not suit, so the last one need not be the cause.
	last := signals[len(signals)-1]
	backoff, _, backedOff := lo.FindLastIndexOf(signals, func(s signal) bool { return s.isBackoff() && last.Time.Sub(s.Time) <= patience })
	failures := lo.Filter(signals, func(s signal, _ int) bool {
		return s.kind == failure && !s.isBackoff() && (backedOff || last.Time.Sub(s.Time) <= longestBackoff)
	})
	began, _, trying := lo.FindLastIndexOf(signals, func(s signal) bool { return s.kind == attempt && last.Time.Sub(s.Time) <= provisionTime })
	// Other pods go on hearing of the backoff while one has a node on the way.
	trying = trying && !slices.ContainsFunc(signals, func(s signal) bool {
		return s.kind == failure && !s.Time.Before(began.Time) && (!s.isBackoff() || s.pod == began.pod)
	})
	// A node has come since the last failure, so the trouble is further on.
	arrived := slices.ContainsFunc(nodes.driverless, func(n *cluster.Node) bool {
		return len(failures) == 0 || n.Created.After(failures[len(failures)-1].Time)
	})
	switch {
	case arrived:
	case len(failures) > 0:
		h := scaleUpFailed(pod, failures)
		elsewhere := len(began.zones()) > 0 && len(h.Zones) > 0 && !lo.Every(h.Zones, began.zones())
		switch {
		case trying && elsewhere && h.Cause == Stockout:
			next := q.scalingUp(pod, began).quoting(h.Quotes...)
			next.Summary += " Before that, it met a stockout" + inZones(h.Zones) + "."
			return next
		case trying:
			h.Summary += " The autoscaler is trying again."
			return h.quoting(quoteSignal(began))
		}
		return h.quoting(quoteSignal(backoff))
	case trying:
		return q.scalingUp(pod, began)
	case backedOff:
		return hold(AtAutoscaler, Backoff, "A node pool is backed off after a failed scale-up, and nothing here says why that failed.").quoting(quoteSignal(backoff))
	}
	return nil
}

// scaleUpFailed goes by the failure that someone can mend, or else by the latest that is understood.
func scaleUpFailed(pod *cluster.Pod, failures []signal) *Hold {
	newest := failures[len(failures)-1]
	weight := func(s signal) int {
		return slices.Index([]Owner{Google, Config, You}, lo.Ternary(newest.Time.Sub(s.Time) <= longestBackoff, s.Owner, OwnerUnknown))
	}
	gravest := lo.MaxBy(failures, func(a, b signal) bool { return weight(a) >= weight(b) })
	cause := causeOf(gravest.Reason)
	var zones []string
	for _, s := range failures {
		if s.Reason == gravest.Reason {
			zones = append(zones, s.Zones...)
		}
	}
	zones = slices.Compact(slices.Sorted(slices.Values(zones)))
	node := "a node"
	if wanted := hardware(pod); wanted != "" {
		node += " with " + wanted
	}
	h := hold(AtAutoscaler, cause.hold, "The autoscaler could not add %s%s: %s.", node, inZones(zones), cause.what)
	if cause.hold == Stockout {
		h.Summary = "Stocked out" + inZones(zones) + ": Google could not give " + node + "."
	}
	if gravest.Reason == internalError && pod.Selects(workload.FlexStartLabel) == "true" {
		h.Fix += " A Flex-Start pool can fail this way in a zone that has no capacity."
	}
	h.Zones = zones
	slices.Reverse(failures)
	for _, s := range first(lo.UniqBy(failures, func(s signal) string { return s.Message + strings.Join(s.Zones, " ") }), 4) {
		h.quoting(quoteSignal(s))
	}
	return h
}

func (q *inquiry) scalingUp(pod *cluster.Pod, began signal) *Hold {
	h := hold(AtAutoscaler, ScalingUp, "The autoscaler is adding a node%s.", inZones(began.zones()))
	seen := lo.Ternary(q.Live, q.now, q.schedulerOn(pod).Time)
	switch waited := seen.Sub(began.Time); {
	case pod.Selects(workload.FlexStartLabel) == "true":
		h = hold(AtAutoscaler, RequestWaiting, "The autoscaler has asked for a Flex-Start node%s, which comes when Google has one.", inZones(began.zones()))
	case waited > provisionTime && !began.Time.IsZero():
		h = hold(AtAutoscaler, ScaleUpFailed, "The autoscaler asked for a node%s, and %s later the pod had none.", inZones(began.zones()), times.FormatDuration(waited.Truncate(time.Minute)))
	}
	h.Zones = began.zones()
	return h.quoting(quoteSignal(began))
}
