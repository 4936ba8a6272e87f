package web

import (
	"context"
	"regexp"
	"strings"
	"time"

	"example.com/obtain/internal/report"
)

// clock writes a time in UTC: "Sat 2 Jan, 09:00 UTC". The year is left out when it is this one.
func clock(ctx context.Context, t time.Time) string {
	if t = t.UTC(); t.Year() != visitOf(ctx).now.Year() {
		return t.Format("2 Jan 2006, 15:04 UTC")
	}
	return t.Format("Mon 2 Jan, 15:04 UTC")
}

// fromNow writes how far off a time is: "in 6h30m", "25m ago".
func fromNow(ctx context.Context, t time.Time) string {
	switch d := t.Sub(visitOf(ctx).now); {
	case d.Abs() < time.Minute:
		return "just now"
	case d < 0:
		return report.Roughly(-d) + " ago"
	default:
		return "in " + report.Roughly(d)
	}
}

func isPast(ctx context.Context, t time.Time) bool { return !t.IsZero() && t.Before(visitOf(ctx).now) }

// A piece of prose is text, then perhaps a time.
type piece struct {
	text string
	time time.Time
}

// timeInProse takes the offset that report.When adds too, since on a page it
// would be read as counting from now.
var timeInProse = regexp.MustCompile(`(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)(?: \(\+\w+\))?`)

// pieces finds the times in a sentence, to be written as all others on a page are.
func pieces(text string) []piece {
	var found []piece
	start := 0
	for _, match := range timeInProse.FindAllStringSubmatchIndex(text, -1) {
		if t, err := time.Parse(time.RFC3339, text[match[2]:match[3]]); err == nil && !t.IsZero() {
			found, start = append(found, piece{text[start:match[0]], t}), match[1]
		}
	}
	return append(found, piece{text: text[start:]})
}

// plainStart is a first word that is not the name of a field or a machine.
var plainStart = regexp.MustCompile(`^[a-z]+ `)

// sentence makes one of a message that was written for the middle of a line.
func sentence(text string) string {
	if plainStart.MatchString(text) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.TrimRight(text, ".?!") == text {
		text += "."
	}
	return text
}

// shortID keeps the end of an id, since those made at about one time begin alike.
func shortID(id string) string { return id[max(len(id)-8, 0):] }

// signs names each mark's symbol and class.
var signs = map[report.Style]string{
	report.Yes: "yes", report.Unsure: "unsure", report.Doubtful: "doubtful", report.No: "no", report.Absent: "absent",
}

// shown is how many rows of a long table are in plain view.
const shown = 8

// split parts rows that come best first into those in view and those in a fold.
func split[Row any](rows []Row, inView int) (first, rest []Row) {
	if len(rows) <= inView+inView/2 {
		return rows, nil
	}
	return rows[:inView], rows[inView:]
}
