package catalog

import (
	"slices"
	"time"
)

// Path is a way to buy capacity.
type Path string

// The purchase paths.
const (
	Reservation Path = "reservation"
	Calendar    Path = "calendar"
	FlexStart   Path = "flex_start"
	OnDemand    Path = "on_demand"
	Spot        Path = "spot"
)

// Paths lists every path, in the order that a job prefers them.
var Paths = []Path{Reservation, Calendar, FlexStart, OnDemand, Spot}

// Traits are what sets a path apart from the others.
type Traits struct {
	// Title names the path in prose, and Slug in the id of its set.
	Title, Slug string
	// AdviceModel is the provisioning model under which Google scores the path.
	// It is empty where Google gives no score.
	AdviceModel string
	// Unscored says why a provisioning path may have no signal at all.
	Unscored string
	// PreemptibleQuota marks a path that draws on preemptible quota, in a
	// project that has any.
	PreemptibleQuota bool
	// Preempted marks a path whose nodes Google may take back at any time.
	Preempted bool
	// TradeOff says what a provisioning path gives and takes.
	TradeOff string
}

var traits = map[Path]Traits{
	Reservation: {Title: "Reservation", Slug: "reservation"},
	Calendar:    {Title: "Calendar mode", Slug: "booking"},
	FlexStart: {
		Title: "Flex-Start", Slug: "flex-start", AdviceModel: "FLEX_START", PreemptibleQuota: true,
		TradeOff: "it runs unpreempted for up to 7 days, but waits in a queue with no fixed start.",
	},
	OnDemand: {
		Title: "On-Demand", Slug: "on-demand", Unscored: "Google gives no advance signal for On-Demand",
		TradeOff: "never preempted, but at full price, and it holds no capacity.",
	},
	Spot: {
		Title: "Spot", Slug: "spot", AdviceModel: "SPOT", PreemptibleQuota: true, Preempted: true, Unscored: "Google's Spot scores do not cover TPUs",
		TradeOff: "deeply discounted, but it can be preempted at any time.",
	},
}

// Traits returns the path's row of the table.
func (p Path) Traits() Traits { return traits[p] }

// Title is the path's name in prose.
func (p Path) Title() string { return traits[p].Title }

// Firm reports whether taking the path settles the matter. Any other is a try.
func (p Path) Firm() bool { return p == Reservation || p == Calendar }

const day = 24 * time.Hour

// Limits of Flex-Start and of GKE's queued provisioning.
const (
	FlexMinRun     = 10 * time.Minute
	FlexMaxRun     = 7 * day
	FlexMaxWait    = 14 * day
	QueuedMaxNodes = 1000
)

// CalendarMaxDays is the longest calendar-mode reservation.
const CalendarMaxDays = 90

// CalendarLimits are the terms on which calendar mode sells a machine.
type CalendarLimits struct {
	// Notice is how long before its start a window must be booked.
	Notice time.Duration
	// Horizon is how far ahead Google shows availability.
	Horizon time.Duration
	// MaxNodes bounds a request for VMs; ChipSizes lists the only sizes of a
	// request for TPUs. One of the two is set.
	MaxNodes  int
	ChipSizes []int
}

// CalendarLimits returns the terms for the machine's kind of hardware.
func (m Machine) CalendarLimits() CalendarLimits {
	switch {
	case m.IsTPU():
		return CalendarLimits{Notice: 6 * time.Hour, Horizon: 120 * day, ChipSizes: []int{1, 4, 8, 16, 32, 64, 128, 256, 512, 1024}}
	case m.IsGPU():
		return CalendarLimits{Notice: 87 * time.Hour, Horizon: 60 * day, MaxNodes: 80}
	default:
		return CalendarLimits{Notice: 87 * time.Hour, Horizon: 60 * day, MaxNodes: 256}
	}
}

// Offers reports whether Google sells the machine on a path. Any machine can
// come from a reservation that is already held.
func (m Machine) Offers(p Path) bool {
	return p == Reservation || slices.Contains(m.Paths, p)
}

// HasSpotHistory reports whether Google keeps Spot history for the machine.
func (m Machine) HasSpotHistory() bool { return m.Offers(Spot) && !m.IsTPU() && !m.Attached() }
