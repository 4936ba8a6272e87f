package report

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"

	"example.com/obtain/evidence"
	"example.com/obtain/plan"
)

// Text writes the report for a terminal: wrapped to its width, and in colour
// unless w is no terminal or NO_COLOR is set. It leaves the sets' files and
// the tails of long tables to Markdown.
func Text(w io.Writer, p *plan.Plan) error {
	return newTerminal(w).write(w, document(p))
}

// Recap ends terminal text with the answer once more, since the top has
// scrolled away, and with what the reader can do next.
func Recap(w io.Writer, p *plan.Plan, next []plan.Step) error {
	answer := headline(p)
	if p.Origin == evidence.Simulated {
		answer = answer.then(" (Simulated.)")
	}
	return newTerminal(w).write(w, section("In short", answer, bullets(stepItems(next)...)))
}

// widest is the width of piped text, and as much of a terminal as reads well.
const widest = 100

// terminal is the room that a block has, and the styles to draw it in.
type terminal struct {
	width  int
	styles map[Style]lipgloss.Style
}

func newTerminal(w io.Writer) terminal {
	width := widest
	if file, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			width = min(columns, widest)
		}
	}
	// The terminal's own sixteen colours suit its background, light or dark.
	base := lipgloss.NewRenderer(w).NewStyle()
	return terminal{width, map[Style]lipgloss.Style{
		Strong:   base.Bold(true),
		Faint:    base.Faint(true),
		Yes:      base.Foreground(lipgloss.Color("2")),
		Unsure:   base.Foreground(lipgloss.Color("6")),
		Doubtful: base.Foreground(lipgloss.Color("3")),
		No:       base.Foreground(lipgloss.Color("1")),
		Absent:   base.Faint(true),
	}}
}

var signs = map[Style]string{Yes: "✓ ", Unsure: "? ", Doubtful: "! ", No: "✗ ", Absent: "○ "}

func (t terminal) write(w io.Writer, blocks []block) error {
	_, err := io.WriteString(w, strings.Join(apart(blocks, func(b block) []string { return b.text(t) }), "\n")+"\n")
	return err
}

// indented returns the room that is left beside a margin.
func (t terminal) indented(margin int) terminal {
	t.width -= margin
	return t
}

// paint styles each word by itself, so that a line can break at any space.
func (t terminal) paint(l Line) string {
	var b strings.Builder
	for _, s := range l {
		parts := strings.Split(signs[s.Style]+oneLine(s.Text), " ")
		if style, ok := t.styles[s.Style]; ok {
			for i, part := range parts {
				if part != "" {
					parts[i] = style.Render(part)
				}
			}
		}
		b.WriteString(strings.Join(parts, " "))
	}
	return b.String()
}

// text breaks only at spaces. The library's wrapping also breaks at hyphens,
// which would cut zones, machine types and times in two.
func (l Line) text(t terminal) []string {
	lines, used := []string{""}, 0
	for word := range strings.FieldsSeq(t.paint(l)) {
		switch width := lipgloss.Width(word); {
		case used == 0:
			lines[len(lines)-1], used = word, width
		case used+1+width > t.width:
			lines, used = append(lines, word), width
		default:
			lines[len(lines)-1] += " " + word
			used += 1 + width
		}
	}
	return lines
}

func (h heading) text(t terminal) []string {
	lines := Line{{Strong, h.title}}.text(t)
	if last := len(lines) - 1; h.level == 2 {
		lines[last] += " " + t.paint(Line{{Faint, strings.Repeat("─", max(t.width-lipgloss.Width(lines[last])-1, 1))}})
	}
	return lines
}

func (c callout) text(t terminal) []string {
	bar := t.paint(Line{{Faint, "┃ "}})
	return hang(Line(c).text(t.indented(2)), bar, bar)
}

func (fs facts) text(t terminal) []string {
	margin := 0
	for _, f := range fs {
		margin = max(margin, len(f.Label)+2)
	}
	var lines []string
	for _, f := range fs {
		label := pad(t.paint(Line{{Faint, f.Label}}), margin)
		lines = append(lines, hang(f.Value.text(t.indented(margin)), label, pad("", margin))...)
	}
	return lines
}

func (l list) text(t terminal) []string {
	var lines []string
	for i, it := range l.items {
		marker := l.marker(i, "•")
		if !l.ordered && signs[it.line[0].Style] != "" {
			// The item's own sign stands in for the bullet.
			lines = append(lines, it.text(t, "", 2)...)
			continue
		}
		lines = append(lines, it.text(t, marker, lipgloss.Width(marker))...)
	}
	return lines
}

func (c captioned) text(t terminal) []string {
	return append(Line{{Faint, c.caption}}.text(t), c.list.text(t)...)
}

func (it item) text(t terminal, marker string, margin int) []string {
	inner := t.indented(margin)
	body := it.line.text(inner)
	for _, b := range it.below {
		body = append(body, b.text(inner)...)
	}
	return hang(body, marker, pad("", margin))
}

// text aligns the columns and wraps the last. A table that is still too wide
// becomes a list.
func (tb table) text(t terminal) []string {
	const gap, narrowest = 2, 16
	head := make([]Line, len(tb.head))
	for i, title := range tb.head {
		head[i] = Line{{Faint, title}}
	}
	rows := append([][]Line{head}, tb.rows...)
	widths := make([]int, len(head))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(t.paint(cell)))
		}
	}
	last, margin := len(head)-1, 0
	for _, width := range widths[:last] {
		margin += width + gap
	}
	var lines []string
	for _, row := range rows {
		var start strings.Builder
		for i, cell := range row[:last] {
			start.WriteString(pad(t.paint(cell), widths[i]+gap))
		}
		for _, text := range hang(row[last].text(t.indented(margin)), start.String(), pad("", margin)) {
			lines = append(lines, strings.TrimRight(text, " "))
		}
	}
	if t.width-margin < min(widths[last], narrowest) || lipgloss.Width(strings.Join(lines, "\n")) > t.width {
		return tb.stacked().text(t)
	}
	return lines
}

func (tb table) stacked() list {
	var stack list
	for _, row := range tb.rows {
		var cells facts
		for i := 1; i < len(row); i++ {
			if slices.ContainsFunc(row[i], func(s Span) bool { return s.Text != "" }) {
				cells = append(cells, Fact{tb.head[i], row[i]})
			}
		}
		stack.items = append(stack.items, item{row[0], []block{cells}})
	}
	return stack
}

func (c commands) text(t terminal) []string {
	var lines []string
	for _, command := range c {
		lines = append(lines, hang(strings.Split(Inert(command), "\n"), t.paint(Line{{Faint, "$ "}}), "")...)
	}
	return lines
}

func (listing) text(terminal) []string { return nil }

func (f fold) text(t terminal) []string {
	return Line{{Faint, "… " + f.summary + ", in the Markdown report"}}.text(t)
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-lipgloss.Width(text), 0))
}
