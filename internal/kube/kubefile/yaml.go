package kubefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/yamldoc"
)

func (r *reader) yaml(p piece) *lineError {
	if len(p.text) > MaxYAMLBytes {
		return r.longList(p)
	}
	values, err := r.parseYAML(p)
	for _, v := range values {
		r.objects(v, p.outside())
	}
	return err
}

func (r *reader) parseYAML(p piece) ([]Value, *lineError) {
	if len(p.text) > MaxYAMLBytes {
		return nil, errorAt(p.line, "the YAML object is larger than the limit of %d MiB", MaxYAMLBytes>>20)
	}
	var values []Value
	for decoder := yaml.NewDecoder(bytes.NewReader(forParser(p.text))); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, yamlError(p, err)
		}
		root := document.Content[0]
		t := translator{out: r.scratch[:0], line: root.Line, budget: &r.aliasBudget}
		if err := t.value(root, 0); err != nil {
			err.line += p.line - 1
			return nil, err
		}
		line := root.Line + p.line - 1
		r.scratch = t.out
		values = append(values, Value{JSON: bytes.Clone(t.out), Line: line, start: line})
	}
}

// forParser drops the byte-order marks that joining files leaves inside one.
func forParser(text []byte) []byte {
	if mark := []byte("\n" + byteOrderMark); bytes.Contains(text, mark) {
		return bytes.ReplaceAll(text, mark, []byte("\n"))
	}
	return text
}

func yamlError(p piece, err error) *lineError {
	line, message := p.line, strings.TrimPrefix(err.Error(), "yaml: ")
	if where, rest, ok := strings.Cut(message, ": "); ok {
		if n, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
			line, message = p.line+n-1, rest
		}
	}
	if bytes.Contains(p.text, []byte("{{")) {
		message += "; if this is a template, render it first, as with helm template"
	} else if at, advice := yamldoc.Slip(p.text); at > 0 {
		message += fmt.Sprintf("; line %d %s", p.line+at-1, advice)
	}
	return errorAt(line, "not valid YAML: %s", message)
}

// longList reads a List, or a bare sequence, one item at a time: the parser's
// tree of a whole one would take thirty times the memory of its text.
func (r *reader) longList(p piece) *lineError {
	items, rest := cutItems(p)
	values, err := r.parseYAML(rest)
	if err != nil {
		return err
	}
	var list Object
	if len(values) > 0 && values[0].Exists() {
		if list, _ = r.header(values[0]); !strings.HasSuffix(list.Kind, "List") {
			_, err := r.parseYAML(p)
			return err
		}
	}
	for _, item := range items {
		if r.gaveUp() {
			break
		}
		values, err := r.parseYAML(item)
		r.report(err)
		list.Source = item.outside().Source
		for _, v := range values {
			r.objects(v, list)
		}
	}
	return nil
}

// cutItems takes the entries of the block sequence that is the document, or
// that stands under its "items" key, and returns them and what is left.
func cutItems(p piece) (items []piece, rest piece) {
	at, number, from, to, indent := 0, p.line, 0, 0, -1
	awaited := true
	for line := range bytes.Lines(p.text) {
		content := bytes.TrimLeft(line, " ")
		depth := len(line) - len(content)
		blank := len(bytes.TrimSpace(content)) == 0 || content[0] == '#' || isMarker(line, "---")
		switch {
		case isMarker(content, "-") && (depth == indent || indent < 0 && awaited):
			if indent < 0 {
				from, indent = at, depth
			}
			items = append(items, piece{p.text[at:at], number, p.offset + at})
		case blank:
		case indent < 0:
			awaited = isMarker(line, "items:")
		case depth <= indent:
			return items, piece{slices.Concat(p.text[:from], p.text[to:]), p.line, p.offset}
		}
		if at, number = at+len(line), number+1; indent >= 0 {
			last := &items[len(items)-1]
			last.text, to = last.text[:len(last.text)+len(line)], at
		}
	}
	return items, piece{slices.Concat(p.text[:from], p.text[to:]), p.line, p.offset}
}
