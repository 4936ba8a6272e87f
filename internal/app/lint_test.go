package app_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
)

// servingClass is a class with these priorities, and four pods of 8 GPUs.
func servingClass(priorities ...string) *kubefile.Input {
	return kubefile.Parse("f.yaml", fmt.Appendf(nil, `
apiVersion: cloud.google.com/v1
kind: ComputeClass
metadata: {name: c, annotations: {obtain/ignore-no-fallback: tuned, obtain/ignore-no-on-demand-floor: batch}}
spec: {nodePoolAutoCreation: {enabled: true}, priorities: [{%s}]}
---
{kind: Deployment, metadata: {name: serve}, spec: {replicas: 4, template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: c}, containers: [{resources: {limits: {nvidia.com/gpu: 8}}}]}}}}`, strings.Join(priorities, "}, {")))
}

func TestLintJudgesEachPriorityLive(t *testing.T) {
	const l4, h100 = "gpu: {type: nvidia-l4, count: 8}, spot: false", "gpu: {type: nvidia-h100-80gb, count: 8}, spot: true"
	fewL4s := func(s *simulator.Scenario) {
		s.Quotas = append(s.Quotas, simulator.Quota{Pool: "NVIDIA_L4_GPUS", Region: "us-central1", Limit: 24})
	}
	for name, test := range map[string]struct {
		change     func(*simulator.Scenario)
		priorities []string
		// want has each verdict, then each finding.
		want []string
		says string
	}{
		"32 L4s against a quota of 24 are cut to three replicas": {
			fewL4s, []string{l4}, []string{"blocked", "error quota-exceeded"},
			"Regional Quota Exceeded Violation: 4 nodes of g2-standard-96 on On-Demand need 32 GPUs of NVIDIA_L4_GPUS in us-central1, " +
				"which is 8 short (limit 24, 0 in use); reduce Deployment/serve from 4 to 3 replicas",
		},
		"a fallback that can serve makes that a warning": {fewL4s, []string{l4, h100}, []string{"blocked", "viable", "warning quota-exceeded"}, ""},
		"a project-wide cap is not called regional": {
			func(s *simulator.Scenario) {
				s.Quotas = append(s.Quotas, simulator.Quota{Pool: "GPUS_ALL_REGIONS", Limit: 16, Usage: 8})
			}, []string{l4}, []string{"blocked", "error quota-exceeded"}, "Project-wide Quota Exceeded Violation",
		},
		"a reservation covers what quota does not": {
			func(s *simulator.Scenario) {
				fewL4s(s)
				s.Reservations = append(s.Reservations, simulator.Reservation{Name: "held", Zone: "us-central1-a", MachineType: "g2-standard-96", Count: 4, NameOnly: true})
			}, []string{l4 + ", reservations: {affinity: Specific, specific: [{name: held}]}", l4}, []string{"viable", "blocked", "warning quota-exceeded"}, "",
		},
		"hardware that is low in every zone points to another region": {
			func(s *simulator.Scenario) {
				s.Offers = append(s.Offers, simulator.Offer{
					Hardware: "h100", Locations: []string{"us-central1"}, Spot: simulator.Supply{Score: 0.1}, Flex: simulator.Supply{Score: 0.1, Wait: 30 * simulator.Day},
				})
			}, []string{h100}, []string{"unlikely", "warning regional-scarcity"}, "where it looks better",
		},
		"hardware that the region lacks is named": {
			func(s *simulator.Scenario) {
				s.Offers = append(s.Offers, simulator.Offer{Hardware: "l4", Locations: []string{"us-central1"}, Absent: true})
			}, []string{l4}, []string{"not_offered", "warning regional-scarcity"}, "is not offered in us-central1",
		},
		"a failed call is unknown, and neither scarce nor short": {
			func(s *simulator.Scenario) {
				s.Faults = []simulator.Fault{{Kind: simulator.Verbatim, Status: 403, Body: `{"error": {"code": 403, "status": "PERMISSION_DENIED"}}`}}
			}, []string{h100}, []string{"unknown", "warning live-unknown"}, "",
		},
		"a zone that does not exist does not stop the others": {
			func(*simulator.Scenario) {}, []string{l4 + ", location: {zones: [us-central1-x]}", l4 + ", location: {zones: [us-central1-a]}"},
			[]string{"unknown", "viable", "warning live-unknown"}, "us-central1-x",
		},
	} {
		t.Run(name, func(t *testing.T) {
			scenario := simulator.Demo()
			test.change(scenario)
			h := harness.New(t, scenario)
			result, err := h.App.Lint(t.Context(), access.Operator, servingClass(test.priorities...), lint.Options{}, "acme-ml", "us-central1")
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			cited := 0
			for _, v := range result.Priorities {
				got = append(got, string(v.Verdict))
				for _, id := range v.Evidence {
					cited++
					if _, err := h.Store.Record(t.Context(), id); err != nil {
						t.Errorf("evidence %s: %v", id, err)
					}
				}
			}
			for _, f := range result.Findings {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Rule))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Fatalf("%s\n%+v", diff, result)
			}
			if cited == 0 || !strings.Contains(result.Findings[0].Message, test.says) {
				t.Errorf("want evidence and %q, got %d records and %q", test.says, cited, result.Findings[0].Message)
			}
		})
	}
}

func TestLintRefusesBadInputBeforeItProbes(t *testing.T) {
	h := harness.New(t, simulator.Demo())
	one, many := servingClass("machineType: g2-standard-96"), &kubefile.Input{}
	for i, m := range catalog.Machines()[:app.MaxLintShapes+1] {
		many.Add(fmt.Sprint(i), fmt.Appendf(nil, "{apiVersion: cloud.google.com/v1, kind: ComputeClass, spec: {priorities: [{machineType: %s}]}}", m.MachineType))
	}
	for want, test := range map[string]struct {
		in              *kubefile.Input
		project, region string
	}{
		"region: want the cluster's region": {one, "acme-ml", "us-central1-a"},
		"project: ":                         {one, "Not a project", "us-central1"},
		"limit of 100 shapes":               {many, "acme-ml", "us-central1"},
	} {
		_, err := h.App.Lint(t.Context(), access.Operator, test.in, lint.Options{}, test.project, test.region)
		if faults, ok := errors.AsType[input.Faults](err); !ok || !strings.Contains(faults.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if calls := h.Cloud.Calls(); len(calls) > 0 {
		t.Errorf("Google was called: %v", calls)
	}
}
