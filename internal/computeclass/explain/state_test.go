package explain_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/testing/testshared"
)

type stateCases map[string]struct {
	documents []string
	want      string
}

func (cases stateCases) run(t *testing.T) {
	t.Helper()
	for name, test := range cases {
		t.Run(name, func(t *testing.T) { check(t, test.want, gist(classOf(t, test.documents...))) })
	}
}

func TestStateFromStatus(t *testing.T) {
	const anyway = twoRules + ", whenUnsatisfiable: ScaleUpAnyway"
	stockout, quota := constrained("OutOfResources", "12:10"), suspended("QuotaExceeded", "12:05")
	subset := condition("ProvisioningConstrained", "CapacityConstrained", "11:58", "A subset (2/24) of configurations are excluded")
	stateCases{
		"no conditions is healthy": {[]string{class(twoRules, entry(0), entry(1))}, "healthy; ready; ready"},
		"a condition that is False, or new, is no failure": {
			[]string{class(twoRules, entry(0, `{type: ProvisioningSuspended, status: "False"}`), entry(1, condition("Novel", "X", "11:00", "")))},
			"healthy; ready; ready",
		},
		"a DaemonSet's pod waits for no new node": {
			[]string{class(twoRules, entry(0), entry(1)), podWith("p", "", "ownerReferences: [{kind: DaemonSet, name: logs}]", "cpu: 1", "")}, "healthy; ready; ready",
		},
		"one rule out is degraded": {
			[]string{class(twoRules, entry(1, inProgress("11:59")), entry(0, stockout))},
			"degraded retry 12:10; constrained OutOfResources google 12:10; provisioning PodPending",
		},
		"constrained counts as failed, whatever Health says": {
			[]string{classWith(twoRules, condition("Health", "Health", "08:00", "Crd is healthy."), entry(0, quota), entry(1, stockout))},
			"stocked_out retry 12:05; suspended QuotaExceeded you 12:05; constrained OutOfResources google 12:10",
		},
		"a constrained rule that is adding nodes elsewhere has not failed": {
			[]string{class(twoRules, entry(0, quota), entry(1, stockout, inProgress("11:59")))},
			"degraded retry 12:05; suspended QuotaExceeded you 12:05; constrained OutOfResources google 12:10",
		},
		"a scale-up from before the failure does not count": {
			[]string{class(twoRules, entry(0, quota), entry(1, stockout, inProgress("11:20")))},
			"stocked_out retry 12:05; suspended QuotaExceeded you 12:05; constrained OutOfResources google 12:10",
		},
		"some shapes out, with nobody waiting, is no outage": {
			[]string{class(twoRules, entry(0, quota), entry(1, subset)), pod("p", "n")},
			"degraded retry 12:05; suspended QuotaExceeded you 12:05; constrained CapacityConstrained google",
		},
		"some shapes out, with a pod waiting, is one": {
			[]string{class(twoRules, entry(0, quota), entry(1, subset)), pod("p", "")},
			"stocked_out retry 12:05; suspended QuotaExceeded you 12:05; constrained CapacityConstrained google",
		},
		"addresses and reservations are yours, and an internal error is nobody's": {
			[]string{class("priorities: [{spot: true}, {spot: true}, {spot: true}]", entry(0, suspended("IpSpaceExhausted", "12:03")),
				entry(1, suspended("ReservationCapacityExceeded", "12:02")), entry(2, suspended("InternalError", "12:04")))},
			"stocked_out retry 12:02; suspended IpSpaceExhausted you 12:03; suspended ReservationCapacityExceeded you 12:02; suspended InternalError unknown 12:04",
		},
		"a backoff that ended a minute ago is only late": {
			[]string{class(twoRules, entry(0, suspended("OutOfResources", "11:59")), entry(1, stockout))},
			"stocked_out retry 11:59; suspended OutOfResources google 11:59; constrained OutOfResources google 12:10",
		},
		"backoffs that ended long ago leave the state unknown": {
			[]string{class(twoRules, entry(0, suspended("OutOfResources", "11:40")), entry(1))},
			"unknown; expired OutOfResources google 11:40; ready",
		},
		"an ended suspension gives way to a constraint that holds": {
			[]string{class(twoRules, entry(0, suspended("QuotaExceeded", "11:40"), stockout), entry(1))},
			"degraded retry 12:10; constrained OutOfResources google 12:10; ready",
		},
		"every misconfigured rule is named": {
			[]string{class(twoRules, entry(0, misconfigured), entry(1, misconfigured))},
			"misconfigured; misconfigured UnavailableMachineType config; misconfigured UnavailableMachineType config",
		},
		"a bad rule above a stockout leaves nothing": {
			[]string{class(twoRules, entry(0, misconfigured), entry(1, stockout))},
			"stocked_out retry 12:10; misconfigured UnavailableMachineType config; constrained OutOfResources google 12:10",
		},
		"a fault of the whole class": {
			[]string{classWith(twoRules, condition("CrdMisconfigured", "NapCannotBeEnabled", "08:00", ""), entry(0), entry(1))}, "misconfigured; ready; ready",
		},
		"Health is believed when it is False": {
			[]string{classWith(twoRules, `{type: Health, status: "False"}`)}, "misconfigured inferred; unknown; unknown",
		},
		"UnableToProvision is honoured": {
			[]string{classWith(twoRules, condition("UnableToProvision", "X", "11:59", ""), entry(0, quota), entry(1))},
			"stocked_out retry 12:05; suspended QuotaExceeded you 12:05; ready",
		},
		"a rule with no entry is unknown, not healthy": {[]string{class(twoRules, entry(0))}, "unknown; ready; unknown"},
		"entries past the list are left out": {
			[]string{class(twoRules, entry(0), entry(1), entry(2, quota), entry(-1, quota), entry("ScaleUpAnyway", quota))}, "healthy; ready; ready",
		},
		"the fallback keeps a class alive": {
			[]string{class(anyway, entry(0, quota), entry(1, stockout), entry(2, inProgress("11:59")), entry("ScaleUpAnyway"))},
			"degraded retry 12:05; suspended QuotaExceeded you 12:05; constrained OutOfResources google 12:10; fallback provisioning PodPending",
		},
		"until it fails too": {
			[]string{class(anyway, entry("ScaleUpAnyway"), entry(0, quota), entry(1, quota), entry(2, stockout))},
			"stocked_out retry 12:05; suspended QuotaExceeded you 12:05; suspended QuotaExceeded you 12:05; fallback constrained OutOfResources google 12:10",
		},
		"a pod that waits long with nothing on the way is not health": {
			[]string{class(twoRules, entry(0), entry(1)), pod("p", "")}, "degraded; ready; ready",
		},
		"a pod that waits for a node on the way is": {
			[]string{class(twoRules, entry(0, inProgress("11:58")), entry(1)), pod("p", "")}, "healthy; provisioning PodPending; ready",
		},
		"pods wait for a class that was deleted": {[]string{node("n", "ccc_deleted", "08:00"), pod("p", "")}, "misconfigured"},
		"a class that was not saved is unknown":  {[]string{node("n", "0", "08:00"), pod("p", "")}, "unknown"},
	}.run(t)
}

