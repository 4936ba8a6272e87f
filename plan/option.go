package plan

import (
	"time"

	"example.com/obtain/catalog"
)

// Option is one way to run the request: one shape in one zone by one path.
type Option struct {
	Rank  int           `json:"rank"`
	Shape catalog.Shape `json:"shape"`
	Path  catalog.Path  `json:"path"`
	Zone  string        `json:"zone"`
	// Verdict holds the option to the request's own terms too, such as its budget.
	Verdict Verdict `json:"verdict"`
	// Firm marks a held reservation or a window that can be booked. The rest are tries.
	Firm bool `json:"firm"`
	// The times are those of the job, where it has a start. ActBy is the last
	// moment to book or apply.
	StartTime time.Time `json:"startTime,omitzero"`
	EndTime   time.Time `json:"endTime,omitzero"`
	ActBy     time.Time `json:"actBy,omitzero"`
	// Cost is the new spend: nodes that are already reserved add none.
	Cost *Cost `json:"cost,omitempty"`
	// Runs is set for a chain of Flex-Start runs.
	Runs int `json:"runs,omitempty"`
	// EstimatedUptime is Google's for Spot, in its form, such as "3600s".
	EstimatedUptime string `json:"estimatedUptime,omitempty"`
	// EstimatedWait and Obtainability are Google's predictions, and Record is how
	// the option has fared in this project.
	EstimatedWait string   `json:"estimatedWait,omitempty"`
	Obtainability *float64 `json:"obtainability,omitempty"`
	Record        *Record  `json:"record,omitempty"`
	// Unverified marks a path of which Google gives no signal, so that only quota was checked.
	Unverified bool `json:"unverified,omitempty"`
	// Obstacle is what keeps it from being recommended, other than a better option.
	Obstacle *Reason `json:"obstacle,omitempty"`
}

// Region is that of the option's zone.
func (o Option) Region() string { return catalog.RegionOf(o.Zone) }

// Signal is what Google predicts of the option.
func (o Option) Signal() Zone {
	return Zone{Zone: o.Zone, Obtainability: o.Obtainability, EstimatedWait: o.EstimatedWait, EstimatedUptime: o.EstimatedUptime}
}

// Choice names the option.
func (o Option) Choice() Choice { return Choice{o.Path, o.Zone, o.Shape} }

// Reasons that an option can have, and a path cannot.
const (
	ReasonOverBudget       ReasonCode = "over_budget"
	ReasonCostUnknown      ReasonCode = "cost_unknown"
	ReasonNotInterruptible ReasonCode = "not_interruptible"
	ReasonNoWayBack        ReasonCode = "no_way_back"
	ReasonScarceZone       ReasonCode = "scarce_zone"
	ReasonCloseCall        ReasonCode = "close_call"
)

// Reasons that a job with interruptions can have.
const (
	ReasonShortUptime ReasonCode = "short_uptime"
	ReasonNoSlack     ReasonCode = "no_slack"
	ReasonChain       ReasonCode = "chain"
)

// Recommendation is the one thing to do.
type Recommendation struct {
	Path    catalog.Path `json:"path"`
	Verdict Verdict      `json:"verdict"`
	Region  string       `json:"region"`
	Zone    string       `json:"zone"`
	// StartTime is when the job can start: known for a window, estimated for
	// Flex-Start. ActBy is the last moment to book or apply. A design has neither.
	StartTime time.Time `json:"startTime,omitzero"`
	EndTime   time.Time `json:"endTime,omitzero"`
	ActBy     time.Time `json:"actBy,omitzero"`
	// Reason says why it can serve, and Basis why it comes before the other options.
	Reason     string      `json:"reason"`
	Basis      string      `json:"basis,omitempty"`
	PairID     string      `json:"pairId"`
	Cost       *Cost       `json:"cost,omitempty"`
	Fallback   *Fallback   `json:"fallback,omitempty"`
	QueueFirst *QueueFirst `json:"queueFirst,omitempty"`
	// Room is what accepting it takes.
	Room     *Room    `json:"room,omitempty"`
	Evidence []string `json:"evidence"`
}

// Fallback is what to do if a recommended try has not started by ActBy.
type Fallback struct {
	Path  catalog.Path  `json:"path"`
	Zone  string        `json:"zone"`
	Shape catalog.Shape `json:"shape"`
	Firm  bool          `json:"firm"`
	// StartTime and EndTime are the job's, when the fallback is taken at ActBy.
	StartTime time.Time `json:"startTime"`
	EndTime   time.Time `json:"endTime"`
	ActBy     time.Time `json:"actBy"`
	Cost      *Cost     `json:"cost,omitempty"`
	PairID    string    `json:"pairId"`
	Room      *Room     `json:"room,omitempty"`
	Evidence  []string  `json:"evidence"`
}

// QueueFirst is a clearly cheaper Flex-Start, of whose wait Google gives no estimate. It
// can be queued for until ActBy, and the recommended window booked only then.
type QueueFirst struct {
	Zone   string    `json:"zone"`
	ActBy  time.Time `json:"actBy"`
	Cost   *Cost     `json:"cost"`
	PairID string    `json:"pairId"`
	Room   *Room     `json:"room,omitempty"`
}

// Interruptions is what a job can expect on Spot.
type Interruptions struct {
	// EveryHours is the request's mean time between interruptions. Without one it
	// is 0, and a quarter more time is allowed.
	EveryHours float64 `json:"everyHours,omitempty"`
	// Zone and Shape are those of the best Spot option, which the rest is about.
	Zone  string        `json:"zone"`
	Shape catalog.Shape `json:"shape"`
	// ExpectedHours is the job's length with the interruptions.
	// It is 0 if the job would never end.
	ExpectedHours float64 `json:"expectedHours"`
	// Uninterrupted and Expected are its cost without them and with them.
	Uninterrupted Money `json:"uninterruptedMicros,omitempty"`
	Expected      Money `json:"expectedMicros,omitempty"`
	// Rival is the cheapest other path that would serve. Spot costs as much when
	// it is interrupted every BreakEvenHours, which is 0 if it is never cheaper.
	Rival          catalog.Path `json:"rival,omitempty"`
	BreakEvenHours float64      `json:"breakEvenHours,omitempty"`
}
