package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// longestBackoff is how long a node group stays backed off at most, and so how
// long a failure in an event or a log says anything of the present.
const longestBackoff = 30 * time.Minute

// Signal is something that the autoscaler said in events or in its log.
type Signal struct {
	// Time is when it last said so.
	Time     time.Time `json:"time"`
	Reason   string    `json:"reason"`
	Owner    Owner     `json:"owner,omitempty"`
	NodePool string    `json:"nodePool,omitempty"`
	Zones    []string  `json:"zones,omitempty"`
	Message  string    `json:"message,omitempty"`
}

type signalKind int

const (
	// attempt is a scale-up that began, and failure one that went wrong or was
	// not tried because of a backoff. A refusal is one not tried for another reason.
	attempt signalKind = iota
	failure
	refusal
)

type signal struct {
	Signal
	kind signalKind
	// pod and event, the event's own reason, are zero for a signal from the log.
	pod   cluster.Ref
	event string
}

func bySignalTime(a, b signal) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.kind, b.kind), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.NodePool, b.NodePool),
		slices.Compare(a.Zones, b.Zones), cmp.Compare(a.Message, b.Message), cmp.Compare(a.pod.Name, b.pod.Name))
}

// zones are those of the signal, or else those of the instance groups that its message names.
func (s signal) zones() []string { return lo.CoalesceSliceOrEmpty(s.Zones, groupZones(s.Message)) }

func (s signal) failed(reason string) signal {
	s.kind, s.Reason, s.Owner = failure, reason, causeOf(reason).owner
	return s
}

type controller struct {
	namespace string
	cluster.Owner
}

func (e *explainer) gatherSignals() {
	for _, name := range slices.Sorted(maps.Keys(e.classes)) {
		class := e.classes[name]
		for pool := range class.pools() {
			e.byPool[pool] = class
		}
		for _, pod := range class.waiting {
			e.byController[controller{pod.Namespace, pod.Controller()}] = class
		}
		if len(e.classes) == 1 && !e.Has(cluster.Pods) && !e.Live && len(e.Events)+len(e.Autoscaler) > 0 {
			e.only = class
			class.note("Without pods to say whose they are, all the events and autoscaler logs are taken to be about this class.")
		}
	}
	for _, event := range e.Events {
		e.addEvent(event)
	}
	e.readLog(e.addFromLog)
	for _, class := range e.classes {
		// An event does not say whose backoff it tells of.
		if !wasTried(class.signals) {
			class.signals = lo.Map(class.signals, func(s signal, _ int) signal { return lo.Ternary(s.event == "", s, s.disowned()) })
		}
		slices.SortFunc(class.signals, bySignalTime)
		old := lo.CountBy(class.signals, func(s signal) bool { return e.now.Sub(s.Time) > longestBackoff })
		class.recent = class.signals[old:]
	}
}

func (e *explainer) classOfPod(pod cluster.LogPod) *Class {
	if known := e.Pods[pod.Ref]; known != nil {
		return e.classes[e.classOf(known)]
	}
	return cmp.Or(e.byController[controller{pod.Namespace, pod.Controller}], e.only)
}

func (e *explainer) addEvent(event *cluster.Event) {
	key := event.About()
	if class := e.classOfPod(cluster.LogPod{Ref: key.Ref}); class != nil && key.Kind == workload.Pod && !e.Outdated(event) {
		class.signals = append(class.signals, eventSignals(event)...)
	}
}

func eventSignals(event *cluster.Event) []signal {
	found := signal{kind: refusal, pod: event.About().Ref, event: event.Reason, Signal: Signal{Time: event.Time(), Reason: event.Reason, Message: event.Text()}}
	switch {
	case event.Reason == cluster.FailedScaleUp:
		found.Zones = eventZones(found.Message)
		return lo.Map(eventReasons(found.Message), func(reason string, _ int) signal { return found.failed(reason) })
	case event.Reason == cluster.TriggeredScaleUp:
		found.kind = attempt
	case strings.Contains(found.Message, "in backoff"):
		found = found.failed(inBackoff)
	}
	return []signal{found}
}

// listener is told a signal from the log, and the pods that the entry names.
type listener func(signal, []cluster.LogPod)