func TestStateWithoutStatus(t *testing.T) {
	old, waiting := class(twoRules), pod("p", "")
	firstFailed := scaleUp("a", "11:50", "nap-n4-standard-8-1a2b", "p") + "\n---\n" + result("a", "11:51", "out.of.resources")
	stateCases{
		"silence is not health":       {[]string{old}, "unknown inferred; unknown; unknown"},
		"nor are nodes without pods":  {[]string{old, node("n", "0", "08:00")}, "unknown inferred; unknown; unknown"},
		"ready nodes, nobody waiting": {[]string{old, node("n", "0", "11:45"), pod("p", "n")}, "healthy inferred; ready; unknown"},
		"nodes from a lower rule":     {[]string{old, node("n", "1", "08:00"), pod("p", "n")}, "degraded inferred; unknown; unknown"},
		"a failure with no attempt since": {
			[]string{old, waiting, failedScaleUp("p", "11:55", "GCE out of resources")}, "stocked_out inferred; unknown; unknown",
		},
		"a failure and then another attempt": {
			[]string{old, waiting, failedScaleUp("p", "11:55", "GCE out of resources"), event("p", "TriggeredScaleUp", "11:56", "")},
			"degraded inferred; unknown; unknown",
		},
		"a failure of a pod that has since been placed": {
			[]string{old, pod("p", "n"), failedScaleUp("p", "11:55", "GCE out of resources")}, "degraded inferred; unknown; unknown",
		},
		"a failure from before the longest backoff": {
			[]string{old, failedScaleUp("p", "11:25", "GCE out of resources")}, "unknown inferred; unknown; unknown",
		},
		"another class's failure": {
			[]string{old, node("n", "0", "08:00"), pod("p", "n"), failedScaleUp("other", "11:55", "GCE out of resources")}, "healthy inferred; unknown; unknown",
		},
		"the only rule owns an event": {
			[]string{class("priorities: [{machineFamily: n4}]"), waiting, failedScaleUp("p", "11:55", "GCE quota exceeded")},
			"stocked_out inferred; constrained QuotaExceeded you",
		},
		"a log pins a failure by the pool's name": {[]string{old, waiting, firstFailed}, "degraded inferred; constrained OutOfResources google; unknown"},
		"and shows the next rule being tried": {
			[]string{old, waiting, firstFailed, scaleUp("b", "11:52", "nap-c4-standard-8-9z", "p")}, "degraded inferred; constrained OutOfResources google; provisioning",
		},
		"and failing, in a pool known by its nodes": {
			[]string{old, waiting, node("mine", "1", "08:00"), result("b", "11:53", "ip.space.exhausted"), scaleUp("b", "11:52", "mine", "gone"), firstFailed},
			"stocked_out inferred; constrained OutOfResources google; constrained IpSpaceExhausted you",
		},
		"a new node clears an earlier failure": {[]string{old, waiting, firstFailed, node("n", "0", "11:57")}, "degraded inferred; ready; unknown"},
		"a Spot pool is the Spot rule's": {
			[]string{class("priorities: [{machineFamily: n4}, {machineFamily: n4, spot: true}]"), waiting,
				scaleUp("a", "11:50", "nap-n4-highcpu-4-spot-1a", "p"), result("a", "11:51", "out.of.resources")},
			"degraded inferred; unknown; constrained OutOfResources google",
		},
		"an unrelated pool in backoff is not this class's": {
			[]string{old, pod("p", "n"), `{timestamp: "2027-03-01T11:59:00Z", jsonPayload: {noDecisionStatus: {noScaleUp: {
 unhandledPodGroups: [{podGroup: {samplePod: {namespace: ns, name: p}}}],
 skippedMigs: [{mig: {nodepool: nap-g2-standard-8-x}, reason: {messageId: no.scale.up.mig.skipped, parameters: [in backoff after failed scale-up]}}]}}}}`},
			"unknown inferred; unknown; unknown",
		},
	}.run(t)
}

