package agent

import (
	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/report/stock"
	"example.com/obtain/schedule"
)

func scheduleJobs(c call, request schedule.Request, faults input.Faults) (reply, error) {
	made, err := c.UseCases.MakeSchedule(c.ctx, c.caller, app.ScheduleSubmission{Request: request, Faults: faults, Patient: c.Patient})
	if err != nil {
		return reply{}, err
	}
	return scheduleReply(report.BriefOfSchedule(made.Object)), nil
}

func scheduleReply(brief report.ScheduleBrief) reply {
	uri := "obtain://schedules/" + brief.ID
	return reply{
		value: brief, links: map[string]string{"manifests": "obtain://plans/PLAN_ID/manifests"},
		narrow: "look_up " + uri + "?job=NAME for one job, or " + uri + "?skip=N for those after the first N. The unplaced come first.",
	}
}

type scheduleID struct {
	ID string `json:"scheduleId"`
}

func acceptSchedule(c call, a scheduleID) (reply, error) {
	if err := checkID("scheduleId", a.ID); err != nil {
		return reply{}, err
	}
	made, err := c.UseCases.AcceptSchedule(c.ctx, c.caller, a.ID, c.Patient)
	return reply{
		value:  map[string]any{"scheduleId": made.Object.ScheduleID, "claims": lo.Map(made.Object.Claims, func(c claim.Claim, _ int) claimRow { return rowOfClaim(c) })},
		links:  map[string]string{"manifests": "obtain://plans/PLAN_ID/manifests"},
		narrow: "look_up obtain://claims",
	}, err
}

type inventoryArguments struct {
	Project  []string `json:"project"`
	Parent   string   `json:"parent"`
	Idle     bool     `json:"idle"`
	Expiring string   `json:"expiring"`
	Match    string   `json:"match"`
}

func listInventory(c call, a inventoryArguments) (reply, error) {
	inv, err := c.UseCases.Inventory(c.ctx, c.caller, app.InventoryRequest{Projects: a.Project, Parent: a.Parent, Idle: a.Idle, Expiring: a.Expiring, Patient: c.Patient})
	if err != nil {
		return reply{}, err
	}
	return reply{
		summary: stock.Summary(inv), value: stock.Ranked(inv, a.Match),
		narrow: "Call again with match, idle, expiring or fewer projects. A row that is left out is not a zero.",
	}, nil
}
