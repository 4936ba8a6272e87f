package workload

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// A schema says what a value may be. It is one of the types below, or a
// reflect.Type, or any Go value, which stands for its type. Nil allows anything.
type schema = any

type (
	object map[string]schema
	listOf [1]schema
	mapOf  [1]schema
	oneOf  []string
)

// checkFields holds each object to its schema, as kubectl's validation does: a
// misspelt count or selector would change the plan unseen.
func (r *reader) checkFields() {
	for _, d := range r.file {
		traits, _ := TraitsOf(d.Kind)
		core, isCore := coreKinds[d.Kind]
		switch c := (checker{r, d}); {
		case d.Kind == "" || d.APIVersion == "":
			r.faultIn(d, "", "an object needs an apiVersion and a kind")
		case d.isLeftOut():
		case d.isWorkload() && traits.CRD == "" && d.APIVersion != traits.apiVersion():
			r.faultIn(d, "apiVersion", "Kubernetes has a %s only as %q", d.Kind, traits.apiVersion())
		case d.isWorkload():
			c.check("", d.tree, withSpec(traits.spec))
		case d.isRuntime():
			c.check("", d.tree, withSpec(runtimeSpec))
		case d.Group() != "":
			c.check("metadata", d.tree["metadata"], metav1.ObjectMeta{})
		case isCore:
			c.check("", d.tree, core)
		case input.NearMiss(d.Kind, sortedKeys(coreKinds)) != "":
			r.faultIn(d, "kind", "%s", input.Unknown("kind", d.Kind, sortedKeys(coreKinds)))
		default:
			r.faultIn(d, "apiVersion", "Kubernetes has no such kind in %q", input.Clip(d.APIVersion))
		}
	}
}

func withSpec(spec schema) object {
	return object{"apiVersion": "", "kind": "", "metadata": metav1.ObjectMeta{}, "spec": spec, "status": nil}
}

type checker struct {
	*reader
	in *document
}

func (c checker) refuse(path, format string, args ...any) { c.faultIn(c.in, path, format, args...) }

// is reports whether a value is of the JSON type T, and refuses it if not.
func is[T any](c checker, path string, value any, want string) bool {
	_, ok := value.(T)
	if !ok {
		c.mismatch(path, value, want)
	}
	return ok
}

func (c checker) mismatch(path string, value any, want string) {
	got := "the number " + fmt.Sprint(value)
	switch v := value.(type) {
	case fields:
		got = "an object"
	case []any:
		got = "a list"
	case string:
		got = fmt.Sprintf("the text %q", input.Clip(v))
	case bool:
		got = strconv.FormatBool(v)
	}
	if want == "text" && isScalar(value) {
		got += "; put it in quotes"
	}
	c.refuse(path, "must be %s, not %s", want, got)
}

func isScalar(value any) bool { return as[fields](value) == nil && as[[]any](value) == nil }

func (c checker) check(path string, value any, want schema) {
	if value == nil || len(c.faults) >= maxFaults {
		return
	}
	under := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	switch want := want.(type) {
	case nil:
	case object:
		is[fields](c, path, value, "an object")
		for _, key := range sortedKeys(as[fields](value)) {
			if of, known := want[key]; known {
				c.check(under(key), as[fields](value)[key], of)
			} else {
				c.refuse(under(key), "%s", unknownField(key, sortedKeys(want)))
			}
		}
	case mapOf:
		is[fields](c, path, value, "an object")
		for _, key := range sortedKeys(as[fields](value)) {
			c.check(under(key), as[fields](value)[key], want[0])
		}
	case listOf:
		is[[]any](c, path, value, "a list")
		for i, item := range as[[]any](value) {
			c.check(fmt.Sprintf("%s[%d]", path, i), item, want[0])
		}
	case oneOf:
		if text := as[string](value); is[string](c, path, value, "text") && text != "" && !slices.Contains(want, text) {
			c.refuse(path, "must be one of %s, not %q", strings.Join(want, ", "), input.Clip(text))
		}
	case reflect.Type:
		c.checkType(path, value, want)
	default:
		c.checkType(path, value, reflect.TypeOf(want))
	}
}

func unknownField(key string, known []string) string {
	if nearest := input.NearMiss(key, known); nearest != "" {
		return fmt.Sprintf("unknown field; did you mean %q?", nearest)
	}
	return "unknown field; check its spelling and its indentation. If it is newer than Obtain, plan without it and add it to the set"
}

func (c checker) checkType(path string, value any, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.New(t).Interface().(type) {
	case *resource.Quantity:
		c.checkQuantity(path, value)
		return
	case *corev1.ResourceRequirements:
		c.checkResourceNames(path, value)
	case *metav1.ObjectMeta:
		c.checkLabels(path, value)
	case json.Unmarshaler:
		if convert(value, zero) != nil {
			c.mismatch(path, value, lo.Ternary(t == reflect.TypeFor[metav1.Time](), "a time", "a whole number or text"))
		}
		return
	}
	switch kind := t.Kind(); {
	case choices[t] != nil:
		c.check(path, value, choices[t])
	case kind == reflect.Struct:
		c.check(path, value, fieldsOf(t))
	case kind == reflect.Map:
		c.check(path, value, mapOf{t.Elem()})
	case kind == reflect.String, t == reflect.TypeFor[[]byte]():
		is[string](c, path, value, "text")
	case kind == reflect.Slice:
		c.check(path, value, listOf{t.Elem()})
	case kind == reflect.Bool:
		is[bool](c, path, value, "true or false")
	case is[int64](c, path, value, "a whole number") && kind == reflect.Int32 && math.Abs(float64(as[int64](value))) > math.MaxInt32:
		c.refuse(path, "%d is more than Kubernetes can hold", value)
	}
}

var structFields sync.Map

// fieldsOf returns the schema of a struct, by its json tags.
func fieldsOf(t reflect.Type) object {
	if known, ok := structFields.Load(t); ok {
		return as[object](known)
	}
	all := object{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			all[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(all, fieldsOf(field.Type))
		}
	}
	structFields.Store(t, all)
	return all
}

func (c checker) checkQuantity(path string, value any) {
	if !isScalar(value) {
		c.mismatch(path, value, "a quantity, such as 8, 500m or 64Gi")
		return
	}
	switch q, err := yamldoc.Quantity(strings.TrimSpace(fmt.Sprint(value))); {
	case err != nil:
		c.refuse(path, "%v", err)
	case q.Sign() < 0:
		c.refuse(path, "cannot be negative")
	}
}