func TestTheFallbacksTwoEntriesAreMerged(t *testing.T) {
	c := classOf(t, node("n", "ccc_scale_up_anyway", "11:00"), class("priorities: [{machineFamily: n4}], whenUnsatisfiable: ScaleUpAnyway",
		entry(0, misconfigured), `{identifier: "1", conditions: [`+inProgress("11:59")+`], scalingEventsHistory: {provisionedNodesCount: 3}}`,
		`{identifier: ScaleUpAnyway, resourceInfo: [{name: cpu, currentCount: 2}], scalingEventsHistory: {provisionedNodesCount: 0}}`))
	check(t, "misconfigured; misconfigured UnavailableMachineType config; fallback provisioning PodPending", gist(c))
	check(t, []cluster.ResourceInfo{{Name: "cpu", Current: new(2)}}, c.Fallback.Usage)
	check(t, [2]int{3, 1}, [2]int{c.Fallback.History.Provisioned, c.Fallback.Nodes})
}

func TestAConditionOfANewTypeIsShown(t *testing.T) {
	c := classOf(t, class(twoRules, entry(0), entry(1, condition("Novel", "X", "11:00", "Look."))))
	check(t, []string{"A condition of priority 1 is new to Obtain, and was not judged: Novel. Look."}, c.Notes)
}

func TestAttributionNeverNamesARulePastTheList(t *testing.T) {
	for annotation, want := range map[string][2]string{
		"1": {"1", "1"}, "2": {"no_rule_matching", "scale_up_anyway"}, "": {"not_stamped", "not_stamped"}, "-1": {"not_stamped", "not_stamped"},
		"ccc_scale_up_anyway": {"scale_up_anyway", "scale_up_anyway"}, "ccc_no_rule_matching": {"no_rule_matching", "no_rule_matching"},
		"ccc_deleted": {"class_deleted", "class_deleted"},
	} {
		var got [2]string
		for i, when := range []string{"DoNotScaleUp", "ScaleUpAnyway"} {
			got[i] = classOf(t, class(twoRules+", whenUnsatisfiable: "+when), node("n", annotation, "08:00")).Nodes[0].Attribution
		}
		check(t, want, got)
	}
}

