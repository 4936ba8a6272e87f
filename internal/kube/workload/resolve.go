package workload

import (
	"fmt"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// Resolve turns a request's shape into one that holds the workers, as
// catalog.Resolve does, with the faults worded for someone who gave a workload.
func (w *Workload) Resolve(given catalog.Want, floor catalog.Floor, live *catalog.Machine) (catalog.Shape, []string, input.Faults) {
	want, assumed := w.Complete(given, floor)
	shape, assumptions, faults := catalog.Resolve(want, floor, live)
	switch {
	case faults != nil:
		return shape, nil, w.explain(given, want, faults)
	case !w.HasDiskOn(shape.Machine):
		return catalog.Shape{}, nil, w.tooMuch(corev1.ResourceEphemeralStorage, "a worker requests %.5g GiB of ephemeral storage, and %s leaves pods about %d GiB",
			float64(w.largest().ScratchBytes)/gib, shape.MachineType, mostScratch(shape.Machine)/gib)
	}
	return shape, slices.Concat(w.Assumptions, assumed, assumptions), nil
}

// Misfit returns those of Resolve's faults that say that no node holds a worker.
func (w *Workload) Misfit(given catalog.Want) input.Faults {
	_, _, faults := w.Resolve(given, w.Floor, nil)
	if len(faults) == 1 && faults[0].Path == "workload" {
		return faults
	}
	return nil
}

func (w *Workload) explain(given, want catalog.Want, faults input.Faults) input.Faults {
	if !isNamed(want) {
		return w.noModel()
	}
	for i, fault := range faults {
		switch fault.Path {
		case "largestPod":
			if why := w.misfit(want); why != nil {
				faults[i] = why[0]
			}
		case "shape.accelerator", "shape.machineType", "shape.machineFamily":
			if !isNamed(given) {
				const where = "in the workload's selectors: "
				faults[i].Message, faults[i].Plain = where+fault.Message, where+fault.Plainly()
			}
		}
	}
	return faults
}

func (w *Workload) noModel() input.Faults {
	class := ""
	if w.className != "" {
		class = fmt.Sprintf(", or add ComputeClass %q to the file with a priority that can run it", input.Clip(w.className))
	}
	total := w.loads().accelerators()
	path, lack, flags, example := "shape.machineFamily", "no GPU or TPU and names no machine", "--machine-family, --machine-type or --accelerator", "n4"
	switch w.largest().Resource {
	case GPU:
		path, lack, flags, example = "shape.accelerator", catalog.Count(total, "GPUs")+" and names no model", "one with --accelerator, such as h100", "h100"
	case TPU:
		path, lack, flags, example = "shape.accelerator", catalog.Count(total, "chips")+" and names no TPU model", "one with --accelerator, such as v6e", "v6e"
	}
	return input.Faults{{
		Path: path, Message: fmt.Sprintf("the workload asks for %s; give %s%s", lack, flags, class),
		Plain: fmt.Sprintf("it asks for %s; name the hardware, such as %s%s", lack, example, class),
	}}
}

// misfit says what a worker needs that the largest node of a want lacks, if anything.
func (w *Workload) misfit(want catalog.Want) input.Faults {
	shape, _, faults := catalog.Resolve(want, catalog.Floor{}, nil)
	if len(faults) > 0 { // The want's own faults are named where it is resolved.
		return nil
	}
	m, pod := shape.Machine, w.largest()
	if want.MachineType == "" && want.AcceleratorsPerNode == nil && m.IsGPU() {
		m = lo.MaxBy(m.Accelerator().Sizes(), func(a, b catalog.Machine) bool { return a.AcceleratorsPerNode > b.AcceleratorsPerNode })
	}
	switch {
	case pod.Accelerators > m.AcceleratorsPerNode:
		return w.tooMuch(pod.Resource, "a worker asks for %d %s, and %s has %d", pod.Accelerators, pod.Resource, m.MachineType, m.AcceleratorsPerNode)
	case pod.MemoryBytes > memoryRoom(m.MemoryGBPerNode):
		return w.tooMuch(corev1.ResourceMemory, "a worker requests %.5g GiB of memory, and %s leaves pods about %d GiB", float64(pod.MemoryBytes)/gib, m.MachineType, memoryRoom(m.MemoryGBPerNode)/gib)
	case pod.MilliCPU > milliCPURoom(m):
		return w.tooMuch(corev1.ResourceCPU, "a worker requests %g CPUs, and %s leaves pods about %g", float64(pod.MilliCPU)/1000, m.MachineType, float64(milliCPURoom(m)/100)/10)
	}
	return nil
}

func (w *Workload) tooMuch(of corev1.ResourceName, format string, args ...any) input.Faults {
	return input.Bad("workload", "%s", yamldoc.AtLine(w.lines[of], fmt.Sprintf(format, args...)))
}
