package workload

import corev1 "k8s.io/api/core/v1"

// The resources by which pods ask for accelerators.
const (
	GPU corev1.ResourceName = "nvidia.com/gpu"
	TPU corev1.ResourceName = "google.com/tpu"
)

// The node labels by which pods name hardware on GKE.
const (
	GPULabel      = "cloud.google.com/gke-accelerator"
	TPULabel      = "cloud.google.com/gke-tpu-accelerator"
	TopologyLabel = "cloud.google.com/gke-tpu-topology"
	FamilyLabel   = "cloud.google.com/machine-family"
	SpotLabel     = "cloud.google.com/gke-spot"
)
