package e2e

import (
	"fmt"
	"slices"
	"testing"

	"example.com/obtain/catalog"
)

func TestTheDemoHasASensibleAnswerForAllHardware(t *testing.T) {
	t.Parallel()
	// Whether each shape can be had. The demo lacks what is not sold on Spot, and a TPU with no documented zone.
	obtainable := map[string]bool{}
	for _, a := range catalog.Accelerators() {
		machine, count := a.Sizes()[0], "nodes: 1"
		if machine.IsTPU() {
			count = "topology: " + a.TPU.Topologies[0]
		}
		obtainable[fmt.Sprintf("accelerator: %s, %s", a.Type, count)] = machine.Offers(catalog.Spot) && (!machine.IsTPU() || len(a.Zones) > 0)
	}
	for _, family := range catalog.Families() {
		if len(family.Series) > 0 {
			obtainable[fmt.Sprintf("machineFamily: %s, vcpus: 16", family.Name)] = true
		}
	}
	// A few regions have everything, and keep a plan with no locations quick.
	scenario := demo()
	scenario.Zones = slices.DeleteFunc(scenario.Zones, func(zone string) bool {
		return !slices.Contains([]string{"us-central1", "us-central2", "us-east4", "europe-west4"}, catalog.RegionOf(zone))
	})
	s := serve(t, scenario, unbudgeted)
	for shape, want := range obtainable {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			for _, terms := range []string{"", ", duration: 12h, within: 14d"} {
				request, region := "shape: {"+shape+"}"+terms, "us-central1"
				anywhere := s.ask(t, request)
				equal(t, "viable"+terms, anywhere.Viable(), want)
				if r := anywhere.Recommendation; r != nil {
					region = r.Region
				}
				there := s.ask(t, request+", locations: ["+region+"]")
				equal(t, "the answer for "+region+" alone"+terms, there.gist(), anywhere.gist())
				if there.Viable() {
					applies(t, there)
				}
			}
		})
	}
}
