package convert

import (
	"fmt"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
)

const minutesPerDay = 24 * 60

// week marks minutes, from the start of Sunday in UTC.
type week [7 * minutesPerDay]bool

// weeklyStarts returns the minutes at which a cron schedule fires, read as
// Karpenter reads it. They are nil when they differ from week to week.
func weeklyStarts(schedule string) (*week, error) {
	parsed, err := cron.ParseStandard("TZ=UTC " + schedule)
	if err != nil {
		return nil, err
	}
	// The dates must be *, which sets the top bit. With 1-31, cron would fire on
	// every date, whatever the days of the week say.
	const everyDate, everyMonth = 1<<63 | 1<<32 - 2, 1<<13 - 2
	var starts *week
	if s, ok := parsed.(*cron.SpecSchedule); ok && s.Dom&everyDate == everyDate && s.Month&everyMonth == everyMonth {
		starts = new(week)
		for i := range starts {
			starts[i] = s.Dow>>(i/minutesPerDay)&1 == 1 && s.Hour>>(i/60%24)&1 == 1 && s.Minute>>(i%60)&1 == 1
		}
	}
	return starts, nil
}

// cover marks a length of time after each of the starts.
func (w *week) cover(starts *week, length time.Duration) {
	left := time.Duration(0)
	for i := range 2 * len(w) { // Twice round, for what runs on from Saturday.
		i %= len(w)
		if starts[i] {
			left = length
		}
		w[i] = w[i] || left > 0
		left -= time.Minute
	}
}

// window is a WorkloadClass's allowed disruption window.
type window struct {
	Name       string   `json:"name"`
	DaysOfWeek []string `json:"daysOfWeek"`
	StartTime  string   `json:"startTime"`
	EndTime    string   `json:"endTime"`
	TimeZone   string   `json:"timeZone"`
}

// gaps returns the unmarked times. None crosses midnight, because the
// controller would apply both halves to the same day, and none is empty,
// because it would read that as the whole day.
func (w *week) gaps() []window {
	var windows []window
	index := map[[2]int]int{}
	for day, minutes := range slices.Collect(slices.Chunk(w[:], minutesPerDay)) {
		const last = minutesPerDay - 1 // The schema has no 24:00.
		for start := 0; start < last; start++ {
			end := start
			for end < last && !minutes[end] {
				end++
			}
			if end == start {
				continue
			}
			span := [2]int{start, end}
			if _, ok := index[span]; !ok {
				index[span] = len(windows)
				windows = append(windows, window{Name: fmt.Sprintf("open-%d", len(windows)+1), StartTime: clock(start), EndTime: clock(end), TimeZone: "Etc/UTC"})
			}
			same := &windows[index[span]]
			same.DaysOfWeek = append(same.DaysOfWeek, time.Weekday(day).String())
			start = end
		}
	}
	return windows
}

func clock(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) }
