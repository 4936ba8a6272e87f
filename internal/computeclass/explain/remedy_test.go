package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/plan"
)

var (
	firstFailed = entry(0, constrained("OutOfResources", "12:10"))
	anyNode     = node("anywhere", "", "08:00")
)

func gpuPods(n, gpus int) string {
	var pods []string
	for i := range n {
		pods = append(pods, podWith(fmt.Sprint("p", i), "", "", fmt.Sprintf("cpu: 4, nvidia.com/gpu: %d", gpus), ""))
	}
	return strings.Join(pods, "\n---\n")
}

func TestWhatIsProbed(t *testing.T) {
	rule := func(fields string) string { return class("priorities: [{"+fields+"}]", firstFailed) }
	for name, test := range map[string]struct {
		documents []string
		want      string
	}{
		"the failed GPU shape, then near ones, sized for the waiting pods": {
			[]string{rule("machineType: a2-highgpu-8g"), gpuPods(3, 4)}, "2 a2-highgpu-8g, 3 a2-highgpu-4g, 3 a2-ultragpu-4g, 3 a3-highgpu-4g, 3 g2-standard-48, 3 n1-standard-32",
		},
		"without pods, no node has fewer GPUs": {
			[]string{rule("machineType: a2-highgpu-8g")}, "1 a2-highgpu-8g, 1 a2-ultragpu-8g, 1 a3-highgpu-8g, 1 g2-standard-96",
		},
		"a pod that names its GPU keeps it": {
			[]string{rule("gpu: {type: nvidia-l4, count: 1}"), podWith("p", "", "", "nvidia.com/gpu: 1", "cloud.google.com/gke-accelerator: nvidia-l4")},
			"1 g2-standard-8",
		},
		"a large CPU shape gives way to smaller nodes and other families": {
			[]string{rule("machineType: n4-standard-64"), pod("p", "")},
			"1 n4-standard-64, 1 n4-standard-32, 1 c4-standard-32, 1 n4d-standard-32, 1 c3-standard-44, 1 c3d-highcpu-60",
		},
		"a pod with a disk stays where the disk attaches": {
			[]string{rule("machineType: n2-standard-8"), strings.Replace(pod("p", ""), "containers:", "volumes: [{persistentVolumeClaim: {}}], containers:", 1)},
			"1 n2-standard-8, 1 n2d-standard-8, 1 c2d-standard-8, 1 e2-standard-8, 1 c3-standard-8",
		},
		"a TPU is asked for in whole slices, and has no neighbour": {
			[]string{rule("tpu: {type: tpu-v5-lite-podslice, count: 4, topology: 4x4}"), podWith("p", "", "", "google.com/tpu: 4", "")}, "4 ct5lp-hightpu-4t",
		},
		"a pod that no failed rule holds needs no probe": {[]string{rule("machineType: n4-standard-8"), gpuPods(1, 1)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var shapes []string
			for _, shape := range classOf(t, append(test.documents, anyNode)...).Search("acme-ml", explain.RemedyOptions{}).Shapes {
				shapes = append(shapes, fmt.Sprint(shape.Nodes, " ", shape.MachineType))
			}
			check(t, test.want, strings.Join(shapes, ", "))
		})
	}
}

func TestNothingIsProbedWithoutAFailureOrAZone(t *testing.T) {
	if search := classOf(t, class(twoRules, entry(0), entry(1, misconfigured)), anyNode).Search("acme-ml", explain.RemedyOptions{}); search != nil {
		t.Errorf("a search for %v", search.Shapes)
	}
	c := classOf(t, class(twoRules, firstFailed, entry(1)))
	if search := c.Search("acme-ml", explain.RemedyOptions{}); search.Shapes != nil || !strings.Contains(c.Remedy.Summary, "--location") {
		t.Errorf("a search for %v: %s", search.Shapes, c.Remedy.Summary)
	}
}

func answer(verdict plan.Verdict, zones ...plan.Zone) plan.Path {
	return plan.Path{Judgement: plan.Judgement{Verdict: verdict}, Regions: []plan.Region{{Zones: zones}}}
}

