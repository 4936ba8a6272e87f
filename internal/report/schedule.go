package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

// ScheduleHeadline is a schedule's answer, and how it compares with planning one by one.
func ScheduleHeadline(s *schedule.Schedule) string {
	text := fmt.Sprintf("%d of %s can be placed", s.Placed, catalog.Count(len(s.Jobs), "jobs"))
	if s.Unplaced == 0 {
		text = lo.Ternary(s.Placed == 1, "Yes: the job can be placed", fmt.Sprintf("Yes: all %d jobs can be placed", s.Placed))
	}
	if s.TotalCost.Known() && s.Placed > 0 {
		text += lo.Ternary(s.TotalCost.Total == 0, ", with no new spend", ", for about "+s.TotalCost.Total.Rounded())
	}
	text += lo.Ternary(s.Complete, ".", ", from a partial search.")
	if n := lo.CountBy(s.Jobs, func(job schedule.Job) bool { return job.Unverified }); n > 0 {
		text += fmt.Sprintf(" For %d of them only quota could be checked.", n)
	}
	return text
}

// Saving compares a schedule with planning its jobs one by one.
func Saving(s *schedule.Schedule) string {
	alone := s.OneByOne
	switch more := s.Placed - alone.Placed; {
	case more == 0 && alone.Saving == 0:
		return "Planning the jobs one by one, in the order given, would come to the same."
	case alone.Saving < 0:
		return fmt.Sprintf("One by one, in the order given, %d would be placed. Those that both place cost %s more here.", alone.Placed, (-alone.Saving).Rounded())
	case more == 0:
		return fmt.Sprintf("It saves %s against planning the jobs one by one, in the order given.", alone.Saving.Rounded())
	}
	return fmt.Sprintf("One by one, in the order given, %d would be placed. On those that both place, it saves %s.", alone.Placed, alone.Saving.Rounded())
}

// NothingHeld is what a schedule's times come to.
const NothingHeld = "Nothing is held until it is booked or applied."

// ScheduleMark is the headline with its sign.
func ScheduleMark(s *schedule.Schedule) doc.Span {
	return ScheduleStyle(s.Summary).Span(ScheduleHeadline(s))
}

// ScheduleStyle is a yes only if every job is placed, and a no only if none is.
func ScheduleStyle(s schedule.Summary) doc.Style {
	switch {
	case s.Unplaced == 0:
		return doc.Yes
	case s.Placed == 0:
		return doc.No
	}
	return doc.Doubtful
}

// ScheduleFacts go below the headline.
func ScheduleFacts(s *schedule.Schedule) (facts doc.Facts) {
	facts.AddText("Saving", Saving(s))
	facts.AddText("Cost", s.TotalCost.Unknown)
	facts.AddText("Partial", unread(s.Gaps))
	return facts
}

// ScheduleTally is how many of a schedule's jobs are placed, and what they cost, for a list.
func ScheduleTally(s schedule.Summary) (placed, cost string) {
	return fmt.Sprintf("%d of %d", s.Placed, s.Placed+s.Unplaced), lo.Ternary(s.TotalCost.Known(), s.TotalCost.Total.Rounded(), "unknown")
}

// PlacedJobs come by their starts.
func PlacedJobs(s *schedule.Schedule) []schedule.Job {
	placed := lo.Filter(s.Jobs, func(job schedule.Job, _ int) bool { return job.Status == schedule.Placed })
	slices.SortStableFunc(placed, func(a, b schedule.Job) int { return a.StartTime.Compare(b.StartTime) })
	return placed
}

// ScheduleJobs is a table with a row for each of PlacedJobs.
func ScheduleJobs(s *schedule.Schedule) doc.Table {
	table := doc.Table{Head: []string{"Job", "Hardware", "Path", "Zone", "Starts", "Ends", "Cost"}}
	for _, job := range PlacedJobs(s) {
		path := job.Path.Title() + lo.Ternary(job.Unverified, ", unverified", "")
		starts := lo.Ternary(job.Fixed == "", ScheduleTime(s, job.StartTime), doc.Text(string(job.Fixed)))
		table.Add(doc.Text(job.Name), doc.Text(compactName(nil, *job.Shape)), doc.Text(path), doc.Text(job.Zone),
			starts, ScheduleTime(s, job.EndTime), doc.Text(costCell(job.Cost)))
	}
	return table
}

