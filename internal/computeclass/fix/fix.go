// Package fix corrects what lint finds in ComputeClasses, where that needs no
// decision from their author. It edits the text in place, so comments, order
// and untouched lines stay as they are. It is pure: files in, files out.
//
// Each correction is tried on a draft and kept only if lint then finds less
// and nothing new. None changes an accelerator.
package fix

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

// Result is the corrected input.
type Result struct {
	// Files has every file that could be read in full, changed or not.
	Files   []File   `json:"files"`
	Changes []Change `json:"changes"`
	// Findings is what lint still finds, at the lines of the corrected files.
	Findings []lint.Finding `json:"findings"`
}

// File is one file after correction.
type File struct {
	Name string `json:"name"`
	// Text is UTF-8, with the file's own line ends.
	Text string `json:"text"`
	// Diff is a unified diff, and empty when nothing changed.
	Diff string `json:"diff"`

	// Original is the file as it was read. Its Encode gives the bytes to save.
	Original *kubefile.File `json:"-"`
}

// Change is one correction, or one that could not be written down.
type Change struct {
	Rule  lint.Rule `json:"rule"`
	Class string    `json:"class"`
	File  string    `json:"file"`
	// Line is where the class starts in the original file.
	Line    int    `json:"line"`
	Message string `json:"message"`
	// NotMade is why the text could not be edited safely. It is empty for a
	// change that was made.
	NotMade string `json:"notMade,omitempty"`
}

// Apply corrects every class of the input. It leaves out a file that has an
// unreadable document, which is among the findings.
func Apply(in *kubefile.Input, options lint.Options) Result {
	classes, objects := map[string][]*lint.Class{}, map[string][]kubefile.Object{}
	for _, c := range lint.NewReview(in, options).Classes {
		classes[c.File] = append(classes[c.File], c)
	}
	for _, o := range in.Objects {
		objects[o.File] = append(objects[o.File], o)
	}
	unreadable := map[string]bool{}
	for _, p := range in.Problems {
		unreadable[p.File] = true
	}

	result := Result{Files: []File{}, Changes: []Change{}}
	after := &kubefile.Input{Problems: in.Problems}
	for _, file := range in.Files {
		now := &kubefile.Input{Files: []*kubefile.File{file}, Objects: objects[file.Name]}
		if !unreadable[file.Name] {
			var changes []Change
			now, changes = correctFile(now, classes[file.Name])
			text := now.Files[0].Text
			result.Files = append(result.Files, File{Name: file.Name, Text: string(text), Diff: Diff(file.Name, file.Text, text), Original: file})
			result.Changes = append(result.Changes, changes...)
		}
		after.Files, after.Objects = append(after.Files, now.Files...), append(after.Objects, now.Objects...)
	}
	result.Findings = lint.Check(after, options).Findings
	return result
}

// Diff returns a unified diff that patch -p0 applies, or "" for equal texts.
func Diff(name string, before, after []byte) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '"' }) {
		name = strconv.Quote(name)
	}
	return string(diff.Diff(name, before, name, after))
}
