package watch

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// ChangeKind is what changed.
type ChangeKind string

// The kinds of change.
const (
	RecommendationChanged ChangeKind = "recommendation_changed"
	// FallbackLost means that the fallback can no longer be taken when it is due.
	FallbackLost   ChangeKind = "fallback_lost"
	WindowLost     ChangeKind = "window_lost"
	WindowMoved    ChangeKind = "window_moved"
	WindowFound    ChangeKind = "window_found"
	VerdictChanged ChangeKind = "verdict_changed"
	QuotaChanged   ChangeKind = "quota_changed"
	// CouldNotCheck means that something known earlier was neither confirmed nor refuted.
	CouldNotCheck ChangeKind = "could_not_check"
	// StartPassed is the one change of a run that came after the latest start.
	StartPassed ChangeKind = "start_passed"
)

// ChangeKinds lists the kinds, in the order that changes are listed.
var ChangeKinds = []ChangeKind{StartPassed, FallbackLost, RecommendationChanged, WindowLost, WindowMoved, WindowFound, VerdictChanged, QuotaChanged, CouldNotCheck}

// Change is one difference between two plans.
type Change struct {
	Kind   ChangeKind   `json:"kind"`
	Path   catalog.Path `json:"path,omitempty"`
	Region string       `json:"region,omitempty"`
	Zone   string       `json:"zone,omitempty"`
	// From and To are short values: a window's start, a verdict, a quota's standing.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Cause is empty for a change in the cloud.
	Cause   Cause  `json:"cause,omitempty"`
	Message string `json:"message"`
}

// Messages gives each change in words.
func Messages(changes []Change) []string {
	return lo.Map(changes, func(c Change, _ int) string { return c.Message })
}

// Compare says what changed from one plan to a later one of the same question.
// It is pure. A window that only slid with the clock is no change, nor is usage
// that moves within its quota, and what the later plan could not find out is
// CouldNotCheck, never a loss. A difference that is no change in the cloud has its Cause.
func Compare(before, after *plan.Plan) []Change {
	return NewBaseline(before).Learn(after)
}

// Baseline is the last that was learned of each thing that can change. What a plan
// could not check keeps its earlier value, so a loss that a failed probe hides
// from one run is reported by the next.
type Baseline struct {
	Recommendation *plan.Recommendation          `json:"recommendation,omitempty"`
	Verdicts       map[catalog.Path]plan.Verdict `json:"verdicts"`
	Fallback       *Fallback                     `json:"fallback,omitempty"`
	// Shape is the one that the verdicts, the windows and the quotas are of.
	Shape *catalog.Shape `json:"shape,omitempty"`
	// Progress is what has come of its booking or its job. Once it is Settled, nothing else matters.
	Progress string `json:"progress,omitempty"`
	Settled  bool   `json:"settled,omitempty"`
	// Windows are by zone, and Quotas by path and region.
	Windows map[string]window     `json:"windows"`
	Quotas  map[string]plan.Quota `json:"quotas"`
	// Search is nil until a plan has been learned.
	Search *search `json:"search,omitempty"`
}

// NewBaseline starts from a plan, for comparing a run of later ones.
func NewBaseline(p *plan.Plan) *Baseline {
	b := &Baseline{Verdicts: map[catalog.Path]plan.Verdict{}, Windows: map[string]window{}, Quotas: map[string]plan.Quota{}}
	b.Progress, b.Settled = report.Progress(p), p.Settled()
	b.Learn(p)
	b.Recommendation = p.Recommendation
	if f := lo.FromPtr(p.Recommendation).Fallback; f != nil {
		b.Fallback = &Fallback{Fallback: *f, PlanID: p.ID, SeenAt: p.CreatedAt}
	}
	return b
}

// learnShape starts over from a plan that leads with another of its shapes, whose
// windows and quotas cannot be compared with the last one's.
func (b *Baseline) learnShape(p *plan.Plan, s sides) []Change {
	from, to := report.Gist(b.Recommendation)+", for "+b.Shape.Title(), report.Gist(p.Recommendation)+", for "+p.Shape.Title()
	why, fresh := s.recommendation(b.Recommendation, p.Recommendation, nil), NewBaseline(p)
	fresh.Fallback = b.Fallback
	*b = *fresh
	return []Change{why.explain(recommendationChanged(from, to))}
}

// Learn takes in a plan, and returns how it differs from what was known.
func (b *Baseline) Learn(p *plan.Plan) []Change {
	if changes, only := b.learnProgress(p); only {
		return changes
	}
	now := searchOf(p)
	s := sides{cmp.Or(b.Search, now), now}
	b.Search = now.after(s.was)
	changes := b.learnFallback(p)
	for i, lost := range changes {
		changes[i] = cmp.Or(s.zone(lost.Zone), s.path(lost.Path)).explain(lost)
	}
	if was := b.Shape; was != nil && len(p.Shapes) > 0 && !plan.SameShape(*was, p.Shape) {
		return append(changes, b.learnShape(p, s)...)
	}
	b.Shape = &p.Shape
	windows, quotas := b.learnWindows(p, s), b.learnQuotas(p)
	changes = slices.Concat(changes, windows, b.learnVerdicts(p, s, slices.Concat(windows, quotas)), quotas)
	changes = append(changes, b.learnRecommendation(p, s, changes)...)
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(ChangeKinds, a.Kind) - slices.Index(ChangeKinds, b.Kind) })

	return lo.Uniq(changes) // Paths often draw on one quota, and every region on a project-wide one.
}
