// Package times reads durations and times as people type them, and writes them back.
package times

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/obtain/internal/input"
)

// Day is 24 hours, as Google counts reservations.
const Day = 24 * time.Hour

// longest is far past any limit that a caller sets, and far short of overflow.
const longest = 3650 * Day

var (
	durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([a-z]+)[ ,]*`)
	units        = map[string]time.Duration{
		"ms": time.Millisecond,
		"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": Day, "day": Day, "days": Day,
		"w": 7 * Day, "week": 7 * Day, "weeks": 7 * Day,
	}
)

// ParseDuration reads "90m", "12h", "3d", "1d12h", "1.5 hours" and the like.
func ParseDuration(text string) (time.Duration, error) {
	var total float64
	for rest := strings.ToLower(strings.TrimSpace(text)); ; {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || units[part[2]] == 0 {
			return 0, fmt.Errorf("cannot read %q as a duration; write a number with its unit, such as 90m, 12h or 3d", input.Clip(text))
		}
		count, _ := strconv.ParseFloat(part[1], 64) // The pattern admits only numbers; one too large is +Inf.
		if total += count * float64(units[part[2]]); total > float64(longest) {
			return 0, fmt.Errorf("%q is longer than ten years", input.Clip(text))
		}
		if rest = rest[len(part[0]):]; rest == "" {
			return time.Duration(total).Round(time.Millisecond), nil
		}
	}
}

// FormatDuration writes a duration in a form that ParseDuration reads: "12h",
// "99h30m", "7d". Days are used only when they are whole and more than two.
func FormatDuration(d time.Duration) string {
	d = d.Round(time.Second)
	if d > 2*Day && d%Day == 0 {
		return fmt.Sprintf("%dd", d/Day)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

var timestamp = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?:\d\d)(:\d\d(?:\.\d+)?)? *(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?(?: UTC)?)?$`)

// Parse reads a year-first date with a time of day and a zone, and returns it
// in UTC. Without either it is refused: a guess could move a deadline by hours.
func Parse(text string) (time.Time, error) {
	m := timestamp.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if m == nil {
		return time.Time{}, fmt.Errorf("cannot read %q as a time; write it year first with a zone, such as 2027-03-01T17:00:00Z", input.Clip(text))
	}
	date, clock, seconds, zone := m[1]+"-"+m[2]+"-"+m[3], m[4], m[5], strings.ReplaceAll(m[6], ":", "")
	switch {
	case clock == "":
		return time.Time{}, fmt.Errorf("%q has no time of day; add one with its zone, such as %sT17:00:00Z", input.Clip(text), date)
	case zone == "":
		return time.Time{}, fmt.Errorf("%q has no time zone; add Z for UTC, or an offset such as -08:00", input.Clip(text))
	case zone[0] != '+' && zone[0] != '-':
		zone = "+00"
	}
	if seconds == "" {
		seconds = ":00"
	}
	t, err := time.Parse("2006-1-2 15:04:05 -0700", date+" "+clock+seconds+" "+(zone + "00")[:5])
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a time that exists", input.Clip(text))
	}
	return t.UTC(), nil
}

// Format writes a time as RFC 3339 in UTC, to the second.
func Format(t time.Time) string {
	return t.UTC().Format(time.RFC3339)
}
