package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/obtain/internal/kube/cluster"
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
	// pod is zero for a signal from the log.
	pod cluster.Ref
}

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
	e.addLog()
	for _, class := range e.classes {
		slices.SortFunc(class.signals, func(a, b signal) int {
			return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.kind, b.kind), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.NodePool, b.NodePool),
				slices.Compare(a.Zones, b.Zones), cmp.Compare(a.Message, b.Message), cmp.Compare(a.pod.Name, b.pod.Name))
		})
		old := count(class.signals, func(s signal) bool { return e.now.Sub(s.Time) > longestBackoff })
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
	subject := event.Subject()
	class := e.classOfPod(cluster.LogPod{Ref: subject.Ref})
	pod := e.Pods[subject.Ref]
	// A StatefulSet's pod has the name of the one that it replaced.
	replaced := pod != nil && pod.UID != "" && subject.UID != "" && pod.UID != subject.UID
	if class == nil || replaced || subject.Kind != "" && subject.Kind != "Pod" {
		return
	}
	found := signal{kind: refusal, pod: subject.Ref, Signal: Signal{Time: event.Time(), Reason: event.Reason, Message: event.Text()}}
	switch {
	case event.Reason == cluster.FailedScaleUp:
		found.Zones = eventZones(found.Message)
		for _, reason := range eventReasons(found.Message) {
			class.signals = append(class.signals, found.failed(reason))
		}
		return
	case event.Reason == cluster.TriggeredScaleUp:
		found.kind = attempt
	case strings.Contains(found.Message, "in backoff"):
		found = found.failed(inBackoff)
	}
	class.signals = append(class.signals, found)
}

// addLog joins each failed result to the decision that has its event id.
func (e *explainer) addLog() {
	decisions := map[string]*cluster.AutoscalerEntry{}
	for i, entry := range e.Autoscaler {
		for _, group := range entry.Decision.ScaleUp.Groups {
			decisions[entry.Decision.EventID] = &e.Autoscaler[i]
			e.addForGroup(signal{kind: attempt, Signal: Signal{Time: entry.Time, Reason: cluster.TriggeredScaleUp}}, group, entry.Decision.ScaleUp.Pods)
		}
		e.addBackoffs(entry.Time, entry.NoDecision.NoScaleUp)
	}
	for _, entry := range e.Autoscaler {
		for _, result := range entry.ResultInfo.Results {
			if strings.HasPrefix(result.Error.ID, "scale.up.error.") {
				e.addResult(entry.Time, result.Error, decisions[result.EventID])
			}
		}
	}
}

func (e *explainer) addResult(at time.Time, message cluster.Message, decision *cluster.AutoscalerEntry) {
	found := signal{Signal: Signal{Time: at, Message: message.ID}}.failed(logReason(message.ID))
	if decision == nil {
		e.addForGroup(found, cluster.Group{}, nil)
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
		e.addForGroup(found, group, decision.Decision.ScaleUp.Pods)
	}
}

func (e *explainer) addBackoffs(at time.Time, no cluster.NoScaleUp) {
	found := signal{Signal: Signal{Time: at}}.failed(inBackoff)
	var pods []cluster.LogPod
	groups := slices.Clone(no.Skipped)
	for _, unhandled := range no.Unhandled {
		pods, groups = append(pods, unhandled.PodGroup.Sample), append(groups, unhandled.Skipped...)
	}
	for _, group := range groups {
		if strings.Contains(group.Reason.ID+strings.Join(group.Reason.Parameters, " "), "backoff") {
			e.addForGroup(found, group, pods)
		}
	}
	if no.Reason.ID == "no.scale.up.in.backoff" {
		found.Message = no.Reason.ID
		e.addForGroup(found, cluster.Group{}, pods)
	}
}

// addForGroup gives a signal to the class that owns the group's node pool or,
// where that is not known, to those of the pods.
func (e *explainer) addForGroup(found signal, group cluster.Group, pods []cluster.LogPod) {
	found.NodePool = group.MIG.NodePool
	if group.MIG.Zone != "" {
		found.Zones = []string{group.MIG.Zone}
	}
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
	stray := found.Reason == inBackoff && found.NodePool != "" && e.byPool[found.NodePool] == nil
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