// UnplacedJobs gives each its reason, and below that the changes that would place it.
func UnplacedJobs(s *schedule.Schedule) []doc.Item {
	return lo.FilterMap(s.Jobs, func(job schedule.Job, _ int) (doc.Item, bool) {
		changes := lo.Map(job.Changes, func(a plan.Alternative, _ int) doc.Line { return doc.Text(a.Summary) })
		if len(changes) == 0 {
			changes = []doc.Line{doc.Text("Plan it by itself, to look for another place, size or model.")}
		}
		return doc.Item{Line: doc.Strong.Span(job.Name+":").Then(" %s", job.Reason), Below: []doc.Block{doc.Bullets("", changes...)}}, job.Status == schedule.Unplaced
	})
}

// ScheduleTime is a moment, which a terminal counts from the making of the schedule.
func ScheduleTime(s *schedule.Schedule, t time.Time) doc.Line {
	return doc.Line{{Text: offset(s, t), Time: t}}
}

func offset(s *schedule.Schedule, t time.Time) string {
	switch after := t.Sub(s.CreatedAt); {
	case t.IsZero():
		return "until released"
	case after < time.Minute:
		return "now"
	default:
		return "+" + Roughly(after)
	}
}

// Schedule writes a schedule for a terminal.
func Schedule(w io.Writer, s *schedule.Schedule, next ...plan.Step) error {
	blocks := []doc.Block{doc.Heading{Level: 1, Title: "Schedule " + s.ID}}
	blocks = append(blocks, simulated(s.Origin)...)
	facts := ScheduleFacts(s)
	facts.AddText("Times", "They count from "+times.Format(s.CreatedAt)+". "+NothingHeld)
	blocks = append(blocks, doc.Line{ScheduleMark(s)}, facts)
	if s.Placed > 0 {
		blocks = append(blocks, ScheduleJobs(s))
	}
	if unplaced := UnplacedJobs(s); len(unplaced) > 0 {
		blocks = append(blocks, doc.List{Caption: "Not placed:", Items: unplaced})
	}
	for _, t := range s.Reservations {
		blocks = append(blocks, timeline(s, t)...)
	}
	return doc.Print(w, append(blocks, doc.List{Items: stepItems(next)}))
}

// ScheduleEnd is where every timeline of a schedule ends, so that they share a scale.
func ScheduleEnd(s *schedule.Schedule) time.Time {
	end := s.CreatedAt.Add(time.Hour)
	for _, bar := range lo.FlatMap(s.Reservations, func(t schedule.Timeline, _ int) []schedule.Bar { return t.Bars }) {
		end = plan.Later(end, bar.EndTime)
	}
	return end
}

// TimelineTitle names a reservation, and how much of it there is to share.
func TimelineTitle(t schedule.Timeline) string {
	text := fmt.Sprintf("Reservation %s in %s: %s of %s", t.Name, t.Zone, catalog.Count(t.Total, t.Unit), t.Hardware)
	if t.Unclaimed > 0 {
		text += fmt.Sprintf(", %d in other use", t.Unclaimed)
	}
	return text + lo.Ternary(len(t.Bars) == 0, ". No job uses it.", ".")
}

// BarName is whose a bar is.
func BarName(bar schedule.Bar) string {
	return cmp.Or(bar.Name, "another project") + lo.Ternary(bar.Claim, " (claim)", "")
}

func timeline(s *schedule.Schedule, t schedule.Timeline) []doc.Block {
	const width = 40
	end := ScheduleEnd(s)
	column := func(at time.Time) int {
		return int(max(at.Sub(s.CreatedAt), 0).Seconds() * width / end.Sub(s.CreatedAt).Seconds())
	}
	table := doc.Table{Head: []string{"Job", lo.Capitalize(t.Unit), "From", "Until", "From now to " + offset(s, end)}}
	for _, bar := range t.Bars {
		from := min(column(bar.StartTime), width-1)
		to := max(column(cmp.Or(bar.EndTime, end)), from+1)
		line := strings.Repeat("·", from) + strings.Repeat("█", to-from) + strings.Repeat("·", width-to)
		table.Add(doc.Lines([]string{BarName(bar), fmt.Sprint(bar.Amount), offset(s, bar.StartTime), offset(s, bar.EndTime), line})...)
	}
	return append([]doc.Block{doc.Text(TimelineTitle(t))}, lo.Ternary(len(t.Bars) > 0, []doc.Block{table}, nil)...)
}
