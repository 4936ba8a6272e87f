package quota

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Resembles reports whether the reservation is of the machine's kind of
// hardware, so that a reader would ask why it does not count.
func (r Reservation) Resembles(m catalog.Machine) bool {
	reserved, _ := catalog.LookupMachine(r.Hardware)
	if m.Attached() {
		return catalog.FamilyOf(r.Hardware) == m.MachineFamily && len(r.vm.GetGuestAccelerators()) > 0
	}
	return r.Hardware == m.MachineType || m.AcceleratorType != "" && (r.Hardware == m.AcceleratorType || reserved.AcceleratorType == m.AcceleratorType) ||
		m.AcceleratorType == "" && catalog.FamilyOf(r.Hardware) == m.MachineFamily
}

// For says whether a request can use the reservation, and if not, why. It does
// not look at the zone. With no request, it says whether anything could.
func (r Reservation) For(spec *plan.Spec) plan.Held {
	held := r.Held
	if spec != nil {
		held.Mismatch = cmp.Or(r.hardwareMismatch(spec.Shape), r.timeMismatch(spec), held.Mismatch)
	}
	if held.Mismatch == "" && held.Free == 0 {
		held.Mismatch = "None of it is free."
	}
	held.Usable = held.Mismatch == ""
	return held
}

// MightServe reports whether only a doubt keeps a request from the reservation.
func (r Reservation) MightServe(spec *plan.Spec) bool {
	return r.Doubtful && r.Free > 0 && r.For(spec).Mismatch == r.Mismatch
}

func (r Reservation) hardwareMismatch(shape catalog.Shape) string {
	if r.Unit == "chips" {
		switch {
		case r.Hardware != shape.AcceleratorType:
			return fmt.Sprintf("It holds %s, not %s.", r.Hardware, cmp.Or(shape.AcceleratorType, shape.MachineType))
		case (r.workloadType == "BATCH" || r.workloadType == "SERVING") && r.workloadType != shape.WorkloadType():
			return fmt.Sprintf("Its workload type is %s, and GKE needs %s for this slice.", r.workloadType, shape.WorkloadType())
		}
		return ""
	}
	var gpus, ssdGB int64
	var model string
	for _, gpu := range r.vm.GetGuestAccelerators() {
		gpus, model = gpus+int64(gpu.GetAcceleratorCount()), gcp.Name(gpu.GetAcceleratorType())
	}
	for _, disk := range r.vm.GetLocalSsds() {
		ssdGB += disk.GetDiskSizeGb()
	}
	platform := r.vm.GetMinCpuPlatform()
	switch {
	case r.Hardware != shape.MachineType:
		return fmt.Sprintf("It holds %s, not %s.", r.Hardware, shape.MachineType)
	case (gpus > 0 || shape.Attached()) && (gpus != int64(shape.AcceleratorsPerNode) || model != shape.AcceleratorType):
		return fmt.Sprintf("Its VMs have %s, and the request has %s.", describeGPUs(int(gpus), model), describeGPUs(shape.AcceleratorsPerNode, shape.AcceleratorType))
	case ssdGB > 0 && ssdGB != int64(shape.LocalSSDGB) && !shape.Uncatalogued:
		// Built-in disks need not be listed, so none is no difference.
		return fmt.Sprintf("Its VMs have %s (%d GB), and a node of the request has %d GB of Local SSD.", catalog.Count(len(r.vm.GetLocalSsds()), "Local SSDs"), ssdGB, shape.LocalSSDGB)
	case platform != "" && !strings.EqualFold(platform, "Any CPU Platform") && !strings.EqualFold(platform, "automatic") && (shape.AcceleratorType == "" || shape.Attached()):
		return "It needs VMs with the minimum CPU platform " + gcp.Quote(platform)
	case r.placement:
		return "It needs VMs with its placement policy, which the manifests do not set."
	}
	return ""
}

func describeGPUs(count int, model string) string {
	if count == 0 {
		return "no GPUs"
	}
	return fmt.Sprintf("%d × %s", count, model)
}

func (r Reservation) timeMismatch(spec *plan.Spec) string {
	start := plan.Later(spec.Earliest(), r.StartTime)
	end := start.Add(spec.Duration)
	switch {
	case !spec.IsJob() && !r.StartTime.IsZero():
		return fmt.Sprintf("It does not start until %s.", times.Format(r.StartTime))
	case spec.IsJob() && start.After(spec.MustStartBy()):
		return fmt.Sprintf("It starts at %s, too late for the deadline.", times.Format(r.StartTime))
	case !r.EndTime.IsZero() && (r.EndTime.Before(end) || !r.EndTime.After(start)):
		return fmt.Sprintf("It ends at %s, before the job would (%s).", times.Format(r.EndTime), times.Format(end))
	}
	return ""
}
