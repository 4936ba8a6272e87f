package kubefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/internal/yamldoc"
)

// reader turns the text of one file into objects.
type reader struct {
	yamldoc.Reader
	in       *Input
	file     string
	problems int
}

// piece is part of a file's text, with the line and the offset of its start.
type piece struct {
	text         []byte
	line, offset int
}

func (p piece) source() Source { return Source{Start: p.offset, End: p.offset + len(p.text)} }

func (r *reader) report(err *yamldoc.Error) {
	if err == nil || r.problems >= MaxProblems {
		return
	}
	r.problems++
	if r.problems == MaxProblems {
		err.Message += fmt.Sprintf("; that makes %d problems, so the rest of the file was not read", MaxProblems)
	}
	r.in.Problems = append(r.in.Problems, Problem{File: r.file, Line: err.Line, Message: err.Message})
}

func (r *reader) gaveUp() bool { return r.problems >= MaxProblems || r.Full() != nil }

// documents cuts the text at each "---" before it parses any, so that one
// broken document does not hide those after it.
func (r *reader) documents(text []byte) {
	start, at, first, number := 0, 0, 1, 1
	inDirectives := false
	for line := range bytes.Lines(text) {
		if isMarker(line, "---") {
			if !inDirectives {
				r.document(piece{text[start:at], first, start})
				start, first = at, number
			}
			inDirectives = false
		} else if bytes.HasPrefix(line, []byte("%YAML")) {
			r.document(piece{text[start:at], first, start})
			start, first, inDirectives = at, number, true
		}
		at, number = at+len(line), number+1
	}
	r.document(piece{text[start:], first, start})
}

// isMarker reports whether the line starts with marker as a word of its own.
func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || strings.IndexByte(" \t\r\n", rest[0]) >= 0)
}

func (r *reader) document(p piece) {
	body := p.after(len(p.text) - len(bytes.TrimPrefix(p.text, []byte("---")))).trimmed()
	switch {
	case len(body.text) == 0 || r.gaveUp():
	case body.text[0] != '{' && body.text[0] != '[':
		r.report(r.yaml(p))
	case len(body.text) > r.Bytes || startsAsJSON(body.text):
		r.json(body)
	default:
		// YAML's flow style, or broken JSON, whose own parser says best what is wrong.
		if err := r.yaml(p); err != nil && bytes.HasPrefix(bytes.TrimLeft(body.text, "[{ \t\r\n"), []byte(`"`)) {
			r.json(body)
		} else {
			r.report(err)
		}
	}
}

// startsAsJSON reports whether a text opens with a whole JSON value and does
// not go on with a YAML comment or end marker.
func startsAsJSON(text []byte) bool {
	end, _, _ := scanValue(text, 0)
	rest := bytes.TrimSpace(text[end:])
	return json.Valid(text[:end]) && (len(rest) == 0 || rest[0] != '#' && rest[0] != '.')
}

// json reads values that follow each other. After a broken one it goes on at
// the next line that opens a map, as each record of JSON lines does.
func (r *reader) json(p piece) {
	for ; len(p.text) > 0 && !r.gaveUp(); p = p.trimmed() {
		end, values, depth := scanValue(p.text, 0)
		text := p.text[:max(end, 1)]
		overLimit := cmp.Or(r.CheckDepth(p.line, depth), r.Count(p.line, values))
		switch {
		case overLimit != nil:
			r.report(overLimit)
		case json.Valid(text):
			r.objects(Value{JSON: text, Line: p.line, start: p.line}, Object{Source: p.upTo(end).source()})
		default:
			if end = bytes.Index(p.text, []byte("\n{")); end < 0 {
				end = len(p.text)
			}
			r.report(jsonError(p.upTo(end)))
		}
		p = p.after(end)
	}
}

func jsonError(p piece) *yamldoc.Error {
	err := json.Unmarshal(p.text, new(struct{}))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		p = p.after(max(int(syntax.Offset)-1, 0))
	}
	return yamldoc.ErrorAt(p.line, "not valid JSON: %v", err)
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }

func (p piece) upTo(n int) piece { return piece{p.text[:n], p.line, p.offset} }

func (p piece) after(n int) piece {
	return piece{p.text[n:], p.line + newlines(p.text[:n]), p.offset + n}
}

func (p piece) trimmed() piece {
	return p.after(len(p.text) - len(bytes.TrimLeft(p.text, " \t\r\n"+textfile.Mark)))
}

// objects adds the object that v is, or those that it lists. The items of a
// typed List, as the API server sends it, take their type from the list.
func (r *reader) objects(v Value, list Object) {
	switch v.Type() {
	case Missing, Null:
	case List:
		above := slices.Clip(list.Source.Items)
		for i, item := range v.Items() {
			if r.gaveUp() {
				return
			}
			list.Source.Items = append(above, i) //nolint:gocritic // Clipped, so each item gets a copy.
			r.objects(item, list)
		}
	case Map:
		o, items := r.header(v)
		o.Source = list.Source
		if o.Kind == "" && list.Kind != "List" && list.Kind != "" {
			o.APIVersion, o.Kind = list.APIVersion, strings.TrimSuffix(list.Kind, "List")
		}
		switch {
		case strings.HasSuffix(o.Kind, "List") && (items.Type() == List || items.Type() == Null):
			r.objects(items, o)
		case len(r.in.Objects) == MaxObjects:
			r.report(yamldoc.ErrorAt(v.Line, "the input has more than the limit of %d objects; the rest was not read", MaxObjects))
			r.problems = MaxProblems
		default:
			r.in.Objects = append(r.in.Objects, o)
		}
	case Bool, Number, String:
		r.report(yamldoc.ErrorAt(v.Line, "want an object with fields, got %s", input.Clip(string(v.JSON))))
	}
}

func (r *reader) header(v Value) (o Object, items Value) {
	o = Object{Value: v, File: r.file}
	for key, field := range v.Fields() {
		switch key {
		case "apiVersion":
			o.APIVersion = field.Text()
		case "kind":
			o.Kind = field.Text()
		case "metadata":
			o.Namespace, o.Name = field.Get("namespace").Text(), field.Get("name").Text()
		case "items":
			items = field
		}
	}
	return o, items
}
