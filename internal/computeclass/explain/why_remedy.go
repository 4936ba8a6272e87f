package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// ofSupply are the causes that other hardware, another zone or another path may cure.
var ofSupply = []Cause{Stockout, Quota, Reservation, Backoff, ScaleUpFailed, RequestWaiting, RequestExpired, RequestFailed, NoSuchHardware}

// NeedsSupply reports whether it is worth asking Google what would work now.
func (a *Answer) NeedsSupply() bool { return a.Hold != nil && slices.Contains(ofSupply, a.Hold.Cause) }

// Search starts the answer's remedy. It returns nil where Google has no part in the hold.
func (a *Answer) Search(project string, options RemedyOptions) *Search {
	if !a.NeedsSupply() {
		return nil
	}
	if a.Class != nil {
		s := a.Class.Search(project, options)
		if s != nil {
			a.Remedy, a.Class.Remedy = s.Remedy, nil
			return s
		}
	}
	rule, named := a.ruleFor(a.Hold.pod)
	if !named {
		a.Remedy = &Remedy{Summary: "Nothing was probed, since its pods are not known to select a model or a machine.", Locations: []string{}, Options: []Option{}}
		return nil
	}
	// A pod without a class stands as a class of one rule, and may change its selectors.
	failed := Standing{Condition: Condition{State: Constrained, Reason: lo.Ternary(a.Hold.Cause == Stockout, outOfResources, "")}}
	c := &Class{
		bare: true, State: StockedOut, Priorities: []Priority{{Standing: failed}},
		object:  &cluster.Class{Spec: computeclass.Spec{Priorities: []computeclass.Priority{rule}}},
		waiting: slices.Repeat([]*cluster.Pod{a.Hold.pod.Anywhere()}, a.Hold.wanted),
	}
	if options.Locations == nil {
		zones := slices.Concat(a.Hold.Zones, []string{a.Hold.pod.Selects(corev1.LabelTopologyZone)}, lo.Map(a.nodes, func(n *cluster.Node, _ int) string { return n.Zone() }))
		if zone, known := lo.Find(zones, catalog.IsZone); known {
			options.Locations = []string{catalog.RegionOf(zone)}
		}
	}
	s := c.Search(project, options)
	a.Remedy = s.Remedy
	return s
}

// ruleFor words as a rule the nodes that a pod has failed to get.
func (a *Answer) ruleFor(pod *cluster.Pod) (rule computeclass.Priority, named bool) {
	if pod == nil {
		return rule, false
	}
	rule.MachineType = pod.Selects(corev1.LabelInstanceTypeStable)
	if rule.MachineType == "" {
		rule.MachineFamily = pod.Selects(workload.FamilyLabel)
	}
	switch requests := pod.Requests(); {
	case requests[cluster.TPU] > 0:
		rule.TPU = &computeclass.TPU{Type: a.labelFor(pod, workload.TPULabel), Topology: pod.Selects(workload.TopologyLabel), Count: int(requests[cluster.TPU])}
	case requests[cluster.GPU] > 0:
		rule.GPU = &computeclass.GPU{Type: a.labelFor(pod, workload.GPULabel)}
	}
	if a.Hold.Link == AtRequest || pod.Selects(workload.FlexStartLabel) == "true" {
		rule.FlexStart = &computeclass.FlexStart{Enabled: true}
	} else {
		rule.Spot = new(pod.Selects(workload.SpotLabel) == "true")
	}
	// Quota fails in a whole region.
	if zones := lo.CoalesceSliceOrEmpty(a.Hold.Zones, lo.Compact([]string{pod.Selects(corev1.LabelTopologyZone)})); len(zones) > 0 && a.Hold.Cause != Quota {
		rule.Location = &computeclass.Location{Zones: zones}
	}
	return rule, len(rule.Machines()) > 0
}

// labelFor is the value that a pod selects or else the only one that the cluster's nodes have.
func (a *Answer) labelFor(pod *cluster.Pod, label string) string {
	present := lo.Compact(lo.Uniq(lo.Map(a.nodes, func(n *cluster.Node, _ int) string { return n.Labels[label] })))
	return cmp.Or(pod.Selects(label), lo.Ternary(len(present) == 1, lo.FirstOrEmpty(present), ""))
}

// summarizeBare words the remedy of a pod without a class, which has no diff.
func (s *Search) summarizeBare() {
	best, found := lo.Find(s.Remedy.Options, func(o Option) bool { return o.Proposed })
	switch {
	case !found && slices.ContainsFunc(s.Remedy.Options, Option.promising):
		s.Remedy.Summary = "Each promising option is withheld."
		return
	case !found:
		s.Remedy.Summary = "Nothing near this hardware is known to have both quota and capacity now."
		return
	case best.Outlook == Likely:
		s.Remedy.Summary = fmt.Sprintf("Likely to get nodes soon: %s.", best.what())
	default:
		s.Remedy.Summary = fmt.Sprintf("Nothing is known to have capacity. Try %s, which has quota.", best.what())
	}
	s.Remedy.Notes = append(s.Remedy.Notes, "The pods need selectors that allow it, and a node pool that makes it. 'obtain plan --workload FILE' writes both.")
}
