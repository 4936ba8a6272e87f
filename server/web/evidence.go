package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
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

func searchEvidence(v *visit) error {
	f, err := v.form()
	if err != nil {
		return err
	}
	filter := store.RecordFilter{
		Visible: v.Visible(), Type: evidence.Type(f.lower("type")), Status: evidence.Status(f.lower("status")), Project: f.project(),
		Region: plan.Location(f.get("region")), MachineType: f.lower("machineType"), PlanID: f.lower("planId"), PageToken: f.get("pageToken"),
	}
	filter.Since, filter.Until = f.days()
	page, err := v.Service.Store.Records(v.ctx(), filter)
	if err := f.keep(err); err != nil {
		return err
	}
	return v.show(f.status(), evidencePage(f, page))
}

// showCitations lists a plan's records, or only those at some indexes.
func showCitations(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	only := strings.Split(v.r.URL.Query().Get("only"), ",")
	var chosen []plan.Citation
	for i, c := range p.Evidence {
		if slices.Contains(only, strconv.Itoa(i)) {
			chosen = append(chosen, c)
		}
	}
	if chosen == nil {
		chosen = p.Evidence
	}
	return v.show(http.StatusOK, citationsPage(p, chosen))
}

// record reads the record in the path for the caller.
func (v *visit) record() (store.LoggedRecord, error) {
	r, err := v.Service.Store.Record(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return r, err
	}
	return r, v.See(r.Projects...)
}

// recordView is a record with the log that holds it.
type recordView struct {
	store.LoggedRecord
	checkpoint ledger.Checkpoint
	// spent is how many bytes of bodies the page has shown.
	spent int
}

func showRecord(v *visit) error {
	r, err := v.record()
	if err != nil {
		return err
	}
	view := &recordView{LoggedRecord: r}
	if view.checkpoint, err = v.checkpoint(); err != nil {
		return err
	}
	return v.show(http.StatusOK, view.page())
}

func (v *visit) checkpoint() (ledger.Checkpoint, error) {
	signed, err := v.Service.Store.Checkpoint(v.ctx())
	if err != nil {
		return ledger.Checkpoint{}, err
	}
	public, err := v.Service.Store.VerifierKeys(v.ctx())
	if err != nil {
		return ledger.Checkpoint{}, err
	}
	keys, err := ledger.ParseKeys(public)
	if err != nil {
		return ledger.Checkpoint{}, err
	}
	return keys.Open(signed)
}

func downloadBody(v *visit) error {
	r, err := v.record()
	if err != nil {
		return err
	}
	for _, body := range r.Bodies() {
		if body.SHA256 == v.r.PathValue("sha256") {
			return v.download(body.SHA256+".txt", body.Bytes)
		}
	}
	return errNoPage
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
func statusMark(status evidence.Status) report.Span {
	if status == evidence.Failed {
		return report.Span{Style: report.Unsure, Text: string(status)}
	}
	return report.Span{Style: report.Yes, Text: string(status)}
}

func exchangeMark(e evidence.Exchange) report.Span {
	switch {
	case e.Failure != nil:
		return report.Span{Style: report.Unsure, Text: "no reply"}
	case e.Status >= http.StatusBadRequest:
		return report.Span{Style: report.Doubtful, Text: strconv.Itoa(e.Status)}
	}
	return report.Span{Style: report.Yes, Text: strconv.Itoa(e.Status)}
}
