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
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/openapi"
)

// maxParameterBytes holds for a parameter to which the spec gives no limit.
const maxParameterBytes = 1024

// checkParameters names every fault in a request's path, query and headers.
// It then rewrites the query in the one spelling that the generated code reads.
func checkParameters(r *http.Request, declared []openapi.Parameter) error {
	var faults input.Faults
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return input.Bad("", "the query cannot be read: %v", err)
	}
	plain, names := url.Values{}, []string{}
	for _, p := range declared {
		switch p.In {
		case "path":
			if err := checkPathValue(p, chi.URLParam(r, p.Name)); err != nil {
				return err
			}
		case "header":
			readParameter(p, r.Header.Values(p.Name), &faults)
		case "query":
			if p.Schema.Type == "array" {
				plain[p.Name] = readList(p, query[p.Name], &faults)
			} else if value := readParameter(p, query[p.Name], &faults); value != "" {
				plain.Set(p.Name, value)
			}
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
	r.URL.RawQuery = plain.Encode()
	return faults.Err()
}

func checkPathValue(p openapi.Parameter, escaped string) error {
	value, err := url.PathUnescape(escaped)
	switch {
	case p.Schema.Enum != nil && !slices.Contains(p.Schema.Enum, value):
		return problem(http.StatusNotFound, "%s", input.Unknown(p.Name, value, p.Schema.Enum))
	case err != nil || value == "" || checkText(value, maxParameterBytes) != nil:
		return app.ErrNotFound
	}
	return nil
}

func readParameter(p openapi.Parameter, values []string, faults *input.Faults) string {
	switch text := strings.TrimSpace(cmp.Or(values...)); {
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
	return ""
}

// readList takes a parameter that is repeated, has commas, or both.
func readList(p openapi.Parameter, values []string, faults *input.Faults) (items []string) {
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

func readScalar(p openapi.Parameter, text string) (string, error) {
	schema := p.Schema
	switch {
	case schema.Enum != nil:
		if nearest := input.Nearest(text, schema.Enum); strings.EqualFold(nearest, text) {
			return nearest, nil
		}
		return "", errors.New(input.Unknown(p.Name, text, schema.Enum))
	case schema.Format == "date-time":
		t, err := times.Parse(text)
		if err != nil && strings.Contains(text, " ") {
			err = fmt.Errorf("%w (in a query, + is written %%2B)", err)
		}
		return t.Format(time.RFC3339Nano), err
	case schema.Type == "boolean":
		truth, ok := map[string]string{"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}[strings.ToLower(text)]
		if !ok {
			return "", fmt.Errorf("want true or false, got %q", input.Clip(text))
		}
		return truth, nil
	case schema.Type == "integer":
		switch n, err := strconv.ParseInt(text, 10, 64); {
		case err != nil:
			return "", fmt.Errorf("want a whole number, got %q", input.Clip(text))
		case n < valueOr(schema.Minimum, n):
			return "", fmt.Errorf("must be at least %d", *schema.Minimum)
		case n > valueOr(schema.Maximum, n):
			return "", fmt.Errorf("more than the limit of %d", *schema.Maximum)
		}
	}
	return text, checkText(text, cmp.Or(schema.MaxLength, maxParameterBytes))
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