func TestWhatIsProposed(t *testing.T) {
	const a, b = "us-central1-a", "us-central1-b"
	noSignal := answer(plan.Viable, plan.Zone{Zone: a, Status: plan.NoSignal}, plan.Zone{Zone: b, Status: plan.NoSignal})
	scored := answer(plan.Viable, plan.Zone{Zone: b, Status: plan.Scored, Obtainability: new(0.9)}, plan.Zone{Zone: a, Status: plan.Scored, Obtainability: new(0.1)})
	waits := func(wait string) plan.Path {
		return answer(plan.Viable, plan.Zone{Zone: a, Status: plan.Scored, Obtainability: new(0.9), EstimatedWait: wait})
	}
	unknown := answer(plan.Unknown, plan.Zone{Zone: a, Status: plan.Scored, Obtainability: new(0.9), EstimatedWait: "0s"})
	const n4, h100 = "machineType: n4-standard-8", "machineType: a3-highgpu-8g"
	for name, test := range map[string]struct {
		rule, reason  string
		interruptible bool
		machine       string
		paths         plan.Paths
		held          []plan.Held
		want          []string
	}{
		"another family with quota, marked as unverified": {
			rule: n4, machine: "c4-standard-8", paths: plan.Paths{OnDemand: noSignal}, want: []string{"unverified on_demand [us-central1-a us-central1-b]"},
		},
		"never the rule that has just failed": {rule: n4, machine: "n4-standard-8", paths: plan.Paths{OnDemand: noSignal}},
		"nor a size of the family that has":   {rule: "machineFamily: n4, spot: true", machine: "n4-standard-8", paths: plan.Paths{Spot: scored}},
		"but the same in a zone that it lacks": {
			rule: n4 + ", location: {zones: [us-central1-a]}", machine: "n4-standard-8", paths: plan.Paths{OnDemand: noSignal}, want: []string{"unverified on_demand [us-central1-b]"},
		},
		"no scarce hardware without a signal": {rule: h100, machine: "a3-megagpu-8g", paths: plan.Paths{OnDemand: noSignal}},
		"nothing unknown, whatever its score": {rule: h100, interruptible: true, machine: "a3-megagpu-8g", paths: plan.Paths{OnDemand: unknown, Spot: unknown, FlexStart: unknown}},
		"no Spot in a class that has none":    {rule: h100, reason: "QuotaExceeded", machine: "a3-highgpu-8g", paths: plan.Paths{Spot: scored}},
		"unless allowed, and then only where it scores": {
			rule: h100, reason: "QuotaExceeded", interruptible: true, machine: "a3-highgpu-8g", paths: plan.Paths{Spot: scored}, want: []string{"likely spot [us-central1-b]"},
		},
		"Flex-Start with a short wait":      {rule: h100, machine: "a3-highgpu-8g", paths: plan.Paths{FlexStart: waits("1800s")}, want: []string{"likely flex_start [us-central1-a]"}},
		"not with a long one":               {rule: h100, machine: "a3-highgpu-8g", paths: plan.Paths{FlexStart: waits("1801s")}},
		"nor with none":                     {rule: h100, machine: "a3-highgpu-8g", paths: plan.Paths{FlexStart: waits("")}},
		"no hardware for lack of addresses": {rule: n4, reason: "IpSpaceExhausted", machine: "c4-standard-8", paths: plan.Paths{OnDemand: noSignal}},
		"a free reservation comes first": {
			rule: h100, machine: "a3-highgpu-8g", paths: plan.Paths{FlexStart: waits("0s")}, held: []plan.Held{{Name: "r", Zone: b, Unit: "nodes", Free: 1, Usable: true}},
			want: []string{"likely reservation [us-central1-b]", "likely flex_start [us-central1-a]"},
		},
		"not one that has yet to start": {
			rule: h100, machine: "a3-highgpu-8g", held: []plan.Held{{Name: "r", Zone: b, Unit: "nodes", Free: 1, Usable: true, StartTime: at("18:00")}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if test.reason == "" {
				test.reason = "OutOfResources"
			}
			c := classOf(t, class("priorities: [{"+test.rule+"}]", entry(0, constrained(test.reason, "12:10"))))
			search := c.Search("acme-ml", explain.RemedyOptions{Locations: []string{a, b}, Interruptible: test.interruptible})
			i := slices.IndexFunc(search.Shapes, func(s catalog.Shape) bool { return s.MachineType == test.machine })
			if i < 0 {
				t.Fatalf("%s is not among %v", test.machine, search.Shapes)
			}
			search.Add(plan.Weighed{Shape: search.Shapes[i], Paths: test.paths, Reservation: plan.Judgement{Verdict: plan.Viable}, Reservations: test.held})
			if err := search.Propose(); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, o := range c.Remedy.Options {
				if o.Proposed {
					got = append(got, fmt.Sprintf("%s %s %v", o.Outlook, o.Path, o.Zones))
				}
			}
			check(t, test.want, got)
			check(t, test.want != nil, c.Remedy.Diff != "")
		})
	}
}

