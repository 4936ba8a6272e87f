package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/kube/kubefile"
)

// wireKind is the kind of the one object that carries a snapshot to a server.
const wireKind = "ObtainSnapshot"

// wire is a snapshot as JSON. Its parts are in Kubernetes' own form.
type wire[Items any] struct {
	Kind       string          `json:"kind"`
	Live       bool            `json:"live,omitzero"`
	Read       []Part          `json:"read"`
	Failures   map[Part]string `json:"failures,omitzero"`
	Ignored    int             `json:"ignored,omitzero"`
	Parts      map[Part]Items  `json:"parts,omitzero"`
	Objects    []*Object       `json:"objects,omitzero"`
	Autoscaler []timedEntry    `json:"autoscaler,omitzero"`
	Audit      []AuditEntry    `json:"audit,omitzero"`
}

type timedEntry struct {
	Time  time.Time       `json:"time"`
	Entry AutoscalerEntry `json:"entry"`
}

// Encode writes the snapshot as one object that AddFiles reads back. It has only
// the fields that were decoded, so no pod's environment or command is in it.
func (s *Snapshot) Encode() ([]byte, error) {
	classes := lo.Map(inOrder(s.Classes), func(c *Class, _ int) any {
		return map[string]any{"metadata": c.Meta, "spec": lo.Ternary(len(c.SpecJSON) > 0, json.RawMessage(c.SpecJSON), nil), "status": c.Status}
	})
	return json.Marshal(wire[any]{
		Kind: wireKind, Live: s.Live, Read: slices.Sorted(maps.Keys(s.has)), Failures: s.Failures, Ignored: s.Ignored,
		Parts: map[Part]any{
			Classes: classes, Nodes: inOrder(s.Nodes), Pods: inOrder(s.Pods), Events: append(inOrder(s.Events), inOrder(s.Warnings)...),
			Budgets: inOrder(s.Budgets), NodeMetrics: inOrder(s.NodeMetrics), PodMetrics: inOrder(s.PodMetrics),
		},
		Objects: slices.SortedFunc(maps.Values(s.Objects), byAge), Audit: s.Audit,
		Autoscaler: lo.Map(s.Autoscaler, func(e AutoscalerEntry, _ int) timedEntry { return timedEntry{e.Time, e} }),
	})
}

func inOrder[K comparable, T interface{ meta() *Meta }](objects map[K]T) []T {
	return slices.SortedFunc(maps.Values(objects), func(a, b T) int {
		return cmp.Or(cmp.Compare(a.meta().Namespace, b.meta().Namespace), cmp.Compare(a.meta().Name, b.meta().Name))
	})
}

func (s *Snapshot) addEncoded(v kubefile.Value) error {
	var w wire[json.RawMessage]
	if err := decode(v, &w); err != nil {
		return err
	}
	for _, part := range APIParts {
		for _, item := range kubefile.Of(w.Parts[part]).Items() {
			if err := s.add(part, item); err != nil {
				return fmt.Errorf("%s: %w", part, err)
			}
		}
	}
	for _, o := range lo.Compact(w.Objects) {
		if err := s.putTracked(o); err != nil {
			return err
		}
	}
	for _, part := range w.Read {
		s.has[part] = true
	}
	for _, timed := range w.Autoscaler {
		timed.Entry.Time = timed.Time
		s.Autoscaler = append(s.Autoscaler, timed.Entry)
	}
	maps.Copy(s.Failures, w.Failures)
	s.Live, s.Ignored, s.Audit = s.Live || w.Live, s.Ignored+w.Ignored, append(s.Audit, w.Audit...)
	return nil
}
