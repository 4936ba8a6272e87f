package doc

import (
	"strconv"
	"strings"
	"unicode"
)

// Inert makes text safe to print on a terminal. Escape sequences, and other
// characters that would move the cursor or reorder a line, are spelled out.
// Line feeds and tabs stay.
func Inert(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		if (r < ' ' || r > '~') && r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// oneLine is Inert for text that must not start a line of its own.
func oneLine(text string) string {
	return Inert(lineBreaks.Replace(text))
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")
