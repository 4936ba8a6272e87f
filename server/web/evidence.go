package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/plan"
)

func searchEvidence(v *visit, f *form) error {
	filter := app.RecordFilter{
		Type: evidence.Type(f.get("type")), Status: evidence.Status(f.get("status")), Project: f.get("project"),
		Region: f.get("region"), MachineType: f.get("machineType"), PlanID: f.get("planId"), PageToken: f.get("pageToken"),
	}
	filter.Since, filter.Until = f.days()
	page, err := v.App.Records(v.ctx, v.caller, filter)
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

func showRecord(v *visit) error {
	r, err := v.App.Record(v.ctx, v.caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	view := &recordView{LoggedRecord: r}
	if _, view.checkpoint, err = v.App.Checkpoint(v.ctx, v.caller); err != nil {
		return err
	}
	return v.show(http.StatusOK, view.page())
}

func downloadBody(v *visit) error {
	r, err := v.App.Record(v.ctx, v.caller, v.r.PathValue("id"))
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
