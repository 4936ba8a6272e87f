package openapi_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"example.com/obtain/evidence"
	"example.com/obtain/openapi"
)

// roots are the bodies of requests and replies. Every other schema is reached from them.
var roots = map[string]any{
	"Acceptance":       openapi.Acceptance{},
	"AcceptedSchedule": openapi.AcceptedSchedule{},
	"Schedule":         openapi.Schedule{},
	"ScheduleList":     openapi.ScheduleList{},
	"ScheduleRequest":  openapi.ScheduleRequest{},
	"Accuracy":         openapi.Accuracy{},
	"ClaimList":        openapi.ClaimList{},
	"ClaimReport":      openapi.ClaimReport{},
	"AcceptedPlan":     openapi.AcceptedPlan{},
	"Brief":            openapi.Brief{},
	"ConsistencyProof": openapi.ConsistencyProof{},
	"Conversion":       openapi.Conversion{},
	"Correction":       openapi.Correction{},
	"Diagnosis":        openapi.Diagnosis{},
	"EvidenceList":     openapi.EvidenceList{},
	"Extent":           openapi.Extent(""),
	"Guards":           openapi.Guards{},
	"Inventory":        openapi.Inventory{},
	"InventoryFormat":  openapi.InventoryFormat(""),
	"LoggedEvidence":   openapi.LoggedEvidence{},
	"Plan":             openapi.Plan{},
	"PlanList":         openapi.PlanList{},
	"ProbeKind":        openapi.ProbeKind(""),
	"ProbeRequest":     openapi.ProbeRequest{},
	"Trend":            openapi.Trend{},
	"Problem":          openapi.Problem{},
	"Recheck":          openapi.Recheck{},
	"Review":           openapi.Review{},
	"ReviewFormat":     openapi.ReviewFormat(""),
	"Stockout":         openapi.Stockout{},
	"Watch":            openapi.Watch{},
	"WatchList":        openapi.WatchList{},
	"WatchRequest":     openapi.WatchRequest{},
	"WhyAnswer":        openapi.WhyAnswer{},
}

// onTheWire gives the form of the types that write their own JSON.
var onTheWire = map[reflect.Type]any{
	reflect.TypeFor[time.Time]():         "",
	reflect.TypeFor[resource.Quantity](): "",
	reflect.TypeFor[evidence.Body](): struct {
		SHA256 string `json:"sha256"`
		Size   int    `json:"size"`
		Text   string `json:"text,omitempty"`
		Base64 string `json:"base64,omitempty"`
	}{},
}

var inAnyOrder = cmp.Options{cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()}

type schema struct {
	Ref                  string             `json:"$ref"`
	GoType               string             `json:"x-go-type"`
	Type                 string             `json:"type"`
	Description          string             `json:"description"`
	Enum                 []string           `json:"enum"`
	Required             []string           `json:"required"`
	Properties           map[string]*schema `json:"properties"`
	Items                *schema            `json:"items"`
	AdditionalProperties any                `json:"additionalProperties"`
	AllOf                []*schema          `json:"allOf"`
}

func TestTheSpecDescribesTheGoTypes(t *testing.T) {
	var spec struct {
		Components struct{ Schemas map[string]*schema }
	}
	if err := yaml.Unmarshal(openapi.Spec, &spec); err != nil {
		t.Fatal(err)
	}
	w := walker{T: t, schemas: spec.Components.Schemas, seen: map[string]bool{}}
	for name, value := range roots {
		w.compare(name, &schema{Ref: name}, reflect.TypeOf(value))
	}
	for name, s := range w.schemas {
		if !w.seen[name] {
			t.Errorf("%s is compared with no Go type: add it to roots", name)
		}
		if s.Description == "" {
			t.Errorf("%s has no description", name)
		}
	}
}

type walker struct {
	*testing.T
	schemas map[string]*schema
	seen    map[string]bool
}

func (w walker) compare(at string, s *schema, goType reflect.Type) {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if s.Ref != "" {
		at = path.Base(s.Ref)
		if s = w.schemas[at]; s.GoType != "" && s.GoType != goType.String() {
			w.Errorf("%s is %s in the spec, but is used for %s", at, s.GoType, goType)
		}
		if w.seen[at] {
			return
		}
		w.seen[at] = true
	}
	if form, ok := onTheWire[goType]; ok {
		goType = reflect.TypeOf(form)
	}
	want := jsonType(goType)
	if s.Type != want && s.AllOf == nil {
		w.Errorf("%s is %q in the spec, but %s in Go", at, s.Type, goType)
		return
	}
	switch {
	case goType.Kind() == reflect.Struct:
		w.compareFields(at, s, goType)
	case goType.Kind() == reflect.Map:
		var values schema
		if data, err := yaml.Marshal(s.AdditionalProperties); err != nil || yaml.Unmarshal(data, &values) != nil {
			w.Errorf("%s does not describe its values", at)
		}
		w.compare(at+"{}", &values, goType.Elem())
	case want == "array":
		w.compare(at+"[]", s.Items, goType.Elem())
	case s.Enum != nil:
		if diff := cmp.Diff(w.constants(goType), s.Enum, inAnyOrder); diff != "" {
			w.Errorf("the values of %s differ (-Go +spec):\n%s", at, diff)
		}
	}
}

