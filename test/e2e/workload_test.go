package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// h100Workload is the field of a Job whose pods each take a node of H100s.
func h100Workload(pods int, podFields string) string {
	return fmt.Sprintf(`shape: {accelerator: h100}, duration: 12h, within: 3d, workload: {apiVersion: batch/v1, kind: Job, metadata: {name: train},
		spec: {parallelism: %d, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {limits: {nvidia.com/gpu: 8}}}], %s}}}}`, pods, podFields)
}

func TestAlternativesKeepToTheWorkloadsSelectors(t *testing.T) {
	t.Parallel()
	s := serve(t, cloud(h100Quota, 64, scarce("h100", "us-central1-a"), plenty("h100", "us-central1-b", "us-east4")))
	moves := func(a answer) int { return len(a.alternatives(plan.OtherZone)) + len(a.alternatives(plan.OtherRegion)) }
	if moves(s.ask(t, h100Workload(1, "")+", locations: [us-central1-a]")) == 0 {
		t.Error("with no selector, no other place is offered")
	}
	equal(t, "other places", moves(s.ask(t, h100Workload(1, "nodeSelector: {topology.kubernetes.io/zone: us-central1-a}"))), 0)
}

func TestAYesSaysWhatItsPodsLack(t *testing.T) {
	t.Parallel()
	s := serve(t, cloud(h100Quota, 64, plenty("h100")))
	says(t, s.ask(t, h100Workload(2, "")).unchecked(), "not GPUDirect-TCPX")

	claiming := s.ask(t, h100Workload(2, "resourceClaims: [{name: nics, resourceClaimTemplateName: ours}]"))
	neverSays(t, claiming.unchecked(), "GPUDirect")
	equal(t, "sets in which Kueue would wait for ever", len(claiming.sets(plan.KueueSet)), 0)
}

func TestSlicesArePricedWithTheirWaitForEachOther(t *testing.T) {
	t.Parallel()
	s := serve(t, pricedV5e())
	for topology, wantExtra := range map[string]bool{"4x8": false, "4x4": true} {
		a := s.ask(t, "shape: {accelerator: v5e, nodes: 8, topology: "+topology+"}, duration: 12h, within: 7d, allowedPaths: [flex_start]"+oneZone)
		option := a.Options[0]
		equal(t, "path", option.Path, catalog.FlexStart)
		equal(t, topology+" is billed for longer than the job", option.Cost.BilledHours > 12, wantExtra)
		says(t, a.yaml(t, a.Recommendation.PairID), fmt.Sprintf(`maxRunDurationSeconds: "%.0f"`, option.Cost.BilledHours*3600))
	}
}

func TestAnyModelKeepsAGPUWorkloadOffTPUs(t *testing.T) {
	t.Parallel()
	request := strings.Replace(h100Workload(2, ""), "accelerator: h100", "accelerator: any, accelerators: 16", 1)
	shapes := ask(t, cloud(h100Quota, 64, plenty("h100"), plenty("v5e")), request+oneZone).Shapes
	if len(shapes) < 2 || slices.ContainsFunc(shapes, catalog.Shape.IsTPU) {
		t.Errorf("it is weighed on %v", shapes)
	}
}
