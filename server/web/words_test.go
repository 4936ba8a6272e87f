package web

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/doc"
)

func TestOnlyTheTimestampsOfStoredTextAreSetApart(t *testing.T) {
	own := doc.Span{Text: "2027-03-01T12:00:00Z (+9h)", Time: noon}
	got := withMoments(own.Then(" or 2027-03-01T14:00:00Z, not 2027-13-01T00:00:00Z."))
	want := doc.Line{own, {Text: " or "}, {Time: hoursOn(2)}, {Text: ", not 2027-13-01T00:00:00Z."}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTwoPlansDifferByAMomentAndNotByItsOffset(t *testing.T) {
	earlier := doc.Line{{Text: "2027-03-01T12:00:00Z (+9h)", Time: noon}}
	if (comparedRow{sides: [2]doc.Line{earlier, {{Text: "2027-03-01T12:00:20Z (+8h)", Time: noon.Add(20 * time.Second)}}}}).differs() {
		t.Error("one minute differs from itself")
	}
	if !(comparedRow{sides: [2]doc.Line{earlier, {{Text: "2027-03-01T13:00:00Z (+9h)", Time: hoursOn(1)}}}}).differs() {
		t.Error("two moments are the same")
	}
}
