package report

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/obtain/plan"
)

// Markdown returns the whole report, with every set's files at its end.
func Markdown(p *plan.Plan) []byte {
	return []byte(strings.Join(apart(append(document(p), files(p)...), block.markdown), "\n") + "\n")
}

func (h heading) markdown() []string {
	return []string{strings.Repeat("#", h.level) + " " + words(h.title).inline()}
}

func (l Line) markdown() []string { return []string{l.inline()} }

func (c callout) markdown() []string { return []string{"> " + Line(c).inline()} }

func (fs facts) markdown() []string {
	var lines []string
	for _, f := range fs {
		lines = append(lines, "- **"+f.Label+"**: "+f.Value.inline())
	}
	return lines
}

func (l list) markdown() []string {
	var lines []string
	for i, it := range l.items {
		body := it.line.markdown()
		for _, b := range it.below {
			if _, isLine := b.(Line); isLine {
				// A line would otherwise run on from the one before it.
				body = append(body, "")
			}
			body = append(body, b.markdown()...)
		}
		marker := l.marker(i, "-")
		lines = append(lines, hang(body, marker, strings.Repeat(" ", len(marker)))...)
	}
	return lines
}

func (c captioned) markdown() []string {
	return apart([]block{words(c.caption), c.list}, block.markdown)
}

func (t table) markdown() []string {
	row := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{row(t.head), row(slices.Repeat([]string{"---"}, len(t.head)))}
	for _, cells := range t.rows {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cell.inline()
		}
		lines = append(lines, row(texts))
	}
	return lines
}

func (c commands) markdown() []string { return listing{"sh", strings.Join(c, "\n")}.markdown() }

func (l listing) markdown() []string {
	fence := "```"
	for strings.Contains(l.content, fence) {
		fence += fence[:len(fence)/2]
	}
	return slices.Concat([]string{fence + l.language}, strings.Split(Inert(strings.TrimRight(l.content, "\n")), "\n"), []string{fence})
}

func (f fold) markdown() []string {
	open := "<details><summary>" + html.EscapeString(oneLine(f.summary)) + "</summary>"
	return slices.Concat([]string{open, ""}, apart(f.blocks, block.markdown), []string{"", "</details>"})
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
