package yamldoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/textfile"
)

const (
	// MaxBytes bounds a request, as a file or as an HTTP body.
	MaxBytes = 1 << 20
	// MaxBodyValues bounds the fields and list items of a request or a form that a server reads.
	MaxBodyValues = 100_000
)

// RequestLimits are for a request and for the workload in it.
var RequestLimits = Limits{Bytes: MaxBytes, Depth: 64, AliasBytes: 4 << 20, Strict: true}

// Decode reads one YAML or JSON document into the struct that target points
// to, by its json tags, in any letter case. Unlike json.Unmarshal it goes on
// past a fault: every field that can be read is set, and every other is named.
//
// A value is read from its text as the field's type needs, so the name 1.10 and
// the project 0123 stay as they are. A json.RawMessage gets what kubectl would read.
func Decode(data []byte, target any) input.Faults {
	r := Reader{Limits: RequestLimits}
	return r.Decode(data, target)
}

// Decode is the function Decode, within the reader's limits.
func (r *Reader) Decode(data []byte, target any) input.Faults {
	if len(data) > r.Bytes {
		return input.Bad("", "the document is larger than the limit of %d bytes", r.Bytes)
	}
	text, notText := textfile.Decode(data)
	if notText != nil {
		return input.Bad("", "%s", AtLine(notText.Line, notText.Message))
	}
	documents, err := r.Read(asYAML(text), 1)
	switch {
	case err != nil && err.Syntax:
		return input.Bad("", "not valid YAML or JSON: %s", AtLine(err.Line, err.Message))
	case err != nil:
		return input.Bad("", "%s", AtLine(err.Line, err.Message))
	case len(documents) == 0:
		return input.Bad("", "the document is empty")
	case len(documents) > 1:
		return input.Bad("", "there are %d documents; give one", len(documents))
	}
	return decode(documents[0].root, target)
}

// AtLine words a message for someone who gave one file. Line 0 is left out.
func AtLine(line int, message string) string {
	if line == 0 {
		return message
	}
	return fmt.Sprintf("line %d: %s", line, message)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML respells the two things in JSON that are not YAML: some escapes, such
// as surrogate pairs, and tabs outside the outermost brackets.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return jsonString.ReplaceAllFunc(bytes.TrimSpace(text), func(quoted []byte) []byte {
		var value string
		_ = json.Unmarshal(quoted, &value) // The document is valid.
		return strconv.AppendQuoteToASCII(nil, value)
	})
}