func jsonType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map, t.Kind() == reflect.Interface, t.Name() == "RawMessage":
		return "object"
	case t.Kind() == reflect.Slice:
		return "array"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt():
		return "integer"
	case zero.CanFloat():
		return "number"
	}
	return "string"
}

func (w walker) compareFields(at string, s *schema, goType reflect.Type) {
	properties, required := w.flatten(s)
	var always []string
	for _, field := range reflect.VisibleFields(goType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || !field.IsExported() || field.Anonymous && name == "" {
			continue
		}
		if !strings.Contains(options, "omit") {
			always = append(always, name)
		}
		property := properties[name]
		delete(properties, name)
		if property == nil {
			w.Errorf("%s.%s (%q) is missing from the spec", goType, field.Name, name)
			continue
		}
		if property.Ref == "" && property.Description == "" {
			w.Errorf("%s.%s has no description", at, name)
		}
		w.compare(at+"."+name, property, field.Type)
	}
	for name := range properties {
		w.Errorf("%s.%s is in the spec, but not in %s", at, name, goType)
	}
	if diff := cmp.Diff(always, required, inAnyOrder); diff != "" {
		w.Errorf("the required fields of %s differ (-Go +spec):\n%s", at, diff)
	}
}

func (w walker) flatten(s *schema) (map[string]*schema, []string) {
	if s.Ref != "" {
		s = w.schemas[path.Base(s.Ref)]
	}
	properties, required := map[string]*schema{}, slices.Clone(s.Required)
	maps.Copy(properties, s.Properties)
	for _, part := range s.AllOf {
		more, alsoRequired := w.flatten(part)
		maps.Copy(properties, more)
		required = append(required, alsoRequired...)
	}
	return properties, required
}

// constants reads from the source the values that are declared for a string type.
func (w walker) constants(goType reflect.Type) []string {
	files, _ := filepath.Glob(filepath.Join("..", strings.TrimPrefix(goType.PkgPath(), "example.com/obtain/"), "*.go"))
	var values []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			w.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			typeName, isNamed := spec.Type.(*ast.Ident)
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok && isNamed && typeName.Name == goType.Name() {
				values = append(values, strings.Trim(literal.Value, `"`))
			}
		}
	}
	return values
}

func TestTheClientNeedsNoDatabaseDriverOrGoogleClient(t *testing.T) {
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"github.com/jackc/", "modernc.org/", "cloud.google.com/", "google.golang.org/api"} {
		if strings.Contains(string(deps), heavy) {
			t.Errorf("the package imports %s", heavy)
		}
	}
}

// TestEveryInternalTypeThatTheClientExposesHasAnAlias lets a program outside the
// module name whatever it can reach from a request or a reply.
func TestEveryInternalTypeThatTheClientExposesHasAnAlias(t *testing.T) {
	aliased, seen := declaredAliases(t), map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		if seen[of] {
			return
		}
		seen[of] = true
		if strings.HasPrefix(of.PkgPath(), "example.com/obtain/internal/") && !aliased[of.String()] {
			t.Errorf("%s has no alias in package openapi", of)
		}
		switch of.Kind() {
		case reflect.Map:
			visit(of.Key())
			visit(of.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if field.IsExported() && field.Tag.Get("json") != "-" {
					visit(field.Type)
				}
			}
		}
	}
	for method := range reflect.TypeFor[openapi.ClientWithResponsesInterface]().Methods() {
		for _, of := range slices.Concat(slices.Collect(method.Type.Ins()), slices.Collect(method.Type.Outs())) {
			visit(of)
		}
	}
	if !seen[reflect.TypeFor[openapi.Fault]()] {
		t.Error("the walk did not reach the fields of the replies")
	}
}

// declaredAliases reads from the source what this package has aliases for, as "lint.Result".
func declaredAliases(t *testing.T) map[string]bool {
	t.Helper()
	files, _ := filepath.Glob("*.go")
	aliased := map[string]bool{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Assign.IsValid() && spec.Name.IsExported() {
				aliased[types.ExprString(spec.Type)] = true
			}
		}
	}
	return aliased
}
