package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/internal/infra"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Direct returns a ComputeClass that buys the shape on one path, and the job
// that selects it. Several zones give a multi-zone class. On On-Demand, pass the
// reservations that the quota verdict counts on: they are used first. A workload
// that is larger than the shape is cut down to it.
func Direct(o SetRequest, path catalog.Path, zones []string, held ...plan.Held) BuiltSet {
	b := newBuilder(o, plan.DirectSet, path, "")
	zones = b.chooseNetwork(o.zones(zones)...)
	b.Set.Title = fmt.Sprintf("Run on %s in %s", path.Title(), strings.Join(zones, ", "))
	var rules []computeclass.Priority
	switch path {
	case catalog.Spot:
		b.note("Spot nodes can be preempted at any time, so the job must be able to resume from a checkpoint.")
	case catalog.FlexStart:
		b.flexNotes()
	default:
		rules = b.reservationRules(held, zones)
	}
	if b.shape.NodesPerSlice() < b.shape.Nodes {
		b.note("This set holds no capacity, and its nodes need not arrive together: each is billed while it waits for the others.")
		if len(zones) > 1 {
			b.note("Nodes can land in different zones, which slows the traffic between them and is billed.")
		}
	} else {
		b.note("This set holds no capacity: GKE asks for the nodes once the pods are pending.")
	}
	if b.spec.IsJob() {
		b.note("GKE does not give up. Delete the set if the job has not started by %s.", times.Format(b.startBy))
	}

	rule := b.rule(b.shape, path, zones)
	if singleHostTPU := b.shape.IsTPU() && slicesOf(b.shape) == 0; rule.FlexStart != nil && !singleHostTPU {
		// Without it, a request leaves the queue as soon as its first attempt fails. GKE ignores it for single TPU hosts.
		const longest = 24 * time.Hour
		rule.CapacityCheckWaitTimeSeconds = seconds(min(cmp.Or(b.patience(), longest), longest))
	}
	b.addClass(append(rules, rule), zones)
	b.addClassJobs()
	b.checkStep()
	b.applyInTime()
	b.classSteps()
	return b.BuiltSet
}

// zones keeps those that one cluster can reach: the ones in the target's region.
func (o SetRequest) zones(zones []string) []string {
	zones = catalog.ZonesIn(cmp.Or(o.Target.Region, catalog.RegionOf(o.Target.Zone)), zones)
	if len(zones) == 0 && o.Target.Zone != "" {
		return []string{o.Target.Zone}
	}
	return zones
}

// rule returns the priority that buys a shape's machine on a path.
func (b *builder) rule(shape catalog.Shape, path catalog.Path, zones []string) computeclass.Priority {
	return b.placed(b.equipped(design.Rule(shape, path, zones), shape), shape)
}

// equipped adds the driver, the disk, the network and the run time that the request needs.
func (b *builder) equipped(rule computeclass.Priority, shape catalog.Shape) computeclass.Priority {
	if rule.GPU != nil {
		rule.GPU.DriverVersion = "latest"
	}
	rule.Storage = b.storage(shape.Machine)
	if b.autoNetwork && shape.MachineType == b.shape.MachineType {
		rule.AcceleratorNetworkProfile = infra.AutoProfile
	}
	if rule.IsFlexStart() {
		rule.MaxRunDurationSeconds = seconds(b.flexRun())
	}
	return rule
}

// placed adds the workload policy, where the shape needs one.
func (b *builder) placed(rule computeclass.Priority, shape catalog.Shape) computeclass.Priority {
	if topology := policyTopology(shape); topology != "" {
		rule.Placement = &computeclass.Placement{PolicyName: b.policyName()}
		if shape.AcceleratorType == "nvidia-gb200" { // The only GPU whose rule takes one.
			rule.GPU.Topology = topology
		}
	}
	return rule
}

// policyTopology returns the topology of the workload policy that a shape
// needs, or "" if GKE places it without one.
func policyTopology(shape catalog.Shape) string {
	switch {
	case shape.MachineFamily == "tpu7x" && shape.NodesPerSlice() > 1:
		return shape.Topology
	case shape.MachineFamily == "a4x":
		return "1x72" // One NVLink domain.
	}
	return ""
}

func (b *builder) policyName() string { return b.unique(b.spec.Name+"-"+policyTopology(b.shape), nil) }

// requireWorkloadPolicy returns the policy, or nil if none is needed.
func (b *builder) requireWorkloadPolicy() *plan.WorkloadPolicy {
	topology := policyTopology(b.shape)
	if topology == "" {
		return nil
	}
	policy := &plan.WorkloadPolicy{Name: b.policyName(), Region: b.Set.Target.Region, Topology: topology}
	b.record(func(i *plan.Infrastructure) { i.Policy = policy })
	b.requireMade(fmt.Sprintf("Create the workload policy that %s nodes are placed by, unless it exists.", b.shape.Accelerator().Title),
		infra.PolicyCommand(b.spec.Project, *policy))
	return policy
}

func (b *builder) addClass(rules []computeclass.Priority, zones []string) {
	spec := computeclass.Spec{Priorities: rules, NodePoolAutoCreation: &computeclass.Switch{Enabled: true}, WhenUnsatisfiable: computeclass.DoNotScaleUp}
	features := []since{sinceClassPools}
	if b.autoNetwork {
		spec.NodePoolConfig = &computeclass.NodePoolConfig{DRA: &computeclass.DRA{Networking: &computeclass.Switch{Enabled: true}}}
		features = append(features, sinceNetworkInRule)
	}
	b.requireVersion(lo.FlatMap(rules, func(rule computeclass.Priority, _ int) []catalog.Machine { return lo.Slice(rule.Machines(), 0, 1) }), features...)
	b.require(fmt.Sprintf("The cluster must be able to create node pools in %s: check its locations and any autoprovisioningLocations.",
		cmp.Or(strings.Join(zones, ", "), b.Set.Target.Region)), b.describeCluster("yaml(locations,autoscaling)")...)
	if slices.ContainsFunc(rules, func(rule computeclass.Priority) bool { return rule.Placement != nil }) {
		b.requireWorkloadPolicy()
	}
	b.class = computeclass.New(b.unique(b.spec.Name+"-cc", spec), spec)
	b.class.Metadata.Annotations = b.annotations(nil)
	b.add(plan.ComputeClass, b.class)
}

// addClassJobs adds the workload that selects the class. GKE refuses pods that
// also name a GPU, a family or Spot. It lets them name their TPU, and Ray's TPU
// webhook refuses workers that do not.
func (b *builder) addClassJobs() {
	name := b.class.Metadata.Name
	where := placement{selector: map[string]string{computeclass.Label: name}, taints: map[string]string{computeclass.Label: name}}
	if b.shape.IsTPU() {
		where.selector[workload.TPULabel], where.selector[workload.TopologyLabel] = computeclass.NameOf(b.shape.Accelerator()), b.shape.Topology
	}
	if slices.ContainsFunc(b.class.Spec.Priorities, computeclass.Priority.IsSpot) {
		where.taints[workload.SpotLabel] = "true"
	}
	b.addJobs(b.jobs(where))
}

func (b *builder) classSteps() {
	b.step("If pods stay pending, the class's status says why.", "kubectl", "describe", "computeclasses.cloud.google.com", b.class.Metadata.Name)
	if b.Set.Kind != plan.DesignSet {
		b.deleteStep()
	}
}
