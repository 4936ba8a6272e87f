package plan

import (
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
)

// Brief is a plan in about 3 kB, for pipelines and agents. It says what the one
// screen of text says. Its lists come best first.
type Brief struct {
	ID             string          `json:"id"`
	CreatedAt      time.Time       `json:"createdAt"`
	Origin         evidence.Origin `json:"origin"`
	Project        string          `json:"project"`
	Title          string          `json:"title"`
	Deadline       time.Time       `json:"deadline,omitzero"`
	PreviousPlanID string          `json:"previousPlanId,omitempty"`

	Answer Answer `json:"answer"`
	// Firm marks a yes that rests on a held reservation or a window that can be booked.
	Firm bool `json:"firm"`
	// Complete is false when a call to Google failed that could have changed the answer.
	Complete bool   `json:"complete"`
	Headline string `json:"headline"`
	Why      string `json:"why,omitempty"`

	Recommendation *BriefOption `json:"recommendation,omitempty"`
	Fallback       *BriefOption `json:"fallback,omitempty"`
	QueueFirst     *BriefOption `json:"queueFirst,omitempty"`

	Changes      []string           `json:"changes,omitempty"`
	Remarks      []string           `json:"remarks,omitempty"`
	Options      []BriefOption      `json:"options"`
	Obstacles    []BriefObstacle    `json:"obstacles"`
	Alternatives []BriefAlternative `json:"alternatives,omitempty"`
	Gaps         []string           `json:"gaps,omitempty"`
	Failures     []evidence.Cause   `json:"failures,omitempty"`
	NotChecked   []string           `json:"notChecked"`
	Next         []NextStep         `json:"next"`
}

// BriefOption is an option in a Brief.
type BriefOption struct {
	Rank int `json:"rank,omitempty"`
	// Hardware is left out of a row of Options where the plan weighed one shape.
	Hardware   string       `json:"hardware,omitempty"`
	Path       catalog.Path `json:"path"`
	Zone       string       `json:"zone"`
	Verdict    Verdict      `json:"verdict"`
	Firm       bool         `json:"firm,omitempty"`
	Unverified bool         `json:"unverified,omitempty"`
	Obstacle   ReasonCode   `json:"obstacle,omitempty"`
	StartTime  time.Time    `json:"startTime,omitzero"`
	ActBy      time.Time    `json:"actBy,omitzero"`
	// CostUSD is the new spend, and HourlyUSD stands in for it where there is no
	// duration. Both are nil where there is no price.
	CostUSD   *float64 `json:"costUsd,omitempty"`
	HourlyUSD *float64 `json:"hourlyUsd,omitempty"`
	// Set is the number of the manifest set that carries it out.
	Set int `json:"set,omitempty"`
}

// BriefObstacle says why a path does not serve.
type BriefObstacle struct {
	Path    catalog.Path `json:"path"`
	Verdict Verdict      `json:"verdict"`
	Code    ReasonCode   `json:"code"`
	Message string       `json:"message,omitempty"`
}

// BriefAlternative is an Alternative in a Brief.
type BriefAlternative struct {
	Kind    AlternativeKind `json:"kind"`
	Path    catalog.Path    `json:"path"`
	Verdict Verdict         `json:"verdict"`
	Summary string          `json:"summary"`
	Set     int             `json:"set,omitempty"`
	// Commands ask for the quota.
	Commands []string `json:"commands,omitempty"`
}

// NextStep is something to do about a plan. Call does it, through whichever of the
// command line, the API and MCP gave the Brief.
type NextStep struct {
	Action Action `json:"action"`
	Text   string `json:"text"`
	Call   string `json:"call"`
}

// Action names a NextStep.
type Action string

// The actions.
const (
	ActionRelease   Action = "release"
	ActionAccept    Action = "accept"
	ActionManifests Action = "manifests"
	ActionRecheck   Action = "recheck"
	ActionReport    Action = "report"
)