func TestSpotIsDoubtedWhereOnDemandHasJustRunOut(t *testing.T) {
	const a, b = "us-central1-a", "us-central1-b"
	high := func(zone string) plan.Zone {
		return plan.Zone{Zone: zone, Status: plan.Scored, Obtainability: new(0.9)}
	}
	bare, ofClass := unplaced(onL4, oneGPU, unmatched), unplaced("nodeSelector: {cloud.google.com/compute-class: c}", oneGPU, unmatched)
	l4s := "priorities: [{gpu: {type: nvidia-l4, count: 1}}]"
	inA := failedIn("11:55", a, "GCE out of resources")
	for name, test := range map[string]struct {
		documents []string
		want      string
	}{
		"one zone":                   {[]string{bare, inA}, "likely [us-central1-b]"},
		"both":                       {[]string{bare, failedScaleUp("p", "11:55", "GCE out of resources")}, "unknown []"},
		"a quota is no stockout":     {[]string{bare, failedIn("11:55", a, "GCE quota exceeded")}, "likely [us-central1-a us-central1-b]"},
		"a class, in one zone":       {[]string{ofClass, class(l4s, firstFailed), inA}, "likely [us-central1-b]"},
		"a class, in unnamed zones":  {[]string{ofClass, class(l4s, firstFailed)}, "unknown []"},
		"a class that has no status": {[]string{ofClass, class(l4s), inA}, "likely [us-central1-b]"},
	} {
		t.Run(name, func(t *testing.T) {
			search := why(t, "ns/j", test.documents...).Search("acme-ml", explain.RemedyOptions{Locations: []string{a, b}, Interruptible: true})
			search.Add(plan.Weighed{Shape: search.Shapes[0], Paths: plan.Paths{Spot: answer(plan.Viable, high(a), high(b))}})
			spot := slices.IndexFunc(search.Remedy.Options, func(o explain.Option) bool { return o.Path == catalog.Spot })
			check(t, test.want, fmt.Sprint(search.Remedy.Options[spot].Outlook, " ", search.Remedy.Options[spot].Zones))
		})
	}
}

func TestANewRuleScoresBelowTheOthersAndKeepsWhatSuitsIt(t *testing.T) {
	c := classOf(t, anyNode, class(`nodePoolAutoCreation: {enabled: true},
 priorities: [{machineType: n4-standard-8, priorityScore: 10, nodeLabels: {team: a}, storage: {bootDiskSize: 50}}]`, firstFailed))
	search := c.Search("acme-ml", explain.RemedyOptions{})
	search.Add(plan.Weighed{Shape: search.Shapes[1], Paths: plan.Paths{OnDemand: answer(plan.Viable, plan.Zone{Zone: "us-central1-a", Status: plan.NoSignal})}})
	if err := search.Propose(); err != nil {
		t.Fatal(err)
	}
	check(t, `kubectl patch --type=json --patch '[{"op":"test","path":"/metadata/generation","value":2},{"op":"add","path":"/spec/priorities/-",`+
		`"value":{"location":{"zones":["us-central1-a"]},"machineType":"c4-standard-8","nodeLabels":{"team":"a"},"priorityScore":9,"spot":false}}]' computeclasses.cloud.google.com/c`,
		c.Remedy.Command)
	check(t, []string{"Not copied from priority 0, so add if needed: storage."}, c.Remedy.Options[0].Caveats)
}

