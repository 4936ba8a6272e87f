// Package govern writes the three layers that guard a ComputeClass: RBAC for
// who may change it, an admission policy for who may use it, and a
// CapacityQuota for how far it may grow. It is pure: objects in, objects out.
package govern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
)

// MaxClasses is the most classes that one call governs.
const MaxClasses = 1000

// Result is what to apply, and what to know first.
type Result struct {
	Objects []any       `json:"objects"`
	Notes   []emit.Note `json:"notes"`
}

// Summary lists the notes for people.
func (r Result) Summary() string { return emit.Section("Before you apply", r.Notes) }

// Classes writes the layers for each ComputeClass in the input. The error is of
// type input.Faults.
func Classes(in *kubefile.Input, options Options) (Result, error) {
	if err := in.Err(); err != nil {
		return Result{}, err
	}
	tidy, faults := options.tidied()
	objects := find(in, options.Class, &faults)
	if len(objects) > 1 && len(options.Committed) > 0 {
		faults.Add("committed", "one commitment cannot be counted for each of %d classes; name a class", len(objects))
	}
	if len(faults) > 0 {
		return Result{}, faults
	}
	var result Result
	for _, object := range objects {
		g := governor{Object: object, Options: tidy, result: &result}
		g.rbac()
		g.admission()
		g.quota()
		faults = append(faults, g.spillover()...)
	}
	if len(faults) > 0 {
		return Result{}, faults
	}
	return result, nil
}

// find returns the classes to govern: the named one, or else all.
func find(in *kubefile.Input, name string, faults *input.Faults) []kubefile.Object {
	var classes []kubefile.Object
	var names []string
	for _, o := range in.Objects {
		if !strings.EqualFold(o.Kind, computeclass.Kind) || slices.Contains(names, o.Name) {
			continue
		}
		names = append(names, o.Name)
		if len(names) > MaxClasses {
			faults.Add("", "the input has more than the limit of %d ComputeClasses", MaxClasses)
			return nil
		}
		if name != "" && !strings.EqualFold(name, o.Name) {
			continue
		}
		classes = append(classes, o)
		// The name goes into CEL expressions, so nothing else may pass.
		if !computeclass.IsSelectableName(o.Name) {
			faults.Add(fmt.Sprintf("%s:%d", o.File, o.LineOf("metadata.name")),
				"no pod can select a class named %q; use up to 63 lower-case letters, digits and hyphens", input.Clip(o.Name))
		}
	}
	if len(names) == 0 {
		faults.Add("", "the input has no ComputeClass")
	} else if len(classes) == 0 {
		faults.Add("class", "%s", input.Unknown("class", name, names))
	}
	return classes
}

// governor writes the layers of one class.
type governor struct {
	kubefile.Object
	Options
	result *Result
}

func (g governor) add(object emit.Map) { g.result.Objects = append(g.result.Objects, object) }

func (g governor) note(format string, args ...any) {
	g.result.Notes = append(g.result.Notes, emit.Note{Object: g.Kind + "/" + g.Name, File: g.File, Line: g.Line, Message: fmt.Sprintf(format, args...)})
}

func (g governor) rbac() {
	const group = "rbac.authorization.k8s.io"
	name := "computeclass-" + g.Name + "-editor"
	rule := func(verbs ...string) emit.Map {
		return emit.Map{"apiGroups": []string{"cloud.google.com"}, "resources": []string{"computeclasses"}, "verbs": verbs}
	}
	write := rule("create", "update", "patch", "delete")
	write["resourceNames"] = []string{g.Name}
	g.add(emit.Object(group+"/v1", "ClusterRole", name, emit.Map{"rules": []emit.Map{rule("get", "list", "watch"), write}}))
	g.note("RBAC only adds rights: whoever can edit ComputeClasses today still can, until you take that role away")
	if len(g.Editors) == 0 {
		g.note("no editors were named, so the role %s is bound to nobody", name)
		return
	}
	subjects := lo.Map(g.Editors, func(editor string, _ int) emit.Map {
		return emit.Map{"apiGroup": group, "kind": "Group", "name": editor}
	})
	g.add(emit.Object(group+"/v1", "ClusterRoleBinding", name, emit.Map{
		"roleRef": emit.Map{"apiGroup": group, "kind": "ClusterRole", "name": name}, "subjects": subjects,
	}))
}
