package report

import (
	"fmt"
	"io"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// NoOutcomes stands in for an AccuracyView's tables while they have no rows.
const NoOutcomes = "There are none yet. They come from the plans that are accepted."

// AccuracyView sets predictions beside their outcomes.
type AccuracyView struct {
	About          string
	Records, Bands doc.Table
}

// NewAccuracy words an accuracy, for a terminal or a page to lay out.
func NewAccuracy(a claim.Accuracy) AccuracyView {
	v := AccuracyView{
		About: fmt.Sprintf("Outcomes of %s claims since %s. A wait that was given up counts as a lower bound. A window is delivered if it could still be booked.",
			a.Origin, a.Since.Format(time.DateOnly)),
		Records: doc.Table{Head: []string{"Path", "Hardware", "Zone", "Delivered", "Estimated", "Real wait", "Given up"}},
		Bands:   doc.Table{Head: []string{"Path", "Hardware", "Zone", "Google's score", "Delivered"}},
	}
	choice := func(c plan.Choice, more ...string) []doc.Line {
		return doc.Lines(append([]string{c.Path.Title(), c.Shape.Title(), c.Zone}, more...))
	}
	for _, r := range a.Records {
		var estimated, waited, abandoned string
		if r.EstimatedWaitSeconds > 0 {
			estimated = Roughly(time.Duration(r.EstimatedWaitSeconds) * time.Second)
		}
		if r.Waits > 0 {
			waited, abandoned = realWait(r), fmt.Sprintf("%d of %d", r.Abandoned, r.Waits)
		}
		v.Records.Add(choice(r.Choice, fmt.Sprintf("%d of %d", r.Delivered, r.Count), estimated, waited, abandoned)...)
	}
	for _, b := range a.Bands {
		v.Bands.Add(choice(b.Choice, b.Band, fmt.Sprintf("%d of %d", b.Delivered, b.Count))...)
	}
	return v
}

// realWait is a record's median wait in words.
func realWait(r plan.Record) string {
	return lo.Ternary(r.AtLeast, "at least ", "") + Roughly(time.Duration(r.RealWaitSeconds)*time.Second)
}

// Accuracy writes predictions beside their outcomes.
func Accuracy(w io.Writer, a claim.Accuracy) error {
	v := NewAccuracy(a)
	if len(a.Records) == 0 {
		return doc.Print(w, []doc.Block{doc.Text(v.About), doc.Text(NoOutcomes)})
	}
	return doc.Print(w, []doc.Block{doc.Text(v.About), v.Records, v.Bands})
}
