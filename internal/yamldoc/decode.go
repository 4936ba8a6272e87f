package yamldoc

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/input"
)

// maxFaults keeps the answer to a document full of junk short.
const maxFaults = 50

// place is a node with the path by which a fault names it.
type place struct {
	node *yaml.Node
	path string
}

// decoder opens places for mapstructure, which fills the target. It keeps the
// faults itself, because mapstructure drops a whole entry for one bad field.
type decoder struct{ faults input.Faults }

func decode(root *yaml.Node, result any) input.Faults {
	var d decoder
	filler, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: result, TagName: "json", Squash: true, DecodeHook: d.hook})
	if err == nil {
		err = filler.Decode(place{node: root})
	}
	if err != nil {
		return input.Bad("", "%v", err)
	}
	slices.SortStableFunc(d.faults, func(a, b input.Fault) int { return strings.Compare(a.Path, b.Path) })
	return d.faults
}

// hook returns what to put in a field, or nil to leave it as it is.
func (d *decoder) hook(from, to reflect.Value) (any, error) {
	at, isPlace := from.Interface().(place)
	if !isPlace {
		return from.Interface(), nil // The key of a map.
	}
	at.node = target(at.node)
	value, err := d.open(at, to)
	if err != nil {
		d.faults.Add(at.path, "%v", err)
		value = nil
	}
	return value, nil
}

//nolint:nilnil // Null is a value.
func (d *decoder) open(at place, to reflect.Value) (any, error) {
	switch kind := to.Kind(); {
	case isNull(at.node) || len(d.faults) >= maxFaults:
		return nil, nil
	case kind == reflect.Pointer:
		return at, nil // The hook is called again for what it points to.
	case readsItself(to):
		return nil, readInto(to.Addr().Interface(), at.node)
	case kind == reflect.Slice:
		list := []place{}
		for i, item := range items(at.node) {
			list = append(list, place{item, fmt.Sprintf("%s[%d]", at.path, i)})
		}
		return list, nil
	case kind == reflect.Struct && at.node.Kind == yaml.MappingNode:
		return d.fields(at, fieldNames(to.Type())), nil
	case kind == reflect.Struct:
		return nil, unwanted("an object with fields", at.node)
	case kind == reflect.Map && at.node.Kind == yaml.MappingNode:
		entries := map[string]place{}
		for key, value := range pairs(merged(at.node)) {
			entries[strings.TrimSpace(keyText(key))] = place{value, join(at.path, keyText(key))}
		}
		return entries, nil
	case kind == reflect.Map:
		return nil, unwanted("an object", at.node)
	}
	return scalar(at.node, to)
}

// fields returns a mapping's values under the names that a struct has for them.
func (d *decoder) fields(at place, names []string) map[string]place {
	fields := map[string]place{}
	for keyNode, value := range pairs(merged(at.node)) {
		key := keyText(keyNode)
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(key)) })
		switch {
		case len(d.faults) >= maxFaults:
			return fields
		case len(names) == 0:
			d.faults.Add(join(at.path, key), "unknown field; this object has none")
		case i < 0:
			d.faults.Add(join(at.path, key), "%s", input.Unknown("field", key, names))
		case fields[names[i]].node != nil:
			d.faults.Add(join(at.path, names[i]), "given twice, in different letter case")
		default:
			fields[names[i]] = place{value, join(at.path, names[i])}
		}
	}
	return fields
}

func fieldNames(t reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// join adds a key to a path, in quotes if it could not be printed as it is.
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
