package explain

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// The autoscaler tells a pod of every node pool that is backed off, before it asks
// whether the pool could take the pod. This file works out whose a backoff is.

func (s signal) isBackoff() bool { return s.Reason == inBackoff }

// wasTried reports whether the autoscaler has begun a scale-up, and so has a pool that suits.
func wasTried(signals []signal) bool {
	return slices.ContainsFunc(signals, func(s signal) bool { return s.kind != refusal && !s.isBackoff() })
}

// disowned keeps a backoff's words, as one more reason that the autoscaler gave for doing nothing.
func (s signal) disowned() signal {
	if s.isBackoff() {
		s.kind, s.Reason, s.Owner = refusal, lo.CoalesceOrEmpty(s.event, "noScaleUp"), ""
	}
	return s
}

// ownSignals disowns the backoffs unless they are known to hold the pod up. If they
// still may, it also returns the latest.
func (q *inquiry) ownSignals(pod *cluster.Pod, signals []signal) (own []signal, doubtful Quote) {
	backoffs := lo.Filter(signals, func(s signal, _ int) bool {
		return s.isBackoff() && signals[len(signals)-1].Time.Sub(s.Time) <= patience
	})
	if len(backoffs) == 0 {
		return signals, Quote{}
	}
	// Only the log names pools. An entry that names none is of the whole cluster.
	logged := lo.UniqBy(lo.Filter(backoffs, func(s signal, _ int) bool { return s.event == "" }), func(s signal) string {
		return s.NodePool + " " + strings.Join(s.Zones, " ")
	})
	pools := lo.KeyBy(q.nodes, func(n *cluster.Node) string { return n.Labels[workload.NodePoolLabel] })
	suits := slices.ContainsFunc(logged, func(s signal) bool {
		return s.NodePool == "" || pools[s.NodePool] != nil && suitsIn(s.Zones, pools[s.NodePool], pod)
	})
	allKnown := len(logged) > 0 && lo.EveryBy(logged, func(s signal) bool { return pools[s.NodePool] != nil })
	switch {
	case suits, !allKnown && wasTried(signals):
		return signals, Quote{}
	case !allKnown:
		doubtful = quoteSignal(backoffs[len(backoffs)-1])
	}
	return lo.FilterMap(signals, func(s signal, _ int) (signal, bool) { return s.disowned(), !s.isBackoff() || s.event != "" }), doubtful
}

// suitsIn reports whether a pod could have a new node like one of a pool's, in the zone of a backoff.
func suitsIn(zones []string, like *cluster.Node, pod *cluster.Pod) bool {
	labels := map[string]string{}
	for _, key := range pod.Choice().Keys() {
		if !strings.HasSuffix(key, "/zone") {
			labels[key] = like.Labels[key]
		} else if len(zones) > 0 {
			labels[key] = zones[0]
		}
	}
	return pod.Choice().Accepts(labels) && wouldHold(like, pod)
}

// orBackoff is for a hold that a backoff would replace, if that were of a pool that suits the pod.
func (h *Hold) orBackoff() *Hold {
	doubt := hold(AtAutoscaler, Backoff, "A node pool is backed off after a failed scale-up, and nothing here says whether it could take this pod.")
	if h.state != Waiting {
		doubt.state = ProgressUnknown
	}
	if h.Cause != CauseUnknown {
		doubt.Summary += " If it could not: " + h.Summary
	}
	return doubt
}
