package fix

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/kube/kubefile"
)

// This file edits what stands in brackets: JSON, and YAML's flow style.

// syntax yields the offset of each byte that is not white space, but only the
// last of a quoted string and the first of a comment.
func syntax(text []byte, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		previous := byte(',')
		for at := from; at < len(text); at++ {
			c := text[at]
			if strings.IndexByte(" \t\r\n", c) >= 0 {
				continue
			}
			if (c == '"' || c == '\'') && (strings.IndexByte("{[,:", previous) >= 0 || previous == '-' && text[at-1] == ' ') {
				at = closingQuote(text, at)
			} else if c == '#' && at > from && strings.IndexByte(" \t\n", text[at-1]) < 0 {
				continue
			}
			if !yield(at) {
				return
			}
			if c != '#' {
				previous = c
			}
			for c == '#' && at < len(text) && text[at] != '\n' {
				at++
			}
		}
	}
}

func closingQuote(text []byte, opening int) int {
	quote := text[opening]
	for at := opening + 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && bytes.HasPrefix(text[at:], []byte("''")):
			at++
		case text[at] == quote:
			return at
		}
	}
	return opening
}

// extent returns where an item of a flow list ends and, for a mapping, where
// its last value does.
func (doc *document) extent(item *yaml.Node) (end, lastValue int) {
	start, depth := doc.offset(item), 0
	if item.Kind == yaml.AliasNode {
		return start + len("*") + len(item.Value), start
	}
	for at := range syntax(doc.text, start) {
		switch doc.text[at] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return at + 1, lastValue
			}
		case ',', '#':
			continue
		}
		lastValue = at + 1
	}
	return len(doc.text), lastValue
}

// gapBefore returns the white space to put after a comma, so that what follows
// lines up with what is at the offset.
func (doc *document) gapBefore(at int) string {
	before := bytes.TrimRight(doc.text[:at], " \t")
	if bytes.HasSuffix(before, []byte("\n")) {
		return doc.newline + string(doc.text[len(before):at])
	}
	return " "
}

func (doc *document) editFlowList(list listChange) ([]edit, error) {
	items := list.node.Content
	starts, ends := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		starts[i] = doc.offset(item)
		ends[i], _ = doc.extent(item)
		if i > 0 && starts[i] < ends[i-1] || ends[i] > len(doc.text) {
			return nil, errLayout
		}
	}
	gap := doc.gapBefore(starts[0])
	whole := edit{start: starts[0], end: ends[len(ends)-1]}
	var out, lastComma []byte
	for n, r := range list.is {
		remark := lineRemark.FindSubmatch(doc.text[whole.end:])
		switch {
		case n == 0:
		case list.is[n-1].origin == len(items)-1 && remark != nil && gap != " ":
			// The comment on the last item stays with it.
			out, lastComma, whole.end = slices.Concat(out, []byte(","), remark[2], []byte(gap)), remark[1], whole.end+len(remark[0])
		case r.origin > 0:
			out = append(out, doc.text[ends[r.origin-1]:starts[r.origin]]...)
		default:
			out = append(out, ","+gap...)
		}
		if r.origin == added {
			out = append(out, doc.flowValue(r.value(), gap)...)
			continue
		}
		from := starts[r.origin]
		if gained := list.gained(r); len(gained) > 0 {
			e := doc.appendFlowFields(items[r.origin], gained)
			if e.start < from || e.start > ends[r.origin] {
				return nil, errLayout
			}
			out, from = append(append(out, doc.text[from:e.start]...), e.text...), e.start
		}
		out = append(out, doc.text[from:ends[r.origin]]...)
	}
	whole.text = string(out) + string(lastComma)
	if len(comments(out)) < len(comments(doc.text[whole.start:whole.end])) {
		return nil, errComment
	}
	return []edit{whole}, nil
}

// lineRemark matches the rest of an item's line: any comma, then a comment.
var lineRemark = regexp.MustCompile(`^(,?)([ \t]+#[^\r\n]*)`)

// comments returns the offset of each comment.
func comments(text []byte) (offsets []int) {
	for at := range syntax(text, 0) {
		if text[at] == '#' {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

func (doc *document) appendFlowFields(mapping *yaml.Node, fields object) edit {
	_, at := doc.extent(mapping)
	if len(mapping.Content) == 0 {
		return edit{at, at, doc.flowFields(fields, " ")}
	}
	gap := doc.gapBefore(doc.offset(mapping.Content[0]))
	return edit{at, at, "," + gap + doc.flowFields(fields, gap)}
}

// flowFields writes fields with no braces around them.
func (doc *document) flowFields(fields object, gap string) string {
	var parts []string
	for _, f := range fields {
		parts = append(parts, doc.flowValue(kubefile.Of(mustJSON(f.key)), gap)+": "+doc.flowValue(kubefile.Of(f.value), gap))
	}
	return strings.Join(parts, ","+gap)
}

// flowValue writes a value in the document's language. JSON goes over several
// lines if the gap starts one, indented as the document's second line is.
func (doc *document) flowValue(v kubefile.Value, gap string) string {
	margin, severalLines := strings.CutPrefix(gap, doc.newline)
	var out bytes.Buffer
	switch {
	case !doc.isJSON:
		return flowText(v)
	case severalLines && json.Indent(&out, v.JSON, margin, strings.TrimPrefix(doc.gapBefore(doc.offset(doc.root.Content[0])), doc.newline)) == nil:
		return strings.ReplaceAll(out.String(), "\n", doc.newline)
	}
	return string(v.JSON)
}

// flowText writes a value as YAML on one line.
func flowText(v kubefile.Value) string {
	var parts []string
	switch v.Type() {
	case kubefile.String:
		return scalarText(v.Text())
	case kubefile.List:
		for _, item := range v.Items() {
			parts = append(parts, flowText(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case kubefile.Map:
		for key, value := range v.Fields() {
			parts = append(parts, scalarText(key)+": "+flowText(value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(v.JSON)
}

var plainWord = regexp.MustCompile(`^([a-zA-Z][\w./-]*|\d+x[x\d]+)$`)

// scalarText quotes a string unless every YAML reader takes it for one as it is.
func scalarText(text string) string {
	typed := slices.Contains(strings.Fields("true false yes no on off y n null"), strings.ToLower(text)) || strings.HasPrefix(text, "0x")
	if plainWord.MatchString(text) && !typed {
		return text
	}
	return strconv.Quote(text)
}
