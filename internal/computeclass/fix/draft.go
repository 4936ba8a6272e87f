package fix

import (
	"bytes"
	"encoding/json"
	"slices"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

// field is a key and its value as JSON.
type field struct {
	key   string
	value []byte
}

// object is a JSON object whose fields keep their order. Its methods return copies.
type object []field

func objectOf(v kubefile.Value) object {
	var o object
	for key, value := range v.Fields() {
		o = append(o, field{key, value.JSON})
	}
	return o
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(f field) bool { return f.key == key })
}

// with sets a field where it stands, or else adds it at the end.
func (o object) with(key string, value any) object {
	set := field{key, mustJSON(value)}
	if i := o.index(key); i >= 0 {
		return slices.Concat(o[:i], object{set}, o[i+1:])
	}
	return slices.Concat(o, object{set})
}

func (o object) without(keys ...string) object {
	return slices.DeleteFunc(slices.Clone(o), func(f field) bool { return slices.Contains(keys, f.key) })
}

func (o object) MarshalJSON() ([]byte, error) {
	parts := make([][]byte, len(o))
	for i, f := range o {
		parts[i] = slices.Concat(mustJSON(f.key), []byte(":"), f.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}")), nil
}

func (o object) value() kubefile.Value { return kubefile.Of(mustJSON(o)) }

// mustJSON is for plain values and for JSON that has been read, which always encode.
func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// rule is one priority of a draft.
type rule struct {
	object
	// origin is its index in the file, or added. A rule of the file is kept or
	// removed whole, but may gain fields at its end.
	origin int
}

const added = -1

// draft is a class with some corrections made, and what lint finds in it.
type draft struct {
	*lint.Class
	// rules matches Spec.Priorities, index for index.
	rules    []rule
	findings []lint.Finding
	changes  []Change
}

func rulesOf(c *lint.Class) []rule {
	var rules []rule
	for i, item := range c.Get("spec", "priorities").Items() {
		rules = append(rules, rule{objectOf(item), i})
	}
	return rules
}

// revise returns the draft with another value for a field of its spec.
func (d *draft) revise(key string, value any, fixes lint.Rule, message string) *draft {
	class := d.Revised(mustJSON(objectOf(d.Value).with("spec", objectOf(d.Get("spec")).with(key, value))))
	change := Change{Rule: fixes, Class: d.Name, File: d.File, Line: d.Line, Message: message}
	return &draft{Class: class, rules: d.rules, findings: class.Findings(), changes: slices.Concat(d.changes, []Change{change})}
}

func (d *draft) withRules(rules []rule, fixes lint.Rule, message string) *draft {
	revised := d.revise("priorities", rules, fixes, message)
	revised.rules = rules
	return revised
}

// withLast returns the draft with one more rule, the least preferred. Scores
// end at 1, where a new rule would tie and GKE would take the cheaper. So the
// draft is returned unchanged unless the new rule is On-Demand and those are Spot.
func (d *draft) withLast(o object, fixes lint.Rule, message string) *draft {
	isSpot := string(o.value().Get("spot").JSON) == "true"
	if slices.ContainsFunc(d.Spec.Priorities, func(p computeclass.Priority) bool { return p.PriorityScore == 1 && (isSpot || !p.IsSpot()) }) {
		return d
	}
	if lowest := d.Spec.Priorities[d.Spec.Order()[len(d.rules)-1]].PriorityScore; lowest > 0 {
		// Ten below where there is room, so that the author can slip one in between.
		o = o.with("priorityScore", max(lowest-10, min(lowest-1, 5), 1))
	}
	return d.withRules(slices.Concat(d.rules, []rule{{o, added}}), fixes, message)
}

// ranked yields each rule, as written and as decoded, most preferred first.
func (d *draft) ranked(yield func(rule, computeclass.Priority) bool) {
	for _, i := range d.Spec.Order() {
		if !yield(d.rules[i], d.Spec.Priorities[i]) {
			return
		}
	}
}

// fault is a kind of finding.
type fault struct {
	rule     lint.Rule
	aspect   lint.Aspect
	severity lint.Severity
}

// open returns the findings of these kinds, less those that are silenced.
func (d *draft) open(kinds ...fault) []lint.Finding {
	return slices.DeleteFunc(slices.Clone(d.findings), func(f lint.Finding) bool {
		return f.SilencedFor != "" || !slices.Contains(kinds, fault{f.Rule, f.Aspect, f.Severity})
	})
}

// noWorseThan reports whether the draft has no more findings of any kind. A
// finding that only became milder is not a new one.
func (d *draft) noWorseThan(other *draft) bool {
	allowed := other.tally()
	for kind, count := range d.tally() {
		if count > allowed[kind] {
			return false
		}
	}
	return true
}

// tally counts each finding at its own severity and at every milder one.
func (d *draft) tally() map[fault]int {
	severities := []lint.Severity{lint.Error, lint.Warning, lint.Info}
	counts := map[fault]int{}
	for _, f := range d.findings {
		for _, severity := range severities[slices.Index(severities, f.Severity):] {
			counts[fault{f.Rule, f.Aspect, severity}]++
		}
	}
	return counts
}
