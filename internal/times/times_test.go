package times_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/obtain/internal/times"
)

func TestDurationsAreReadAsTyped(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "12h": 12 * time.Hour, " 12H ": 12 * time.Hour, "3d": 72 * time.Hour, "1d12h": 36 * time.Hour,
		"1.5 hours": 90 * time.Minute, "1 day, 2 hrs": 26 * time.Hour, "2w": 14 * times.Day, "86400s": times.Day, "250ms": time.Second / 4, "0s": 0,
	} {
		if got, err := times.ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestADoubtfulDurationIsRefused(t *testing.T) {
	for _, text := range []string{"", "12", "h", "-1h", "1,5h", "1h30", "12:00", "1 month", "1e3s", "600w", strings.Repeat("9", 400) + "h"} {
		if got, err := times.ParseDuration(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestAWrittenDurationReadsBack(t *testing.T) {
	for d, want := range map[time.Duration]string{12 * time.Hour: "12h", 48 * time.Hour: "48h", 7 * times.Day: "7d", 5970 * time.Minute: "99h30m", 10 * time.Second: "10s"} {
		if got := times.FormatDuration(d); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{time.Second, time.Minute, time.Hour, times.Day}).Draw(t, "unit")
		d := unit * time.Duration(rapid.Int64Range(0, int64(3650*times.Day/unit)).Draw(t, "count"))
		if got, err := times.ParseDuration(times.FormatDuration(d)); got != d || err != nil {
			t.Fatalf("%s: got %v, %v", times.FormatDuration(d), got, err)
		}
	})
}

func TestTimesAreReadAsTyped(t *testing.T) {
	for _, text := range []string{
		"2027-03-01T17:00:00Z", "2027-03-01t17:00:00z", "2027-3-1 17:00 UTC", "2027/03/01 17:00 GMT", "2027.03.01 17:00:00.000Z",
		"2027-03-01T09:00:00-08:00", "2027-03-01 9:00 -08", "2027-03-01T22:30+0530", "2027-03-01 17:00:00 +0000 UTC",
	} {
		if got, err := times.Parse(text); times.Format(got) != "2027-03-01T17:00:00Z" || got.Location() != time.UTC {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestADoubtfulTimeIsRefusedWithTheReason(t *testing.T) {
	for text, want := range map[string]string{
		"2027-03-01":           "no time of day",
		"2027-03-01 17:00":     "no time zone",
		"01/03/2027 17:00Z":    "year first",
		"2027-03-01 17:00 CST": "year first with a zone",
		"2027-02-30T17:00:00Z": "not a time that exists",
		"2027-03-01T25:00:00Z": "not a time that exists",
	} {
		if got, err := times.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzDuration(f *testing.F) {
	f.Add("1d 12.5h, 3m")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := times.ParseDuration(text); err == nil {
			if again, err := times.ParseDuration(times.FormatDuration(d)); d < 0 || again != d.Round(time.Second) {
				t.Errorf("%v reads back as %v, %v", d, again, err)
			}
		}
	})
}

func FuzzTime(f *testing.F) {
	f.Add("2027-03-01T09:00:00.5-08:00")
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := times.Parse(text); err == nil && at.Year() >= 0 && at.Year() <= 9999 {
			if again, err := times.Parse(times.Format(at)); !again.Equal(at.Truncate(time.Second)) {
				t.Errorf("%v reads back as %v, %v", at, again, err)
			}
		}
	})
}
