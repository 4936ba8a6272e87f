package plan_test

import (
	"testing"
	"time"

	"example.com/obtain/plan"
)

func TestWhenAnAnswerLapses(t *testing.T) {
	t.Parallel()
	planned := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct{ actBy, spare, lasts time.Duration }{
		"followed at once":             {0, time.Hour, plan.TimeToAct},
		"followed at once, and urgent": {0, time.Minute, time.Minute},
		"on a reservation that ends":   {10 * time.Minute, time.Hour, 10 * time.Minute},
		"in no hurry":                  {time.Hour, time.Hour, time.Hour},
	} {
		actBy, last := planned.Add(c.actBy), planned.Add(c.lasts)
		if plan.Lapsed(planned, actBy, last, c.spare) || !plan.Lapsed(planned, actBy, last.Add(time.Second), c.spare) {
			t.Errorf("a job %s does not lapse after %s", name, c.lasts)
		}
	}
}
