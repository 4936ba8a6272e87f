package govern

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// MaxEntries is the most editors, namespaces, limits or commitments.
const MaxEntries = 500

// Options say who may do what. They apply to each class that is governed.
type Options struct {
	// Class picks one class from the input. Left empty, all are governed.
	Class string `json:"class,omitempty"`
	// Editors are the groups that may change the class.
	Editors []string `json:"editors,omitempty"`
	// Namespaces may use the class, as GKE's own always may.
	Namespaces []string `json:"namespaces,omitempty"`
	// Enforce refuses other namespaces' workloads. Otherwise they are only audited.
	Enforce bool `json:"enforce,omitempty"`
	// Limits cap the class's nodes, as in {"cpu": "512", "memory": "2Ti"}.
	Limits map[string]string `json:"limits,omitempty"`
	// Committed caps machine families at the vCPUs of their committed-use
	// discounts, so that further demand spills over to the class's other families.
	Committed  map[string]int       `json:"committed,omitempty"`
	GKEVersion computeclass.Version `json:"gkeVersion,omitempty"`
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// tidied checks the options, and returns a copy with each value in its usual form.
func (o Options) tidied() (Options, input.Faults) {
	tidy := Options{Enforce: o.Enforce, Limits: map[string]string{}, Committed: map[string]int{}}
	if max(len(o.Editors), len(o.Namespaces), len(o.Limits), len(o.Committed)) > MaxEntries {
		return tidy, input.Bad("", "an option has more than the limit of %d entries", MaxEntries)
	}
	var faults input.Faults
	for i, group := range o.Editors {
		if group = strings.TrimSpace(group); group == "" {
			faults.Add(fmt.Sprintf("editors[%d]", i), "name a group, such as platform@example.com")
		}
		tidy.Editors = append(tidy.Editors, group)
	}
	for i, namespace := range o.Namespaces {
		tidy.Namespaces = append(tidy.Namespaces, fold(namespace))
		if validation.IsDNS1123Label(fold(namespace)) != nil {
			faults.Add(fmt.Sprintf("namespaces[%d]", i), "%q is not the name of a namespace", input.Clip(namespace))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Limits)) {
		q, err := yamldoc.Quantity(strings.TrimSpace(o.Limits[name]))
		limit, ok := emit.Limit(q)
		tidy.Limits[fold(name)] = limit
		switch {
		case !slices.Contains(emit.QuotaResources, fold(name)):
			faults.Add("limits", "unknown resource %q; use %s", input.Clip(name), catalog.Either(emit.QuotaResources, strings.Clone))
		case err != nil:
			faults.Add("limits."+fold(name), "%v", err)
		case !ok || q.CmpInt64(q.Value()) != 0:
			faults.Add("limits."+fold(name), "want a whole amount that is not negative, got %q", o.Limits[name])
		case fold(name) == "memory" && q.Sign() > 0 && q.CmpInt64(1<<29) < 0:
			faults.Add("limits.memory", "%s bytes is less than any node has; give a unit, as in 512Gi", limit)
		}
	}
	for _, family := range slices.Sorted(maps.Keys(o.Committed)) {
		tidy.Committed[fold(family)] = o.Committed[family]
		if o.Committed[family] < 1 {
			faults.Add("committed", "%q must have at least 1 vCPU, not %d", input.Clip(family), o.Committed[family])
		}
	}
	var err error
	if tidy.GKEVersion, err = computeclass.ParseVersion(string(o.GKEVersion)); err != nil {
		faults.Add("gkeVersion", "%v", err)
	} else if tidy.GKEVersion.Before(computeclass.SinceCapacityQuota) && len(o.Limits)+len(o.Committed) > 0 {
		faults.Add("gkeVersion", "limits and commitments need a CapacityQuota, which GKE has from %s", computeclass.SinceCapacityQuota)
	}
	return tidy, faults
}
