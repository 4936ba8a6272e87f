package plan

import "slices"

// Answer is a plan's answer in one word.
type Answer string

// The answers. Unverified is a yes for which only quota could be checked. No is
// given only when every path could be checked.
const (
	AnswerYes        Answer = "yes"
	AnswerUnverified Answer = "unverified"
	AnswerUnknown    Answer = "unknown"
	AnswerUnlikely   Answer = "unlikely"
	AnswerNo         Answer = "no"
)

// Answers lists the answers, best first.
var Answers = []Answer{AnswerYes, AnswerUnverified, AnswerUnknown, AnswerUnlikely, AnswerNo}

// Answer is the plan's, in one word.
func (p *Plan) Answer() Answer {
	switch r := p.Recommendation; {
	case p.Viable() && p.Unverified() && !p.Settled():
		return AnswerUnverified
	case p.Viable():
		return AnswerYes
	case p.InDoubt(), r != nil && r.Verdict == Unknown:
		return AnswerUnknown
	case r != nil && r.Verdict == Unlikely:
		return AnswerUnlikely
	}
	return AnswerNo
}

// InDoubt reports whether something that would serve may have been missed.
func (p *Plan) InDoubt() bool {
	return p.Partial() || p.Reservation.Verdict == Unknown || p.Calendar != nil && p.Calendar.Verdict == Unknown
}

// Unverified reports whether the recommendation rests on quota alone.
func (p *Plan) Unverified() bool {
	r := p.Recommendation
	if r == nil || p.Paths.Of(r.Path) == nil {
		return false
	}
	return slices.ContainsFunc(p.Paths.Of(r.Path).Regions, func(region Region) bool {
		return region.Region == r.Region && slices.ContainsFunc(region.Zones, func(z Zone) bool { return z.Status == NoSignal && (z.Zone == r.Zone || r.Zone == "") })
	})
}
