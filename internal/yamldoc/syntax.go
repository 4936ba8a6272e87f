package yamldoc

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	noBreakSpaces = "\u00a0\u202f\u2007"
	noBreakAdvice = "has a no-break space; use a plain one"
)

// slips are what pasting and editing do to YAML, and the parser's messages do not name.
var slips = []struct {
	sign   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile("^(```|~~~)"), "is a Markdown fence; remove it"},
	{regexp.MustCompile(`^[ -]*\t\s*[^\s#]`), "is indented with a tab; use spaces"},
	{regexp.MustCompile(`^[^#"']*[` + noBreakSpaces + `]`), noBreakAdvice},
}

// syntaxError adds the likely cause to the parser's error, which has its line only as text.
func (r *Reader) syntaxError(text []byte, err error) *Error {
	line, message := 0, strings.TrimPrefix(err.Error(), "yaml: ")
	where, rest, _ := strings.Cut(message, ": ")
	if n, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
		line, message = r.linesBefore+n, rest
	}
	return &Error{Line: line, Message: message + r.likelyCause(text), Syntax: true}
}

func (r *Reader) likelyCause(text []byte) string {
	if bytes.Contains(text, []byte("{{")) {
		return "; if this is a template, render it first, as with helm template"
	}
	number := r.linesBefore
	for line := range bytes.Lines(text) {
		number++
		for _, slip := range slips {
			if slip.sign.Match(line) {
				return fmt.Sprintf("; line %d %s", number, slip.advice)
			}
		}
	}
	return ""
}
