package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/obtain/internal/manifest"
	"example.com/obtain/plan"
)

// SetNumber is what the report calls a set: its place in the plan, from 1. It is
// 0 for an unknown pair id.
func SetNumber(p *plan.Plan, pairID string) int {
	return slices.IndexFunc(p.Sets, func(s plan.Set) bool { return s.PairID == pairID }) + 1
}

func recommended(p *plan.Plan, s plan.Set) bool {
	return p.Recommendation != nil && p.Recommendation.PairID == s.PairID
}

// SetTitle numbers a set, and says whether it is the one to use.
func SetTitle(p *plan.Plan, s plan.Set) string {
	title := fmt.Sprintf("Set %d: %s", SetNumber(p, s.PairID), s.Title)
	if recommended(p, s) && p.Viable() {
		return title + " (recommended)"
	}
	return title
}

func sets(p *plan.Plan) []block {
	if len(p.Sets) == 0 {
		return nil
	}
	intro := NothingApplied
	if len(p.Sets) > 1 {
		intro += " " + SetsAreRivals
	}
	blocks := []block{words(intro)}
	for i, s := range p.Sets {
		blocks = append(blocks, heading{3, SetTitle(p, s)}, Line{{Faint, "Pair id " + s.PairID}})
		blocks = append(blocks, unfolded(itemsOf(notes(p, i)))...)
		if recommended(p, s) || len(p.Sets) == 1 {
			blocks = append(blocks, instructions(p, s)...)
		} else {
			blocks = append(blocks, fold{"Prerequisites and steps", instructions(p, s)})
		}
	}
	return section("Manifest sets", blocks...)
}

// notes are those of the set at an index. Where they begin as those of the set
// before, as Kueue's do, they refer to them.
func notes(p *plan.Plan, index int) []string {
	own := newNotes(p, p.Sets[index])
	if index == 0 || recommended(p, p.Sets[index]) {
		return own
	}
	before, shared := newNotes(p, p.Sets[index-1]), 0
	for shared < min(len(own), len(before)) && own[shared] == before[shared] {
		shared++
	}
	if shared < 2 || len(notes(p, index-1)) != len(before) {
		return own
	}
	return append([]string{fmt.Sprintf("The first %d notes on set %d hold for this one too.", shared, index)}, own[shared:]...)
}

// newNotes leaves out the warning on Flex-Start's zones where the findings have
// given it. The set's YAML, which is read alone, keeps it.
func newNotes(p *plan.Plan, s plan.Set) []string {
	warned := slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Rule == "flex-start-zone" })
	return slices.DeleteFunc(slices.Clone(s.Notes), func(note string) bool { return warned && strings.Contains(note, "on GKE Flex-Start only in") })
}

func instructions(p *plan.Plan, s plan.Set) []block {
	var names []string
	for _, file := range manifest.Files(p, s.PairID) {
		names = append(names, file.Name)
	}
	blocks := []block{captioned{"Files:", bullets(itemsOf(names)...)}}
	if len(s.Placeholders) > 0 {
		blocks = append(blocks, captioned{"Replace:", bullets(itemsOf(s.Placeholders)...)})
	}
	return slices.Concat(blocks, steps("Prerequisites:", s.Prerequisites), steps("Steps, in order:", s.Steps))
}

func steps(title string, steps []plan.Step) []block {
	if len(steps) == 0 {
		return nil
	}
	return []block{captioned{title, list{true, stepItems(steps)}}}
}

func stepItems(steps []plan.Step) []item {
	items := make([]item, len(steps))
	for i, step := range steps {
		if items[i].line = words(step.Text); step.Command != "" {
			items[i].below = []block{commands{step.Command}}
		}
	}
	return items
}

func files(p *plan.Plan) []block {
	var blocks []block
	for _, s := range p.Sets {
		blocks = append(blocks, heading{3, SetTitle(p, s)})
		for _, file := range manifest.Files(p, s.PairID) {
			blocks = append(blocks, words(file.Name), listing{strings.TrimPrefix(path.Ext(file.Name), "."), string(file.Data)})
		}
	}
	return section("Manifests", blocks...)
}
