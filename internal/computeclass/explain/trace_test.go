package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/obtain/internal/computeclass/explain"
)

func steps(trace *explain.Trace) []string {
	var lines []string
	for _, skip := range trace.Skipped {
		lines = append(lines, fmt.Sprintf("%d %s %s", skip.Index, skip.Basis, words(skip.Condition)))
	}
	if trace.Node != nil {
		lines = append(lines, "won "+trace.Node.Attribution)
	}
	return lines
}

func TestTrace(t *testing.T) {
	stockout := suspended("OutOfResources", "12:10")
	firstOut, quiet := class(twoRules, entry(0, stockout), entry(1)), class(twoRules, entry(0), entry(1))
	for name, test := range map[string]struct{ documents, want []string }{
		"the rule above was out when the node was made": {
			[]string{firstOut, node("n", "1", "11:35"), pod("p", "n")}, []string{"0 at_the_time suspended OutOfResources google 12:10", "won 1"},
		},
		"a failure that began later is not given as the cause": {
			[]string{firstOut, node("n", "1", "11:25"), pod("p", "n")}, []string{"0 now suspended OutOfResources google 12:10", "won 1"},
		},
		"a rule that has recovered leaves no cause": {[]string{quiet, node("n", "1", "11:35"), pod("p", "n")}, []string{"0 unknown ready", "won 1"}},
		"but the audit log does, even for a node that is gone": {
			[]string{quiet, pod("p", "n"), nodeWrite("11:35", "patch", "n", stamped("1")),
				statusWrite("11:31", entry(0, suspended("QuotaExceeded", "11:36")), entry(1)), statusWrite("11:37", entry(0), entry(1))},
			[]string{"0 at_the_time suspended QuotaExceeded you 11:36", "won 1"},
		},
		"the pod is too large for the rule above": {
			[]string{class("priorities: [{machineType: n4-standard-8}, {machineFamily: n4}]", entry(0), entry(1)), node("n", "1", "11:35"), podWith("p", "n", "", "cpu: 8", "")},
			[]string{"0 pod_does_not_fit ready", "won 1"},
		},
		"with scores, what is skipped is what scores higher": {
			[]string{class("priorities: [{priorityScore: 1}, {priorityScore: 5}, {priorityScore: 5}, {priorityScore: 9}]",
				entry(0, stockout), entry(1, stockout), entry(2), entry(3, stockout)), node("n", "2", "11:35"), pod("p", "n")},
			[]string{"3 at_the_time suspended OutOfResources google 12:10", "won 2"},
		},
		"the fallback comes after every rule": {
			[]string{class(twoRules+", whenUnsatisfiable: ScaleUpAnyway", entry(0, misconfigured), entry(1)), node("n", "ccc_scale_up_anyway", "11:35"), pod("p", "n")},
			[]string{"0 at_the_time misconfigured UnavailableMachineType config", "1 unknown ready", "won scale_up_anyway"},
		},
		"an unstamped node names no winner and no loser": {[]string{firstOut, node("n", "", "11:59"), pod("p", "n")}, []string{"won not_stamped"}},
		"a waiting pod lists the rules that cannot serve it": {
			[]string{firstOut, podWith("p", "", "", "", "cloud.google.com/machine-family: n4")},
			[]string{"0 at_the_time suspended OutOfResources google 12:10", "1 pod_does_not_fit ready"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, test.want, steps(diagnose(t, explain.Options{Pod: "ns/p"}, test.documents...).Pod))
		})
	}
}

