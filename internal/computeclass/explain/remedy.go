package explain

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"sigs.k8s.io/yaml"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/fix"
	"example.com/obtain/internal/shell"
	"example.com/obtain/plan"
)

// maxProposed is how many rules of each promising outlook are proposed. GKE
// spends minutes on each rule that fails, so a long list is slow.
const maxProposed = 2

// Remedy is what would get a class nodes now.
type Remedy struct {
	Summary   string          `json:"summary"`
	Origin    evidence.Origin `json:"origin,omitempty"`
	Locations []string        `json:"locations"`
	// Options are all that was weighed, best first.
	Options []Option `json:"options"`
	// Diff adds the proposed options to the class, after its own rules. Command
	// makes the same change, and fails if the class has been edited since.
	Diff    string `json:"diff,omitempty"`
	Command string `json:"command,omitempty"`
	// Elsewhere is capacity in other regions, which needs another cluster.
	Elsewhere []plan.Alternative `json:"elsewhere,omitempty"`
	Notes     []string           `json:"notes,omitempty"`
}

// patch is one operation of a JSON patch.
type patch struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// Propose completes the Remedy from the answers so far.
func (s *Search) Propose() error {
	remedy, spec := s.Remedy, s.class.object.Spec
	slices.SortStableFunc(remedy.Options, func(a, b Option) int { return a.rank() - b.rank() })
	var rules []map[string]any
	var fullSize bool
	proposed, scores := map[Outlook]int{}, freeScores(spec)
	for i := range remedy.Options {
		o := &remedy.Options[i]
		switch {
		case !o.promising() || o.Withheld != "":
		case o.smallerGPU() && fullSize:
			o.Withheld = "its GPU has less memory"
		case proposed[o.Outlook] == maxProposed:
			o.Withheld = "nearer ones are proposed"
		case len(rules)+len(s.priorities(o)) > len(scores):
			o.Withheld = "no priorityScore is left below those of the class"
		default:
			added, err := s.rulesFor(o, scores[len(rules):])
			if err != nil {
				return err
			}
			rules = append(rules, added...)
			o.Proposed, proposed[o.Outlook] = true, proposed[o.Outlook]+1
			fullSize = fullSize || o.Outlook == Likely && !o.smallerGPU()
		}
	}
	if s.class.bare {
		s.summarizeBare()
		return nil
	}
	remedy.Summary = summarizeRemedy(remedy.Options, proposed)
	if rules == nil {
		return nil
	}
	if n := len(spec.Priorities) + len(rules); n > computeclass.MaxPriorities {
		remedy.Notes = append(remedy.Notes, fmt.Sprintf("That makes %d rules. Past about %d, GKE may start over before it reaches the last: remove some that keep failing.", n, computeclass.MaxPriorities))
	}
	return s.write(rules)
}

// rulesFor returns the rules to add for an option. Without a class there are none.
func (s *Search) rulesFor(o *Option, scores []int) (rules []map[string]any, _ error) {
	if s.class.bare {
		return nil, nil
	}
	for i, priority := range s.priorities(o) {
		priority.PriorityScore = scores[i]
		rule, err := s.completed(o, priority)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// rank orders options. A GPU with less memory may not hold the model, so it is
// a last resort.
func (o Option) rank() int {
	switch {
	case o.smallerGPU() && o.promising():
		return 3 // After Unverified, and before OutlookUnknown.
	case o.Path == catalog.Reservation:
		return -1 // It is paid for already.
	}
	return 2 * slices.Index(outlooks, o.Outlook)
}

func (o Option) smallerGPU() bool {
	return o.Shape.Accelerator().MemoryGB < o.candidate.base.Accelerator().MemoryGB
}

func summarizeRemedy(options []Option, proposed map[Outlook]int) string {
	switch likely, unverified := proposed[Likely], proposed[Unverified]; {
	case likely > 0 && unverified > 0:
		return fmt.Sprintf("Add %s likely to get nodes soon, and %d with quota but unverified capacity.", catalog.Count(likely, "rules"), unverified)
	case likely > 0:
		return fmt.Sprintf("Add %s likely to get nodes soon.", catalog.Count(likely, "rules"))
	case unverified > 0:
		return fmt.Sprintf("Nothing that the class may use is known to have capacity. Try %s with quota but unverified capacity.", catalog.Count(unverified, "rules"))
	case slices.ContainsFunc(options, Option.promising):
		return "No rule is proposed: each promising option is withheld."
	case slices.ContainsFunc(options, func(o Option) bool { return o.Outlook == OutlookUnknown }):
		return "No rule is proposed: nothing is known to have capacity now, and some options are unknown."
	}
	return "No rule is proposed: nothing near these shapes has both quota and capacity now."
}

// freeScores lists a score for each rule that may be added, none above the
// class's lowest. They are 0 for a class that has no scores.
func freeScores(spec computeclass.Spec) []int {
	const wanted = 3 * maxProposed // A likely option can take two rules.
	lowest := spec.Priorities[spec.Order()[len(spec.Priorities)-1]].PriorityScore
	if lowest <= 0 {
		return make([]int, wanted)
	}
	var scores []int
	for score := lowest - 1; score > 1 && len(scores) < wanted; score-- {
		scores = append(scores, score)
	}
	// Nothing is below 1, so the last rules share it, as far as GKE allows.
	ones := lo.CountBy(spec.Priorities, func(p computeclass.Priority) bool { return p.PriorityScore == 1 })
	for ; ones < computeclass.MaxPerScore && len(scores) < wanted; ones++ {
		scores = append(scores, 1)
	}
	return scores
}

// write shows the class with the rules added, as a diff and as a command.
func (s *Search) write(rules []map[string]any) error {
	object, remedy := s.class.object, s.Remedy
	var spec map[string]any
	if err := json.Unmarshal(object.SpecJSON, &spec); err != nil {
		return err
	}
	class := map[string]any{"apiVersion": computeclass.APIVersion, "kind": computeclass.Kind, "metadata": map[string]any{"name": object.Name}, "spec": spec}
	before, err := yaml.Marshal(class)
	if err != nil {
		return err
	}
	var patches []patch
	if object.Generation > 0 {
		patches = append(patches, patch{"test", "/metadata/generation", object.Generation})
	}
	priorities, _ := spec["priorities"].([]any)
	for _, rule := range rules {
		priorities, patches = append(priorities, rule), append(patches, patch{"add", "/spec/priorities/-", rule})
	}
	spec["priorities"] = priorities
	if !object.Spec.NodePoolAutoCreation.On() {
		creation, _ := spec["nodePoolAutoCreation"].(map[string]any)
		if creation == nil {
			creation = map[string]any{}
		}
		creation["enabled"], spec["nodePoolAutoCreation"] = true, creation
		patches = append(patches, patch{"add", "/spec/nodePoolAutoCreation", creation})
		remedy.Notes = append(remedy.Notes, "The diff also lets GKE create node pools, for every rule of the class. Without that, create a pool for each new rule yourself.")
	}
	after, err := yaml.Marshal(class)
	if err != nil {
		return err
	}
	text, err := json.Marshal(patches)
	remedy.Diff = fix.Diff(object.Name+".yaml", before, after)
	remedy.Command = shell.Command("kubectl", "patch", "--type=json", "--patch", string(text), "computeclasses.cloud.google.com/"+object.Name)
	return err
}
