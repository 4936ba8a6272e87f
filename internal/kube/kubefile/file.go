package kubefile

import (
	"bytes"
	"errors"

	"example.com/obtain/internal/textfile"
)

var errTooLarge = errors.New("the file is larger than the limit of 1 GiB")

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

func decodeFile(name string, data []byte) (*File, *Problem) {
	if len(data) > MaxFileBytes {
		return nil, &Problem{File: name, Message: errTooLarge.Error()}
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, &Problem{File: name, Line: err.Line, Message: err.Message}
	}
	f := &File{Name: name, Text: text, start: bytes.Clone(data[:min(len(data), len(textfile.Mark))])}
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		f.Text, f.bareCR = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), true
	}
	return f, nil
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }
