package plan

import "time"

// Lapsed reports whether the last moment to act on an answer, if it has one, has passed.
// Even an answer with no time to spare, such as a job that another follows at once, leaves TimeToAct.
func Lapsed(planned, actBy, now time.Time) bool {
	return !actBy.IsZero() && now.After(Later(actBy, planned.Add(TimeToAct)))
}
