package report

import (
	"io"

	"example.com/obtain/plan"
)

// Point is one entry of a checklist.
type Point struct {
	// Mark is a word for the outcome, drawn with the sign and colour of Verdict.
	Verdict      plan.Verdict
	Mark         string
	Title, Aside string
	// Details are labels with their texts. One without a text is left out.
	Details [][2]string
}

// Checklist writes outcomes for a terminal, in the manner of Text.
func Checklist(w io.Writer, title string, points []Point) error {
	var items []item
	for _, p := range points {
		var details facts
		for _, detail := range p.Details {
			if detail[1] != "" {
				details = append(details, Fact{detail[0], words(detail[1])})
			}
		}
		l := Line{{verdictStyles[p.Verdict], p.Mark + ":"}}.then(" %s", p.Title)
		if p.Aside != "" {
			l = append(l, Span{Faint, " (" + p.Aside + ")"})
		}
		items = append(items, item{l, []block{details}})
	}
	return newTerminal(w).write(w, []block{heading{1, title}, bullets(items...)})
}
