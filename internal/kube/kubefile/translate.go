package kubefile

import (
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/input"
)

// translator writes a YAML tree as JSON, each key and item on the line that it
// came from. What an alias brings in stays on the alias's line.
type translator struct {
	out     []byte
	line    int
	aliases int
	budget  *int
}

func (t *translator) moveTo(n *yaml.Node) {
	for ; t.aliases == 0 && t.line < n.Line; t.line++ {
		t.out = append(t.out, '\n')
	}
}

func (t *translator) comma() {
	if last := t.out[len(t.out)-1]; last != '{' && last != '[' {
		t.out = append(t.out, ',')
	}
}

// enter holds each node to the limits of nesting and of aliases.
func (t *translator) enter(n *yaml.Node, depth int) *lineError {
	if depth > MaxDepth {
		return tooDeep(t.line)
	}
	if t.aliases > 0 {
		if *t.budget -= len(n.Value) + aliasValueBytes; *t.budget < 0 {
			return errorAt(t.line, "YAML aliases add more than the limit of %d MiB to the file", MaxAliasBytes>>20)
		}
	}
	return nil
}

func (t *translator) value(n *yaml.Node, depth int) *lineError {
	if err := t.enter(n, depth); err != nil {
		return err
	}
	t.moveTo(n)
	switch n.Kind {
	case yaml.AliasNode:
		t.aliases++
		defer func() { t.aliases-- }()
		return t.value(n.Alias, depth)
	case yaml.SequenceNode:
		t.out = append(t.out, '[')
		for _, item := range n.Content {
			t.comma()
			if err := t.value(item, depth+1); err != nil {
				return err
			}
		}
		t.out = append(t.out, ']')
	case yaml.MappingNode:
		t.out = append(t.out, '{')
		if err := t.fields(n, nil, depth+1); err != nil {
			return err
		}
		t.out = append(t.out, '}')
	default:
		return t.scalar(n)
	}
	return nil
}

// fields writes a mapping's fields. Owners is nil until a merge key is met, and
// from then on says which mapping has the say on each key: the one that merges
// beats those merged into it, and an earlier one beats a later.
func (t *translator) fields(n *yaml.Node, owners map[string]*yaml.Node, depth int) *lineError {
	for i := 0; owners == nil && i < len(n.Content); i += 2 {
		if n.Content[i].Tag == "!!merge" {
			owners = map[string]*yaml.Node{}
		}
	}
	for i := 0; owners != nil && i < len(n.Content); i += 2 {
		if name := keyText(n.Content[i]); owners[name] == nil {
			owners[name] = n
		}
	}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		err := t.enter(key, depth)
		switch {
		case err != nil:
		case key.Tag == "!!merge":
			err = t.merge(value, owners, depth+1)
		case owners == nil || owners[keyText(key)] == n:
			t.comma()
			t.moveTo(key)
			t.out = append(appendString(t.out, keyText(key)), ':')
			err = t.value(value, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *translator) merge(n *yaml.Node, owners map[string]*yaml.Node, depth int) *lineError {
	if err := t.enter(n, depth); err != nil {
		return err
	}
	switch n.Kind {
	case yaml.AliasNode:
		t.aliases++
		defer func() { t.aliases-- }()
		return t.merge(n.Alias, owners, depth)
	case yaml.MappingNode:
		// A copy, so that a mapping merged twice owns its keys only the first time.
		return t.fields(new(*n), owners, depth)
	case yaml.SequenceNode:
		for _, item := range n.Content {
			if err := t.merge(item, owners, depth+1); err != nil {
				return err
			}
		}
		return nil
	default:
		return errorAt(t.line, "not valid YAML: << merges only mappings")
	}
}

// Placeholder is the one key of the map that an unrendered {{ name }} parses as.
const Placeholder = "{{}}"

func keyText(key *yaml.Node) string {
	if key.Kind == yaml.AliasNode {
		key = key.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return Placeholder
	}
	return key.Value
}

// scalar types a value as kubectl does, by YAML 1.1: a bare yes or off is a
// boolean, and a date is text.
func (t *translator) scalar(n *yaml.Node) *lineError {
	tag := n.ShortTag()
	truth, isTruth := truths[n.Value]
	switch {
	case tag == "!!null":
		t.out = append(t.out, "null"...)
	case isTruth && (n.Style == 0 || tag == "!!bool"):
		t.out = strconv.AppendBool(t.out, truth)
	case tag == "!!int" && n.Value != "" && n.Value[0] != '0' && strings.Trim(n.Value, "0123456789") == "":
		t.out = append(t.out, n.Value...)
	case tag == "!!int" || tag == "!!float":
		var number any
		err := n.Decode(&number)
		text, unfit := json.Marshal(number)
		if err != nil || unfit != nil {
			return errorAt(n.Line, "%q is not a number that JSON can hold; put it in quotes", input.Clip(n.Value))
		}
		t.out = append(t.out, text...)
	default:
		t.out = appendString(t.out, n.Value)
	}
	return nil
}

var truths = map[string]bool{
	"true": true, "True": true, "TRUE": true, "false": false, "False": false, "FALSE": false,
	"yes": true, "Yes": true, "YES": true, "no": false, "No": false, "NO": false,
	"on": true, "On": true, "ON": true, "off": false, "Off": false, "OFF": false,
	"y": true, "Y": true, "n": false, "N": false,
}

func appendString(out []byte, text string) []byte {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}
