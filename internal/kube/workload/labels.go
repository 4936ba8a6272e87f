package workload

import (
	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

// The labels that GKE gives its nodes.
const (
	GPULabel       = "cloud.google.com/gke-accelerator"
	TPULabel       = "cloud.google.com/gke-tpu-accelerator"
	TopologyLabel  = "cloud.google.com/gke-tpu-topology"
	FamilyLabel    = "cloud.google.com/machine-family"
	SpotLabel      = "cloud.google.com/gke-spot"
	FlexStartLabel = "cloud.google.com/gke-flex-start"
	NodePoolLabel  = "cloud.google.com/gke-nodepool"
	// RequestLabel names the resize request that made a queued node.
	RequestLabel = "autoscaling.gke.io/provisioning-request"
)

// SliceAnnotation gives the part of a larger slice that a pod's replica takes.
const SliceAnnotation = "cloud.google.com/gke-tpu-slice-topology"

const (
	// KueueGroup is Kueue's API group, and starts its labels.
	KueueGroup = "kueue.x-k8s.io"
	// QueueLabel names a workload's LocalQueue.
	QueueLabel = KueueGroup + "/queue-name"
)

// NodeLabels returns the labels that follow from a node's machine and, unless that
// is "", from its path. An empty value is a label that the node lacks.
func NodeLabels(m catalog.Machine, path catalog.Path) map[string]string {
	labels := map[string]string{
		corev1.LabelInstanceTypeStable: m.MachineType,
		corev1.LabelArchStable:         computeclass.Architecture(m.Family()),
		FamilyLabel:                    m.MachineFamily,
		GPULabel:                       lo.Ternary(m.IsGPU(), m.AcceleratorType, ""),
		TPULabel:                       m.Accelerator().TPU.Label,
	}
	if path != "" {
		labels[SpotLabel] = lo.Ternary(path == catalog.Spot, "true", "")
		labels[FlexStartLabel] = lo.Ternary(path == catalog.FlexStart, "true", "")
	}
	return labels
}
