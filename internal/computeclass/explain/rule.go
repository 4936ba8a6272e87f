package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// listRules ranks the class's rules, whose states are as yet unknown.
func (c *Class) listRules() {
	spec := c.object.Spec
	unknown := Standing{Condition: Condition{State: RuleUnknown}}
	c.Priorities = make([]Priority, len(spec.Priorities))
	rank, score := 0, 0
	for _, i := range spec.Order() {
		rule := spec.Priorities[i]
		if rule.PriorityScore == 0 || rule.PriorityScore != score {
			rank, score = rank+1, rule.PriorityScore
		}
		c.Priorities[i] = Priority{Index: i, Rank: rank, Score: rule.PriorityScore, Rule: describe(spec, rule), Standing: unknown}
	}
	if hasFallback(&spec) {
		c.Fallback = &unknown
	}
}

// hasFallback reports whether GKE may use the cluster's default machines.
func hasFallback(spec *computeclass.Spec) bool {
	return spec != nil && spec.WhenUnsatisfiable == computeclass.ScaleUpAnyway
}

// standings lists the rules, then the fallback.
func (c *Class) standings() (all []*Standing) {
	for i := range c.Priorities {
		all = append(all, &c.Priorities[i].Standing)
	}
	if c.Fallback != nil {
		all = append(all, c.Fallback)
	}
	return all
}

// rule returns the rule that an attribution names, or nil.
func (c *Class) rule(attribution string) *Priority {
	if i, ok := position(attribution); ok && i < len(c.Priorities) {
		return &c.Priorities[i]
	}
	return nil
}

// rank is that of a node's rule. A node that no rule matches ranks after all.
func (c *Class) rank(attribution string) (rank int, known bool) {
	if rule := c.rule(attribution); rule != nil {
		return rule.Rank, true
	}
	return len(c.Priorities) + 1, attribution == ScaleUpAnyway || attribution == NoRuleMatching
}

// fellBack reports whether a node is known not to be from a most preferred rule.
func (c *Class) fellBack(n Node) bool {
	rank, known := c.rank(n.Attribution)
	return known && rank > 1
}

func position(text string) (int, bool) {
	i, err := strconv.Atoi(text)
	return i, err == nil && i >= 0
}

// attribution reads a node's annotation. For a minute after an edit, that can
// point past the end of the list. Given the spec, the result never does.
func attribution(annotation string, spec *computeclass.Spec) string {
	i, numeric := position(annotation)
	switch {
	case numeric && (spec == nil || i < len(spec.Priorities)):
		return strconv.Itoa(i)
	case annotation == "ccc_scale_up_anyway", numeric && hasFallback(spec):
		return ScaleUpAnyway
	case annotation == "ccc_no_rule_matching", numeric:
		return NoRuleMatching
	case annotation == "ccc_deleted":
		return ClassDeleted
	}
	return NotStamped
}

func (c *Class) spec() *computeclass.Spec {
	if c.object == nil {
		return nil
	}
	return &c.object.Spec
}

// zonesOf lists the zones to which a rule is kept, if it is.
func (c *Class) zonesOf(index int) []string {
	return c.object.Spec.Zones(c.object.Spec.Priorities[index])
}

// reaches reports whether a rule may put nodes in a zone.
func (c *Class) reaches(index int, zone string) bool {
	zones := c.zonesOf(index)
	return len(zones) == 0 || slices.Contains(zones, zone)
}

func (c *Class) describeNode(node *cluster.Node) Node {
	return Node{
		Name: node.Name, Attribution: attribution(node.Annotations.PriorityIndex, c.spec()),
		MachineType: node.Labels[corev1.LabelInstanceTypeStable], Zone: node.Zone(), Ready: node.Ready(),
	}
}

