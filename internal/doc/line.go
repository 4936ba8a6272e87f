package doc

import (
	"fmt"
	"slices"
	"time"
)

// A Line is a paragraph, or the words of an item or a cell.
type Line []Span

// A Span is a run of raw text.
type Span struct {
	Style Style
	Text  string
	// Time is set where the text is a moment, which a page writes in its own way.
	Time time.Time
}

// Style is how a span is set.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	// The rest are marks, best first. They have a sign as well as a colour.
	Yes
	Unsure
	Doubtful
	No
	Absent
)

// Span returns some text in the style.
func (s Style) Span(text string) Span { return Span{Style: s, Text: text} }

// Text returns a line of plain text. It is empty for no text.
func Text(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{Text: text}}
}

// Textf is Text with a format.
func Textf(format string, args ...any) Line { return Text(fmt.Sprintf(format, args...)) }

// Lines returns a line for each text.
func Lines(texts []string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Text(text)
	}
	return lines
}

// With returns the line with spans after it.
func (l Line) With(spans ...Span) Line { return slices.Concat(l, spans) }

// Then returns the line with plain text after it.
func (l Line) Then(format string, args ...any) Line { return l.With(Textf(format, args...)...) }

// Then returns a line of the span with plain text after it.
func (s Span) Then(format string, args ...any) Line { return Line{s}.Then(format, args...) }
