package simulator

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
)

const (
	computePageSize = 500
	localSSDGB      = 375
)

func listZones(r *request) (object, *refusal) {
	names, token, err := page(r, r.world.Zones, "maxResults", computePageSize)
	if err != nil {
		return nil, err
	}
	zones := make([]object, len(names))
	for i, name := range names {
		zones[i] = r.resource("zone", name, "/zones/"+name).
			and(object{"description": name, "status": "UP", "region": r.link("/regions/" + catalog.RegionOf(name))})
	}
	return object{"kind": "compute#zoneList", "selfLink": r.link("/zones"), "items": zones}.with(token != "", "nextPageToken", token), nil
}

// zonal is an entry of an aggregated list, rendered only if it is on the page.
type zonal struct {
	zone   string
	render func() object
}

// aggregate makes one page of an aggregated list. As Google does, it gives
// every zone with nothing on this page a warning.
func (r *request) aggregate(kind, field string, all []zonal) (object, *refusal) {
	all = slices.DeleteFunc(all, func(z zonal) bool { return slices.Contains(r.unreachable, z.zone) })
	slices.SortStableFunc(all, func(a, b zonal) int { return strings.Compare(a.zone, b.zone) })
	entries, token, err := page(r, all, "maxResults", computePageSize)
	if err != nil {
		return nil, err
	}
	if len(r.unreachable) > 0 && r.Version != "v1" && r.query.Get("returnPartialSuccess") != "true" {
		return nil, Unavailable.refusal(r)
	}
	byZone := lo.GroupByMap(entries, func(entry zonal) (string, object) { return entry.zone, entry.render() })
	items := object{}
	var unreachables []string
	for _, zone := range r.world.Zones {
		scope := "zones/" + zone
		switch {
		case slices.Contains(r.unreachable, zone):
			unreachables = append(unreachables, scope)
			items[scope] = scopeWarning("UNREACHABLE", "The scope '"+scope+"' is unreachable.", scope)
		case byZone[zone] == nil:
			items[scope] = scopeWarning("NO_RESULTS_ON_PAGE", "There are no results for scope '"+scope+"' on this page.", scope)
		default:
			items[scope] = object{field: byZone[zone]}
		}
	}
	return object{"kind": "compute#" + kind, "selfLink": r.link("/aggregated/" + field), "items": items}.
		with(token != "", "nextPageToken", token).with(unreachables != nil, "unreachables", unreachables), nil
}

// scopeWarning skips the JSON encoder for speed, since most of a list is
// warnings. Zone names were checked, and need no escaping.
func scopeWarning(code, message, scope string) json.RawMessage {
	return []byte(`{"warning":{"code":"` + code + `","message":"` + message + `","data":[{"key":"scope","value":"` + scope + `"}]}}`)
}

func listMachineTypes(r *request) (object, *refusal) {
	filter := r.query.Get("filter")
	names, ok := r.world.filterMachines(filter)
	if !ok {
		return nil, invalidField("filter", filter, "Invalid list filter expression.")
	}
	var all []zonal
	for _, name := range names {
		m, known := r.world.machine(name)
		for _, zone := range r.world.Zones {
			if known && r.world.offer(m, zone) != nil {
				all = append(all, zonal{zone, func() object { return r.machineType(m, zone) }})
			}
		}
	}
	return r.aggregate("machineTypeAggregatedList", "machineTypes", all)
}

// filterMachines returns the sorted names that a filter asks for. It understands
// `name eq REGEX`, `name = "X"`, and several of the latter joined by OR.
func (w *world) filterMachines(filter string) (names []string, ok bool) {
	if filter == "" {
		return w.machineNames, true
	}
	if pattern, ok := strings.CutPrefix(filter, "name eq "); ok {
		matcher, err := regexp.Compile("^(?:" + strings.Trim(pattern, `"'`) + ")$")
		if err != nil {
			return nil, false
		}
		return lo.Filter(w.machineNames, func(name string, _ int) bool { return matcher.MatchString(name) }), true
	}
	for term := range strings.SplitSeq(filter, " OR ") {
		field, quoted, _ := strings.Cut(strings.Trim(term, "() "), "=")
		name := strings.Trim(quoted, `" `)
		if strings.TrimSpace(field) != "name" || strings.ContainsAny(name, `"() `) {
			return nil, false
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), true
}

func (r *request) machineType(m catalog.Machine, zone string) object {
	architecture := lo.Ternary(m.Family().Arm, "ARM64", "X86_64")
	disks, _ := builtInSSDs(m)
	return r.resource("machineType", m.MachineType, "/zones/"+zone+"/machineTypes/"+m.MachineType).
		and(object{"zone": zone, "guestCpus": m.VCPUsPerNode, "memoryMb": m.MemoryGBPerNode * 1024, "architecture": architecture}).
		with(m.AcceleratorType != "", "accelerators", []object{{"guestAcceleratorType": wireAccelerator(m), "guestAcceleratorCount": m.AcceleratorsPerNode}}).
		with(disks > 0, "bundledLocalSsds", object{"defaultInterface": "NVME", "partitionCount": disks})
}

// wireAccelerator is the accelerator as Compute names it: a TPU goes by the
// prefix of its machine type.
func wireAccelerator(m catalog.Machine) string {
	if m.IsTPU() {
		return m.MachineFamily
	}
	return m.AcceleratorType
}

func builtInSSDs(m catalog.Machine) (count, eachGB int) {
	eachGB = lo.Ternary(m.MachineFamily == "a4x", 3000, localSSDGB)
	return m.LocalSSDGB / eachGB, eachGB
}

func getProjectNumber(r *request) (object, *refusal) {
	number := ProjectNumber(r.Project)
	if r.Version == "v1" {
		return object{"projectNumber": number, "projectId": r.Project, "name": r.Project, "lifecycleState": "ACTIVE"}, nil
	}
	return object{"name": "projects/" + number, "projectId": r.Project, "displayName": r.Project, "state": "ACTIVE"}, nil
}

func listSKUs(r *request) (object, *refusal) {
	const computeEngine, pageSize = "6F81-5844-456A", 5000
	if r.name != computeEngine {
		return nil, notFound("services/" + r.name)
	}
	list, token, err := page(r, r.world.skus(), "pageSize", pageSize)
	return object{"nextPageToken": token}.with(len(list) > 0, "skus", list), err
}
