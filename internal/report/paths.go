package report

import (
	"fmt"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// Path is one of the five paths, as the plan judged it.
type Path struct {
	Path catalog.Path
	plan.Judgement
	Mark Mark
	// Age is empty for fresh evidence, and TradeOff for a path that is not offered.
	Age, TradeOff string
}

func (v *View) paths() (all []Path) {
	for _, name := range catalog.Paths {
		if _, weighed := v.Plan.Judgement(name); weighed {
			all = append(all, v.path(name))
		}
	}
	return all
}

func (v *View) path(name catalog.Path) Path {
	j, _ := v.Plan.Judgement(name)
	path := Path{Path: name, Judgement: j, Mark: judgementMark(j), Age: v.age(j.Evidence...)}
	if name == catalog.Reservation && j.Verdict == plan.Blocked {
		// Most projects have no reservation, so that is no cause for alarm.
		path.Mark.Span = doc.Absent.Span("none fits")
	}
	if tradeOff := name.Traits().TradeOff; tradeOff != "" && j.Verdict != plan.NotOffered {
		path.TradeOff = "Trade-off: " + tradeOff
	}
	return path
}

// heldIn says what reservations On-Demand could draw on in a region.
func heldIn(p *plan.Plan, region string) string {
	usable := 0
	for _, h := range p.Reservations {
		if h.Usable && catalog.RegionOf(h.Zone) == region {
			usable++
		}
	}
	switch {
	case usable > 0:
		return fmt.Sprintf("The region has %s.", catalog.Count(usable, "usable reservations"))
	case p.Reservation.Verdict == plan.Unknown:
		return "Its reservations are unknown."
	}
	return "The region has no usable reservation."
}

// Reservation says whether the request can use one that is held, and for a near
// miss why it does not match.
type Reservation struct {
	Mark Mark
	Line doc.Line
}

func (v *View) reservations() []Reservation {
	var usable, others []Reservation
	for _, h := range v.Plan.Reservations {
		if h.Usable {
			usable = append(usable, Reservation{Mark{doc.Yes.Span("usable"), h.Evidence}, v.held(h)})
		} else {
			others = append(others, Reservation{Mark{doc.No.Span("not usable"), h.Evidence}, v.held(h)})
		}
	}
	return append(usable, others...)
}

func (v *View) held(h plan.Held) doc.Line {
	l := doc.Textf("%s in %s has %d of %s free (%s)", h.Name, h.Zone, h.Free, catalog.Count(h.Total, h.Unit), h.Hardware)
	if h.Project != v.Plan.Project {
		l = l.Then(", owned by %s", h.Project)
	} else if h.Shared {
		l = l.Then(", shared")
	}
	if h.NameOnly {
		l = l.Then(", only for VMs that name it")
	}
	if !h.StartTime.IsZero() {
		l = l.Then(", from ").With(moment(h.StartTime))
	}
	if !h.EndTime.IsZero() {
		l = l.Then(", until ").With(moment(h.EndTime))
	}
	return l.Then(". %s", h.Mismatch)
}
