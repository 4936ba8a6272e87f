// Package textfile turns a file's bytes into text and back. A file is UTF-8
// unless its byte-order mark says that it is UTF-16.
package textfile

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte-order mark as UTF-8 has it.
const Mark = "\ufeff"

// Error says why a file is not text.
type Error struct {
	// Line is 0 when no one line is at fault.
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// UTF8 returns a file's text without its mark, and checks nothing.
func UTF8(data []byte) []byte {
	if _, marked := encodingOf(data); !marked {
		return data // The library would copy it, and a saved cluster can be a gigabyte.
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad UTF-16 becomes U+FFFD.
	return text
}

// Decode is UTF8 that refuses what is not text.
func Decode(data []byte) ([]byte, *Error) {
	text := UTF8(data)
	if !bytes.Equal(Encode(text, data), data) {
		return nil, &Error{Message: "the file starts as UTF-16 but is cut short or damaged"}
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, &Error{
			Line:    1 + bytes.Count(text[:at], []byte("\n")),
			Message: "the file is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8",
		}
	}
	return text, nil
}

// Read returns the text of a file.
func Read(name string) (string, error) {
	data, err := os.ReadFile(name) //nolint:gosec // The user names the file.
	if err != nil {
		return "", err
	}
	text, notText := Decode(data)
	if notText != nil {
		return "", fmt.Errorf("%s: %w", name, notText)
	}
	return string(text), nil
}

var encodings = map[string]encoding.Encoding{
	Mark:       encoding.Nop,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func encodingOf(data []byte) (e encoding.Encoding, marked bool) {
	for mark, e := range encodings {
		if bytes.HasPrefix(data, []byte(mark)) {
			return e, true
		}
	}
	return nil, false
}

// Encode returns text with the mark and the encoding of a file that starts as like does.
func Encode(text, like []byte) []byte {
	e, marked := encodingOf(like)
	if !marked {
		return text
	}
	data, _ := e.NewEncoder().Bytes(append([]byte(Mark), text...)) // Each can hold every character.
	return data
}
