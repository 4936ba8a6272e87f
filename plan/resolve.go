package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

// Limits on a request.
const (
	MaxLocations                   = 200
	MaxReservationProjects         = 20
	MaxNameLength                  = 40
	MaxShapes                      = 16
	MaxClusters                    = 50
	MaxBudget              Dollars = 1e10
	maxTeamLength                  = 100
	// maxChoices bounds the lists that pick from a few known names.
	maxChoices = 100
	// MaxHorizon is the furthest that a deadline may be.
	MaxHorizon = 365 * times.Day
	// MaxEvidenceAge is the oldest evidence that a request may allow.
	MaxEvidenceAge = times.Day
)

// Known is what exists, as far as a request can be checked against it.
type Known struct {
	Zones []string
	// Machines are what Google lists under the machine types that the catalog lacks.
	Machines []catalog.Machine
	// Late lets a job no longer fit before its deadline, since it may have begun.
	Late bool
}

// Resolve checks a request at a point in time, and names every fault in it.
func Resolve(request Request, defaults Defaults, now time.Time, known Known) (*Spec, input.Faults) {
	readWorkload := sync.OnceValues(request.readWorkload) // Every shape shares it.
	resolve := func(one Request) *resolver {
		r := resolveShape(one, readWorkload, defaults, now, known)
		// A name must hold whichever shape comes first, today or at a re-check.
		if request.NamesSeveral() && request.Name == "" && lo.FromPtr(r.Workload).Name == "" {
			r.Name = "job"
		}
		return r
	}
	switch {
	case len(request.AnyOf) > 0:
		return resolveAnyOf(request, resolve)
	case request.NamesSeveral():
		return resolveAnyModel(request, resolve)
	}
	r := resolve(request)
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	return &r.Spec, nil
}

// resolveShape checks a request of one shape.
func resolveShape(request Request, readWorkload workloadReader, defaults Defaults, now time.Time, known Known) *resolver {
	r := &resolver{request: request, defaults: defaults}
	r.Now, r.Interruptible, r.Asked = now, request.Interruptible, Candidate{request.Shape, request.Duration}
	var live *catalog.Machine
	for _, m := range known.Machines {
		// Where the shape names none, the one that was looked up is the workload's.
		if name, _ := request.Shape.Uncatalogued(); name == "" || name == m.MachineType {
			live = &m
		}
	}
	r.projects()
	r.shape(live, readWorkload)
	r.places(known.Zones)
	r.times(known.Late)
	r.paths()
	r.preference()
	r.budget()
	r.checkpoint()
	r.onlySpot()
	r.volumes()
	r.name()
	r.kubernetes()
	r.Kubernetes.Clusters = r.clusters
	r.obeyWorkload(known.Zones)
	r.exclusions(known.Zones)
	if r.Team = strings.ToLower(strings.TrimSpace(request.Team)); len(request.Team) > maxTeamLength {
		r.faults.Add("team", "longer than the limit of %d bytes", maxTeamLength)
	}
	r.booking()
	return r
}

type resolver struct {
	Spec
	request  Request
	defaults Defaults
	faults   input.Faults
	clusters []Cluster
	// tooLong is set when the duration does not fit before the deadline.
	tooLong bool
}

func (r *resolver) assume(format string, args ...any) {
	r.Assumptions = append(r.Assumptions, fmt.Sprintf(format, args...))
}

func (r *resolver) tooMany(field string, count, limit int) bool {
	if count > limit {
		r.faults.Add(field, "%d entries is more than the limit of %d", count, limit)
	}
	return count > limit
}

// projectID also admits project numbers and domain-scoped ids.
var projectID = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]{0,62}:)?[a-z0-9]([a-z0-9-]{0,28}[a-z0-9])?$`)

// ProjectID returns a project's id as Google spells it, and whether it could be one.
func ProjectID(text string) (string, bool) {
	id := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "projects/")
	return id, projectID.MatchString(id)
}

// Projects lists every project that the request would read, its own first.
func (r Request) Projects(defaults Defaults) []string {
	given := append([]string{cmp.Or(r.Project, defaults.Project)}, r.ReservationProjects...)
	return lo.Uniq(lo.Map(given, func(text string, _ int) string {
		id, _ := ProjectID(text)
		return id
	}))
}

func (r *resolver) projects() {
	check := func(path, text string) {
		if _, ok := ProjectID(text); !ok {
			r.faults.Add(path, "%q is not a project id, which has up to 30 letters, digits and hyphens", input.Clip(text))
		}
	}
	switch {
	case r.request.Project != "":
		check("project", r.request.Project)
	case r.defaults.Project != "":
		check("project", r.defaults.Project)
		r.assume("No project was given, so the default is used: %s.", r.defaults.Project)
	default:
		r.faults.Add("project", "give the id of the Google Cloud project whose quota applies")
	}
	if r.tooMany("reservationProjects", len(r.request.ReservationProjects), MaxReservationProjects) {
		return
	}
	for i, owner := range r.request.ReservationProjects {
		check(fmt.Sprintf("reservationProjects[%d]", i), owner)
	}
	projects := r.request.Projects(r.defaults)
	r.Project, r.ReservationProjects = projects[0], projects[1:]
	// The caller's request is given those configured projects that the caller may read.
	for _, text := range r.defaults.ReservationProjects {
		check("reservationProjects", text)
		if owner, _ := ProjectID(text); !slices.Contains(projects, owner) {
			r.UnreadOwners = append(r.UnreadOwners, owner)
		}
	}
}

func (r *resolver) booking() {
	r.Booking = strings.ToLower(strings.TrimSpace(r.request.Booking))
	if _, ok := BookingStart(r.Booking); !ok && r.Booking != "" {
		r.faults.Add("booking", "%q is not the name of a plan's booking, such as pretrain-20270301-0600-1a2b3c4d; any other reservation is weighed without being named", input.Clip(r.request.Booking))
	}
}

func (r *resolver) volumes() {
	if r.tooMany("volumes", len(r.request.Volumes), maxChoices) {
		return
	}
	for i, text := range r.request.Volumes {
		path, disk := fmt.Sprintf("volumes[%d]", i), strings.ToLower(strings.TrimSpace(text))
		switch disks := r.Shape.Family().Disks; {
		case !slices.Contains(catalog.DiskTypes, disk):
			r.faults.Add(path, "%s", input.Unknown("disk type", text, catalog.DiskTypes))
		case disks != nil && !r.Shape.Attaches(disk):
			r.faults.Add(path, "%s cannot attach %s; it takes %s", r.Shape.MachineType, disk,
				strings.Join(lo.Filter(disks, func(d string, _ int) bool { return r.Shape.Attaches(d) }), ", "))
		case !slices.Contains(r.Volumes, disk):
			r.Volumes = append(r.Volumes, disk)
		}
	}
}