func TestAGPUWithLessMemoryIsALastResort(t *testing.T) {
	quick := plan.Paths{FlexStart: answer(plan.Viable, plan.Zone{Zone: "us-central1-a", Status: plan.Scored, EstimatedWait: "60s"})}
	for want, available := range map[string][]string{"a2-ultragpu-8g": {"a2-highgpu-8g", "a2-ultragpu-8g"}, "a2-highgpu-8g": {"a2-highgpu-8g"}} {
		c := classOf(t, anyNode, class("priorities: [{machineType: a3-highgpu-8g}]", firstFailed))
		search := c.Search("acme-ml", explain.RemedyOptions{})
		for _, name := range available {
			machine, _ := catalog.LookupMachine(name)
			search.Add(plan.Weighed{Shape: catalog.NewShape(machine, 1), Paths: quick})
		}
		if err := search.Propose(); err != nil {
			t.Fatal(err)
		}
		proposed := slices.DeleteFunc(c.Remedy.Options, func(o explain.Option) bool { return !o.Proposed })
		if len(proposed) != 1 || proposed[0].Shape.MachineType != want || !strings.HasPrefix(proposed[0].Caveats[0], "The GPU changes from H100") {
			t.Errorf("want only %s, got %+v", want, proposed)
		}
	}
}

func TestAReservationIsNamedOnlyIfItCanBe(t *testing.T) {
	for want, held := range map[string]plan.Held{
		`"reservations":{"affinity":"AnyBestEffort"}`:                                                           {Project: "acme-ml"},
		`"project":"owner","zones":["us-central1-a"]}]},"spot":false}},{"op":"add","path":"/spec/priorities/-"`: {Project: "owner", Shared: true},
		`"reservations":{"affinity":"Specific","specific":[{"name":"r","zones":["us-central1-a"]}]}`:            {Project: "acme-ml", NameOnly: true},
		`"specific":[{"name":"r","project":"owner","zones":["us-central1-a"]}]`:                                 {Project: "owner", NameOnly: true, Shared: true},
	} {
		held.Name, held.Zone, held.Unit, held.Free, held.Usable = "r", "us-central1-a", "nodes", 1, true
		c := classOf(t, anyNode, class("priorities: [{machineType: g2-standard-8, spot: true}]", firstFailed))
		search := c.Search("acme-ml", explain.RemedyOptions{})
		search.Add(plan.Weighed{Shape: search.Shapes[0], Reservation: plan.Judgement{Verdict: plan.Viable}, Reservations: []plan.Held{held}})
		if err := search.Propose(); err != nil {
			t.Fatal(err)
		}
		if command := c.Remedy.Command; !strings.Contains(command, want) || strings.Contains(command, "location") == held.NameOnly {
			t.Errorf("want %s in %s", want, command)
		}
	}
}

func TestNewRulesAgreeWithTheDefaultLocationAndSitOutTheirWait(t *testing.T) {
	c := classOf(t, anyNode, class("priorities: [{machineType: a3-highgpu-8g}], priorityDefaults: {location: {zoneTypes: [STANDARD]}}", firstFailed))
	search := c.Search("acme-ml", explain.RemedyOptions{})
	quick := plan.Paths{FlexStart: answer(plan.Viable, plan.Zone{Zone: "us-central1-a", Status: plan.Scored, EstimatedWait: "1200s"})}
	held := plan.Held{Name: "r", Project: "acme-ml", Zone: "us-central1-a", Unit: "nodes", Free: 1, NameOnly: true, Usable: true}
	search.Add(plan.Weighed{Shape: search.Shapes[0], Paths: quick, Reservation: plan.Judgement{Verdict: plan.Viable}, Reservations: []plan.Held{held}})
	if err := search.Propose(); err != nil {
		t.Fatal(err)
	}
	if command := c.Remedy.Command; !strings.Contains(command, `"capacityCheckWaitTimeSeconds":1800`) || strings.Contains(command, "zones") {
		t.Errorf("got %s", command)
	}
	if withheld := c.Remedy.Options[0].Withheld; !strings.Contains(withheld, "priorityDefaults") {
		t.Errorf("the reservation is withheld because %q", withheld)
	}
}
