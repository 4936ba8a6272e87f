package cluster

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/internal/input"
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

// Max returns the larger of each resource.
func (a Amounts) Max(b Amounts) Amounts {
	for i := range a {
		a[i] = max(a[i], b[i])
	}
	return a
}

// quantities is a Kubernetes resource list. Nil is a resource left out.
type quantities struct {
	CPU    *milli `json:"cpu"`
	Memory *milli `json:"memory"`
	GPU    *milli `json:"nvidia.com/gpu"`
	TPU    *milli `json:"google.com/tpu"`
}

// or fills what q leaves out from other.
func (q quantities) or(other quantities) quantities {
	return quantities{cmp.Or(q.CPU, other.CPU), cmp.Or(q.Memory, other.Memory), cmp.Or(q.GPU, other.GPU), cmp.Or(q.TPU, other.TPU)}
}

func (q quantities) amounts() Amounts {
	return Amounts{CPU: q.CPU.in(1), Memory: q.Memory.in(1000), GPU: q.GPU.in(1000), TPU: q.TPU.in(1000)}
}

// milli is a quantity in thousandths.
type milli int64

// largest is more than any machine has of anything. Holding quantities to it
// keeps the sums over a cluster from overflowing.
const largest = 1 << 46

func (m *milli) UnmarshalJSON(data []byte) error {
	text := strings.TrimSpace(strings.Trim(string(data), `"`))
	// The parser works out ten to any power, however long that takes.
	if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(text) <= 40 && len(exponent) <= 3 {
		if q, err := resource.ParseQuantity(text); err == nil && q.Sign() >= 0 {
			if *m = largest * 1000; q.CmpInt64(largest) < 0 {
				*m = milli(q.MilliValue())
			}
			return nil
		}
	}
	return fmt.Errorf("%q is not a quantity such as 500m or 16Gi", input.Clip(text))
}

// in returns the quantity in units of so many thousandths, rounded up.
func (m *milli) in(unit int64) int64 {
	if m == nil {
		return 0
	}
	return (int64(*m) + unit - 1) / unit
}
