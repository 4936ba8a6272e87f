package plan

import "time"

// Lapsed reports whether the last moment to act on an answer, if it has one, has passed. One that must be acted on
// the moment it is planned, such as a job that another follows at once, gets TimeToAct, as far as its deadline has it to spare.
func Lapsed(planned, actBy, now time.Time, spare time.Duration) bool {
	if actBy.IsZero() {
		return false
	} else if !actBy.After(planned) {
		actBy = planned.Add(min(max(spare, 0), TimeToAct))
	}
	return now.After(actBy)
}
