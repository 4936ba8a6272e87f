package web

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/schedule"
)

var scheduleFields = []field{
	{name: "jobs", label: "Jobs", kind: documentField, placeholder: "jobs:\n  - name: finetune\n    shape: {accelerator: h100, accelerators: 32}\n    duration: 3d\n    within: 14d",
		hint: "YAML or JSON. Each job is a request with a deadline and a name of its own, and may have a priority."},
	{name: "project", label: "Project", hint: "For the jobs that name none."},
}

const exampleJobs = `jobs:
  - name: eval-sweep
    shape: {accelerator: h200, accelerators: 16}
    locations: [us-south1]
    duration: 4d
    within: 14d
  - name: distill
    shape: {accelerator: h200, accelerators: 24}
    locations: [us-south1]
    duration: 2d
    within: 3d
    priority: 1
`

func scheduleURL(id string) string { return "/schedules/" + url.PathEscape(id) }

var scheduleFilters = []field{projectFilter, {name: "placed", label: "Jobs placed", choices: anyOf(schedule.Extents, asItIs)}}

func listSchedules(v *visit, f *form) error {
	page, err := v.App.Schedules(v.ctx, v.caller, app.ScheduleFilter{
		Project: f.get("project"), Placed: schedule.Extent(f.get("placed")), PageToken: f.get("pageToken"),
	})
	return v.showForm(f, err, schedulesPage(f, page))
}

// showScheduleForm starts empty, with the example, or with the jobs of a schedule to make again.
func showScheduleForm(v *visit) error {
	f, query := &form{values: url.Values{"project": {v.App.UsualProject(v.caller)}}}, v.r.URL.Query()
	if query.Has("example") {
		f.values.Set("jobs", exampleJobs)
	}
	if id := query.Get("again"); id != "" {
		request, err := v.App.ScheduleAgain(v.ctx, v.caller, id)
		if err != nil {
			return err
		}
		text, err := yaml.Marshal(request)
		if err != nil {
			return err
		}
		f.values.Set("jobs", string(text))
	}
	return v.show(newSchedulePage(f))
}

func makeSchedule(v *visit, f *form) error {
	var s app.ScheduleSubmission
	if s.Faults = yamldoc.Decode([]byte(f.document("jobs")), &s.Request); s.Faults.Unreadable() {
		f.faults.Add("jobs", "%s", s.Faults[0].Message)
		return v.showForm(f, nil, newSchedulePage(f))
	}
	for i, job := range s.Request.Jobs {
		s.Request.Jobs[i].Project = cmp.Or(job.Project, f.get("project"))
	}
	made, err := v.App.MakeSchedule(v.ctx, v.caller, s)
	if faults, ok := errors.AsType[input.Faults](err); ok {
		f.placeInJobs(faults)
		return v.showForm(f, nil, newSchedulePage(f))
	}
	return v.redirect(scheduleURL(made.ID), err)
}

// placeInJobs puts each fault beside the box with its line and its key, or beside the project that a job was lent.
func (f *form) placeInJobs(faults input.Faults) {
	lines := yamldoc.LinesOf([]byte(f.document("jobs")), schedule.Request{})
	for _, fault := range faults {
		line, written := lines.Of(fault.Path)
		_, fault.Path, _ = strings.Cut(fault.Path, "].")
		switch {
		case fault.Path == "project" && !written:
			f.faults.Merge(input.Bad("project", "%s", fault.Message))
		case fault.Path == "workload": // Its faults have lines of their own.
			f.faults.Add("jobs", "%s", fault)
		default:
			f.faults.Add("jobs", "%s", yamldoc.AtLine(line, fault.String()))
		}
	}
}
