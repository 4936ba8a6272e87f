package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
)

// paths takes the request's allowed paths, within the project's.
func (r *resolver) paths() {
	limit := r.pathsOf(r.defaults.AllowedPaths, catalog.Paths)
	r.AllowedPaths = r.pathsOf(r.request.AllowedPaths, lo.CoalesceSliceOrEmpty(limit, catalog.Paths))
	if len(r.request.AllowedPaths) == 0 && len(limit) > 0 {
		r.AllowedPaths = limit
		r.assume("The project's configuration allows only %s.", joinPaths(limit))
	}
}

func (r *resolver) pathsOf(given, limit []catalog.Path) (paths []catalog.Path) {
	if r.tooMany("allowedPaths", len(given), maxChoices) {
		return nil
	}
	squash := strings.NewReplacer("_", "", "-", "", " ", "")
	names := lo.Map(catalog.Paths, func(path catalog.Path, _ int) string { return string(path) })
	for i, text := range given {
		field, path := fmt.Sprintf("allowedPaths[%d]", i), catalog.Path(input.Nearest(string(text), names))
		switch {
		case !strings.EqualFold(squash.Replace(string(text)), squash.Replace(string(path))):
			r.faults.Add(field, "%s", input.Unknown("path", string(text), names))
		case !slices.Contains(limit, path):
			r.faults.Add(field, "the project's configuration leaves %s out; it allows only %s", path, joinPaths(limit)).
				Plain = fmt.Sprintf("the project's configuration leaves %s out; it allows only %s", path.Title(), catalog.Either(limit, catalog.Path.Title))
		default:
			paths = append(paths, path)
		}
	}
	return lo.Uniq(paths)
}

func joinPaths(paths []catalog.Path) string {
	return strings.Join(lo.Map(paths, func(path catalog.Path, _ int) string { return string(path) }), ", ")
}

func (r *resolver) preference() {
	r.Prefer = cmp.Or(Preference(strings.ToLower(strings.TrimSpace(string(r.request.Prefer)))), Cheapest)
	if !slices.Contains(Preferences, r.Prefer) {
		names := lo.Map(Preferences, func(p Preference, _ int) string { return string(p) })
		r.faults.Add("prefer", "%s", input.Unknown("preference", string(r.request.Prefer), names))
	}
}

func (r *resolver) budget() {
	switch dollars := r.request.Budget; {
	case dollars == nil:
	case *dollars < 0 || *dollars > MaxBudget:
		r.faults.Add("budget", "it must be from 0 to %s", Money(MaxBudget*1e6).Rounded())
	case r.request.Duration == "":
		r.faults.Add("budget", "it bounds the whole spend, so it needs a duration")
	default:
		r.Budget = new(Money(math.Round(float64(*dollars) * 1e6)))
	}
}

var usualRecovery = Recovery{Every: 30 * time.Minute, Takes: 2 * time.Minute, Restart: 10 * time.Minute, Usual: true}

func (r *resolver) checkpoint() {
	given := r.request.Checkpoint
	if given == nil {
		r.Recovery = usualRecovery
		return
	}
	// Saving and restarting can take next to no time.
	brief := func(field, text string) time.Duration {
		if text == "0" || text == "0s" {
			return 0
		}
		return r.duration(field, text)
	}
	c := &Recovery{
		Every: r.duration("checkpoint.every", given.Every), Takes: brief("checkpoint.takes", given.Takes),
		Restart: brief("checkpoint.restart", given.Restart), InterruptedEvery: r.duration("checkpoint.interruptedEvery", given.InterruptedEvery),
	}
	if c.Every > 0 && c.Takes >= c.Every {
		r.faults.Add("checkpoint.takes", "a checkpoint must take less than the %s between two of them", given.Every)
	}
	if given.Every == "" && given.Takes == "" {
		c.Every, c.Takes, c.Restart, c.Usual = usualRecovery.Every, usualRecovery.Takes, lo.Ternary(given.Restart == "", usualRecovery.Restart, c.Restart), true
	}
	r.Recovery, r.Interruptible = *c, true
}

// onlySpot takes a job that asks for Spot alone to survive preemption, since it could run no other way.
func (r *resolver) onlySpot() {
	if r.IsJob() && !r.Interruptible && len(r.request.AllowedPaths) > 0 && slices.Equal(r.AllowedPaths, []catalog.Path{catalog.Spot}) {
		r.Interruptible = true
		r.assume("The request allows only Spot, so the job is taken to survive preemption.")
	}
}
