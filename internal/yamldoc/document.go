// Package yamldoc reads YAML and JSON documents as people write them.
package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/input"
)

// Limits on one request, as a file or as an HTTP body.
const (
	MaxBytes = 1 << 20
	MaxDepth = 64
	// maxExpanded bounds the documents with their aliases written out.
	maxExpanded = 4 * MaxBytes
)

// Documents parses JSON or a YAML stream into plain values, leaving out empty
// documents. The error is of type input.Faults.
func Documents(data []byte) ([]any, error) {
	docs, faults := parse(data, func(_ string, value any) any { return value })
	return docs, faults.Err()
}

// parse passes each number and boolean through scalar, with its text as typed.
func parse(data []byte, scalar func(text string, value any) any) ([]any, input.Faults) {
	if len(data) > MaxBytes {
		return nil, input.Bad("", "the document is larger than the limit of %d bytes", MaxBytes)
	}
	b := builder{scalar: scalar}
	var docs []any
	for decoder := yaml.NewDecoder(bytes.NewReader(asYAML(data))); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, notYAML(data, err)
		}
		doc, err := b.value(node.Content[0], 0)
		if err != nil {
			return nil, input.Bad("", "%v", err)
		}
		if doc != nil {
			docs = append(docs, doc)
		}
	}
}

func notYAML(data []byte, err error) input.Faults {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if line, advice := Slip(UTF8(data)); line > 0 {
		message += fmt.Sprintf("; line %d %s", line, advice)
	}
	return input.Bad("", "not valid YAML or JSON: %s", message)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML returns UTF-8. JSON is YAML but for some of what its strings may hold,
// such as surrogate pairs, and for tabs outside its outermost brackets.
func asYAML(data []byte) []byte {
	if data = UTF8(data); !json.Valid(data) {
		return data
	}
	return jsonString.ReplaceAllFunc(bytes.TrimSpace(data), func(quoted []byte) []byte {
		var text string
		_ = json.Unmarshal(quoted, &text) // The document is valid.
		return strconv.AppendQuoteToASCII(nil, text)
	})
}

// builder turns YAML nodes into values. The library's own decoder counts
// aliases but not their size, and compares every key with every other.
type builder struct {
	scalar func(text string, value any) any
	size   int
}

func (b *builder) value(node *yaml.Node, depth int) (any, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("the document is nested deeper than the limit of %d levels", MaxDepth)
	}
	if err := b.count(node); err != nil {
		return nil, err
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return b.value(node.Alias, depth)
	case node.Kind == yaml.MappingNode:
		return b.object(node, depth)
	case node.Kind == yaml.SequenceNode:
		return b.list(node, depth)
	case node.Tag == "!!null":
		return nil, nil //nolint:nilnil // Null is a value.
	case node.Tag == "!!int" || node.Tag == "!!float" || node.Tag == "!!bool":
		var value any
		if err := node.Decode(&value); err != nil {
			return nil, fmt.Errorf("line %d: %q is no %s", node.Line, input.Clip(node.Value), node.Tag)
		}
		return b.scalar(node.Value, value), nil
	default:
		// Dates stay text too: as UTC times they would hide a missing time zone.
		return node.Value, nil
	}
}

func (b *builder) count(node *yaml.Node) error {
	const overhead = 4
	if b.size += len(node.Value) + overhead; b.size > maxExpanded {
		return fmt.Errorf("with its aliases written out, the document is larger than the limit of %d bytes", maxExpanded)
	}
	return nil
}

func (b *builder) list(node *yaml.Node, depth int) ([]any, error) {
	items := make([]any, len(node.Content))
	for i, child := range node.Content {
		var err error
		if items[i], err = b.value(child, depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (b *builder) object(node *yaml.Node, depth int) (map[string]any, error) {
	object := make(map[string]any, len(node.Content)/2)
	var merged []any
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		value, err := b.value(node.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		switch _, repeated := object[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: a key must be plain text; is this a template that was not filled in?", key.Line)
		case key.Style == 0 && strings.ContainsAny(key.Value, noBreakSpaces):
			// As an indent it parses, and puts the key under the wrong parent.
			return nil, fmt.Errorf("line %d %s", key.Line, noBreakAdvice)
		case key.Tag == "!!merge":
			merged = append(merged, asList(value)...)
		case repeated:
			return nil, fmt.Errorf("line %d: %q is given twice", key.Line, input.Clip(key.Value))
		default:
			object[key.Value] = value
		}
		if err := b.count(key); err != nil {
			return nil, err
		}
	}
	for _, source := range merged {
		fields, ok := source.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: << takes an object or a list of objects", node.Line)
		}
		for key, value := range fields {
			if _, set := object[key]; !set {
				object[key] = value
			}
		}
	}
	return object, nil
}

// asList lets one item stand for a list of one.
func asList(value any) []any {
	if items, ok := value.([]any); ok {
		return items
	}
	return []any{value}
}
