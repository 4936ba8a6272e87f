package simulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/yamldoc"
)

// request is a call that is being answered.
type request struct {
	Call
	world       *world
	now, epoch  time.Time
	query       url.Values
	name        string // The quota, policy or service in the path.
	permission  string
	advice      adviceBody
	unreachable []string
}

type route struct {
	method     Method
	versions   []string
	pattern    string
	permission string
	answer     func(*request) (object, *refusal)
}

func allRoutes() []route {
	const (
		project = "/compute/{version}/projects/{project}"
		advice  = "POST " + project + "/regions/{region}/advice/"
	)
	compute := []string{"v1", "beta", "alpha"}
	return []route{
		{RegionsGet, compute, "GET " + project + "/regions/{region}", "compute.regions.get", getRegion},
		{ProjectsGet, compute, "GET " + project, "compute.projects.get", getProject},
		{ZonesList, compute, "GET " + project + "/zones", "compute.zones.list", listZones},
		{MachineTypesList, compute, "GET " + project + "/aggregated/machineTypes", "compute.machineTypes.list", listMachineTypes},
		{ReservationsList, compute, "GET " + project + "/aggregated/reservations", "compute.reservations.list", listReservations},
		{FutureReservationsList, compute, "GET " + project + "/aggregated/futureReservations", "compute.futureReservations.list", listFutureReservations},
		{Capacity, compute, advice + "capacity", "compute.advice.capacity", adviseCapacity},
		{CapacityHistory, compute, advice + "capacityHistory", "compute.advice.capacityHistory", adviseHistory},
		{CalendarMode, compute, advice + "calendarMode", "compute.advice.calendarMode", adviseCalendar},
		{QuotaInfosGet, []string{"v1"}, "GET /v1/projects/{project}/locations/global/services/compute.googleapis.com/quotaInfos/{name}", "cloudquotas.quotas.get", getQuotaInfo},
		{TimeSeriesList, []string{"v3"}, "GET /v3/projects/{project}/timeSeries", "monitoring.timeSeries.list", listTimeSeries},
		{ProjectNumberGet, []string{"v1", "v3"}, "GET /{version}/projects/{project}", "resourcemanager.projects.get", getProjectNumber},
		{OrgPolicyGet, []string{"v2"}, "GET /v2/projects/{project}/policies/{name}", "orgpolicy.policy.get", getOrgPolicy},
		{SKUsList, []string{"v1"}, "GET /v1/services/{name}/skus", "serviceusage.services.use", listSKUs},
		{RegionsList, compute, "GET " + project + "/regions", "compute.regions.list", listRegions},
		{QuotaInfosList, []string{"v1"}, "GET /v1/projects/{project}/locations/global/services/compute.googleapis.com/quotaInfos", "cloudquotas.quotas.get", listQuotaInfos},
		{ProjectsList, []string{"v3"}, "GET /v3/projects", "resourcemanager.projects.list", listProjects},
		{FoldersList, []string{"v3"}, "GET /v3/folders", "resourcemanager.folders.list", listFolders},
	}
}

func (s *Server) routes() http.Handler {
	nowhere := route{versions: []string{""}, answer: func(r *request) (object, *refusal) { return nil, notFound(r.URL) }}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, nowhere) })
	for _, rt := range allRoutes() {
		mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) {
			version := cmp.Or(r.PathValue("version"), rt.versions[0])
			s.serve(w, r, lo.Ternary(slices.Contains(rt.versions, version), rt, nowhere))
		})
	}
	return mux
}

func (s *Server) serve(w http.ResponseWriter, hr *http.Request, rt route) {
	w.Header().Set("Obtain-Scenario", s.scenario)
	r, refused := s.read(w, hr, rt)
	fault := r.world.faultFor(r)
	switch fault.Kind {
	case Hang, Drop, Oversized: // These have no reply to log; send acts them out.
	case Garbage:
		r.Status, r.Reply = http.StatusOK, []byte("<html><title>Sign in to this network</title>\xff")
	case Verbatim:
		r.Status, r.Reply = cmp.Or(fault.Status, http.StatusOK), []byte(fault.Body)
	default:
		r.answer(rt, cmp.Or(fault.Kind.refusal(r), refused))
	}
	s.log.add(r.Call)
	if r.world.OnCall != nil {
		r.world.OnCall(r.Call)
	}
	if delay := r.latency() + fault.Delay; delay > 0 {
		select {
		case <-time.After(time.Duration(delay)):
		case <-hr.Context().Done():
		}
	}
	r.send(w, hr)
}

func (s *Server) read(w http.ResponseWriter, hr *http.Request, rt route) (*request, *refusal) {
	body, err := io.ReadAll(http.MaxBytesReader(w, hr.Body, yamldoc.MaxBytes))
	r := &request{
		Call: Call{
			Method: rt.method, Version: cmp.Or(hr.PathValue("version"), rt.versions[0]),
			Project: hr.PathValue("project"), Region: hr.PathValue("region"),
			HTTPMethod: hr.Method, URL: hr.URL.RequestURI(), Header: hr.Header, Body: body,
		},
		world: s.world.Load(), now: s.now(), epoch: s.Epoch(),
		query: hr.URL.Query(), name: hr.PathValue("name"), permission: rt.permission,
	}
	if err == nil && rt.method.isAdvice() {
		err = r.readAdvice()
	}
	switch {
	case err != nil:
		return r, refuse(http.StatusBadRequest, "parseError", "Invalid JSON payload received. %v", err)
	case r.Region != "" && r.world.regions[r.Region] == nil:
		return r, invalidField("region", r.Region, "Unknown region.")
	}
	return r, nil
}

func (r *request) answer(rt route, refused *refusal) {
	var reply object
	if refused == nil {
		reply, refused = rt.answer(r)
		readMask(r.query.Get("fields")).apply(reply)
	}
	r.Status = http.StatusOK
	if refused != nil {
		r.Status, reply = refused.status, refused.body(r.Method)
	}
	r.Reply = lo.Must(json.Marshal(reply)) // The scenario's numbers were checked.
}

func (r *request) latency() Duration {
	if r.world.Jitter == 0 {
		return r.world.Latency
	}
	const steps = 1000
	step := Duration(hash(r.URL, string(r.Body), strconv.Itoa(r.world.Seed)) % steps)
	return r.world.Latency + r.world.Jitter/steps*step
}

// send ignores write errors, which mean only that the caller has gone.
func (r *request) send(w http.ResponseWriter, hr *http.Request) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	switch r.Fault {
	case Hang:
		<-hr.Context().Done()
	case Drop:
		// Go's client quietly repeats a GET that is dropped before any reply.
		_, _ = io.WriteString(w, `{"kind":`)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case Oversized:
		padding := bytes.Repeat([]byte(" "), 1<<16)
		_, err := io.WriteString(w, "{}")
		for left := OversizedBytes - len("{}"); left > 0 && err == nil; left -= len(padding) {
			_, err = w.Write(padding[:min(left, len(padding))])
		}
	default:
		w.Header().Set("Content-Length", strconv.Itoa(len(r.Reply)))
		w.WriteHeader(r.Status)
		_, _ = w.Write(r.Reply)
	}
}
