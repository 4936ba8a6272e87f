package doc

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Markdown writes blocks as GitHub's Markdown.
func Markdown(blocks []Block) []byte {
	return []byte(strings.Join(apart(blocks, Block.markdown), "\n") + "\n")
}

func (h Heading) markdown() []string {
	return []string{strings.Repeat("#", h.Level) + " " + Text(h.Title).inline()}
}

func (l Line) markdown() []string { return []string{l.inline()} }

func (ns Notes) markdown() []string { return Bullets("", Lines(ns)...).markdown() }

func (c Callout) markdown() []string { return []string{"> " + Line(c).inline()} }

func (fs Facts) markdown() (lines []string) {
	for _, f := range fs {
		if f.Label == "" {
			lines = append(lines, "  - "+f.Value.inline())
		} else {
			lines = append(lines, "- "+Line{Strong.Span(f.Label)}.inline()+": "+f.Value.inline())
		}
	}
	return lines
}

func (l List) markdown() (lines []string) {
	if l.Caption != "" && len(l.Items) > 0 {
		lines = []string{Text(l.Caption).inline(), ""}
	}
	for i, it := range l.Items {
		body := it.Line.markdown()
		for _, b := range it.Below {
			body = append(body, b.markdown()...)
		}
		marker := l.marker(i, "-")
		lines = append(lines, hang(body, marker, strings.Repeat(" ", len(marker)))...)
	}
	return lines
}

func (it Item) markdown() []string {
	return apart(append([]Block{it.Line}, it.Below...), Block.markdown)
}

func (tb Table) markdown() []string {
	if len(tb.Rows) == 0 {
		return nil
	}
	// Markdown has no table without a head, so a missing one is left blank.
	columns := len(tb.Rows[0])
	head := make([]Line, columns)
	copy(head, Lines(tb.Head))
	row := func(cells []Line) string {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cell.inline()
		}
		return "| " + strings.Join(texts, " | ") + " |"
	}
	lines := []string{row(head), "|" + strings.Repeat(" --- |", columns)}
	for _, cells := range tb.Rows {
		lines = append(lines, row(cells))
	}
	return lines
}

func (c Commands) markdown() []string { return Listing{"sh", strings.Join(c, "\n")}.markdown() }

func (l Listing) markdown() []string {
	fence := "```"
	for strings.Contains(l.Content, fence) {
		fence += fence[:len(fence)/2]
	}
	return slices.Concat([]string{fence + l.Language}, l.text(terminal{}), []string{fence})
}

func (f Fold) markdown() []string {
	open := "<details><summary>" + html.EscapeString(oneLine(f.Summary)) + "</summary>"
	return slices.Concat([]string{open, ""}, apart(f.Blocks(), Block.markdown), []string{"", "</details>"})
}

// opensBlock matches the start of a list item, a rule or a heading's underline.
var opensBlock = regexp.MustCompile(`^(\d+)([.)](?: |$))|^()([-+=])`)

func (l Line) inline() string {
	var b strings.Builder
	for _, s := range l {
		if text := escape(oneLine(s.Text)); s.Style == Strong {
			b.WriteString("**" + strings.TrimSpace(text) + "**")
		} else {
			b.WriteString(text)
		}
	}
	return opensBlock.ReplaceAllString(strings.TrimSpace(b.String()), `$1$3\$2$4`)
}

// escape keeps text from being read as Markdown or HTML. It spares what is
// harmless, so that NO_CAPACITY and $12.00 read well in the raw file too.
func escape(text string) string {
	runes := []rune(" " + text + " ")
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var b strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		r, before, after := runes[i], runes[i-1], runes[i+1]
		if strings.ContainsRune("\\`*[]<>|~#&", r) || r == '_' && (!inWord(before) || !inWord(after)) || r == '$' && !unicode.IsDigit(after) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
