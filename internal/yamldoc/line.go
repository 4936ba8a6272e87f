package yamldoc

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/textfile"
)

// Lines finds where a document has the fields that faults name.
type Lines struct{ root *yaml.Node }

// LinesOf reads a list's document as Decode does. One that cannot be read has no lines.
func LinesOf(data []byte, list List) Lines {
	r, lines := Reader{Limits: RequestLimits}, Lines{new(yaml.Node)}
	if text, _, err := textfile.Decode(data); err == nil && len(data) <= r.Bytes {
		if documents, _ := r.Read(asYAML(text), 1); len(documents) > 0 {
			lines.root = asOne(documents, list.ListField())[0].root
		}
	}
	return lines
}

// Of returns the line of a path, such as "jobs[1].shape". For a field that is not
// written, it returns that of the nearest one around it, or else 0.
func (l Lines) Of(path string) (line int, written bool) {
	n := l.root
	for step := range strings.SplitSeq(strings.ReplaceAll(path, "[", ".["), ".") {
		start, value := child(target(n), step)
		if value == nil {
			return line, false
		}
		n, line = value, start.Line
	}
	return line, true
}

// child returns the field of a name, or the item "[i]", with the node that begins it.
func child(n *yaml.Node, step string) (start, value *yaml.Node) {
	if index, isItem := strings.CutPrefix(step, "["); isItem {
		if i, err := strconv.ParseUint(strings.TrimSuffix(index, "]"), 10, 31); err == nil && int(i) < len(items(n)) {
			return items(n)[i], items(n)[i]
		}
	} else if n.Kind == yaml.MappingNode {
		for key, value := range pairs(merged(n)) {
			if strings.EqualFold(strings.TrimSpace(keyText(key)), step) {
				return key, value
			}
		}
	}
	return nil, nil
}