func TestAClassOrPodThatCannotBeFoundIsNamed(t *testing.T) {
	snapshot := snapshotOf(t, class(twoRules), pod("p", ""), strings.Replace(pod("p", ""), "namespace: ns", "namespace: other", 1))
	for want, options := range map[string]explain.Options{
		"pod: 2 pods have that name; say which, as in ns/p": {Pod: "p"},
		"pod: there is no pod ns/q; write NAMESPACE/NAME":   {Pod: "ns/q"},
		"class: pod ns/p is not of class d":                 {Pod: "ns/p", Class: "d"},
		`did you mean "c"`:                                  {Class: "cc"},
	} {
		if _, err := explain.Explain(snapshot, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFloors(t *testing.T) {
	const spec = "priorities: [{machineType: n4-standard-8, minimumCapacity: {targetNodeCount: 2}}]"
	done := condition("MinCapacityProvisioned", "ProvisioningComplete", "08:00", "")
	first := node("a", "0", "08:00")
	for name, test := range map[string]struct {
		documents []string
		want      explain.FloorStatus
	}{
		"enough ready nodes":                  {[]string{class(spec), first, node("b", "0", "08:00")}, explain.Met},
		"a node that is not ready":            {[]string{class(spec), first, strings.Replace(node("b", "0", "08:00"), "True", "False", 1)}, explain.Unmet},
		"an unstamped node may make it up":    {[]string{class(spec), first, node("b", "", "11:59")}, explain.FloorUnknown},
		"the nodes beat an old condition":     {[]string{class(spec, entry(0, done)), first}, explain.Unmet},
		"without nodes, the condition speaks": {[]string{class(spec, entry(0, done))}, explain.Met},
		"and False means something":           {[]string{class(spec, entry(0, `{type: MinCapacityProvisioned, status: "False"}`))}, explain.Unmet},
		"without either, nothing does":        {[]string{class(spec)}, explain.FloorUnknown},
	} {
		t.Run(name, func(t *testing.T) { check(t, test.want, classOf(t, test.documents...).Floors[0].Status) })
	}
}

func TestBlockedMigrations(t *testing.T) {
	const migrating = twoRules + ", activeMigration: {optimizeRulePriority: true}"
	budget := func(namespace, selector string, allowed int) string {
		return fmt.Sprintf("{kind: PodDisruptionBudget, metadata: {namespace: %s, name: b}, spec: {selector: %s}, status: {disruptionsAllowed: %d}}", namespace, selector, allowed)
	}
	quiet, second, labelled := class(migrating, entry(0), entry(1)), node("n", "1", "08:00"), podWith("p", "n", "labels: {app: a, tier: t}", "", "")
	const unsafe = `annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}`
	byBudget := []explain.Migration{{Node: "n", Attribution: "1", Blockers: []explain.Blocker{{Kind: explain.DisruptionBudget, Pod: "ns/p", Budget: "ns/b"}}}}
	pinned := []explain.Blocker{{Kind: explain.NotSafeToEvict, Pod: "ns/p"}}
	for name, test := range map[string]struct {
		documents []string
		want      []explain.Migration
	}{
		"a spent budget":              {[]string{quiet, second, labelled, budget("ns", "{matchLabels: {app: a, tier: t}}", 0)}, byBudget},
		"by an expression":            {[]string{quiet, second, labelled, budget("ns", "{matchExpressions: [{key: app, operator: In, values: [z, a]}]}", 0)}, byBudget},
		"an empty selector is all":    {[]string{quiet, second, labelled, budget("ns", "{}", 0)}, byBudget},
		"a null selector is none":     {[]string{quiet, second, labelled, budget("ns", "null", 0)}, nil},
		"a budget with room":          {[]string{quiet, second, labelled, budget("ns", "{}", 1)}, nil},
		"one label of two":            {[]string{quiet, second, labelled, budget("ns", "{matchLabels: {app: a, tier: u}}", 0)}, nil},
		"another namespace":           {[]string{quiet, second, labelled, budget("other", "{}", 0)}, nil},
		"safe-to-evict":               {[]string{quiet, second, podWith("p", "n", unsafe, "", "")}, []explain.Migration{{Node: "n", Attribution: "1", Blockers: pinned}}},
		"but not of a DaemonSet":      {[]string{quiet, second, podWith("p", "n", unsafe+", ownerReferences: [{kind: DaemonSet}]", "", "")}, nil},
		"nor with migration off":      {[]string{class(twoRules, entry(0), entry(1)), second, podWith("p", "n", unsafe, "", "")}, nil},
		"nor on the top-scoring rule": {[]string{class("priorities: [{priorityScore: 1}, {priorityScore: 2}], activeMigration: {optimizeRulePriority: true}"), second, podWith("p", "n", unsafe, "", "")}, nil},
		"with the preferred rule out too": {
			[]string{class(migrating, entry(0, suspended("OutOfResources", "12:10")), entry(1)), second, podWith("p", "n", unsafe, "", "")},
			[]explain.Migration{{Node: "n", Attribution: "1", Blockers: pinned, AwaitsCapacity: true}},
		},
	} {
		t.Run(name, func(t *testing.T) { check(t, test.want, classOf(t, test.documents...).Migrations) })
	}
}

func TestTheTimelineOfAnIncidentThatIsOver(t *testing.T) {
	stockout, quota := constrained("OutOfResources", "09:20"), suspended("QuotaExceeded", "09:15")
	c := classOf(t,
		class(twoRules, entry(0), entry(1)),
		statusWrite("09:16", entry(0, stockout), entry(1, inProgress("09:16"))),
		statusWrite("09:00", entry(0), entry(1)),
		statusWrite("09:05", entry(0, stockout), entry(1)),
		statusWrite("09:10", entry(0, stockout), entry(1, quota)),
		statusWrite("09:11", entry(0, stockout), entry(1, quota)),
		statusWrite("09:21", entry(0), entry(1)),
		strings.Replace(statusWrite("09:30", entry(0, stockout), entry(1, quota)), "request:", "status: {code: 10}, request:", 1),

		nodeWrite("09:18", "create", "a", "request: {metadata: {labels: {cloud.google.com/compute-class: c}}}"),
		nodeWrite("09:19", "patch", "a", stamped("1")), nodeWrite("09:20", "update", "a", stamped("1")),
		nodeWrite("09:25", "status.patch", "a/status", ""), nodeWrite("09:50", "patch", "a", stamped("0")),
		nodeWrite("10:00", "delete", "a", "response: {kind: Status, status: Success}"),
		nodeWrite("09:22", "patch", "b", `request: [{op: add, path: /metadata/annotations/ccc_priority_index, value: "0"}]`),
		nodeWrite("09:23", "patch", "default-pool-node", "request: {spec: {unschedulable: true}}"),
	)
	check(t, explain.Healthy, c.State)
	var changes []string
	for _, change := range c.Timeline.Changes {
		changes = append(changes, change.Time.Format("15:04 ")+change.Rule+" "+words(change.Condition))
	}
	check(t, []string{
		"09:05 0 constrained OutOfResources google 09:20", "09:10 1 suspended QuotaExceeded you 09:15",
		"09:16 1 provisioning PodPending", "09:21 0 ready", "09:21 1 ready",
	}, changes)
	check(t, []explain.Outage{{Start: at("09:10"), End: at("09:16")}}, c.Timeline.Outages)
	check(t, []explain.PastNode{
		{Name: "a", Attribution: "1", FirstSeen: at("09:18"), DeletedAt: at("10:00")}, {Name: "b", Attribution: "0", FirstSeen: at("09:22")},
	}, c.Timeline.Nodes)
}

func TestAClassWhoseNameStartsWithAnothersHasItsOwnTimeline(t *testing.T) {
	d := diagnose(t, explain.Options{}, class(twoRules, entry(0), entry(1)), nodeWrite("09:00", "patch", "n", stamped("0")),
		strings.Replace(statusWrite("09:05", entry(0, suspended("OutOfResources", "09:10"))), "/c/", "/c-gpu/", 1))
	check(t, nil, d.Classes[0].Timeline)
	check(t, []explain.Outage{{Start: at("09:05")}}, d.Classes[1].Timeline.Outages)
	check(t, []string{"No timeline has 1 node whose class the audit log does not show. Export nodes.create too."}, d.Notes)
}
