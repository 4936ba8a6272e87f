package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/plan"
)

// answering describes a region with quota for 24 accelerators and 100 vCPUs,
// short of H100s, that holds 2 free nodes of anything in a reservation named r.
func answering(questions []lint.Question) ([]plan.Weighed, error) {
	answers := make([]plan.Weighed, len(questions))
	for i, q := range questions {
		limit, needed, score := int64(24), int64(q.Shape.Units()), 0.9
		if q.Shape.AcceleratorType == "" {
			limit = 100
		}
		region := plan.Region{Quota: plan.Quota{Status: plan.Fits, Metric: "METRIC", Unit: q.Shape.Unit(), Limit: &limit, Usage: new(int64(0)), Needed: needed}}
		verdict := plan.Viable
		if q.Shape.MachineFamily == "a3" {
			score, verdict = 0.1, plan.Unlikely
			answers[i].Scarce, answers[i].Alternatives = true, []plan.Alternative{{Kind: plan.OtherRegion, Region: "us-east4"}}
		}
		if needed > limit {
			region.Quota.Status, region.Quota.ShortBy, region.Quota.AskFor, verdict = plan.Short, needed-limit, needed, plan.Blocked
		}
		region.Zones = []plan.Zone{{Zone: "us-central1-a", Status: plan.Scored, Obtainability: &score}}
		for _, path := range plan.Provisioning {
			*answers[i].Paths.Of(path) = plan.Path{Judgement: plan.Judgement{Verdict: verdict}, Regions: []plan.Region{region}}
		}
		answers[i].Reservation.Verdict = plan.Viable
		answers[i].Reservations = []plan.Held{{Name: "r", Zone: "us-central1-a", Unit: "nodes", Free: 2, Usable: true, NameOnly: true}}
	}
	return answers, nil
}

func live(t *testing.T, text string, options lint.Options) lint.Result {
	t.Helper()
	result, err := lint.NewReview(kubefile.Parse("f.yaml", []byte(text)), options).Live("us-central1", answering)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLive(t *testing.T) {
	const eight = "machineType: g2-standard-96"
	for name, test := range map[string]struct {
		text     string
		verdicts []string
		// says is part of a live finding, with its severity and rule in front.
		says string
	}{
		"the replicas that fit are named": {
			class(eight) + deployment(4, "nvidia.com/gpu: 8", ""), []string{"4 g2-standard-96 blocked"},
			"error quota-exceeded Regional Quota Exceeded Violation: 4 nodes of g2-standard-96 on On-Demand need 32 GPUs of METRIC in us-central1, " +
				"which is 8 short (limit 24, 0 in use); reduce Deployment/app from 4 to 3 replicas, on 3 nodes (24 GPUs), or ask for a limit of 32",
		},
		"pods share a node's GPUs": {
			class(eight) + deployment(13, "nvidia.com/gpu: 2", ""), []string{"4 g2-standard-96 blocked"}, "from 13 to 12 replicas",
		},
		"two workloads add up": {
			class(eight) + deployment(2, "nvidia.com/gpu: 8", "") + deployment(3, "nvidia.com/gpu: 4", ""), []string{"4 g2-standard-96 blocked"}, "keep the workloads to 3 nodes",
		},
		"a shortage on every priority is an error": {
			class("machineType: n2-standard-32", n2d) + deployment(4, "cpu: 20", ""), []string{"4 n2-standard-32 blocked", "4 n2d-highcpu-32 blocked"}, "error quota-exceeded",
		},
		"a family takes the size that needs least quota, and the shortage above it only warns": {
			class("machineType: n2-standard-8", n2d) + deployment(14, "cpu: 4", ""), []string{"14 n2-standard-8 blocked", "2 n2d-highcpu-32 viable"}, "warning quota-exceeded",
		},
		"TPU hosts come in whole slices": {
			class("tpu: {type: tpu-v6e-slice, count: 4, topology: 4x4}") + deployment(5, "google.com/tpu: 4", ""), []string{"8 ct6e-standard-4t blocked"}, "on 4 nodes (16 chips)",
		},
		"short quota does not hide scarcity": {
			class("machineType: a3-highgpu-8g") + deployment(4, "nvidia.com/gpu: 8", ""), []string{"4 a3-highgpu-8g blocked"},
			"warning regional-scarcity a3-highgpu-8g has low obtainability in every zone in us-central1; consider us-east4",
		},
		"only the reservation that a priority names counts": {
			text:     class(eight+named, eight+strings.Replace(named, "name: r", "name: s", 1), eight+", reservations: {affinity: AnyThenFail}") + deployment(2, "nvidia.com/gpu: 8", ""),
			verdicts: []string{"2 g2-standard-96 viable", "2 g2-standard-96 blocked", "2 g2-standard-96 blocked"},
		},
		"what cannot be asked is unknown": {
			class("nodepools: [a]", n2+", location: {zones: [us-east1-b]}"), []string{"0  unknown", "0  unknown"}, "warning live-unknown",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := live(t, test.text, lint.Options{})
			var verdicts []string
			for _, v := range result.Priorities {
				var shape catalog.Shape
				if v.Shape != nil {
					shape = *v.Shape
				}
				verdicts = append(verdicts, fmt.Sprintf("%d %s %s", shape.Nodes, shape.MachineType, v.Verdict))
			}
			if diff := cmp.Diff(test.verdicts, verdicts); diff != "" {
				t.Error(diff)
			}
			var said strings.Builder
			for _, f := range result.Findings {
				fmt.Fprintln(&said, f.Severity, f.Rule, f.Message)
			}
			if !strings.Contains(said.String(), test.says) {
				t.Errorf("want %q in:\n%s", test.says, &said)
			}
		})
	}
}

func TestAnOpenReservationServesOnlyWhatGKEReachesWithoutItsName(t *testing.T) {
	open := func(questions []lint.Question) ([]plan.Weighed, error) {
		answers, err := answering(questions)
		answers[0].Reservations[0].NameOnly = false
		return answers, err
	}
	for rule, want := range map[string]plan.Verdict{"machineType: g2-standard-96": plan.Viable, "machineType: ct6e-standard-8t": plan.Blocked} {
		text := class(rule + ", reservations: {affinity: AnyThenFail}")
		result, err := lint.NewReview(kubefile.Parse("f.yaml", []byte(text)), lint.Options{}).Live("us-central1", open)
		if err != nil || result.Priorities[0].Verdict != want {
			t.Errorf("%s: got %+v and %v, want %s", rule, result.Priorities, err, want)
		}
	}
}
