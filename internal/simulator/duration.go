package simulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/obtain/internal/times"
)

// Duration is a length of time, or a time counted from the scenario's now.
// A file spells it "90m", "3d", "-2h" or, for UnknownWait, "unknown".
type Duration time.Duration

// Units, for scenarios written in Go.
const (
	Millisecond = Duration(time.Millisecond)
	Second      = Duration(time.Second)
	Minute      = Duration(time.Minute)
	Hour        = Duration(time.Hour)
	Day         = Duration(times.Day)
)

// UnknownWait is Google's value for a wait that is unknown or very long.
const UnknownWait = 999999999 * Second

// UnmarshalJSON reads a duration as people type it.
func (d *Duration) UnmarshalJSON(data []byte) error {
	text := strings.ToLower(strings.TrimSpace(strings.Trim(string(data), `"`)))
	switch text {
	case "0":
		*d = 0
		return nil
	case "unknown":
		*d = UnknownWait
		return nil
	}
	text, past := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	length, err := times.ParseDuration(text)
	if err != nil {
		return errors.New("write a number with its unit, such as 90m, 12h or -3d, up to ten years")
	}
	if past {
		length = -length
	}
	*d = Duration(length)
	return nil
}

func (d Duration) after(t time.Time) time.Time { return t.Add(time.Duration(d)) }

// wireDuration is a duration as the advice methods spell it: "86400s".
type wireDuration Duration

func (d wireDuration) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `"%ds"`, Duration(d)/Second), nil
}

func (d *wireDuration) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	length, err := time.ParseDuration(text)
	if err != nil || strings.Trim(text, "0123456789.") != "s" {
		return fmt.Errorf("illegal duration %s: it must be seconds, ending with 's'", data)
	}
	*d = wireDuration(length)
	return nil
}