func TestPublishedScenarios(t *testing.T) {
	load := func(t *testing.T, scenario string) *cluster.Snapshot {
		files, _ := filepath.Glob(filepath.Join(testshared.Dir(t), "corpus", "status", "*__"+scenario+"-*.json"))
		snapshot := cluster.New()
		if err := snapshot.AddFiles(disk.Objects(files, nil)); err != nil {
			t.Fatal(err)
		}
		return snapshot
	}
	run := func(t *testing.T, snapshot *cluster.Snapshot, pod string) *explain.Diagnosis {
		d, err := explain.Explain(snapshot, explain.Options{Pod: pod, Now: time.Date(2026, 9, 17, 20, 36, 0, 0, time.UTC)})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	t.Run("a hard stockout, with its status and without", func(t *testing.T) {
		snapshot := load(t, "hard-stockout")
		check(t, "stocked_out retry 20:42; suspended OutOfResources google 20:50; constrained QuotaExceeded you 20:42", gist(run(t, snapshot, "").Classes[0]))
		snapshot.Classes["gpu-batch-profile"].Status.Priorities = nil
		check(t, "stocked_out inferred; constrained InBackoff unknown; constrained InBackoff unknown", gist(run(t, snapshot, "").Classes[0]))
	})
	t.Run("a pod on its second choice", func(t *testing.T) {
		d := run(t, load(t, "traceability"), "worker-job-8x")
		check(t, "degraded retry 20:45; suspended OutOfResources google 20:45; provisioning PodPending", gist(d.Classes[0]))
		check(t, []string{"0 now suspended OutOfResources google 20:45", "won 1"}, steps(d.Pod))
	})
	t.Run("floors that are not met", func(t *testing.T) {
		c := run(t, load(t, "min-capacity"), "").Classes[0]
		check(t, "degraded; ready; ready", gist(c))
		check(t, []explain.Floor{
			{Status: explain.Unmet, Target: 4, Ready: new(2)},
			{Priority: new(0), Status: explain.Unmet, Target: 3, Ready: new(1), Reason: "ProvisioningInProgress"},
			{Priority: new(1), Status: explain.Met, Target: 1, Ready: new(1), Reason: "ProvisioningComplete"},
		}, c.Floors)
	})
}

// everything has a document of each sort, no two of them at the same time.
var everything = []string{
	class(twoRules+", activeMigration: {optimizeRulePriority: true}", entry(0, suspended("OutOfResources", "12:10")), entry(1)),
	node("a", "0", "08:00"), node("b", "1", "11:40"), node("d", "", "11:59"), pod("p", ""), pod("q", "b"),
	podWith("r", "b", `annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}`, "", ""),
	failedScaleUp("p", "11:55", "GCE out of resources"), failedScaleUp("q", "11:35", "GCE quota exceeded, Internal error"),
	scaleUp("x", "11:50", "a", "p"), result("x", "11:51", "out.of.resources"),
	statusWrite("11:31", entry(0, suspended("OutOfResources", "12:10")), entry(1)), statusWrite("11:00", entry(0), entry(1)),
	nodeWrite("11:41", "patch", "b", stamped("1")), nodeWrite("10:00", "patch", "z", stamped("0")), nodeWrite("10:30", "delete", "z", ""),
}

func TestOrderAndRepeatsOfTheInputChangeNothing(t *testing.T) {
	want := textOf(t, diagnose(t, explain.Options{Pod: "q"}, everything...))
	rapid.Check(t, func(r *rapid.T) {
		documents := append(rapid.SliceOf(rapid.SampledFrom(everything)).Draw(r, "repeats"), everything...)
		if got := textOf(t, diagnose(t, explain.Options{Pod: "q"}, rapid.Permutation(documents).Draw(r, "order")...)); got != want {
			r.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestAMessageCannotStartALineOfItsOwn(t *testing.T) {
	text := textOf(t, diagnose(t, explain.Options{}, class(twoRules, entry(0, condition("ProvisioningSuspended", "X", "11:00", "a\nc: HEALTHY\r.")))))
	if !strings.Contains(text, `a c: HEALTHY\r.`) {
		t.Error(text)
	}
}

func FuzzFilesAndLogs(f *testing.F) {
	f.Add(strings.Join(everything, "\n---\n"), "q")
	for _, document := range everything {
		f.Add(class(twoRules)+"\n---\n"+document, "")
	}
	f.Fuzz(func(t *testing.T, text, podName string) {
		snapshot := cluster.New()
		if snapshot.AddFiles(kubefile.Parse("f", []byte(text))) != nil {
			return
		}
		d, err := explain.Explain(snapshot, explain.Options{Now: noon, Pod: podName})
		if err != nil {
			return
		}
		for _, c := range d.Classes {
			if search := c.Search("acme-ml", explain.RemedyOptions{}); search != nil && search.Shapes == nil && c.Remedy.Summary == "" {
				t.Error("nothing to probe, and no word of why")
			}
			if c.State == explain.Healthy && c.EveryRuleFailed != nil && *c.EveryRuleFailed {
				t.Error("healthy with every rule failed")
			}
		}
		if textOf(t, d) == "" {
			t.Error("no text")
		}
	})
}

func TestAClassThatTheFilesLackNamesAPodThatWaitsForIt(t *testing.T) {
	misspelt := strings.Replace(pod("p", ""), "compute-class: c", "compute-class: cc", 1)
	c := diagnose(t, explain.Options{Class: "cc"}, class(twoRules), misspelt).Classes[0]
	if c.State != explain.Unknown || !strings.Contains(c.Summary, "1 waiting pod, such as ns/p") {
		t.Errorf("got %s: %s", c.State, c.Summary)
	}
}
