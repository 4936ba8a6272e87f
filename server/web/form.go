package web

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/samber/lo"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

// form is what someone typed, with what is wrong with it.
type form struct {
	values url.Values
	// faults have the names of fields as their paths.
	faults input.Faults
	// loggedOut is set when the session had ended by the time that the form was sent.
	loggedOut bool
}

// field describes one control. Without a kind or choices, it is a line of text.
type field struct {
	name, label, hint, placeholder string
	kind                           fieldKind
	choices                        []choice
	// suggestions is the id of a datalist.
	suggestions string
}

type fieldKind int

const (
	// listField holds words, with commas or spaces between them.
	listField fieldKind = iota + 1
	dateField
	documentField
	checkField
	checksField
)

type choice struct{ value, label string }

// anyOf offers some values, after the choice of no filter.
func anyOf[T ~string](values []T, label func(T) string) []choice {
	choices := []choice{{"", "Any"}}
	for _, value := range values {
		choices = append(choices, choice{string(value), label(value)})
	}
	return choices
}

func asItIs[T ~string](value T) string { return string(value) }

func (f *form) get(name string) string { return strings.TrimSpace(f.values.Get(name)) }

// document returns a text area as it was typed. Browsers send every line end as CRLF.
func (f *form) document(name string) string {
	return strings.ReplaceAll(f.values.Get(name), "\r\n", "\n")
}

// lines counts those of a text area.
func (f *form) lines(name string) int { return strings.Count(f.values.Get(name), "\n") + 1 }

// numbersTo writes one number to a line.
func numbersTo(last int) string {
	return strings.Join(lo.Times(last, func(i int) string { return strconv.Itoa(i + 1) }), "\n")
}

// days reads the fields since and until, as whole days in UTC.
func (f *form) days() (since, until *time.Time) {
	day := func(name string, offset time.Duration) *time.Time {
		if f.get(name) == "" {
			return nil
		}
		t, err := time.Parse(time.DateOnly, f.get(name))
		if err != nil {
			f.faults.Add(name, "want a date, such as 2027-03-01")
			return nil
		}
		return new(t.Add(offset))
	}
	if since, until = day("since", 0), day("until", times.Day); since != nil && until != nil && !since.Before(*until) {
		f.faults.Add("until", "this is before the first day, %s", f.get("since"))
	}
	return since, until
}

// keep takes the faults out of an error, to be shown with the form, and returns any other.
func (f *form) keep(err error) error {
	if faults, ok := errors.AsType[input.Faults](err); ok {
		f.faults.Merge(lo.Map(faults, func(fault input.Fault, _ int) input.Fault {
			return input.Fault{Path: fault.Path, Message: fault.Plainly()}
		}))
		return nil
	}
	return err
}

func (f *form) faultsAt(name string) input.Faults {
	return slices.DeleteFunc(slices.Clone(f.faults), func(fault input.Fault) bool { return fault.Path != name })
}

// touches reports whether any of some fields has a value or a fault.
func (f *form) touches(fields []field) bool {
	return slices.ContainsFunc(fields, func(d field) bool { return f.get(d.name) != "" || len(f.faultsAt(d.name)) > 0 })
}

// with returns the address of this page with one value changed.
func (f *form) with(name, value string) string {
	values := maps.Clone(f.values)
	values.Set(name, value)
	maps.DeleteFunc(values, func(name string, _ []string) bool { return values.Get(name) == "" })
	return "?" + values.Encode()
}

func (d field) id() string { return "field-" + strings.ReplaceAll(d.name, ".", "-") }

// attributes tie a control to its label, hint and faults.
func (f *form) attributes(d field) templ.Attributes {
	attributes := templ.Attributes{"id": d.id(), "name": d.name, "aria-describedby": d.id() + "-notes"}
	if len(f.faultsAt(d.name)) > 0 {
		attributes["aria-invalid"] = "true"
	}
	if d.placeholder != "" {
		attributes["placeholder"] = d.placeholder
	}
	if d.suggestions != "" {
		attributes["list"] = d.suggestions
	}
	return attributes
}

func fieldNamed(fields []field, name string) (field, bool) {
	if i := slices.IndexFunc(fields, func(d field) bool { return d.name == name }); i >= 0 {
		return fields[i], true
	}
	return field{}, false
}