func (hear listener) forGroup(found signal, group cluster.Group, pods []cluster.LogPod) {
	found.NodePool = group.MIG.NodePool
	if group.MIG.Zone != "" {
		found.Zones = []string{group.MIG.Zone}
	}
	hear(found, pods)
}

// readLog joins each failed result to the decision that has its event id.
func (e *explainer) readLog(hear listener) {
	decisions := map[string]*cluster.AutoscalerEntry{}
	for i, entry := range e.Autoscaler {
		for _, group := range entry.Decision.ScaleUp.Groups {
			decisions[entry.Decision.EventID] = &e.Autoscaler[i]
			hear.forGroup(signal{kind: attempt, Signal: Signal{Time: entry.Time, Reason: cluster.TriggeredScaleUp}}, group, entry.Decision.ScaleUp.Pods)
		}
		hear.backoffs(entry.Time, entry.NoDecision.NoScaleUp)
	}
	for _, entry := range e.Autoscaler {
		for _, result := range entry.ResultInfo.Results {
			if strings.HasPrefix(result.Error.ID, "scale.up.error.") {
				hear.result(entry.Time, result.Error, decisions[result.EventID])
			}
		}
	}
}

func (hear listener) result(at time.Time, message cluster.Message, decision *cluster.AutoscalerEntry) {
	found := signal{Signal: Signal{Time: at, Message: message.ID}}.failed(logReason(message.ID))
	if decision == nil {
		found.Zones = groupZones(strings.Join(message.Parameters, " "))
		hear.forGroup(found, cluster.Group{}, nil)
		return
	}
	// Most errors name the groups that failed, by URL; the others are of all.
	groups := decision.Decision.ScaleUp.Groups
	named := slices.DeleteFunc(slices.Clone(groups), func(g cluster.Group) bool {
		return !slices.ContainsFunc(message.Parameters, func(url string) bool { return strings.HasSuffix("/"+url, "/"+g.MIG.Name) })
	})
	if len(named) > 0 {
		groups = named
	}
	for _, group := range groups {
		hear.forGroup(found, group, decision.Decision.ScaleUp.Pods)
	}
}

func (hear listener) backoffs(at time.Time, no cluster.NoScaleUp) {
	found := signal{Signal: Signal{Time: at}}.failed(inBackoff)
	var pods []cluster.LogPod
	groups := slices.Clone(no.Skipped)
	for _, unhandled := range no.Unhandled {
		pods, groups = append(pods, unhandled.PodGroup.Sample), append(groups, unhandled.Skipped...)
	}
	for _, group := range groups {
		if strings.Contains(group.Reason.ID+strings.Join(group.Reason.Parameters, " "), "backoff") {
			hear.forGroup(found, group, pods)
		}
	}
	if no.Reason.ID == "no.scale.up.in.backoff" {
		found.Message = no.Reason.ID
		hear.forGroup(found, cluster.Group{}, pods)
	}
}

// addFromLog gives a signal to the class that owns its node pool or, where that
// is not known, to those of the pods.
func (e *explainer) addFromLog(found signal, pods []cluster.LogPod) {
	classes := map[*Class]bool{}
	if owner := cmp.Or(e.byPool[found.NodePool], e.only); owner != nil {
		classes[owner] = true
	} else {
		for _, pod := range pods {
			classes[e.classOfPod(pod)] = true
		}
	}
	// The log lists every group in backoff, whichever pods it could serve. So the
	// backoff of an unknown pool goes only to a class that could have made the pool.
	stray := found.isBackoff() && found.NodePool != "" && e.byPool[found.NodePool] == nil
	for class := range classes {
		if class != nil && (!stray || len(class.rulesNamedBy(found.NodePool)) > 0) {
			class.signals = append(class.signals, found)
		}
	}
}

// summarize lists the latest signals of some kinds, one for each reason and place.
func summarize(signals []signal, kinds ...signalKind) (summary []Signal) {
	const most = 20
	for _, s := range slices.Backward(signals) {
		if len(summary) < most && slices.Contains(kinds, s.kind) && !slices.ContainsFunc(summary, func(other Signal) bool {
			return other.Reason == s.Reason && other.NodePool == s.NodePool && slices.Equal(other.Zones, s.Zones)
		}) {
			summary = append(summary, s.Signal)
		}
	}
	return summary
}
