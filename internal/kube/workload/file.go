package workload

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/yamldoc"
)

// document is one object of the file. Of a repeated key it has the last, as kubectl has.
type document struct {
	kubefile.Object
	tree fields
}

func (d *document) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %q", input.Clip(d.Kind), input.Clip(d.Name)))
}

func (d *document) isSecret() bool { return strings.EqualFold(strings.TrimSpace(d.Kind), "Secret") }

// parse reads the file's objects. Of a Secret it keeps only the name, so that
// nothing later can store or quote the rest.
func (r *reader) parse(field json.RawMessage) {
	var text string
	if json.Unmarshal(field, &text) == nil {
		field = []byte(text)
	}
	if len(field) > yamldoc.MaxBytes {
		r.faults.Add("workload", "the document is larger than the limit of %d bytes", yamldoc.MaxBytes)
		return
	}
	in, err := kubefile.ParseWithin("", field, yamldoc.RequestLimits)
	if err != nil {
		r.faults.Add("workload", "%v", err)
		return
	}
	if len(in.Problems) > 0 {
		r.faults.Add("workload", "%s", yamldoc.AtLine(in.Problems[0].Line, in.Problems[0].Message))
		return
	}
	if len(in.Objects) > MaxObjects {
		r.faults.Add("workload", "more than the limit of %d objects", MaxObjects)
		return
	}
	r.hasLines = bytes.ContainsAny(field, "\r\n")
	for _, o := range in.Objects {
		d := &document{Object: o}
		if d.isSecret() {
			d.tree = fields{"metadata": lo.OmitByValues(fields{"name": o.Name, "namespace": o.Namespace}, []any{""})}
		} else if err := o.Decode(&d.tree); err != nil {
			r.faultIn(d, "", "Kubernetes cannot store it: %v", err)
			continue
		}
		// An item of a JobList has its type only from the list.
		d.tree["apiVersion"], d.tree["kind"] = o.APIVersion, o.Kind
		r.file = append(r.file, d)
	}
}

// stored returns the file as JSON that does not depend on its layout: its one
// object, or a List.
func (r *reader) stored() json.RawMessage {
	if len(r.file) == 1 {
		return lo.Must(json.Marshal(r.file[0].tree))
	}
	items := lo.Map(r.file, func(d *document, _ int) fields { return d.tree })
	return lo.Must(json.Marshal(fields{"apiVersion": "v1", "kind": "List", "items": items}))
}

func (d *document) isWorkload() bool {
	traits, known := TraitsOf(d.Kind)
	return known && d.Group() == traits.Group
}

// choose finds the workload: the one object that asks for accelerators, or
// without any, the one that runs pods.
func (r *reader) choose() {
	applied := lo.Filter(r.file, func(d *document, _ int) bool { return !d.isLeftOut() })
	found := lo.Filter(applied, func(d *document, _ int) bool {
		return d.Kind == TrainJob || !d.isRuntime() && namesAccelerators(d.tree["spec"])
	})
	if len(found) == 0 {
		found = lo.Filter(applied, func(d *document, _ int) bool { return d.isWorkload() })
		if own := lo.Filter(found, func(d *document, _ int) bool { return d.helmHook() == "" }); len(own) > 0 {
			found = own
		}
	}
	switch {
	case len(found) > 1:
		r.faults.Add("workload", "a plan is for one workload, and this has %d: %s; give each a file of its own", len(found), r.describe(found))
	case len(found) == 0 || !found[0].isWorkload():
		r.refuseKinds(lo.CoalesceSliceOrEmpty(found, r.file))
	default:
		r.main = found[0]
	}
}

func (r *reader) refuseKinds(found []*document) {
	for _, d := range found {
		if t, ok := lo.Find(kinds, func(t Traits) bool { return strings.EqualFold(t.Kind, d.Kind) }); ok && !d.isWorkload() {
			r.faultIn(d, "kind", "Obtain reads kind %q of %q, and this is of %q", t.Kind, t.apiVersion(), input.Clip(d.APIVersion))
			return
		}
	}
	r.faults.Add("workload", "expected a %s, and found %s", strings.Replace(strings.Join(Kinds(), ", "), ", "+TrainJob, " or "+TrainJob, 1), r.describe(found))
}

// namesAccelerators reports whether anything in a value asks for a GPU or a
// TPU, however it spells the resource.
func namesAccelerators(value any) (found bool) {
	visit(value, func(object fields) {
		for name, amount := range lo.Assign(as[fields](object["limits"]), as[fields](object["requests"])) {
			found = found || amount != nil && fmt.Sprint(amount) != "0" && meantAccelerator(name) != ""
		}
	})
	return found
}

func (r *reader) describe(all []*document) string {
	const most = 5
	words := lo.Map(lo.Slice(all, 0, most), func(d *document, _ int) string {
		text := lo.Ternary(d.Kind == "", "a document with no kind", d.String())
		if r.hasLines {
			text += fmt.Sprintf(" (line %d)", d.Line)
		}
		return text
	})
	if len(all) > most {
		words = append(words, "more")
	}
	return cmp.Or(strings.Join(slices.Compact(words), ", "), "no Kubernetes object")
}
