package agent

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

const (
	jsonType = "application/json"
	// pageSize is few enough that no page of a list is cut short.
	pageSize = 10
)

var resources = []resource{{
	name: "manifests", path: "plans/{id}/manifests", query: []string{"set"}, mediaType: "application/yaml", operation: "getPlanManifests", read: readManifests,
	description: "The steps, commands and Kubernetes YAML that carry out the recommendation, or the set of that number. Sets are alternatives: applying two pays twice. On a queued set, obtain/start is the best window's start, not the job's.",
}, {
	name: "terraform", path: "plans/{id}/terraform", query: []string{"set", "quota"}, mediaType: "text/plain", operation: "getPlanTerraform", read: readTerraform,
	description: "A set's booking, node pool or quota increase as Terraform, in place of its gcloud commands. With quota=1, the first quota increase among the alternatives.",
}, {
	name: "report", path: "plans/{id}/report", mediaType: "text/markdown", operation: "getPlanReport", read: readReport,
	description: "The full report, for people: every option, quota and assumption. It is long.",
}, {
	name: "bundle", path: "plans/{id}/bundle", mediaType: jsonType, operation: "getPlanBundle", read: readBundle,
	description: "The signed evidence, to save for `obtain verify`. It is too long to read.",
}, {
	name: "plan", path: "plans/{id}", mediaType: jsonType, operation: "getPlan", read: asJSON(readPlan),
	description: "A plan in brief, as it was made.",
}, {
	name: "plans", path: "plans", query: []string{"project", "name", "region", "pageToken"}, mediaType: jsonType, operation: "listPlans", read: asJSON(listPlans),
	description: "The stored plans, newest first.",
}, {
	name: "claim", path: "claims/{id}", mediaType: jsonType, operation: "getClaim", read: asJSON(readClaim),
	description: "A claim's state, and what to do now.",
}, {
	name: "claims", path: "claims", query: []string{"project", "state", "pageToken"}, mediaType: jsonType, operation: "listClaims", read: asJSON(listClaims),
	description: "The claims, newest first.",
}, {
	name: "schedule", path: "schedules/{id}", query: []string{"job", "skip"}, mediaType: jsonType, operation: "getSchedule", read: asJSON(readSchedule),
	description: "A schedule in brief: one job by its name, or all but the first few.",
}, {
	name: "schedules", path: "schedules", query: []string{"project", "pageToken"}, mediaType: jsonType, operation: "listSchedules", read: asJSON(listSchedules),
	description: "The schedules, newest first.",
}}

func asJSON(read func(call, string, url.Values) (reply, error)) func(call, string, url.Values) ([]file, error) {
	return func(c call, id string, query url.Values) ([]file, error) {
		r, err := read(c, id, query)
		if err != nil {
			return nil, err
		}
		data, err := r.encode()
		return []file{{data: data}}, err
	}
}

func noticeOf(p *plan.Plan) string { return notice(p.Origin == evidence.Simulated) }

// pairOf finds a set by its number or its pair id. With neither, it is the recommendation's.
func pairOf(p *plan.Plan, choice string) (string, error) {
	if set, _, ok := p.Set(app.PairID(p, choice)); ok {
		return set.PairID, nil
	} else if len(p.Sets) == 0 {
		return "", input.Bad("uri", "this plan has no manifests, since no path can serve it; change the request, and call plan_capacity")
	}
	sets := lo.Map(p.Sets, func(s plan.Set, i int) string { return "?set=" + strconv.Itoa(i+1) + " for " + strconv.Quote(s.Title) })
	return "", input.Bad("uri", "%s; end it with %s", lo.Ternary(choice == "", "this plan recommends nothing", "this plan has no such set"), strings.Join(sets, ", "))
}

func readManifests(c call, id string, query url.Values) ([]file, error) {
	p, err := c.UseCases.Plan(c.ctx, c.caller, id)
	if err != nil {
		return nil, err
	}
	pairID, err := pairOf(p, query.Get("set"))
	if err != nil {
		return nil, err
	}
	return lo.FilterMap(manifest.Files(p, pairID), func(f manifest.File, _ int) (file, bool) {
		return file{f.Name, f.Data, noticeOf(p)}, !strings.HasSuffix(f.Name, ".tf")
	}), nil
}

