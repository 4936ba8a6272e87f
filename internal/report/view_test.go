package report_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

func TestTheGridHasEveryZoneWithItsMarksAndTheirOwnRecords(t *testing.T) {
	p := job()
	p.Paths.FlexStart.Regions[0].Evidence = []string{"e1", "e2"}
	grid := report.New(p).Grid
	got := map[string][]doc.Style{}
	for _, zone := range grid.Regions[0].Zones {
		for _, path := range grid.Paths {
			got[zone.Name] = append(got[zone.Name], zone.Mark(path).Style)
		}
	}
	want := map[string][]doc.Style{ // Calendar mode, Flex-Start, On-Demand, Spot.
		"us-central1-a": {doc.Yes, doc.Yes, doc.Absent, doc.Unsure},
		"us-central1-b": {doc.Yes, doc.Absent, doc.Absent, doc.Absent},
		"us-central1-c": {doc.No, doc.Absent, doc.Absent, doc.Absent},
		"us-central1-f": {doc.Unsure, doc.Absent, doc.Absent, doc.Absent},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{"e2"}, grid.Regions[0].Zones[0].Mark(catalog.FlexStart).Evidence); diff != "" {
		t.Errorf("a signal rests on capacity advice, not on quota (-want +got):\n%s", diff)
	}
}

func TestAZoneThatThePlannerCannotScoreIsNotTicked(t *testing.T) {
	p := job()
	p.Paths.Spot.Regions[0].Zones[0] = plan.Zone{Zone: "us-central1-a", Status: plan.Scored, EstimatedWait: "60s"}
	if got := report.New(p).Grid.Regions[0].Zones[0].Mark(catalog.Spot).Style; got != doc.Unsure {
		t.Errorf("Spot with a wait and no score has style %v", got)
	}
}

func TestViableSpotStandsBesideAnAnswerThatIsNoYesWithItsEvidence(t *testing.T) {
	p := job()
	p.Recommendation.Path, p.Recommendation.Verdict = catalog.OnDemand, plan.Unknown
	p.Paths.Spot.Verdict, p.Paths.Spot.Evidence = plan.Viable, []string{"e2"}
	want := []report.Obstacle{{
		Path: catalog.Spot, Mark: report.Mark{Span: doc.Yes.Span("viable"), Evidence: []string{"e2"}},
		Tail: ", but recommended only for a job that is marked interruptible.",
	}}
	if diff := cmp.Diff(want, report.New(p).Answer.Obstacles); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestASignalsWaitIsAsExactAsItsSizeCallsFor(t *testing.T) {
	for wait, want := range map[string]string{"20s": "wait 20s", "1320s": "wait 22m", "153h36m": "wait 6d10h"} {
		if got := report.Signal(plan.Zone{EstimatedWait: wait}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
