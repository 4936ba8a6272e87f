package agent

import (
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/evidence"
)

type acceptArguments struct {
	PlanID
	claim.Acceptance
}

func acceptPlan(c call, a acceptArguments) (reply, error) {
	f, err := c.followup(a.PlanID)
	if err != nil {
		return reply{}, err
	}
	made, err := c.UseCases.Accept(c.ctx, c.caller, f, a.Acceptance)
	return claimReply(made.Object, err)
}

// ClaimID is the argument that names a claim.
type ClaimID struct {
	ID string `json:"claimId"`
}

type progressArguments struct {
	ClaimID
	claim.Report
}

func reportProgress(c call, a progressArguments) (reply, error) {
	if err := checkID("claimId", a.ID); err != nil {
		return reply{}, err
	}
	return claimReply(c.UseCases.ReportClaim(c.ctx, c.caller, a.ID, a.Report, nil))
}

func releaseClaim(c call, a ClaimID) (reply, error) {
	if err := checkID("claimId", a.ID); err != nil {
		return reply{}, err
	}
	return claimReply(c.UseCases.ReleaseClaim(c.ctx, c.caller, a.ID))
}

// claimReply links to the claim's own set, which may be that of a later plan than the one accepted.
func claimReply(c *claim.Claim, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{value: c, links: map[string]string{"manifests": "obtain://plans/" + c.PlanID + "/manifests?set=" + c.PairID}}, nil
}

// claimRow is a claim in a list.
type claimRow struct {
	ID        string          `json:"id"`
	Origin    evidence.Origin `json:"origin"`
	Project   string          `json:"project"`
	Name      string          `json:"name"`
	PlanID    string          `json:"planId"`
	State     claim.State     `json:"state"`
	Hardware  string          `json:"hardware"`
	Path      catalog.Path    `json:"path"`
	Zone      string          `json:"zone"`
	StartTime time.Time       `json:"startTime"`
	Next      string          `json:"next"`
}

func rowOfClaim(c claim.Claim) claimRow {
	return claimRow{c.ID, c.Origin, c.Projects[0], c.Name, c.PlanID, c.State, c.Shape.Title(), c.Path, c.Zone, c.StartTime, c.Next}
}
