package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/samber/lo"

	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

// Why a correction is not written down.
var (
	errShared   = errors.New("a YAML anchor, alias or merge shares this part with another")
	errComment  = errors.New("a comment inside the brackets would be lost")
	errTooLarge = errors.New("the document is larger than the limit for editing, 4 MiB")
	errLayout   = errors.New("the text is laid out in a way that cannot be edited safely")
)

// edit replaces some bytes of a text.
type edit struct {
	start, end int
	text       string
}

// applied returns the text with edits that do not overlap.
func applied(text []byte, edits []edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	out, at := make([]byte, 0, len(text)), 0
	for _, e := range edits {
		if e.start < at || e.end < e.start || e.end > len(text) {
			return nil, errLayout
		}
		out, at = append(append(out, text[at:e.start]...), e.text...), e.end
	}
	return append(out, text[at:]...), nil
}

// correctFile returns an input of one file as it is after correction.
func correctFile(in *kubefile.Input, classes []*lint.Class) (*kubefile.Input, []Change) {
	file := in.Files[0]
	var edits []edit
	var changes []Change
	for _, together := range byDocument(classes) {
		source := together[0].Source
		after, made := correctDocument(file.Text[source.Start:source.End], together)
		if after != nil {
			edits = append(edits, edit{source.Start, source.End, string(after)})
		}
		changes = append(changes, made...)
	}
	return editFile(in, edits, changes)
}

func byDocument(classes []*lint.Class) [][]*lint.Class {
	return lo.PartitionBy(classes, func(c *lint.Class) int { return c.Source.Start })
}

// editFile returns an input of one file with the edits made. If it would not then
// read as so many objects, it returns the same input, with the changes as not made.
func editFile(in *kubefile.Input, edits []edit, changes []Change) (*kubefile.Input, []Change) {
	if len(edits) == 0 {
		return in, changes
	}
	file := in.Files[0]
	text, err := applied(file.Text, edits)
	if after := kubefile.Parse(file.Name, text); err == nil && after.Err() == nil && len(after.Objects) == len(in.Objects) {
		return after, changes
	}
	return in, notMade(changes, errLayout)
}

func notMade(changes []Change, why error) []Change {
	for i := range changes {
		changes[i].NotMade = cmp.Or(changes[i].NotMade, why.Error())
	}
	return changes
}

// correctDocument returns the text of one document with its classes corrected,
// or nil when it stays as it is.
func correctDocument(text []byte, classes []*lint.Class) ([]byte, []Change) {
	// Edits work on whole lines, so a last line with no end gets one until they are made.
	text, end := slices.Clip(text), ""
	if !bytes.HasSuffix(text, []byte("\n")) {
		end = newlineOf(text)
		text = append(text, end...)
	}
	var edits []edit
	var changes []Change
	var edited []*draft
	parsed := sync.OnceValues(func() (*document, error) { return parseDocument(text) })
	for _, c := range classes {
		d := correct(&draft{Class: c, rules: rulesOf(c), findings: c.Findings()}, removals)
		if len(d.changes) == 0 {
			continue
		}
		var more []edit
		doc, err := parsed()
		if err == nil {
			more, err = doc.editsFor(c, d)
		}
		if err != nil {
			changes = append(changes, notMade(d.changes, err)...)
			continue
		}
		edits, changes, edited = append(edits, more...), append(changes, d.changes...), append(edited, d)
	}
	if len(edited) == 0 {
		return nil, changes
	}
	after, err := applied(text, edits)
	after = bytes.TrimSuffix(after, []byte(end))
	if err != nil || !readsAsMeant(text, after, edited) {
		return nil, notMade(changes, errLayout)
	}
	return after, changes
}

// readsAsMeant reads the edited text back. Each class must equal its draft,
// and every other object must be as it was.
func readsAsMeant(before, after []byte, drafts []*draft) bool {
	meant := map[string]kubefile.Value{}
	for _, d := range drafts {
		meant[fmt.Sprint(d.Source.Items)] = d.Value
	}
	was, is := kubefile.Parse("", before), kubefile.Parse("", after)
	return is.Err() == nil && slices.EqualFunc(was.Objects, is.Objects, func(was, is kubefile.Object) bool {
		want, isEdited := meant[fmt.Sprint(was.Source.Items)]
		if !isEdited {
			want = was.Value
		}
		var a, b any
		return want.Decode(&a) == nil && is.Decode(&b) == nil && reflect.DeepEqual(a, b)
	})
}
