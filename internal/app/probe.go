package app

import (
	"context"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// Probe runs one probe and stores its record, with those that it rests on.
func (a *App) Probe(ctx context.Context, caller access.Caller, kind planner.ProbeKind, s Submission) (Made[evidence.Record], error) {
	probe := func(ctx context.Context, t task) (evidence.Record, error) {
		in := a.input(t)
		var records []evidence.Record
		err := a.consult(ctx, t, in, planner.CheckProbe(kind, in), func(ctx context.Context, sources planner.Sources) (err error) {
			records, err = planner.Probe(ctx, sources, kind, in)
			return err
		})
		if err != nil {
			return evidence.Record{}, err
		}
		return records[0], a.store.SaveRecords(ctx, t.keepKey, records...)
	}
	read := func(ctx context.Context, caller access.Caller, id string) (evidence.Record, error) {
		logged, err := a.Record(ctx, caller, id)
		return logged.Record, err
	}
	return submit(ctx, a, caller, s, "/v1/probes/"+string(kind), probe, read)
}

// weigh gives live verdicts on some shapes, and stores the evidence for them.
func (a *App) weigh(ctx context.Context, project string, locations []string, shapes []catalog.Shape) ([]plan.Weighed, error) {
	in := a.input(task{Submission: Submission{Request: plan.Request{Project: project, Locations: locations}}})
	var weighed []plan.Weighed
	var records []evidence.Record
	err := a.consult(ctx, task{}, in, nil, func(ctx context.Context, sources planner.Sources) (err error) {
		weighed, records, err = planner.Weigh(ctx, sources, in, shapes)
		return err
	})
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return weighed, a.store.SaveRecords(ctx, nil, records...)
}
