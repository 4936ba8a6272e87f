package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
)

// tenant is an accepted job, as the test itself keeps it.
type tenant struct {
	claim.Claim
	nodes            int
	running, stopped bool
}

// Teams plan, accept, start, finish and release at random on one reservation or one
// quota, of which a stranger uses a part. The test keeps its own books, in nodes.
func TestClaimsNeverExceedTheirRoomAndAreNeverCountedTwice(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		path := []catalog.Path{catalog.Reservation, catalog.FlexStart}[seed%2]
		t.Run(fmt.Sprint(path, seed), func(t *testing.T) {
			t.Parallel()
			shareAtRandom(t, path, seed)
		})
	}
}

func shareAtRandom(t *testing.T, path catalog.Path, seed uint64) {
	const total, strangers = 8, 2
	scenario := cloud(h100Quota, 8*total, plenty("h100", "us-central1-a"))
	scenario.Offers[0].Flex.Wait = sim.Duration(time.Minute)
	scenario.Reservations = lo.Ternary(path == catalog.Reservation, onePool().Reservations, nil)
	s, random := newStory(t, scenario), rand.New(rand.NewPCG(seed, 0))
	var tenants []*tenant
	var clock time.Duration
	sum := func(counts func(*tenant) bool) int {
		return strangers + lo.SumBy(tenants, func(x *tenant) int { return lo.Ternary(!x.stopped && counts(x), x.nodes, 0) })
	}
	takenAt := func(at time.Time) int {
		return sum(func(x *tenant) bool { return !x.StartTime.After(at) && x.EndTime.After(at) })
	}
	peak := func(from, to time.Time) int {
		return lo.Max(lo.Map(append(tenants, &tenant{}), func(x *tenant, _ int) int {
			return takenAt(lo.Ternary(x.StartTime.After(from) && x.StartTime.Before(to), x.StartTime, from))
		}))
	}
	show := func(c *sim.Scenario) {
		used := sum(func(x *tenant) bool { return x.running })
		c.Quotas[0].Usage = 8 * used
		for i := range c.Reservations {
			c.Reservations[i].Count, c.Reservations[i].InUse = total, used
		}
	}
	const steps = 25
	for step := range steps {
		clock += time.Duration(random.IntN(3)) * anHour
		s.then(clock, nil)
		for _, x := range tenants {
			switch moment := now.Add(clock); {
			case x.stopped:
			case x.running && !x.EndTime.After(moment), random.IntN(12) == 0:
				s.release(x.ID)
				x.stopped = true
			case !x.running && !x.StartTime.After(moment):
				x.Claim = testserver.JSON[claim.Claim](t, s.Post(t, "/v1/claims/"+x.ID+"/events", "{state: running, at: "+x.StartTime.Format(time.RFC3339)+"}").Want(t, http.StatusOK))
				x.running, x.stopped = true, !x.EndTime.After(moment)
			}
		}
		s.then(clock, show)

		nodes, hours, start := 1+random.IntN(5), 3+random.IntN(8), now.Add(clock+time.Duration(random.IntN(3))*4*anHour)
		end := start.Add(time.Duration(hours)*anHour + lo.Ternary(path == catalog.FlexStart, time.Minute, 0))
		p := s.Plan(t, body(fmt.Sprintf("name: j%d, shape: {accelerator: h100, nodes: %d}, duration: %dh, notBefore: %s, deadline: %s, allowedPaths: [%s]"+central,
			step, nodes, hours, start.Format(time.RFC3339), end.Add(30*time.Minute).Format(time.RFC3339), path)))
		if fits := peak(start, end)+nodes <= total; p.Viable() != fits {
			t.Fatalf("step %d: %d nodes beside %d of %d got the answer %v", step, nodes, peak(start, end), total, p.Viable())
		}
		if p.Viable() {
			tenants = append(tenants, &tenant{Claim: accept(t, s.Client, p.ID, ""), nodes: nodes})
		}
		if most := peak(now.Add(clock), now.Add(99*aDay)); most > total {
			t.Fatalf("step %d: the claims take %d of %d", step, most, total)
		}
	}
	if yeses, noes := len(tenants), steps-len(tenants); yeses < 5 || noes < 3 {
		t.Errorf("only %d plans fitted, and %d did not", yeses, noes)
	}
}
