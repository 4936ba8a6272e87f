// Package textfile turns a file's bytes into text and back. A file is UTF-8
// unless its byte-order mark says that it is UTF-16.
package textfile

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte-order mark as UTF-8 has it.
const Mark = "\ufeff"

// UTF8 returns a file's text without its mark, and checks nothing.
func UTF8(data []byte) []byte {
	if encodingOf(data) == nil {
		return data // The library would copy it, and a saved cluster can be a gigabyte.
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad UTF-16 becomes U+FFFD.
	return text
}

// Decode is UTF8 that refuses what is not text, and gives the line at fault or 0.
func Decode(data []byte) (text []byte, line int, err error) {
	text = UTF8(data)
	if !bytes.Equal(Encode(text, data), data) {
		return nil, 0, errors.New("the file starts as UTF-16 but is cut short or damaged")
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		line = 1 + bytes.Count(text[:at], []byte("\n"))
		return nil, line, errors.New("the file is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8")
	}
	return text, 0, nil
}

var encodings = map[string]encoding.Encoding{
	Mark:       encoding.Nop,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// encodingOf is nil for a file with no mark.
func encodingOf(data []byte) encoding.Encoding {
	for mark, e := range encodings {
		if bytes.HasPrefix(data, []byte(mark)) {
			return e
		}
	}
	return nil
}

// Encode returns text with the mark and the encoding of a file that starts as like does.
func Encode(text, like []byte) []byte {
	e := encodingOf(like)
	if e == nil {
		return text
	}
	data, _ := e.NewEncoder().Bytes(append([]byte(Mark), text...)) // Each can hold every character.
	return data
}
