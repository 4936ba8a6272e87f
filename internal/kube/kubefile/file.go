package kubefile

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var errTooLarge = errors.New("the file is larger than the limit of 1 GiB")

const byteOrderMark = "\ufeff"

// File is the text of one file.
type File struct {
	Name string
	// Text is UTF-8 with no byte-order mark. Lines end in LF or CRLF.
	Text []byte

	utf16  encoding.Encoding
	marked bool
	bareCR bool
}

// Encode returns text as it would be saved in this file: in its encoding, with
// its byte-order mark.
func (f *File) Encode(text []byte) ([]byte, error) {
	if f.bareCR {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r"))
	}
	if f.marked {
		text = append([]byte(byteOrderMark), text...)
	}
	if f.utf16 != nil {
		return f.utf16.NewEncoder().Bytes(text)
	}
	return text, nil
}

func decodeFile(name string, data []byte) (*File, *Problem) {
	if len(data) > MaxFileBytes {
		return nil, &Problem{File: name, Message: errTooLarge.Error()}
	}
	f := &File{Name: name, utf16: utf16Of(data)}
	if f.utf16 != nil {
		text, err := f.utf16.NewDecoder().Bytes(data)
		// The decoder replaces what it cannot read, and writing that back would lose it.
		if again, _ := f.utf16.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, data) {
			return nil, &Problem{File: name, Message: "the file starts as UTF-16 but is cut short or damaged"}
		}
		data = text
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		at := bytes.IndexFunc(data, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, &Problem{File: name, Line: 1 + newlines(data[:at]), Message: "the file is not UTF-8 or UTF-16 text; save it as UTF-8"}
	}
	f.Text, f.marked = bytes.CutPrefix(data, []byte(byteOrderMark))
	if f.bareCR = bytes.IndexByte(f.Text, '\n') < 0 && bytes.IndexByte(f.Text, '\r') >= 0; f.bareCR {
		f.Text = bytes.ReplaceAll(f.Text, []byte("\r"), []byte("\n"))
	}
	return f, nil
}

// utf16Of goes by the byte-order mark or, as YAML does, by the zero byte of a
// first character that is ASCII. It returns nil for anything else.
func utf16Of(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }
