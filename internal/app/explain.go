package app

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/plan"
)

// maxRemedies is how many classes one order probes for, the worst off first.
const maxRemedies = 5

// ExplainOrder asks for the diagnosis of a cluster's classes.
type ExplainOrder struct {
	explain.Options
	// Project is the cluster's. With it, the diagnosis is stored as evidence and
	// Google is asked for a remedy; without it, neither.
	Project string `json:"project,omitempty"`
	explain.RemedyOptions
}

// Check names what is wrong with the order, and tidies its spellings.
func (o *ExplainOrder) Check() error {
	var faults input.Faults
	if id, ok := plan.ProjectID(o.Project); ok {
		o.Project = id
	} else if o.Project != "" {
		faults.Add("project", "%q is not a project id", input.Clip(o.Project))
	} else if len(o.Locations) > 0 || o.Nodes != 0 || o.Interruptible {
		faults.Add("project", "locations, nodes and interruptible shape a remedy, which needs a project")
	}
	var locations []string
	for i, text := range o.Locations {
		if location := plan.Location(text); catalog.IsZone(location) || catalog.IsRegion(location) {
			locations = append(locations, location)
		} else {
			faults.Add(fmt.Sprintf("locations[%d]", i), "%q is not a zone or a region", input.Clip(text))
		}
	}
	if o.Locations = slices.Compact(slices.Sorted(slices.Values(locations))); len(catalog.RegionsOf(locations)) > 1 {
		faults.Add("locations", "a cluster is in one region, and these are in several")
	}
	if o.Nodes < 0 || o.Nodes > catalog.MaxNodes {
		faults.Add("nodes", "must be from 1 to %d, not %d", catalog.MaxNodes, o.Nodes)
	}
	return faults.Err()
}

// Explain diagnoses the classes of a snapshot. When storing or probing fails,
// it returns the diagnosis along with the error, since that part still holds.
func (s *Service) Explain(ctx context.Context, snapshot *cluster.Snapshot, order ExplainOrder) (*explain.Diagnosis, error) {
	if err := order.Check(); err != nil {
		return nil, err
	}
	if order.Now.IsZero() {
		order.Now = s.Now()
	}
	diagnosis, err := explain.Explain(snapshot, order.Options)
	if err != nil || order.Project == "" {
		return diagnosis, err
	}
	if err := s.recordDiagnosis(ctx, order.Project, snapshot, diagnosis); err != nil {
		return diagnosis, err
	}
	probed := 0
	for _, class := range diagnosis.Classes {
		search := class.Search(order.Project, order.RemedyOptions)
		if search == nil || search.Shapes == nil {
			continue
		}
		if probed++; probed > maxRemedies {
			class.Remedy.Summary = fmt.Sprintf("Nothing was probed: %d classes came first. Ask for this one by itself.", maxRemedies)
		} else if err := s.remedy(ctx, order.Project, search); err != nil {
			class.Remedy.Summary = "Google could not be asked."
			return diagnosis, fmt.Errorf("the remedy for %s: %w", class.Name, err)
		} else {
			class.Remedy.Origin = s.Origin()
		}
	}
	return diagnosis, nil
}

func (s *Service) remedy(ctx context.Context, project string, search *explain.Search) error {
	weighed, err := s.Weigh(ctx, project, search.Locations, search.Shapes)
	if err != nil {
		return err
	}
	for _, w := range weighed {
		search.Add(w.Shape, w.Paths, w.Reservation, w.Reservations, w.Alternatives)
	}
	return search.Propose()
}

// diagnosisRequest is the request of a computeclass_diagnosis record.
type diagnosisRequest struct {
	Class  string         `json:"class"`
	Now    time.Time      `json:"now"`
	Source string         `json:"source"`
	Unread []cluster.Part `json:"unread,omitempty"`
}

// recordDiagnosis stores each class, and its usage. It runs before any remedy
// is added: a diff quotes the class's spec, where a startup script may be.
func (s *Service) recordDiagnosis(ctx context.Context, project string, snapshot *cluster.Snapshot, diagnosis *explain.Diagnosis) error {
	// A file may hold a time that has no form in UTC, such as the last hour of 9999.
	if _, err := json.Marshal(diagnosis); err != nil {
		return input.Bad("", "the diagnosis cannot be stored: %v", err)
	}
	store := func(record evidence.Record, request, analysis any) error {
		record.Project = project
		record.Describe(request, analysis)
		record, err := s.Record(ctx, record)
		if err == nil {
			diagnosis.Evidence = append(diagnosis.Evidence, record.ID)
		}
		return err
	}
	request := diagnosisRequest{Now: diagnosis.Now, Source: "files"}
	if snapshot.Live {
		request.Source = "cluster"
	}
	for _, unread := range diagnosis.Unread {
		request.Unread = append(request.Unread, unread.Part)
	}
	for _, class := range diagnosis.Classes {
		analysis := *class
		request.Class, analysis.Usage = class.Name, nil
		if err := store(evidence.Record{Type: evidence.ClassDiagnosis, APIMethod: "obtain.class.explain"}, request, analysis); err != nil {
			return err
		}
		if usage := class.Usage; usage != nil {
			record := evidence.Record{Type: evidence.ResourceUsage, APIMethod: "metrics.k8s.io.v1beta1.List", ObservedAt: usage.ObservedAt}
			if err := store(record, map[string]string{"class": class.Name}, usage); err != nil {
				return err
			}
		}
	}
	return nil
}
