package decide

import (
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// option is one way to run the request: one shape in one zone by one path.
type option struct {
	of   *assessment
	path catalog.Path
	zone string
	// place is its index among the options of its shape and path.
	place int

	// supply says whether the hardware is there. Judgement weighs quota too, and
	// is what a path shows. standing adds the request's own terms, such as its
	// budget, and is what choosing goes by.
	supply plan.Judgement
	plan.Judgement
	standing plan.Judgement
	quota    plan.Quota
	signal   plan.Zone
	// doubted is set where the zone may refuse the nodes, whatever its signal.
	doubted bool

	// start is known for a window, and estimated for Flex-Start. actBy is the
	// last moment to book or apply. A design has neither.
	start, actBy time.Time
	// wait comes before the start. run follows it, with any interruptions.
	wait, run time.Duration
	cost      *plan.Cost

	// held are the reservations that heldNodes of its nodes run on.
	held      []plan.Held
	heldNodes int
	// window is set for calendar mode.
	window *plan.Window
	// own marks the plan's own booking.
	own bool
}

func (o *option) region() string { return catalog.RegionOf(o.zone) }

func (o *option) shape() catalog.Shape { return o.of.spec.Shape }

func (o *option) firm() bool { return o.path.Firm() }

func (o *option) viable() bool { return o.standing.Verdict == plan.Viable }

// unverified reports whether the option rests on quota alone.
func (o *option) unverified() bool { return o.signal.Status == plan.NoSignal }

// end is zero where the start is.
func (o *option) end() time.Time {
	if o.start.IsZero() {
		return o.start
	}
	return o.start.Add(o.run)
}

// lastStart is the last one from which the job ends in time.
func (o *option) lastStart() time.Time { return o.of.spec.Deadline.Add(-o.run) }

// settle finishes an option whose path has had its say. Every option comes through here.
func (a *assessment) settle(o *option) *option {
	o.of = a
	if !o.own || a.booking.State != plan.BookingRunning { // A running job's own nodes would count against it.
		a.cover(o)
	}
	switch {
	case !a.spec.IsJob():
		o.start, o.actBy = time.Time{}, time.Time{}
	case o.firm():
	case o.Verdict == plan.Viable:
		o.start, o.actBy = a.spec.Earliest().Add(o.wait), o.lastStart().Add(-o.wait)
		if slot := a.slot(); slot != nil && o.choice().Is(a.Memory.Taken.Choice) {
			o.actBy = lo.Earliest(o.actBy, slot.Latest)
		}
	default:
		o.actBy = a.spec.MustStartBy()
	}
	o.standing = o.underClaim(o.underTerms(o.Judgement))
	return o
}

// underTerms holds a judgement of the option to what the request itself rules out.
func (o *option) underTerms(j plan.Judgement) plan.Judgement {
	spec := o.of.spec
	switch {
	case spec.Budget == nil:
	case !o.cost.Known():
		j = weigh(j, plan.Judge(plan.Unknown, plan.ReasonCostUnknown, "Its cost is unknown, so it is not known to be within the budget of %s.", spec.Budget.Rounded()))
	case o.cost.Total > *spec.Budget:
		j = weigh(j, plan.Judge(plan.Blocked, plan.ReasonOverBudget, "It costs %s, which is over the budget of %s.", o.cost.Total, spec.Budget.Rounded()))
	}
	if spec.IsJob() && o.path.Traits().Preempted && !spec.Interruptible {
		j = weigh(j, plan.Judge(plan.Blocked, plan.ReasonNotInterruptible, "It is recommended only for a job that is marked interruptible."))
	}
	return o.underQueue(j)
}

// offer adds a path's options, best first.
func (a *assessment) offer(options ...*option) {
	for _, o := range options {
		o.place = len(a.options[o.path])
		a.options[o.path] = append(a.options[o.path], o)
	}
}

// candidates lists the options to choose among. On-Demand that would buy no node
// is only the reservation over again.
func (a *assessment) candidates() []*option {
	all := lo.FlatMap(catalog.Paths, func(path catalog.Path, _ int) []*option { return a.options[path] })
	return lo.Reject(all, func(o *option, _ int) bool {
		repeats := !o.firm() && o.heldNodes == a.spec.Shape.Nodes
		return o.Verdict == plan.NotOffered || repeats || a.heldOnly && o.heldNodes == 0
	})
}
