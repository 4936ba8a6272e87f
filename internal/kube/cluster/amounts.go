package cluster

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

// The indexes of Amounts.
const (
	CPU = iota
	Memory
	GPU
	TPU
)

// Amounts is millicores, bytes, GPUs and TPU chips.
type Amounts [4]int64

// Plus returns the sum of each resource.
func (a Amounts) Plus(b Amounts) Amounts {
	for i := range a {
		a[i] += b[i]
	}
	return a
}

// quantities is a Kubernetes resource list. Nil is a resource left out.
type quantities struct {
	CPU    *milli `json:"cpu,omitzero"`
	Memory *milli `json:"memory,omitzero"`
	GPU    *milli `json:"nvidia.com/gpu,omitzero"`
	TPU    *milli `json:"google.com/tpu,omitzero"`
}

func (q quantities) list() corev1.ResourceList {
	if q == (quantities{}) {
		return nil
	}
	list := corev1.ResourceList{}
	for i, m := range [len(Amounts{})]*milli{CPU: q.CPU, Memory: q.Memory, GPU: q.GPU, TPU: q.TPU} {
		if m != nil {
			list[corev1.ResourceName(resources[i].Resource)] = *resource.NewMilliQuantity(int64(*m), resource.DecimalSI)
		}
	}
	return list
}

func (q quantities) amounts() Amounts { return amountsOf(q.list()) }

func amountsOf(list corev1.ResourceList) Amounts {
	gpus, tpus := list[workload.GPU], list[workload.TPU]
	return Amounts{CPU: list.Cpu().MilliValue(), Memory: list.Memory().Value(), GPU: gpus.Value(), TPU: tpus.Value()}
}

// milli is a quantity in thousandths.
type milli int64

// largest is more than any machine has of anything. Holding quantities to it
// keeps the sums over a cluster from overflowing.
const largest = 1 << 46

func (m *milli) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%dm"`, *m), nil }

func (m *milli) UnmarshalJSON(data []byte) error {
	q, err := kubefile.Of(data).Quantity()
	switch {
	case err != nil || q.Sign() < 0:
		return fmt.Errorf("%q is not a quantity such as 500m or 16Gi", input.Clip(strings.Trim(string(data), `"`)))
	case q.CmpInt64(largest) < 0:
		*m = milli(q.MilliValue())
	default:
		*m = largest * 1000
	}
	return nil
}
