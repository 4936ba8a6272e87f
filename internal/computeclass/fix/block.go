package fix

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/kube/kubefile"
)

// This file edits a list in YAML's block style, a line at a time.

// span is an item's lines, from its dash to the one after its last value.
type span struct{ first, end int }

func isContent(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// spans finds the items of a block list, and the column of their dashes.
func (doc *document) spans(list *yaml.Node) (spans []span, dash int) {
	dash = list.Column - 1
	for _, item := range list.Content {
		s := span{first: item.Line}
		for s.first > list.Line && (!isContent(doc.line(s.first)) || indentOf(doc.line(s.first)) != dash) {
			s.first--
		}
		s.end = s.first + 1
		for number := s.end; number < len(doc.lines); number++ {
			if line := doc.line(number); isContent(line) && indentOf(line) <= dash {
				break
			} else if isContent(line) {
				s.end = number + 1
			}
		}
		spans = append(spans, s)
	}
	return spans, dash
}

func (doc *document) editBlockList(list listChange) []edit {
	spans, dash := doc.spans(list.node)
	var edits []edit
	// next is the first item of the text that the new list has not yet passed.
	next := 0
	for _, r := range list.is {
		if r.origin == added {
			// In the place of a rule that goes, and otherwise after the one before.
			line := spans[max(next-1, 0)].end
			if next < len(spans) && !list.kept[next] {
				line = spans[next].end
				next++
			} else if next == 0 {
				line = spans[0].first
			}
			edits = append(edits, doc.insertLines(line, itemLines(r.object, list.node.Content[0], dash)))
			continue
		}
		next = r.origin + 1
		item, gained := list.node.Content[r.origin], list.gained(r)
		switch {
		case len(gained) == 0:
		case isFlow(item):
			edits = append(edits, doc.appendFlowFields(item, gained))
		default:
			edits = append(edits, doc.insertLines(spans[r.origin].end, indented(blockLines(gained.value()), item.Column-1)))
		}
	}
	for i, s := range spans {
		if !list.kept[i] {
			edits = append(edits, doc.removeLines(s, dash))
		}
	}
	return edits
}

// insertLines puts lines in front of a line, or at the end of the text.
func (doc *document) insertLines(before int, lines []string) edit {
	at, text := doc.lineStart(before), strings.Join(lines, doc.newline)+doc.newline
	return edit{at, at, text}
}

// removeLines removes an item but keeps its comments, each on a line of its own.
func (doc *document) removeLines(s span, dash int) edit {
	var left strings.Builder
	for number := s.first; number < s.end; number++ {
		line := doc.line(number)
		if !isContent(line) {
			left.WriteString(line)
		} else if at := comments([]byte(line)); len(at) > 0 {
			left.WriteString(strings.Repeat(" ", dash) + strings.TrimRight(line[at[0]:], "\r\n") + doc.newline)
		}
	}
	return edit{doc.lineStart(s.first), doc.lineStart(s.end), left.String()}
}

// itemLines writes a rule in the style of the list's first.
func itemLines(o object, like *yaml.Node, dash int) []string {
	if isFlow(like) {
		return indented([]string{"- " + flowText(o.value())}, dash)
	}
	lines := indented(blockLines(o.value()), max(like.Column-1, dash+2))
	lines[0] = lines[0][:dash] + "-" + lines[0][dash+1:]
	return lines
}

// blockLines writes an object's fields, with each list on one line.
func blockLines(v kubefile.Value) []string {
	var lines []string
	for key, value := range v.Fields() {
		if below := blockLines(value); len(below) > 0 {
			lines = slices.Concat(lines, []string{scalarText(key) + ":"}, indented(below, 2))
		} else {
			lines = append(lines, scalarText(key)+": "+flowText(value))
		}
	}
	return lines
}

func indented(lines []string, by int) []string {
	for i := range lines {
		lines[i] = strings.Repeat(" ", by) + lines[i]
	}
	return lines
}
