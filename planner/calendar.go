package planner

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// TimeToAct is left between a plan and the last moment to book its window.
const TimeToAct = 30 * time.Minute

func (o *option) reservedDays() int { return int((o.spec.Duration + times.Day - 1) / times.Day) }

// earliestWindow is the first start that can still be booked.
func (o *option) earliestWindow() time.Time {
	return plan.Later(o.Now.Add(o.spec.Shape.CalendarLimits().Notice+TimeToAct), o.spec.NotBefore)
}

func (o *option) calendarQuery(region string, zones []string) advice.CalendarQuery {
	q := advice.CalendarQuery{
		Project: o.spec.Project, Region: region, Zones: zones, RegionZones: o.regionZones(region),
		Shape: o.spec.Shape, Days: o.reservedDays(),
		From: o.spec.Earliest(), Earliest: o.earliestWindow(), Latest: o.spec.MustStartBy(),
	}
	horizon := o.Now.Add(o.spec.Shape.CalendarLimits().Horizon)
	if q.Latest.After(horizon) {
		q.Latest = horizon
	}
	for _, t := range []time.Time{q.From, q.Earliest, q.Latest} {
		given := t.Equal(o.spec.NotBefore) || o.Request.Deadline != "" && t.Equal(o.spec.MustStartBy()) && !t.Equal(horizon)
		if !given {
			q.Relative = append(q.Relative, t)
		}
	}
	return q
}

// judgeCalendar puts every allowed zone of a job among the windows or among the
// zone statuses, and ranks the windows.
func (o *option) judgeCalendar() {
	o.windows, o.zoneStatuses, o.zoneDetails = []plan.Window{}, map[string]plan.ZoneStatus{}, map[string]string{}
	if !o.spec.IsJob() {
		return
	}
	o.calendar = &plan.Calendar{
		ReservedHours: 24 * o.reservedDays(), NoticeHours: int(o.spec.Shape.CalendarLimits().Notice / time.Hour), EarliestStart: o.earliestWindow(),
	}
	if refusal := o.ruledOut(catalog.Calendar); refusal != nil {
		status := map[plan.ReasonCode]plan.ZoneStatus{"not_offered": plan.NotSupported, "not_allowed": plan.NotAsked, "beyond_horizon": plan.StatusUnknown}
		for _, zone := range o.zones {
			o.zoneStatuses[zone] = cmp.Or(status[refusal.Reasons[0].Code], plan.ConditionsNotMet)
			if o.spec.Shape.Offers(catalog.Calendar) && o.spec.Allows(catalog.Calendar) {
				o.zoneDetails[zone] = "Google was not asked. " + refusal.Reasons[0].Message
			}
		}
		o.calendar.Judgement = *refusal
		return
	}
	var cited []string
	for _, r := range o.regions {
		cited = append(cited, r.calendar.ID)
		for _, zone := range r.zones {
			if status, detail := o.readZone(r, zone); status == plan.Recommended {
				o.windows = append(o.windows, o.window(r, r.calendar.Found.Zones[zone]))
			} else if o.zoneStatuses[zone] = status; detail != "" {
				o.zoneDetails[zone] = detail
			}
		}
	}
	slices.SortFunc(o.windows, func(a, b plan.Window) int {
		return cmp.Or(a.StartTime.Compare(b.StartTime), plan.CompareHeadroom(a.Quota, b.Quota), cmp.Compare(a.Zone, b.Zone))
	})
	for i := range o.windows {
		o.windows[i].Rank = i + 1
	}
	if len(o.windows) > 0 {
		o.calendar.Judgement = o.judgeWindow(o.bestWindow())
		o.calendar.Cost = o.bestWindow().Cost
	} else {
		o.calendar.Judgement = o.judgeNoWindow()
		o.calendar.Evidence = cited
	}
}

// readZone returns Recommended only for a window that can be booked and used.
func (o *option) readZone(r *region, zone string) (plan.ZoneStatus, string) {
	offer, asked := r.calendar.Found.Zones[zone]
	other := offer.Of(zone)
	switch {
	case !asked && (r.calendar.Found.Of(zone).Status == plan.NotSupported || o.lacks(o.spec.Shape.Machine, zone)):
		return plan.NotSupported, r.calendar.Found.Of(zone).Details
	case !asked:
		return plan.TooSoonToBook, ""
	case offer.Failure != nil:
		return plan.StatusUnknown, offer.Failure.Error()
	case offer.Zone() == zone:
		return o.checkWindow(offer)
	case slices.Contains([]plan.ZoneStatus{plan.NoCapacity, plan.ConditionsNotMet, plan.NotSupported}, other.Status):
		return other.Status, other.Details
	case other.Status == plan.Recommended:
		return plan.StatusUnknown, "Google says that the zone has room, but gave no times for it."
	}
	return plan.StatusUnknown, "Google's answer says nothing of this zone."
}

func (o *option) checkWindow(offer advice.Offer) (plan.ZoneStatus, string) {
	from := "Google's window starts at " + times.Format(offer.StartTime)
	switch {
	case offer.StartTime.Before(o.earliestWindow()):
		return plan.TooSoonToBook, fmt.Sprintf("%s, before the earliest usable start, %s.", from, times.Format(o.earliestWindow()))
	case offer.StartTime.After(o.spec.MustStartBy()):
		return plan.ConditionsNotMet, from + ", too late for the deadline."
	case offer.EndTime.Sub(offer.StartTime) < o.spec.Duration:
		return plan.ConditionsNotMet, from + ", and is shorter than the job."
	}
	return plan.Recommended, ""
}

func (o *option) window(r *region, offer advice.Offer) plan.Window {
	shape := o.spec.Shape
	path := catalog.OnDemand
	if !shape.Draws()[0].Standard.Exists() {
		path = catalog.Spot
	}
	q, cited := r.book.Judge(shape.Machine, shape.Nodes, path)
	return plan.Window{
		Region: r.name, Zone: offer.Zone(), StartTime: offer.StartTime, EndTime: offer.EndTime,
		DurationHours: o.spec.Duration.Hours(), CapacitySignal: plan.Recommended,
		BookBy: offer.StartTime.Add(-shape.CalendarLimits().Notice),
		// Google may round a start up to the hour.
		AtEarliest: offer.StartTime.Sub(o.earliestWindow()) < time.Hour && o.earliestWindow().After(o.spec.NotBefore),
		Quota:      q, Cost: o.cost(r, catalog.Calendar, offer.EndTime.Sub(offer.StartTime)), Evidence: ids([]string{r.calendar.ID}, cited),
	}
}
