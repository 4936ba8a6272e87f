package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
)

// A page shows the start of each body, until it has shown so much in all.
// The downloads are whole.
const (
	bodyBytesShown = 32 << 10
	pageBytesShown = 512 << 10
)

func evidenceFilters() []field {
	return []field{
		{name: "type", label: "Type", choices: anyOf(evidence.Types(), report.RecordType)},
		{name: "status", label: "Status", choices: anyOf([]evidence.Status{evidence.Completed, evidence.Failed}, asItIs)},
		projectFilter, regionFilter, machineFilter, {name: "planId", label: "Plan id"}, sinceFilter, untilFilter,
	}
}

// recordView is a record with the log that holds it.
type recordView struct {
	app.LoggedRecord
	checkpoint ledger.Checkpoint
	// spent is how many bytes of bodies the page has shown.
	spent int
}

// excerpt is as much of a body as the page has room for.
func (r *recordView) excerpt(body evidence.Body) []byte {
	n := min(len(body.Bytes), bodyBytesShown, pageBytesShown-r.spent)
	r.spent += n
	return body.Bytes[:n]
}

// indented lays out JSON, unless it is none or is nested so that it would grow out of measure.
func indented(data []byte) string {
	const mostBrackets = 2000
	var text bytes.Buffer
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostBrackets || json.Indent(&text, data, "", "  ") != nil || text.Len() > 8*len(data) {
		return string(data)
	}
	return text.String()
}

// statusMark shows a failed probe as unknown, since it is no answer of no.
func statusMark(status evidence.Status) doc.Span {
	if status == evidence.Failed {
		return doc.Unsure.Span(string(status))
	}
	return doc.Yes.Span(string(status))
}

func exchangeMark(e evidence.Exchange) doc.Span {
	switch {
	case e.Failure != nil:
		return doc.Unsure.Span("no reply")
	case e.Status >= http.StatusBadRequest:
		return doc.Doubtful.Span(strconv.Itoa(e.Status))
	}
	return doc.Yes.Span(strconv.Itoa(e.Status))
}
