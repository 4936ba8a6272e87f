// Package doc is a document as blocks, and its layout for a terminal and as
// Markdown. Blocks hold raw text, so that each form escapes it in one place.
package doc

import "fmt"

// A Block is a part of a document. Each form gives it as lines.
type Block interface {
	markdown() []string
	text(t terminal) []string
}

type (
	// A Heading has level 1 for the title, 2 for a section and 3 below that.
	Heading struct {
		Level int
		Title string
	}
	// Notes are lines of plain text, which a terminal sets with no gap between them.
	Notes []string
	// A Callout is a line that must not be missed.
	Callout Line
	// Facts are labelled values.
	Facts []Fact
	// A List has bullets, or numbers. A caption stands just above it.
	List struct {
		Caption  string
		Numbered bool
		Items    []Item
	}
	// An Item is a line with blocks indented below it, in a list or by itself.
	Item struct {
		Line  Line
		Below []Block
	}
	// A Table may have no head.
	Table struct {
		Head []string
		Rows [][]Line
	}
	// Commands are for a shell, and are never wrapped.
	Commands []string
	// A Listing is a file or a diff, and is never wrapped.
	Listing struct{ Language, Content string }
	// A Fold is detail that would bury the answer: collapsed in Markdown, and
	// named but never built on a terminal.
	Fold struct {
		Summary string
		Blocks  func() []Block
	}
	// Indented sets a block in from a terminal's margin.
	Indented struct{ Block }
)

// A Fact is a labelled value. One without a label continues the one before it.
type Fact struct {
	Label string
	Value Line
}

// Add appends a fact, unless its value is empty.
func (fs *Facts) Add(label string, value Line) {
	if len(value) > 0 {
		*fs = append(*fs, Fact{label, value})
	}
}

// AddText appends some lines of plain text under one label.
func (fs *Facts) AddText(label string, texts ...string) {
	for _, text := range texts {
		fs.Add(label, Text(text))
		label = ""
	}
}

// Add appends a row.
func (tb *Table) Add(cells ...Line) { tb.Rows = append(tb.Rows, cells) }

// AddText appends a row of plain text.
func (tb *Table) AddText(cells ...string) { tb.Add(Lines(cells)...) }

// Bullets lists some lines.
func Bullets(caption string, lines ...Line) List {
	list := List{Caption: caption}
	for _, l := range lines {
		list.Items = append(list.Items, Item{Line: l})
	}
	return list
}

// Section puts a heading over blocks. With no blocks there is no section.
func Section(title string, blocks ...Block) []Block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]Block{Heading{2, title}}, blocks...)
}

// InView is how many rows of a long table or list are in plain view.
const InView = 8

// Split parts rows that come best first into those in view and those for a
// fold. A tail too short to be worth a fold stays in view.
func Split[Row any](rows []Row, inView int) (first, rest []Row) {
	if len(rows) <= inView+inView/2 {
		return rows, nil
	}
	return rows[:inView], rows[inView:]
}

// FoldedTable is a table with a long tail in a fold. Plural names its rows.
func FoldedTable(tb Table, plural string) []Block {
	return folded(tb.Rows, plural, func(rows [][]Line) Block { return Table{tb.Head, rows} })
}

// FoldedList is a list with a long tail in a fold. Plural names its items.
func FoldedList(items []Item, plural string) []Block {
	return folded(items, plural, func(items []Item) Block { return List{Items: items} })
}

func folded[Row any](rows []Row, plural string, layout func([]Row) Block) []Block {
	if len(rows) == 0 {
		return nil
	}
	first, rest := Split(rows, InView)
	if rest == nil {
		return []Block{layout(first)}
	}
	return []Block{layout(first), Fold{fmt.Sprintf("%d more %s", len(rest), plural), func() []Block { return []Block{layout(rest)} }}}
}

// marker is what stands before the list's item of this index.
func (l List) marker(index int, bullet string) string {
	if l.Numbered {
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

// apart renders blocks with an empty line between them. Empty blocks leave no gap.
func apart(blocks []Block, render func(Block) []string) (lines []string) {
	for _, b := range blocks {
		rendered := render(b)
		if len(lines) > 0 && len(rendered) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, rendered...)
	}
	return lines
}
