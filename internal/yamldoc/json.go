package yamldoc

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/input"
)

// JSON returns the document as kubectl would send it, but with each key and
// item as many lines down as it is in the file, and with repeated keys kept.
func (d Document) JSON() ([]byte, *Error) {
	w := jsonWriter{line: d.root.Line}
	w.value(d.root)
	if w.unfit != nil {
		return nil, ErrorAt(d.linesBefore+w.unfit.Line, "%q is not a number that JSON can hold; put it in quotes", input.Clip(w.unfit.Value))
	}
	return w.out, nil
}

type jsonWriter struct {
	out  []byte
	line int
	// unfit is the first value that JSON has no form for.
	unfit *yaml.Node
}

// moveTo only goes down, so what an alias brings stays on the alias's line.
func (w *jsonWriter) moveTo(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

func (w *jsonWriter) comma() {
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.out = append(w.out, ',')
	}
}

func (w *jsonWriter) value(n *yaml.Node) {
	w.moveTo(n)
	switch n = target(n); n.Kind {
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for _, item := range n.Content {
			w.comma()
			w.value(item)
		}
		w.out = append(w.out, ']')
	case yaml.MappingNode:
		w.out = append(w.out, '{')
		for key, value := range pairs(merged(n)) {
			w.comma()
			w.key(key)
			w.value(value)
		}
		w.out = append(w.out, '}')
	default:
		w.scalar(n)
	}
}

// key is typed as a value is, and then made text: kubectl reads "on:" as "true".
func (w *jsonWriter) key(n *yaml.Node) {
	w.moveTo(n)
	start := len(w.out)
	if target(n).Kind == yaml.ScalarNode {
		w.scalar(target(n))
	} else {
		w.out = appendString(w.out, Placeholder)
	}
	if written := w.out[start:]; !bytes.HasPrefix(written, []byte(`"`)) {
		w.out = appendString(w.out[:start], string(written))
	}
	w.out = append(w.out, ':')
}

// scalar types a value as kubectl does, by YAML 1.1: a bare yes or off is a
// boolean, and a date is text.
func (w *jsonWriter) scalar(n *yaml.Node) {
	truth, isTruth := truths[n.Value]
	switch {
	case isNull(n):
		w.out = append(w.out, "null"...)
	case isTruth && (n.Style == 0 || n.Tag == "!!bool"):
		w.out = strconv.AppendBool(w.out, truth)
	case n.Tag == "!!int" && isDecimal(n.Value):
		w.out = append(w.out, n.Value...)
	case n.Tag == "!!int" || n.Tag == "!!float":
		var number any
		decodeErr := n.Decode(&number)
		text, encodeErr := json.Marshal(number)
		if w.unfit == nil && (decodeErr != nil || encodeErr != nil) {
			w.unfit = n
		}
		w.out = append(w.out, text...)
	default:
		w.out = appendString(w.out, n.Value)
	}
}

// isDecimal finds the usual number, which is JSON as it stands. A leading 0 means octal.
func isDecimal(text string) bool {
	return text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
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
