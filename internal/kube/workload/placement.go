package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
)

// The node labels by which pods ask for a reservation.
const (
	reservationLabel         = "cloud.google.com/reservation-name"
	reservationProjectLabel  = "cloud.google.com/reservation-project"
	reservationAffinityLabel = "cloud.google.com/reservation-affinity"
)

var (
	zoneLabels   = []string{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone, "topology.gke.io/zone"}
	regionLabels = []string{corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaRegion}
)

// Reservation names a reservation. Project is empty for the plan's own.
type Reservation struct{ Name, Project string }

// placement reads where the workers must run.
func (r *reader) placement() {
	r.classZones = slices.DeleteFunc(classZones(r.class), isBlank)
	r.Locations = slices.Clone(r.classZones)
	for _, g := range r.Workers() {
		g.place = placeOf(&g.Template.Spec)
		for _, key := range sortedKeys(g.place.Selector) {
			r.Locations = append(r.Locations, g.place.Selector[key])
		}
		for _, term := range g.place.Terms {
			for _, e := range term.MatchExpressions {
				r.Locations = append(r.Locations, e.Values...)
			}
		}
	}
	r.Locations = lo.Uniq(r.Locations)

	r.Reservations = classReservations(r.class)
	r.noReservation = r.selects(reservationAffinityLabel) == "none"
	if name := r.selects(reservationLabel); name != "" {
		r.Reservations = []Reservation{{Name: name, Project: r.selects(reservationProjectLabel)}}
	}
}

// placeOf returns the part of a pod's choice of node that is of zones and regions.
// Whatever has a blank in it is passed over.
func placeOf(pod *corev1.PodSpec) NodeChoice {
	binds := func(key string, values ...string) bool {
		return (slices.Contains(zoneLabels, key) || slices.Contains(regionLabels, key)) && !slices.ContainsFunc(values, isBlank)
	}
	whole := ChoiceOf(pod)
	place := NodeChoice{Selector: lo.PickBy(whole.Selector, func(key, value string) bool { return binds(key, value) })}
	for _, term := range whole.Terms {
		binding := lo.Filter(term.MatchExpressions, func(e corev1.NodeSelectorRequirement, _ int) bool { return binds(e.Key, e.Values...) })
		place.Terms = append(place.Terms, corev1.NodeSelectorTerm{MatchExpressions: binding})
	}
	return place
}

// Allows reports whether every worker may run in a zone. Given a region, it
// reports whether they may run in a zone of it that they do not name. A nil
// Workload allows any.
func (w *Workload) Allows(location string) bool {
	if w == nil || len(w.Locations) == 0 {
		return true
	}
	labels := map[string]string{}
	for _, key := range zoneLabels {
		labels[key] = location
	}
	for _, key := range regionLabels {
		labels[key] = catalog.RegionOf(location)
	}
	return (len(w.classZones) == 0 || slices.Contains(w.classZones, location)) &&
		lo.EveryBy(w.Workers(), func(g *Group) bool { return g.place.Accepts(labels) })
}

// WhyNot says why the workers, planned in a project, may not use a reservation.
// It is "" if they may, and for a nil Workload.
func (w *Workload) WhyNot(reservation Reservation, project string) string {
	switch {
	case w == nil:
		return ""
	case w.noReservation:
		return "The workload selects nodes that use no reservation."
	case len(w.Reservations) == 0, slices.ContainsFunc(w.Reservations, func(named Reservation) bool {
		return named.Name == reservation.Name && cmp.Or(named.Project, project) == cmp.Or(reservation.Project, project)
	}):
		return ""
	}
	return fmt.Sprintf("The workload selects %s.", w.DescribeReservations(project))
}

// DescribeReservations names those that the workers select.
func (w *Workload) DescribeReservations(project string) string {
	return strings.Join(lo.Map(lo.Slice(w.Reservations, 0, 5), func(named Reservation, _ int) string {
		return fmt.Sprintf("reservation %q of project %q", input.Clip(named.Name), input.Clip(cmp.Or(named.Project, project)))
	}), " or ")
}
