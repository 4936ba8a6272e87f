package yamldoc

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/internal/input"
)

// maxFaults keeps the answer to a document full of junk short.
const maxFaults = 50

// Decode reads one YAML or JSON document into the struct that target points
// to, by its json tags, in any letter case. Unlike json.Unmarshal it goes on
// past a fault: every field that can be read is set, and every other is named.
// A time.Duration is read by Duration, and a time.Time by Time.
func Decode(data []byte, target any) input.Faults {
	docs, faults := parse(data, func(text string, value any) any { return literal{text, value} })
	switch {
	case faults != nil:
		return faults
	case len(docs) == 0:
		return input.Bad("", "the document is empty")
	case len(docs) > 1:
		return input.Bad("", "there are %d documents; give one", len(docs))
	}
	assign(reflect.ValueOf(target).Elem(), docs[0], "", &faults)
	return faults
}

// literal is a number or a boolean that remembers how it was typed, so that
// the name 1.10 does not become "1.1", nor the project 0123 "83".
type literal struct {
	text  string
	value any
}

func (l literal) MarshalJSON() ([]byte, error) { return json.Marshal(l.value) }

func assign(to reflect.Value, value any, path string, faults *input.Faults) {
	if value == nil || len(*faults) >= maxFaults {
		return
	}
	switch {
	case readsItself(to):
		if err := assignWhole(to, value); err != nil {
			faults.Add(path, "%v", err)
		}
	case to.Kind() == reflect.Pointer:
		assign(allocate(to), value, path, faults)
	case to.Kind() == reflect.Struct:
		assignFields(to, value, path, faults)
	case to.Kind() == reflect.Map:
		assignEntries(to, value, path, faults)
	case to.Kind() == reflect.Slice:
		items := asList(value)
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
		for i, item := range items {
			assign(to.Index(i), item, fmt.Sprintf("%s[%d]", path, i), faults)
		}
	default:
		if want := assignScalar(to, value); want != "" {
			faults.Add(path, "want %s, got %s", want, describe(value))
		}
	}
}

// allocate returns what a pointer points to, or any other value as it is.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return reflect.Indirect(v)
}

type field struct {
	name  string
	index []int
}

// fieldsOf lists a struct's tagged fields, then those of the structs that it
// embeds without a name.
func fieldsOf(t reflect.Type, prefix []int) []field {
	var own, promoted []field
	for i := range t.NumField() {
		f, index := t.Field(i), append(slices.Clone(prefix), i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Type.Kind() == reflect.Pointer {
			f.Type = f.Type.Elem()
		}
		if name == "" && f.Anonymous && f.Type.Kind() == reflect.Struct {
			promoted = append(promoted, fieldsOf(f.Type, index)...)
		} else if name != "" && name != "-" {
			own = append(own, field{name, index})
		}
	}
	return append(own, promoted...)
}

func assignFields(to reflect.Value, value any, path string, faults *input.Faults) {
	object, ok := value.(map[string]any)
	if !ok {
		faults.Add(path, "want an object with fields, got %s", describe(value))
		return
	}
	fields := fieldsOf(to.Type(), nil)
	seen := make([]bool, len(fields))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, strings.TrimSpace(key)) })
		switch {
		case len(*faults) >= maxFaults:
			return
		case i < 0:
			faults.Add(join(path, key), "%s", unknownField(key, fields))
		case seen[i]:
			faults.Add(join(path, fields[i].name), "given twice, in different letter case")
		default:
			seen[i] = true
			target := to
			for _, step := range fields[i].index {
				target = allocate(target).Field(step)
			}
			assign(target, object[key], join(path, fields[i].name), faults)
		}
	}
}

func unknownField(key string, fields []field) string {
	if len(fields) == 0 {
		return "unknown field; this object has none"
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return input.Unknown("field", key, names)
}

func assignEntries(to reflect.Value, value any, path string, faults *input.Faults) {
	object, ok := value.(map[string]any)
	if !ok {
		faults.Add(path, "want an object, got %s", describe(value))
		return
	}
	to.Set(reflect.MakeMap(to.Type()))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		key, entry := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		assign(key, name, join(path, name), faults)
		assign(entry, object[name], join(path, name), faults)
		to.SetMapIndex(key, entry)
	}
}

func join(path, key string) string {
	key = input.Clip(key)
	if quoted := strconv.Quote(key); key == "" || len(quoted) != len(key)+2 {
		key = quoted
	}
	if path == "" {
		return key
	}
	return path + "." + key
}
