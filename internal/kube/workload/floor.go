package workload

import (
	"slices"
	"sort"

	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
)

const (
	mib = 1 << 20
	gib = 1 << 30

	// An allowance for GKE's own pods on each node, and the eviction threshold.
	systemMilliCPU = 250
	systemMemory   = 512*mib + 100*mib
	// maxPodsPerNode is GKE's default of 110, less its own.
	maxPodsPerNode = 100
)

// band is a stretch of a node's capacity, and the hundredths of a percent of
// it that GKE reserves.
type band struct{ size, basisPoints int64 }

var (
	cpuBands    = []band{{1000, 600}, {1000, 100}, {2000, 50}, {1 << 40, 25}}
	memoryBands = []band{{4 * 1024, 2500}, {4 * 1024, 2000}, {8 * 1024, 1000}, {112 * 1024, 600}, {1 << 40, 200}}
	// sharedCore machines show two vCPUs, and leave pods the room of one.
	sharedCore = []string{"e2-micro", "e2-small", "e2-medium"}
)

func unreserved(capacity int64, bands []band) int64 {
	left := int64(0)
	for _, b := range bands {
		part := min(capacity, b.size)
		left, capacity = left+part-part*b.basisPoints/10000, capacity-part
	}
	return left
}

func cpuRoom(vcpus int) int64 { return unreserved(int64(vcpus)*1000, cpuBands) - systemMilliCPU }

// memoryRoom also takes off the kernel's share, which a node never reports: 1.6%
// of a large machine, and 2% of a small one.
func memoryRoom(gb int) int64 {
	total := int64(gb) * 1024
	kernel := total*16/1000 + 64
	return (unreserved(total, memoryBands)-kernel)*mib - systemMemory
}

// milliCPURoom returns the CPU that a node of the machine leaves for a workload.
func milliCPURoom(m catalog.Machine) int64 {
	if slices.Contains(sharedCore, m.MachineType) {
		return cpuRoom(1)
	}
	return cpuRoom(m.VCPUsPerNode)
}

// FloorOf returns the least node that holds a pod with these requests. GKE
// keeps part of every node, so a pod never fits a node of exactly its size.
func FloorOf(cpu, memory *resource.Quantity, accelerators int) catalog.Floor {
	pod := requestsFor(cpu, memory)
	pod.Accelerators = accelerators
	return pod.Floor()
}

// Floor returns the least node that holds the pod.
func (r Requests) Floor() catalog.Floor {
	least := func(need int64, room func(int) int64) int {
		if need <= 0 {
			return 0
		}
		return sort.Search(1<<26, func(size int) bool { return room(size) >= need })
	}
	return catalog.Floor{VCPUs: least(r.MilliCPU, cpuRoom), MemoryGB: least(r.MemoryBytes, memoryRoom), Accelerators: r.Accelerators}
}

// Fits reports whether a pod asks for the machine's accelerators in a way that
// GKE can serve: a pod on TPUs takes every chip of its host.
func (r Requests) Fits(m catalog.Machine) bool {
	switch {
	case m.IsTPU():
		return r.Resource == TPU && r.Accelerators == m.AcceleratorsPerNode
	case m.IsGPU():
		return r.Resource == GPU && r.Accelerators <= m.AcceleratorsPerNode
	}
	return r.Accelerators == 0
}
