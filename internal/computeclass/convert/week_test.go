package convert_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/robfig/cron/v3"
	"pgregory.net/rapid"
)

func freeze(schedule string, minutes int) string {
	return nodePool("a", "", fmt.Sprintf("disruption: {budgets: [{nodes: 0, schedule: %q, duration: %dm}]}", schedule, minutes), "")
}

func TestOfficeHoursLeaveEveningsAndWeekends(t *testing.T) {
	const weekdays = `["Monday","Tuesday","Wednesday","Thursday","Friday"]`
	wantIn(t, converted(t, freeze("0 9 * * mon-fri", 480)),
		`["Sunday","Saturday"],"startTime":"00:00","endTime":"23:59"`,
		weekdays+`,"startTime":"00:00","endTime":"09:00"`,
		weekdays+`,"startTime":"17:00","endTime":"23:59"`,
		`"kind":"WorkloadClassGuardrail"`)
}

func TestAWindowIsOpenExactlyWhenTheBudgetIsNotActive(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		schedule := fmt.Sprintf("%d %s * * %s", rapid.IntRange(0, 59).Draw(rt, "minute"),
			rapid.SampledFrom([]string{"0", "22", "23", "6,18"}).Draw(rt, "hours"), rapid.SampledFrom([]string{"sat", "0", "mon-wed", "1,6"}).Draw(rt, "days"))
		minutes := rapid.IntRange(1, 3*24*60).Draw(rt, "length")
		type window struct {
			DaysOfWeek         []string
			StartTime, EndTime string
		}
		var class struct {
			Spec struct {
				DisruptionPolicy struct{ AllowedDisruptionWindows []window }
			}
		}
		if raw, _ := json.Marshal(converted(t, freeze(schedule, minutes)).Objects[1]); json.Unmarshal(raw, &class) != nil {
			rt.Fatalf("%s", raw)
		}
		fires, _ := cron.ParseStandard("TZ=UTC " + schedule)
		start := time.Date(2027, 3, 1, 0, rapid.IntRange(0, 16).Draw(rt, "offset"), 30, 0, time.UTC)
		for now := start; now.Before(start.AddDate(0, 0, 7)); now = now.Add(17 * time.Minute) {
			clock := now.Format("15:04")
			active := !fires.Next(now.Add(-time.Duration(minutes) * time.Minute)).After(now) // Karpenter's own test.
			open := slices.ContainsFunc(class.Spec.DisruptionPolicy.AllowedDisruptionWindows, func(w window) bool {
				return slices.Contains(w.DaysOfWeek, now.Weekday().String()) && w.StartTime <= clock && clock < w.EndTime
			})
			if open == active && (open || clock != "23:59") {
				rt.Fatalf("at %v the budget's being active is %v, and so is a window's being open", now, active)
			}
		}
	})
}
