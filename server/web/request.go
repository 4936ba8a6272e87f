package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/requestfield"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// The form of a new plan. Past the first three, a field's name is its path in a request.
var (
	shapeFields = []field{
		{name: "hardware", label: "Hardware", placeholder: "h100, tpu-v5e, n4…", suggestions: "hardware"},
		{name: "count", label: "How many", placeholder: "32"},
		{name: "unit", label: "Counted in", choices: []choice{{"", "GPUs, chips or vCPUs"}, {"nodes", "Nodes"}}},
	}
	timeFields  = controlsFor("duration", "within", "deadline")
	placeFields = controlsFor("locations", "project", "name")
	moreFields  = controlsFor("allowedPaths", "interruptible", "alternatives", "notBefore", "reservationProjects", "maxEvidenceAge",
		"shape.machineType", "shape.acceleratorsPerNode", "shape.topology", "largestPod.cpu", "largestPod.memory", "largestPod.accelerators",
		"kubernetes.namespace", "kubernetes.clusterQueue", "kubernetes.kueueVersion", "kubernetes.image", "volumes", "workload")
	requestFields = slices.Concat(shapeFields, timeFields, placeFields, moreFields)
)

// controlsFor lays out some fields of a request.
func controlsFor(paths ...string) (controls []field) {
	kinds := map[requestfield.Kind]fieldKind{requestfield.List: listField, requestfield.Switch: checkField, requestfield.Document: documentField}
	for _, path := range paths {
		f, _ := requestfield.At(path)
		d := field{name: path, label: f.Label, placeholder: f.Example, hint: f.Hint, kind: kinds[f.Kind]}
		switch path {
		case "locations":
			d.suggestions = "locations"
		case "project":
			d.suggestions = "projects"
		case "allowedPaths":
			d.kind, d.choices = checksField, anyOf(catalog.Paths, catalog.Path.Title)[1:]
		case "kubernetes.kueueVersion":
			d.choices = []choice{{"", "v1beta2"}, {"v1beta1", "v1beta1"}}
		}
		controls = append(controls, d)
	}
	return controls
}

// request reads the form as the API reads a body.
func (f *form) request() (request plan.Request, faults input.Faults) {
	values := requestfield.Values{}
	namePath, countPath := shapePaths(strings.ToLower(f.get("hardware")), f.get("unit"))
	if namePath == "shape.machineType" && f.get(namePath) != "" {
		faults.Add(namePath, "the hardware is a machine type already; leave one of the two empty")
	}
	for _, d := range requestFields {
		switch text := f.get(d.name); {
		case text == "", d.name == "unit":
		case d.name == "hardware":
			values[namePath] = text
		case d.name == "count":
			values[countPath] = text
		case d.kind == checksField:
			values[d.name] = f.values[d.name]
		case d.kind == listField:
			values[d.name] = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		case d.kind == documentField:
			object, unread := workload.Find([]byte(f.document(d.name)))
			faults = append(faults, unread...)
			values[d.name] = object
		default:
			values[d.name] = text
		}
	}
	faults = append(values.Decode(&request), faults...)
	return request, faults
}

// shapePaths says which kind of name the hardware has, and what its count counts.
func shapePaths(hardware, unit string) (name, count string) {
	_, isFamily := catalog.LookupFamily(hardware)
	_, inFamily := catalog.LookupFamily(catalog.FamilyOf(hardware))
	_, isNew := catalog.Want{MachineType: hardware}.Uncatalogued()
	name, count = "shape.accelerator", "shape.accelerators"
	switch machine, isMachine := catalog.LookupMachine(hardware); {
	case isFamily:
		name, count = "shape.machineFamily", "shape.vcpus"
	case isMachine && machine.AcceleratorType == "":
		name, count = "shape.machineType", "shape.vcpus"
	case isMachine, (inFamily || isNew) && !isAccelerator(hardware):
		name = "shape.machineType"
	}
	if unit == "nodes" {
		count = "shape.nodes"
	}
	return name, count
}

// isAccelerator also knows the names that carry a size, such as tpu-v5e-256.
func isAccelerator(name string) bool {
	_, _, faults := catalog.Resolve(catalog.Want{Accelerator: name}, catalog.Floor{}, nil)
	return !slices.ContainsFunc(faults, func(f input.Fault) bool { return f.Path == "shape.accelerator" })
}

// placeFaults moves each of a request's faults to the field that caused it.
func (f *form) placeFaults() {
	for i, fault := range f.faults {
		path, _, _ := strings.Cut(fault.Path, "[")
		switch {
		case path == "shape.nodes", path == "shape.accelerators", path == "shape.vcpus", path == "shape" && f.get("hardware") != "":
			path = "count"
		case path == "shape", path == "shape.accelerator", path == "shape.machineFamily", path == "shape.machineType" && f.get(path) == "":
			path = "hardware"
		case path == "largestPod":
			path = "largestPod.cpu"
		case strings.HasPrefix(path, "workload."):
			path, f.faults[i].Message = "workload", fault.String()
		}
		f.faults[i].Path = path
	}
}

// formOf fills the form with an earlier request.
func formOf(request plan.Request) *form {
	want, values := request.Shape, url.Values{}
	values.Set("hardware", cmp.Or(want.Accelerator, want.MachineType, want.MachineFamily))
	if count := cmp.Or(want.Nodes, want.Accelerators, want.VCPUs); count != nil {
		values.Set("count", fmt.Sprint(*count))
	}
	if want.Nodes != nil {
		values.Set("unit", "nodes")
	}
	if want.Accelerator == "" {
		request.Shape.MachineType = ""
	}
	data, _ := json.Marshal(request) // It was read from JSON.
	var document map[string]any
	_ = kjson.UnmarshalCaseSensitivePreserveInts(data, &document)
	for _, d := range requestFields[len(shapeFields):] {
		value, _, _ := unstructured.NestedFieldNoCopy(document, strings.Split(d.name, ".")...)
		items, _ := value.([]any)
		for _, item := range items {
			values.Add(d.name, fmt.Sprint(item))
		}
		_, isText := value.(string)
		switch {
		case value == nil, d.kind == checksField:
		case d.kind == listField:
			values.Set(d.name, strings.Join(values[d.name], ", "))
		case d.kind == documentField && !isText:
			text, _ := yaml.JSONToYAML(request.Workload)
			values.Set(d.name, string(text))
		default:
			values.Set(d.name, fmt.Sprint(value))
		}
	}
	return &form{values: values}
}

// changed returns a request as one of its plan's alternatives would have it.
func changed(request plan.Request, a plan.Alternative) plan.Request {
	if a.Shape != nil {
		request.Shape = a.Shape.Want()
	}
	if a.Kind == plan.OtherRegion {
		request.Locations = []string{a.Region}
	}
	if !a.Deadline.IsZero() {
		request.Within, request.Deadline = "", times.Format(a.Deadline)
	}
	return request
}
