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

func newFailure(at time.Time, reason string) signal {
	return signal{kind: failure, Signal: Signal{Time: at, Reason: reason, Owner: ownerOf(reason)}}
}

// signalSorter finds the class that each event and log entry is about. Neither
// names it, so the way is through their pods and node pools.
type signalSorter struct {
	*explainer
	byController map[controller]*Class
	byPool       map[string]*Class
	// only is the class that everything is taken to be about, if any.
	only *Class
}

type controller struct {
	namespace string
	cluster.Owner
}

func (e *explainer) gatherSignals() {
	s := signalSorter{explainer: e, byController: map[controller]*Class{}, byPool: map[string]*Class{}}
	for _, name := range slices.Sorted(maps.Keys(e.classes)) {
		class := e.classes[name]
		for pool := range class.pools() {
			s.byPool[pool] = class
		}
		for _, pod := range class.waiting {
			s.byController[controller{pod.Namespace, pod.Controller()}] = class
		}
		if len(e.classes) == 1 && !e.Has(cluster.Pods) && !e.Live && len(e.Events)+len(e.Autoscaler) > 0 {
			s.only = class
			class.note("Without pods to say whose they are, all the events and autoscaler logs are taken to be about this class.")
		}
	}
	for _, event := range e.Events {
		s.addEvent(event)
	}
	s.addLog()
	for _, class := range e.classes {
		slices.SortFunc(class.signals, func(a, b signal) int {
			return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.kind, b.kind), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.NodePool, b.NodePool),
				slices.Compare(a.Zones, b.Zones), cmp.Compare(a.Message, b.Message), cmp.Compare(a.pod.Name, b.pod.Name))
		})
	}
}

func (s signalSorter) classOfPod(pod cluster.LogPod) *Class {
	if known := s.Pods[pod.Ref]; known != nil {
		return s.classes[s.classOf(known)]
	}
	return cmp.Or(s.byController[controller{pod.Namespace, pod.Controller}], s.only)
}

func (s signalSorter) addEvent(event *cluster.Event) {
	subject := event.Subject()
	class := s.classOfPod(cluster.LogPod{Ref: subject.Ref})
	pod := s.Pods[subject.Ref]
	// A StatefulSet's pod has the name of the one that it replaced.
	replaced := pod != nil && pod.UID != "" && subject.UID != "" && pod.UID != subject.UID
	if class == nil || replaced || subject.Kind != "" && subject.Kind != "Pod" {
		return
	}
	add := func(found signal) {
		found.pod, found.Message = subject.Ref, event.Text()
		class.signals = append(class.signals, found)
	}
	switch at := event.Time(); {
	case event.Reason == cluster.TriggeredScaleUp:
		add(signal{kind: attempt, Signal: Signal{Time: at, Reason: event.Reason}})
	case event.Reason == cluster.FailedScaleUp:
		for _, reason := range eventReasons(event.Text()) {
			found := newFailure(at, reason)
			found.Zones = eventZones(event.Text())
			add(found)
		}
	case strings.Contains(event.Text(), "in backoff"):
		add(newFailure(at, inBackoff))
	default:
		add(signal{kind: refusal, Signal: Signal{Time: at, Reason: event.Reason}})
	}
}

// addLog joins each failed result to the decision that has its event id.
func (s signalSorter) addLog() {
	decisions := map[string]*cluster.AutoscalerEntry{}
	for i, entry := range s.Autoscaler {
		for _, group := range entry.Decision.ScaleUp.Groups {
			decisions[entry.Decision.EventID] = &s.Autoscaler[i]
			s.addForGroup(signal{kind: attempt, Signal: Signal{Time: entry.Time, Reason: cluster.TriggeredScaleUp}}, group, entry.Decision.ScaleUp.Pods)
		}
		s.addBackoffs(entry.Time, entry.NoDecision.NoScaleUp)
	}
	for _, entry := range s.Autoscaler {
		for _, result := range entry.ResultInfo.Results {
			if strings.HasPrefix(result.Error.ID, "scale.up.error.") {
				s.addResult(newFailure(entry.Time, logReason(result.Error.ID)), result.Error, decisions[result.EventID])
			}
		}
	}
}

func (s signalSorter) addResult(found signal, message cluster.Message, decision *cluster.AutoscalerEntry) {
	found.Message = message.ID
	if decision == nil {
		s.addForGroup(found, cluster.Group{}, nil)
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
		s.addForGroup(found, group, decision.Decision.ScaleUp.Pods)
	}
}

func (s signalSorter) addBackoffs(at time.Time, no cluster.NoScaleUp) {
	found := newFailure(at, inBackoff)
	var pods []cluster.LogPod
	groups := slices.Clone(no.Skipped)
	for _, unhandled := range no.Unhandled {
		pods, groups = append(pods, unhandled.PodGroup.Sample), append(groups, unhandled.Skipped...)
	}
	for _, group := range groups {
		if strings.Contains(group.Reason.ID+strings.Join(group.Reason.Parameters, " "), "backoff") {
			s.addForGroup(found, group, pods)
		}
	}
	if no.Reason.ID == "no.scale.up.in.backoff" {
		found.Message = no.Reason.ID
		s.addForGroup(found, cluster.Group{}, pods)
	}
}

// addForGroup gives a signal to the class that owns the group's node pool or,
// where that is not known, to those of the pods.
func (s signalSorter) addForGroup(found signal, group cluster.Group, pods []cluster.LogPod) {
	found.NodePool = group.MIG.NodePool
	if group.MIG.Zone != "" {
		found.Zones = []string{group.MIG.Zone}
	}
	classes := map[*Class]bool{}
	if owner := cmp.Or(s.byPool[found.NodePool], s.only); owner != nil {
		classes[owner] = true
	} else {
		for _, pod := range pods {
			classes[s.classOfPod(pod)] = true
		}
	}
	// The log lists every group in backoff, whichever pods it could serve. So the
	// backoff of an unknown pool goes only to a class that could have made the pool.
	stray := found.Reason == inBackoff && found.NodePool != "" && s.byPool[found.NodePool] == nil
	for class := range classes {
		if class != nil && (!stray || len(class.rulesNamedBy(found.NodePool)) > 0) {
			class.signals = append(class.signals, found)
		}
	}
}

// recent drops the signals that are too old to describe the present.
func (e *explainer) recent(signals []signal) []signal {
	i, _ := slices.BinarySearchFunc(signals, e.now.Add(-longestBackoff), func(s signal, t time.Time) int { return s.Time.Compare(t) })
	return signals[i:]
}

// summarize lists the latest signals of some kinds, one for each reason and place.
func summarize(signals []signal, kinds ...signalKind) []Signal {
	const most = 20
	var summary []Signal
	for _, s := range slices.Backward(signals) {
		if len(summary) < most && slices.Contains(kinds, s.kind) && !slices.ContainsFunc(summary, func(other Signal) bool {
			return other.Reason == s.Reason && other.NodePool == s.NodePool && slices.Equal(other.Zones, s.Zones)
		}) {
			summary = append(summary, s.Signal)
		}
	}
	return summary
}
