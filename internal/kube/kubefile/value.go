package kubefile

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	exactjson "sigs.k8s.io/json"

	"example.com/obtain/internal/yamldoc"
)

// Type is the JSON type of a Value.
type Type int

// The types. Missing is that of a field that is not there.
const (
	Missing Type = iota
	Null
	Bool
	Number
	String
	List
	Map
)

// Value is part of a document. Its methods are safe on any Value: asking a
// list for a field gives a Missing one.
type Value struct {
	// JSON is valid, or empty for a Missing value. Do not change it.
	JSON []byte
	// Line is where the value's key stands or, having none, where it starts.
	Line int
	// start is the line of the first byte of JSON.
	start int
}

// Of returns the Value of some valid JSON.
func Of(json []byte) Value { return Value{JSON: bytes.TrimSpace(json), Line: 1, start: 1} }

// Type returns the type of the value.
func (v Value) Type() Type {
	if len(v.JSON) == 0 {
		return Missing
	}
	switch v.JSON[0] {
	case '{':
		return Map
	case '[':
		return List
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.Type() > Null }

// Text returns the value if it is a string, and "" otherwise.
func (v Value) Text() string {
	if v.Type() != String {
		return ""
	}
	return unquote(v.JSON)
}

// Quantity reads a quantity, which Kubernetes takes as a string or as a number.
func (v Value) Quantity() (resource.Quantity, error) {
	return yamldoc.Quantity(strings.TrimSpace(strings.Trim(string(v.JSON), `"`)))
}

// Decode fills target by its json tags, as Kubernetes does: names match in
// exact case and unknown fields are ignored. After a value of the wrong type
// it goes on, and returns the first such error.
func (v Value) Decode(target any) error {
	if v.Type() == Missing {
		return nil
	}
	return exactjson.UnmarshalCaseSensitivePreserveInts(v.JSON, target)
}

// Fields yields the fields of a map in the file's order, repeated keys too.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		v.children(Map, func(key []byte, child Value) bool { return yield(unquote(key), child) })
	}
}

// Items yields the items of a list.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		i := -1
		v.children(List, func(_ []byte, child Value) bool { i++; return yield(i, child) })
	}
}

// Get returns the value under a chain of keys. Of a repeated key, the last counts.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		v.children(Map, func(quoted []byte, child Value) bool {
			if string(quoted[1:len(quoted)-1]) == key || bytes.IndexByte(quoted, '\\') >= 0 && unquote(quoted) == key {
				found = child
			}
			return true
		})
		v = found
	}
	return v
}

// LineOf returns the line of a field such as "spec.priorities[1].spot". Keys
// may hold dots. For a field that is not there, it is the line of the nearest
// thing above it that is.
func (v Value) LineOf(path string) int {
	for path != "" {
		child, rest := v.step(path)
		if child.Type() == Missing {
			break
		}
		v, path = child, strings.TrimPrefix(rest, ".")
	}
	return v.Line
}

// step follows the first index of path, or the longest key that starts it.
func (v Value) step(path string) (child Value, rest string) {
	if v.Type() == List {
		index, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		want, err := strconv.Atoi(index)
		for i, item := range v.Items() {
			if err == nil && i == want {
				return item, rest
			}
		}
	}
	rest = path
	for key, field := range v.Fields() {
		after, ok := strings.CutPrefix(path, key)
		if ok && key != "" && len(after) <= len(rest) && (after == "" || after[0] == '.' || after[0] == '[') {
			child, rest = field, after
		}
	}
	return child, rest
}

// children visits what a map or a list holds, if the value is of that type.
func (v Value) children(of Type, visit func(quotedKey []byte, child Value) bool) {
	if v.Type() != of {
		return
	}
	text, line, at := v.JSON, v.start, 1
	skipFiller := func() {
		for ; strings.IndexByte(" \t\r\n,:", text[at]) >= 0; at++ {
			if text[at] == '\n' {
				line++
			}
		}
	}
	for skipFiller(); at < len(text)-1; skipFiller() {
		child := Value{Line: line}
		var key []byte
		if of == Map {
			key = text[at:endOfString(text, at)]
			at += len(key)
			skipFiller()
		}
		end, _, _ := scanValue(text, at)
		child.JSON, child.start = text[at:end:end], line
		if !visit(key, child) {
			return
		}
		at, line = end, line+newlines(child.JSON)
	}
}

// scanValue finds where the JSON value at text[at] ends, how many values it has
// with its fields and items, and how deeply it nests. On text that is not JSON
// it returns some end within the text.
func scanValue(text []byte, at int) (end, values, deepest int) {
	values = 1
	for depth := 0; at < len(text); at++ {
		// Most of an indented file is the space before its lines.
		for depth > 0 && at < len(text)-1 && text[at] == ' ' {
			at++
		}
		switch text[at] {
		case '"':
			at = endOfString(text, at) - 1
			if depth == 0 {
				return at + 1, values, deepest
			}
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth == 0 {
				return at, values, deepest
			}
			if text[at-1] != '{' && text[at-1] != '[' {
				values++ // The last has no comma.
			}
			depth--
			if depth == 0 {
				return at + 1, values, deepest
			}
		case ',':
			values++
			fallthrough
		case ' ', '\t', '\r', '\n':
			if depth == 0 {
				return at, values, deepest
			}
		}
	}
	return len(text), values, deepest
}

func endOfString(text []byte, at int) int {
	for at++; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}

func unquote(quoted []byte) string {
	var text string
	if bytes.IndexByte(quoted, '\\') >= 0 && json.Unmarshal(quoted, &text) == nil {
		return text
	}
	return string(quoted[1 : len(quoted)-1])
}
