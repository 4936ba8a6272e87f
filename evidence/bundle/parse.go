package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	strict "sigs.k8s.io/json"

	"example.com/obtain/internal/textfile"
)

// The limits on a file. A plan for every region needs a fiftieth of each.
const (
	MaxBytes  = 256 << 20
	MaxValues = 1 << 20
)

// Parse reads a bundle without checking what it says. White space, the order of
// keys, escapes and the text's encoding are free. The error is a *Fault.
func Parse(file []byte) (*Bundle, error) {
	if len(file) > MaxBytes {
		return nil, TooLarge.Errorf("the file is larger than the limit of %d bytes", MaxBytes)
	}
	file = textfile.UTF8(file)
	if commas(file) > MaxValues {
		return nil, TooLarge.Errorf("the file has more than the limit of %d values", MaxValues)
	}
	b := new(Bundle)
	extra, err := strict.UnmarshalStrict(file, b)
	if isSyntax, _ := strict.SyntaxErrorOffset(err); isSyntax {
		return nil, syntaxFault(file)
	}
	switch {
	case !utf8.Valid(file):
		return nil, Malformed.Errorf("the file is not UTF-8 or UTF-16 text")
	case b.Format != "" && b.Format != Format:
		return nil, UnknownFormat.Errorf("the file's format is %.80q, and this obtain reads %q", b.Format, Format)
	case err != nil:
		return nil, Malformed.Errorf("the file is not a bundle: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	case len(extra) > 0 && strings.HasPrefix(extra[0].Error(), "duplicate"):
		return nil, DuplicateField.Errorf("the file has a %.200s", extra[0])
	case len(extra) > 0:
		return nil, UnknownField.Errorf("the file is not a bundle, or was added to: %.200s", extra[0])
	}
	if field := b.missing(); field != "" {
		return nil, MissingField.Errorf("%s is missing or incomplete", field)
	}
	return b, nil
}

// commas counts those outside strings. A file of nothing but empty values would
// otherwise take twenty times its size to decode.
func commas(file []byte) (count int) {
	inString := false
	for i := 0; i < len(file); i++ {
		switch c := file[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == ',' && !inString:
			count++
		}
	}
	return count
}

func syntaxFault(file []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(file))
	switch err := decoder.Decode(new(json.RawMessage)); {
	case err == nil:
		return TrailingData.Errorf("the file goes on after its JSON ends, at byte %d", decoder.InputOffset())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return CutShort.Errorf("the file ends early, after %d bytes", len(file))
	default:
		return Malformed.Errorf("the file is not JSON: %v", err)
	}
}

// missing names a field that is absent, null or empty.
func (b *Bundle) missing() string {
	incomplete := func(e Entry) bool { return e.Index == nil || e.Data == "" || e.Proof == nil }
	switch {
	case b.Format == "":
		return "format"
	case b.Checkpoint == "":
		return "checkpoint"
	case incomplete(b.Seal):
		return "seal"
	case b.Plan == "":
		return "plan"
	case b.Records == nil:
		return "records"
	case b.Bodies == nil:
		return "bodies"
	}
	if i := slices.IndexFunc(b.Records, incomplete); i >= 0 {
		return fmt.Sprintf("records[%d]", i)
	}
	if i := slices.IndexFunc(b.Bodies, func(b Body) bool { return b.SHA256 == "" || b.Encoding == "" || b.Data == "" }); i >= 0 {
		return fmt.Sprintf("bodies[%d]", i)
	}
	return ""
}
