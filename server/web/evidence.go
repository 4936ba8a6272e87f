package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
)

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
