package cluster

import (
	"cmp"
	"maps"
	"slices"

	"example.com/obtain/plan"
)

// maxWorkloads is how many workloads a Usage names.
const maxWorkloads = 10

var resources = [len(Amounts{})]plan.ResourceUsage{
	CPU:    {Resource: "cpu", Unit: "millicores"},
	Memory: {Resource: "memory", Unit: "bytes"},
	GPU:    {Resource: "nvidia.com/gpu", Unit: "GPUs"},
	TPU:    {Resource: "google.com/tpu", Unit: "chips"},
}

// Running returns the pods that hold resources on each node, in order of name.
func (s *Snapshot) Running() map[string][]*Pod {
	running := map[string][]*Pod{}
	for _, pod := range s.Pods {
		if node := pod.Spec.NodeName; node != "" && !pod.Finished() {
			running[node] = append(running[node], pod)
		}
	}
	for _, pods := range running {
		slices.SortFunc(pods, ByName)
	}
	return running
}

// ByName orders pods by namespace and name.
func ByName(a, b *Pod) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// Usage totals some nodes and the pods that are Running on them. It returns
// nil when the nodes do not say what they can allocate.
func (s *Snapshot) Usage(class string, nodes []*Node, running map[string][]*Pod) *plan.Usage {
	usage := &plan.Usage{Class: class, RequestsUnknown: !s.Has(Pods)}
	measured := slices.ContainsFunc(nodes, func(n *Node) bool { return s.NodeMetrics[n.Name] != nil })
	var allocatable, requested, used Amounts
	workloads := workloads{}
	for _, node := range nodes {
		if metrics := s.NodeMetrics[node.Name]; metrics != nil {
			used, usage.ObservedAt = used.Plus(metrics.Used()), plan.Later(usage.ObservedAt, metrics.Timestamp.UTC())
		} else if measured {
			usage.UnmeasuredNodes++
			continue
		}
		usage.Nodes, usage.Pods = usage.Nodes+1, usage.Pods+len(running[node.Name])
		allocatable = allocatable.Plus(node.Status.Allocatable.amounts())
		for _, pod := range running[node.Name] {
			requested = requested.Plus(pod.Requests())
			workloads.add(pod, s.PodMetrics[pod.Ref])
		}
	}
	for i, total := range resources {
		total.Allocatable, total.Requested = allocatable[i], requested[i]
		if measured && i <= Memory {
			total.Used = &used[i]
		}
		if total.Allocatable > 0 {
			usage.Resources = append(usage.Resources, total)
		}
	}
	if usage.Resources == nil {
		return nil
	}
	usage.Workloads = workloads.mostIdle(allocatable)
	return usage
}

type workloads map[Ref]plan.WorkloadUsage

func (ws workloads) add(pod *Pod, metrics *Metrics) {
	if metrics == nil {
		return
	}
	owner, requested, used := pod.Controller(), pod.Requests(), metrics.Used()
	key := Ref{pod.Namespace, owner.Kind + "/" + owner.Name}
	w := ws[key]
	w.Namespace, w.Name, w.Pods = key.Namespace, key.Name, w.Pods+1
	w.RequestedMillicores, w.UsedMillicores = w.RequestedMillicores+requested[CPU], w.UsedMillicores+used[CPU]
	w.RequestedBytes, w.UsedBytes = w.RequestedBytes+requested[Memory], w.UsedBytes+used[Memory]
	ws[key] = w
}

// mostIdle ranks by the share of all the nodes' CPU, or of their memory if
// that is more, that a workload asks for and leaves unused.
func (ws workloads) mostIdle(allocatable Amounts) []plan.WorkloadUsage {
	idle := func(w plan.WorkloadUsage) float64 {
		return max(float64(w.RequestedMillicores-w.UsedMillicores)/float64(max(allocatable[CPU], 1)),
			float64(w.RequestedBytes-w.UsedBytes)/float64(max(allocatable[Memory], 1)))
	}
	ranked := slices.DeleteFunc(slices.Collect(maps.Values(ws)), func(w plan.WorkloadUsage) bool { return idle(w) <= 0 })
	slices.SortFunc(ranked, func(a, b plan.WorkloadUsage) int {
		return cmp.Or(cmp.Compare(idle(b), idle(a)), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Clone(ranked[:min(len(ranked), maxWorkloads)])
}
