package input_test

import (
	"testing"

	"example.com/obtain/internal/input"
)

func TestAFieldThatWasUnreadableIsNotAlsoMissing(t *testing.T) {
	faults := input.Bad("nodes", "unreadable")
	faults.Merge(input.Faults{{Path: "nodes", Message: "missing"}, {Path: "zone", Message: "one"}, {Path: "zone", Message: "two"}})
	if got, want := faults.Error(), "3 faults:\n  nodes: unreadable\n  zone: one\n  zone: two"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if input.Faults(nil).Err() != nil {
		t.Error("no faults is an error")
	}
}
