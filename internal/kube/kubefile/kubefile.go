// Package kubefile reads Kubernetes objects from files as people have them:
// YAML streams, JSON, JSON lines, arrays and List kinds, in UTF-8 or UTF-16.
//
// Each object is kept as JSON with its fields on the lines that they have in
// the file. That takes about as much memory as the text, decodes quickly, and
// still gives the line of any field.
package kubefile

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/internal/yamldoc"
)

// Limits on what is read.
const (
	// MaxFileBytes leaves room for kubectl's JSON of 50,000 large pods.
	MaxFileBytes = 1 << 30
	// MaxYAMLBytes bounds one YAML document, or one item of a longer List. A
	// cluster stores no object above 1.5 MiB.
	MaxYAMLBytes = 4 << 20
	// MaxObjects bounds the objects of a whole input.
	MaxObjects = 1_000_000
	// MaxProblems is how many unreadable documents end the reading of a file.
	MaxProblems = 100
)

// FileLimits are the limits on the files of the command line.
var FileLimits = yamldoc.Limits{Bytes: MaxYAMLBytes, Depth: 200, AliasBytes: 8 << 20}

// Stdin is the path that stands for standard input, and its name in results.
const Stdin = "-"

// Placeholder is the one key of the map that an unrendered {{ name }} parses as.
const Placeholder = yamldoc.Placeholder

// Input is everything that was read. The zero Input is empty and ready for Add.
type Input struct {
	Files   []*File
	Objects []Object
	// Problems lists what could not be read. The rest is read all the same, so
	// every caller must report these: see Err.
	Problems []Problem
	// Values counts the fields and list items that ParseWithin read.
	Values int
}

// File is the text of one file.
type File struct {
	Name string
	// Text is UTF-8 with no byte-order mark. Lines end in LF or CRLF.
	Text []byte

	// start is the first bytes as they were saved, where any mark is.
	start  []byte
	bareCR bool
}

// Encode returns text as it would be saved in this file: with its line ends, in
// its encoding, and with its byte-order mark.
func (f *File) Encode(text []byte) []byte {
	if f.bareCR {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r"))
	}
	return textfile.Encode(text, f.start)
}

// Object is one document, or one item of a List or an array. Kind is empty for
// a document that has none, such as a log entry.
type Object struct {
	Value
	File       string
	APIVersion string
	Kind       string
	Namespace  string
	Name       string
	Source     Source
}

// Source says where in its file's Text an object stands, for those who edit it.
type Source struct {
	// Text[Start:End] parses by itself, as YAML or JSON.
	Start, End int
	// Items leads from there to the object: an index for each array or List.
	Items []int
}

// Problem is a file, or a document in one, that could not be read.
type Problem struct {
	File string `json:"file"`
	// Line is 0 when the problem is with the file as a whole.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Parse reads one file that is already in memory. The result refers to data.
func Parse(name string, data []byte) *Input {
	in := &Input{}
	in.Add(name, data)
	return in
}

// ParseWithin is Parse with other limits. The error is a yamldoc.TooManyValuesError.
func ParseWithin(name string, data []byte, limits yamldoc.Limits) (*Input, error) {
	r := reader{Reader: yamldoc.Reader{Limits: limits}, in: &Input{}, file: name}
	r.read(data)
	r.in.Values = r.Counted()
	return r.in, r.Full()
}

// Add reads one more file. The Input refers to data from then on.
func (in *Input) Add(name string, data []byte) {
	r := reader{Reader: yamldoc.Reader{Limits: FileLimits}, in: in, file: name}
	r.read(data)
}

func (r *reader) read(data []byte) {
	text, line, err := textfile.Decode(data)
	if err != nil {
		r.report(yamldoc.ErrorAt(line, "%v", err))
		return
	}
	f := &File{Name: r.file, Text: text, start: bytes.Clone(data[:min(len(data), len(textfile.Mark))])}
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		f.Text, f.bareCR = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), true
	}
	r.in.Files = append(r.in.Files, f)
	r.documents(f.Text)
}

// Err returns the problems as input.Faults, or nil when there are none.
func (in *Input) Err() error {
	var faults input.Faults
	for _, p := range in.Problems {
		where := p.File
		if p.Line > 0 {
			where = fmt.Sprintf("%s:%d", p.File, p.Line)
		}
		faults.Add(where, "%s", p.Message)
	}
	return faults.Err()
}

// Group returns the API group of the object, which is empty for the core group.
func (o Object) Group() string {
	group, _, versioned := strings.Cut(o.APIVersion, "/")
	if !versioned {
		return ""
	}
	return group
}
