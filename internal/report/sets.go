package report

import (
	"fmt"
	"slices"
	"sync"

	"example.com/obtain/internal/manifest"
	"example.com/obtain/plan"
)

// Set is a manifest set with its place in the report.
type Set struct {
	plan.Set
	Number int
	// Heading numbers the set, and says whether it is the one to use.
	Heading string
	// Chosen marks the recommendation's set, even where the answer is no yes.
	Chosen bool
	// Files builds them when they are first shown.
	Files func() []manifest.File
}

// SetNumber is what the report calls a set: its place in the plan, from 1. It is
// 0 for an unknown pair id.
func SetNumber(p *plan.Plan, pairID string) int {
	return slices.IndexFunc(p.Sets, func(s plan.Set) bool { return s.PairID == pairID }) + 1
}

func (v *View) sets() (all []Set) {
	p := v.Plan
	warned := slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Rule == "flex-start-zone" })
	for i, s := range p.Sets {
		if warned {
			// The finding says it once. The set's YAML, which is read alone, keeps the note.
			s.Notes = slices.DeleteFunc(slices.Clone(s.Notes), manifest.WarnsOfFlexZones)
		}
		set := Set{Set: s, Number: i + 1, Heading: fmt.Sprintf("Set %d: %s", i+1, s.Title)}
		set.Files = sync.OnceValue(func() []manifest.File { return manifest.Files(p, s.PairID) })
		set.Chosen = p.Recommendation != nil && p.Recommendation.PairID == s.PairID
		if set.Chosen && p.Viable() {
			set.Heading += " (recommended)"
		}
		all = append(all, set)
	}
	return all
}

// AboutSets is what to know before using any set.
func (v *View) AboutSets() string {
	if len(v.Sets) > 1 {
		return "Obtain has applied nothing. The sets are alternatives: applying two pays twice."
	}
	return "Obtain has applied nothing."
}
