// Package input names everything that is wrong with what someone gave, all at once.
package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Fault is one thing wrong with an input.
type Fault struct {
	// Path names the field, as in "shape.nodes" or "locations[1]". It is
	// empty when the fault is with the document as a whole.
	Path    string `json:"path"`
	Message string `json:"message"`
	// Plain stands in for a Message that names fields or flags, where there are
	// none to see, as in a form.
	Plain string `json:"-"`
}

// Plainly returns the message for someone who sees no names of fields.
func (f Fault) Plainly() string { return cmp.Or(f.Plain, f.Message) }

func (f Fault) String() string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

// Faults is the error for bad input: exit status 2, or HTTP 400.
type Faults []Fault //nolint:errname // It is a list first, and an error only when not empty.

// Bad returns an error made of one fault.
func Bad(path, format string, args ...any) Faults {
	return Faults{{Path: path, Message: fmt.Sprintf(format, args...)}}
}

// Add appends a fault, and returns it so that it can be given plain words.
func (fs *Faults) Add(path, format string, args ...any) *Fault {
	*fs = append(*fs, Bad(path, format, args...)...)
	return &(*fs)[len(*fs)-1]
}

// Merge appends the faults of a later check, except on a field that already
// has one: a value that could not be read is not also "missing".
func (fs *Faults) Merge(later Faults) {
	earlier := *fs
	for _, f := range later {
		if !slices.ContainsFunc(earlier, func(e Fault) bool { return e.Path == f.Path }) {
			*fs = append(*fs, f)
		}
	}
}

// Unreadable reports whether the document failed as a whole, so that checking
// its fields would only add noise.
func (fs Faults) Unreadable() bool {
	return len(fs) > 0 && fs[0].Path == ""
}

// Err returns the faults as an error, or nil when there are none.
func (fs Faults) Err() error {
	if len(fs) == 0 {
		return nil
	}
	return fs
}

func (fs Faults) Error() string {
	if len(fs) == 1 {
		return fs[0].String()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%d faults:", len(fs))
	for _, f := range fs {
		b.WriteString("\n  " + f.String())
	}
	return b.String()
}

// Nearest returns the candidate that is fewest edits from word, ignoring
// letter case. The earlier candidate wins a tie.
func Nearest(word string, candidates []string) string {
	word = Clip(word)
	var nearest string
	least := -1
	for _, c := range candidates {
		if d := edits(word, c); least < 0 || d < least {
			nearest, least = c, d
		}
	}
	return nearest
}

// NearMiss returns the candidate that word is likely a slip for, or "" if it is
// like none: one that is an edit or two away, ignoring letter case.
func NearMiss(word string, candidates []string) string {
	nearest := Nearest(word, candidates)
	if edits(Clip(word), nearest) > min(2, len(nearest)/3) {
		return ""
	}
	return nearest
}

// Unknown words the fault for a name that is not among the valid ones. It suggests
// one that is about half the same or more, and otherwise says what a valid one looks like.
func Unknown(what, name string, valid []string) string {
	const mostListed = 12
	name = Clip(name)
	unknown, nearest := fmt.Sprintf("unknown %s %q", what, name), Nearest(name, valid)
	switch {
	case len(valid) == 0:
		return unknown
	case 2*edits(name, nearest) <= max(len(name), len(nearest))+1:
		return fmt.Sprintf("%s; did you mean %q?", unknown, nearest)
	case len(valid) > mostListed:
		return fmt.Sprintf("%s; want one such as %q", unknown, nearest)
	}
	return unknown + "; want one of " + strings.Join(valid, ", ")
}

func edits(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// Clip shortens text that is quoted back to its author.
func Clip(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
