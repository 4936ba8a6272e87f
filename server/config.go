package server

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
	"example.com/obtain/server/web/login"
)

// Config is the server's configuration file. The zero Config has no sign-in
// and the default limits.
type Config struct {
	access.Config
	// Login lets browsers sign in through one of the OIDC issuers.
	Login *login.Config `json:"login"`
	// DefaultProject is for requests that name none.
	DefaultProject string `json:"defaultProject"`
	// Projects holds each project's defaults, by its id.
	Projects  map[string]plan.Defaults `json:"projects"`
	RateLimit RateLimit                `json:"rateLimit"`
	Google    Google                   `json:"google"`
	Watches   watcher.Config           `json:"watches"`
	Digests   []app.DigestConfig       `json:"digests"`
}

// RateLimit is how fast one caller may send requests to one server.
type RateLimit struct {
	RequestsPerMinute *int `json:"requestsPerMinute"`
	// Burst is how many may arrive at once.
	Burst *int `json:"burst"`
}

// Google limits the calls that the server makes.
type Google struct {
	// CallsPerMinute is each project's budget.
	CallsPerMinute *int `json:"callsPerMinute"`
	// TimeLimit is how long a plan waits for Google.
	TimeLimit *time.Duration `json:"timeLimit"`
}

// maxTimeLimit keeps a request within what load balancers can be set to wait for.
const maxTimeLimit = 10 * time.Minute

// ReadConfig reads a configuration in YAML or JSON. The error is an
// input.Faults that names everything wrong with it.
func ReadConfig(data []byte) (Config, error) {
	var c Config
	faults := yamldoc.Decode(data, &c)
	if faults.Unreadable() {
		return Config{}, faults
	}
	faults.Merge(c.Check())
	faults.Merge(c.Login.Check(c.SignIn))
	faults.Merge(c.checkProjects())
	faults.Merge(c.checkLimits())
	faults.Merge(c.Watches.Check())
	faults.Merge(app.CheckDigests(c.Digests, c.Watches.Destinations))
	return c, faults.Err()
}

func (c *Config) checkLimits() (faults input.Faults) {
	positive := func(path string, n *int) {
		if n != nil && *n < 1 {
			faults.Add(path, "must be at least 1; leave it out for the default")
		}
	}
	positive("rateLimit.requestsPerMinute", c.RateLimit.RequestsPerMinute)
	positive("rateLimit.burst", c.RateLimit.Burst)
	positive("google.callsPerMinute", c.Google.CallsPerMinute)
	if limit := c.Google.TimeLimit; limit != nil && (*limit <= 0 || *limit > maxTimeLimit) {
		faults.Add("google.timeLimit", "must be above zero, and at most %s", times.FormatDuration(maxTimeLimit))
	}
	return faults
}

func (c *Config) checkProjects() (faults input.Faults) {
	var ok bool
	if given := c.DefaultProject; given != "" {
		if c.DefaultProject, ok = plan.ProjectID(given); !ok {
			faults.Add("defaultProject", "%q is not a project id", input.Clip(given))
		}
	}
	byID := map[string]plan.Defaults{}
	for _, given := range slices.Sorted(maps.Keys(c.Projects)) {
		path, defaults := "projects."+input.Clip(given), c.Projects[given]
		id, _ := plan.ProjectID(given)
		if _, twice := byID[id]; twice {
			faults.Add(path, "given twice")
		}
		if defaults.Project != "" {
			faults.Add(path+".project", "unknown field; did you mean defaultProject, at the top?")
		}
		byID[id] = defaults
		// Resolve a request that uses every default, so that their faults show now and not at the first plan.
		request := plan.Request{Project: cmp.Or(given, " "), Shape: catalog.Want{MachineFamily: "n2", VCPUs: new(2)}}
		_, found := plan.Resolve(request, defaults, time.Now(), plan.Known{Zones: catalog.Zones()})
		for _, fault := range found {
			faults.Add(path+"."+strings.TrimPrefix(fault.Path, "kubernetes."), "%s", fault.Message)
		}
	}
	c.Projects = byID
	return faults
}

// Tune returns the change to an App's options that applies the configuration,
// and has its work counted and logged.
func (c Config) Tune(metrics *Metrics, log *slog.Logger) func(*app.Options) {
	return func(o *app.Options) {
		o.Defaults, o.DefaultProject = c.Projects, cmp.Or(c.DefaultProject, o.DefaultProject)
		o.TimeLimit = ptr.Deref(c.Google.TimeLimit, o.TimeLimit)
		o.Google.CallsPerMinute = ptr.Deref(c.Google.CallsPerMinute, o.Google.CallsPerMinute)
		o.Google.Observe, o.Google.Withheld, o.OnPlan = metrics.observeCall, metrics.observeWithheld, metrics.observePlan
		o.Access, o.Watches, o.Digests = c.Config, c.Watches, c.Digests
		o.Jobs = jobs.Options{RescueAfter: c.Watches.RescueAfter, Log: log, Observe: metrics.observeJob}
	}
}
