package report

import "fmt"

// A report is built once, as blocks, and then written in either form. Blocks
// hold raw text, so that each form escapes it in exactly one place.
type block interface {
	markdown() []string
	text(t terminal) []string
}

type (
	// A heading's level is 1 for the title, 2 for a section, 3 below that.
	heading struct {
		level int
		title string
	}
	// A Line is a paragraph, or the words of an item or a cell.
	Line []Span
	// A callout is a line that must not be missed.
	callout Line
	// facts are labelled values.
	facts []Fact
	list  struct {
		ordered bool
		items   []item
	}
	captioned struct {
		caption string
		list    list
	}
	table struct {
		head []string
		rows [][]Line
	}
	// commands are for a shell, and are never wrapped.
	commands []string
	// A listing is a file. Only Markdown carries it.
	listing struct{ language, content string }
	// A fold is detail that would bury the answer: collapsed in Markdown, and
	// named but left out on a terminal.
	fold struct {
		summary string
		blocks  []block
	}
)

// A Fact is a labelled value.
type Fact struct {
	Label string
	Value Line
}

type item struct {
	line  Line
	below []block
}

// A Span is a run of raw text.
type Span struct {
	Style Style
	Text  string
}

// Style is how a span is set.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	// The rest are marks, which are shown with a sign as well as a colour.
	Yes
	Unsure
	Doubtful
	No
	Absent
)

// say returns a line of plain text.
func say(format string, args ...any) Line {
	return Line{{Plain, fmt.Sprintf(format, args...)}}
}

// words returns a line of plain text that needs no formatting.
func words(text string) Line { return Line{{Plain, text}} }

// then returns the line with plain text after it.
func (l Line) then(format string, args ...any) Line {
	return append(l[:len(l):len(l)], say(format, args...)...)
}

func bullets(items ...item) list { return list{items: items} }

func itemsOf(texts []string) []item {
	items := make([]item, len(texts))
	for i, text := range texts {
		items[i].line = words(text)
	}
	return items
}

// section puts a heading over blocks. With no blocks there is no section.
func section(title string, blocks ...block) []block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]block{heading{2, title}}, blocks...)
}

// shown is how many rows of a long table or list are in plain view.
const shown = 8

// folded lays out rows that come best first, with a long tail in a fold.
func folded[Row any](rows []Row, plural string, layout func([]Row) block) []block {
	switch {
	case len(rows) == 0:
		return nil
	case len(rows) <= shown+shown/2:
		return []block{layout(rows)}
	}
	rest := rows[shown:]
	return []block{layout(rows[:shown]), fold{fmt.Sprintf("%d more %s", len(rest), plural), []block{layout(rest)}}}
}

func foldedTable(head []string, rows [][]Line, plural string) []block {
	return folded(rows, plural, func(rows [][]Line) block { return table{head, rows} })
}

func foldedList(items []item, plural string) []block {
	return folded(items, plural, func(items []item) block { return bullets(items...) })
}

// marker is what stands before the list's item of this index.
func (l list) marker(index int, bullet string) string {
	if l.ordered {
		return fmt.Sprintf("%d. ", index+1)
	}
	return bullet + " "
}

// hang puts first before the first line, and rest before the other lines that
// are not empty.
func hang(lines []string, first, rest string) []string {
	for i, text := range lines {
		if i == 0 {
			lines[i] = first + text
		} else if text != "" {
			lines[i] = rest + text
		}
	}
	return lines
}

// apart renders blocks with an empty line between them.
func apart(blocks []block, render func(block) []string) []string {
	var lines []string
	for _, b := range blocks {
		rendered := render(b)
		if len(lines) > 0 && len(rendered) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, rendered...)
	}
	return lines
}
