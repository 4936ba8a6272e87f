package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"k8s.io/utils/ptr"

	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

// maxParameterBytes holds for a parameter to which the spec gives no limit.
const maxParameterBytes = 1024

// readParameters returns the values in a request's path, query and headers, or names every fault in them.
func readParameters(r *http.Request, declared []apispec.Parameter) (map[string]any, error) {
	var faults input.Faults
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, input.Bad("", "the query cannot be read: %v", err)
	}
	params, names := map[string]any{}, []string{}
	for _, p := range declared {
		switch p.In {
		case "path":
			if params[p.Name], err = readPathValue(p, r); err != nil {
				return nil, err
			}
		case "header":
			lines := r.Header.Values(p.Name)
			if p.Name == "Prefer" { // It is a list, which may come as several lines.
				lines = []string{strings.Join(lines, ",")}
			}
			params[p.Name] = readParameter(p, lines, &faults)
		case "query":
			params[p.Name] = readParameter(p, query[p.Name], &faults)
			names = append(names, p.Name)
			delete(query, p.Name)
		}
	}
	// A misspelled filter that was ignored would return more than was asked for.
	unknown := slices.Sorted(maps.Keys(query))
	for _, name := range unknown[:min(len(unknown), 20)] {
		if len(names) == 0 {
			faults.Add(input.Clip(name), "unknown parameter; this route has none")
		} else {
			faults.Add(input.Clip(name), "%s", input.Unknown("parameter", name, names))
		}
	}
	return params, faults.Err()
}

func readPathValue(p apispec.Parameter, r *http.Request) (value string, err error) {
	value = chi.URLParam(r, p.Name)
	if r.URL.RawPath != "" { // The router then matched the path with its escapes.
		value, err = url.PathUnescape(value)
	}
	switch {
	case p.Rules.Enum != nil && !slices.Contains(p.Rules.Enum, value):
		return "", problem(http.StatusNotFound, "%s", input.Unknown(p.Name, value, p.Rules.Enum))
	case err != nil || value == "" || checkText(value, maxParameterBytes) != nil:
		return "", app.ErrNotFound
	}
	return value, nil
}

func readParameter(p apispec.Parameter, values []string, faults *input.Faults) any {
	switch text := strings.TrimSpace(cmp.Or(values...)); {
	case p.Rules.Type == "array":
		return readList(p, values, faults)
	case len(values) > 1:
		faults.Add(p.Name, "given %d times; give it once", len(values))
	case text == "" && p.Required:
		faults.Add(p.Name, "this parameter is required")
	case text != "":
		value, err := readScalar(p, text)
		if err != nil {
			faults.Add(p.Name, "%v", err)
		}
		return value
	}
	return nil
}

// readList takes a parameter that is repeated, has commas, or both.
func readList(p apispec.Parameter, values []string, faults *input.Faults) (items []string) {
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if err := checkText(item, maxParameterBytes); err != nil {
			faults.Add(p.Name, "%v", err)
			return nil
		}
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func readScalar(p apispec.Parameter, text string) (any, error) {
	switch schema := p.Rules; {
	case schema.Enum != nil:
		if nearest := input.Nearest(text, schema.Enum); strings.EqualFold(nearest, text) {
			return nearest, nil
		}
		return nil, errors.New(input.Unknown(p.Name, text, schema.Enum))
	case schema.Format == "date-time":
		t, err := times.Parse(text)
		if err != nil && strings.Contains(text, " ") {
			err = fmt.Errorf("%w (in a query, + is written %%2B)", err)
		}
		return t, err
	case schema.Type == "boolean":
		truth, ok := map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}[strings.ToLower(text)]
		if !ok {
			return nil, fmt.Errorf("want true or false, got %q", input.Clip(text))
		}
		return truth, nil
	case schema.Type == "integer":
		switch n, err := strconv.ParseInt(text, 10, 64); {
		case err != nil:
			return nil, fmt.Errorf("want a whole number, got %q", input.Clip(text))
		case n < ptr.Deref(schema.Minimum, n):
			return nil, fmt.Errorf("must be at least %d", *schema.Minimum)
		case n > ptr.Deref(schema.Maximum, n):
			return nil, fmt.Errorf("more than the limit of %d", *schema.Maximum)
		default:
			return n, checkText(text, maxParameterBytes)
		}
	}
	return text, checkText(text, cmp.Or(p.Rules.MaxLength, maxParameterBytes))
}

// checkText keeps out what a database cannot hold as text.
func checkText(text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("longer than the limit of %d bytes", limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("want UTF-8 text without control characters")
	}
	return nil
}
