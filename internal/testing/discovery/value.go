package discovery

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checker gathers the ways in which values differ from their schemas.
type checker struct {
	doc         *document
	quotedNanos bool
	errs        []error
}

func (c *checker) fail(path, format string, args ...any) {
	c.errs = append(c.errs, fmt.Errorf("%s: %s", path, fmt.Sprintf(format, args...)))
}

func (c *checker) resolve(s *schema) *schema {
	if s != nil && s.Ref != "" {
		return c.doc.Schemas[s.Ref]
	}
	return s
}

// field returns the schema of an object's field, or nil if it has none.
func (s *schema) field(name string) *schema {
	if known := s.Properties[name]; known != nil {
		return known
	}
	return s.AdditionalProperties
}

func (c *checker) body(path string, s *schema, data []byte) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if !json.Valid(data) || decoder.Decode(&value) != nil {
		c.fail(path, "not JSON")
		return
	}
	c.value(path, s, value)
}

func (c *checker) value(path string, s *schema, value any) {
	if s = c.resolve(s); s.Type == "any" {
		return
	}
	var fits bool
	switch v := value.(type) {
	case map[string]any:
		if fits = s.Type == "object"; fits {
			c.object(path, s, v)
		}
	case []any:
		if fits = s.Type == "array"; fits {
			for i, item := range v {
				c.value(fmt.Sprintf("%s[%d]", path, i), s.Items, item)
			}
		}
	case string:
		if fits = s.Type == "string" || c.quotedNanos && strings.HasSuffix(path, ".nanos"); fits {
			c.scalar(path, s, v)
		}
	case json.Number:
		if fits = s.Type == "number" || s.Type == "integer"; fits {
			c.scalar(path, s, v.String())
		}
	case bool:
		fits = s.Type == "boolean"
	}
	if !fits {
		c.fail(path, "want a JSON %s, got %#v", s.Type, value)
	}
}

func (c *checker) object(path string, s *schema, object map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if field := s.field(name); field != nil {
			c.value(path+"."+name, field, object[name])
		} else {
			c.fail(path+"."+name, "unknown field")
		}
	}
}

func (c *checker) parameter(path string, s *schema, text string) {
	if s.Pattern != "" && !whole(s.Pattern).MatchString(text) {
		c.fail(path, "%q does not match %s", text, s.Pattern)
	}
	if _, err := strconv.ParseBool(text); s.Type == "boolean" && err != nil {
		c.fail(path, "%q is not a boolean", text)
	}
	c.scalar(path, s, text)
}

var duration = regexp.MustCompile(`^-?\d+(\.\d{1,9})?s$`)

func (c *checker) scalar(path string, s *schema, text string) {
	if s.Enum != nil && !slices.Contains(s.Enum, text) {
		c.fail(path, "%q is not in the enum", text)
	}
	var err error
	switch s.Format {
	case "int32":
		_, err = strconv.ParseInt(text, 10, 32)
	case "int64":
		_, err = strconv.ParseInt(text, 10, 64)
	case "uint32":
		_, err = strconv.ParseUint(text, 10, 32)
	case "uint64":
		_, err = strconv.ParseUint(text, 10, 64)
	case "google-datetime":
		_, err = time.Parse(time.RFC3339, text)
	}
	if err != nil || s.Format == "google-duration" && !duration.MatchString(text) {
		c.fail(path, "%q is not of the format %s", text, s.Format)
	}
}

// mask checks a list of field selections, such as "a/b,c(d,e)", and returns
// what follows it.
func (c *checker) mask(s *schema, text string) (rest string) {
	for more := true; more; text, more = strings.CutPrefix(text, ",") {
		end := strings.IndexAny(text+",", ",()")
		selected := c.selection(s, text[:end])
		var nested, closed bool
		if text, nested = strings.CutPrefix(text[end:], "("); nested {
			if text, closed = strings.CutPrefix(c.mask(selected, text), ")"); !closed {
				c.fail("query.fields", "a bracket is not closed")
			}
		}
	}
	return text
}

// selection follows a path such as "a/b". It returns nil where nothing more
// can be checked.
func (c *checker) selection(s *schema, path string) *schema {
	for name := range strings.SplitSeq(strings.TrimSpace(path), "/") {
		if s = c.resolve(s); s != nil && s.Items != nil {
			s = c.resolve(s.Items)
		}
		if s == nil {
			return nil
		}
		if s = s.field(name); s == nil && name != "*" {
			c.fail("query.fields", "the reply has no field %q", name)
		}
	}
	return s
}
