package yamldoc

import (
	"bytes"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 returns a file's text without its byte-order mark, and decoded if that
// mark was UTF-16's.
func UTF8(data []byte) []byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data) // It replaces what it cannot decode.
	return data
}

const (
	noBreakSpaces = "\u00a0\u202f\u2007"
	noBreakAdvice = "has a no-break space; use a plain one"
)

// slips are what pasting and editing do to YAML, and the parser's messages do not name.
var slips = []struct{ sign, advice string }{
	{"^(```|~~~)", "is a Markdown fence; remove it"},
	{`^[ -]*\t\s*[^\s#]`, "is indented with a tab; use spaces"},
	{`^[^#"']*[` + noBreakSpaces + `]`, noBreakAdvice},
}

// Slip finds the first line that shows why a document could not be read, and
// returns 0 when none does.
func Slip(text []byte) (line int, advice string) {
	for _, s := range slips {
		sign, number := regexp.MustCompile(s.sign), 0
		for text := range bytes.Lines(text) {
			if number++; line > 0 && number >= line {
				break
			}
			if sign.Match(text) {
				line, advice = number, s.advice
			}
		}
	}
	return line, advice
}