func readTerraform(c call, id string, query url.Values) ([]file, error) {
	p, err := c.UseCases.Plan(c.ctx, c.caller, id)
	if err != nil {
		return nil, err
	}
	var choice app.TerraformChoice
	if set := query.Get("set"); set != "" {
		if choice.PairID, err = pairOf(p, set); err != nil {
			return nil, err
		}
	}
	if quota := query.Get("quota"); quota != "" {
		number, err := strconv.Atoi(quota)
		if err != nil {
			return nil, input.Bad("uri", "quota must be a whole number, from 1")
		}
		choice.Quota = &number
	}
	f, err := c.UseCases.Terraform(c.ctx, c.caller, id, choice)
	return []file{{f.Name, f.Data, noticeOf(p)}}, err
}

func readReport(c call, id string, _ url.Values) ([]file, error) {
	p, err := c.UseCases.Plan(c.ctx, c.caller, id)
	if err != nil {
		return nil, err
	}
	return []file{{data: report.Markdown(p), notice: noticeOf(p)}}, nil
}

func readBundle(c call, id string, _ url.Values) ([]file, error) {
	p, err := c.UseCases.Plan(c.ctx, c.caller, id)
	if err != nil {
		return nil, err
	}
	data, err := c.UseCases.Bundle(c.ctx, c.caller, id)
	return []file{{p.ID + ".bundle.json", data, noticeOf(p)}}, err
}

func readPlan(c call, id string, _ url.Values) (reply, error) {
	p, err := c.UseCases.Plan(c.ctx, c.caller, id)
	return planReply(watch.Recheck{Plan: p}, err)
}

// planRow is a plan in a list.
type planRow struct {
	ID             string          `json:"id"`
	CreatedAt      time.Time       `json:"createdAt"`
	Origin         evidence.Origin `json:"origin"`
	Project        string          `json:"project"`
	Name           string          `json:"name"`
	Hardware       string          `json:"hardware"`
	Answer         plan.Answer     `json:"answer,omitempty"`
	Path           catalog.Path    `json:"path,omitempty"`
	Zone           string          `json:"zone,omitempty"`
	PreviousPlanID string          `json:"previousPlanId,omitempty"`
}

func listPlans(c call, _ string, query url.Values) (reply, error) {
	page, err := c.UseCases.Plans(c.ctx, c.caller, app.PlanFilter{
		Project: query.Get("project"), Name: query.Get("name"), Region: query.Get("region"), PageSize: new(pageSize), PageToken: query.Get("pageToken"),
	})
	return reply{value: store.MapPage(page, func(s plan.Summary) planRow {
		r := lo.FromPtr(s.Recommendation)
		return planRow{s.ID, s.CreatedAt, s.Origin, s.Project, s.Name, s.Shape.Title(), s.Answer, r.Path, r.Zone, s.PreviousPlanID}
	})}, err
}

func readClaim(c call, id string, _ url.Values) (reply, error) {
	return claimReply(c.UseCases.Claim(c.ctx, c.caller, id))
}

func listClaims(c call, _ string, query url.Values) (reply, error) {
	page, err := c.UseCases.Claims(c.ctx, c.caller, app.ClaimFilter{
		Project: query.Get("project"), State: claim.State(query.Get("state")), PageSize: new(pageSize), PageToken: query.Get("pageToken"),
	})
	return reply{value: store.MapPage(page, rowOfClaim)}, err
}

func readSchedule(c call, id string, query url.Values) (reply, error) {
	s, err := c.UseCases.Schedule(c.ctx, c.caller, id)
	if err != nil {
		return reply{}, err
	}
	brief := report.BriefOfSchedule(s)
	if name := query.Get("job"); name != "" {
		job, found := lo.Find(brief.Jobs, func(job report.JobBrief) bool { return plan.Label(job.Name) == plan.Label(name) })
		if !found {
			return reply{}, input.Bad("uri", "%s", input.Unknown("job", name, lo.Map(brief.Jobs, func(job report.JobBrief, _ int) string { return job.Name })))
		}
		brief.Jobs = []report.JobBrief{job}
	} else if query.Has("skip") {
		skip, err := strconv.Atoi(query.Get("skip"))
		if err != nil || skip < 0 {
			return reply{}, input.Bad("uri", "skip must be a whole number, from 0 to %d", len(brief.Jobs))
		}
		brief.Jobs = lo.Drop(brief.Jobs, skip)
	}
	return scheduleReply(brief), nil
}

func listSchedules(c call, _ string, query url.Values) (reply, error) {
	page, err := c.UseCases.Schedules(c.ctx, c.caller, app.ScheduleFilter{Project: query.Get("project"), PageSize: new(pageSize), PageToken: query.Get("pageToken")})
	return reply{value: page}, err
}