func (c *Class) attributeNodes() {
	for _, node := range c.nodes {
		described := c.describeNode(node)
		c.Nodes = append(c.Nodes, described)
		c.nodesFrom[described.Attribution]++
	}
	for i := range c.Priorities {
		c.Priorities[i].Nodes = c.nodesFrom[strconv.Itoa(i)]
	}
	if c.Fallback != nil {
		c.Fallback.Nodes = c.nodesFrom[ScaleUpAnyway]
	}
	if n := c.nodesFrom[NoRuleMatching]; n > 0 {
		c.note("No rule matches %s, most likely made by a rule that has since been edited or removed.", catalog.Count(n, "nodes"))
	}
	if n := c.nodesFrom[NotStamped]; n > 0 {
		c.note("GKE has not named the rule of %s. It does so within about a minute of a node's start, from version 1.33.", catalog.Count(n, "nodes"))
	}
}

// describe words a rule, as in "n4 with 16+ vCPUs, Spot, in us-central1-a".
func describe(spec computeclass.Spec, rule computeclass.Priority) string {
	if len(rule.NodePools) > 0 {
		return "node pool " + strings.Join(rule.NodePools, ", ")
	}
	var with []string
	if name, count := rule.Accelerator(); name != "" && count > 0 {
		with = append(with, fmt.Sprintf("%d × %s", count, name))
	} else if name != "" {
		with = append(with, name)
	}
	if rule.MinCores > 0 {
		with = append(with, fmt.Sprintf("%d+ vCPUs", rule.MinCores))
	}
	if rule.MinMemoryGB > 0 {
		with = append(with, fmt.Sprintf("%d+ GB", rule.MinMemoryGB))
	}
	hardware := slices.DeleteFunc([]string{cmp.Or(rule.MachineType, rule.MachineFamily, rule.PodFamily), strings.Join(with, " and ")},
		func(part string) bool { return part == "" })
	path := []string{rule.Path().Title()}
	if rule.Affinity() == computeclass.AffinitySpecific {
		for _, reservation := range rule.Reservations.Specific {
			path = append(path, reservation.Name)
		}
	}
	text := cmp.Or(strings.Join(hardware, " with "), "any machine") + ", " + strings.Join(path, " ")
	if zones := spec.Zones(rule); len(zones) > 0 {
		text += ", in " + strings.Join(zones, " ")
	}
	return text
}

// machines is rule.Machines, with a machine type that was written as a family
// taken for what it is.
func machines(rule computeclass.Priority) []catalog.Machine {
	if _, isType := catalog.LookupMachine(rule.MachineFamily); isType {
		rule.MachineType, rule.MachineFamily = rule.MachineFamily, ""
	}
	return rule.Machines()
}

func fitsAny(pod *cluster.Pod, machines []catalog.Machine, path catalog.Path) bool {
	return slices.ContainsFunc(machines, func(m catalog.Machine) bool { return perNode(pod, m, path) > 0 })
}

// perNode returns how many copies of a pod an empty node of the machine has
// room for: 0 where its requests or its selectors rule the machine out.
func perNode(pod *cluster.Pod, m catalog.Machine, path catalog.Path) int64 {
	// The kubelet, the system and DaemonSets take a share of each node. This is
	// the least that they take, so that no pod is wrongly said not to fit.
	const reservedMillicores, reservedBytes = 60, 1 << 29
	room := cluster.Amounts{
		cluster.CPU:    int64(m.VCPUsPerNode)*1000 - reservedMillicores,
		cluster.Memory: int64(m.MemoryGBPerNode)<<30 - reservedBytes,
	}
	room[lo.Ternary(m.IsTPU(), cluster.TPU, cluster.GPU)] = int64(m.AcceleratorsPerNode)
	if !pod.Choice().Accepts(workload.NodeLabels(m, path)) {
		return 0
	}
	const maxPodsPerNode = 110
	copies := int64(maxPodsPerNode)
	for i, requested := range pod.Requests() {
		if requested > 0 {
			copies = min(copies, room[i]/requested)
		}
	}
	return copies
}
