package watcher

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/internal/following"
	"example.com/obtain/internal/store"
	"example.com/obtain/watch"
)

// tell renews a claim's Next. It returns the writes that announce the claim if its state, or
// what to do about it, has changed, and that end its watch once that has no more to say.
func (w *Watcher) tell(ctx context.Context, c *Followed, now time.Time) (writes []store.Write, err error) {
	told, corrected := c.Next, c.Memory.Correction
	if c.Next = following.Next(&c.Claim, now); c.Memory.Revision == 0 {
		return nil, nil
	}
	shown := c.Claim
	advice, err := w.Advise(ctx, &shown, c.Projects)
	if err != nil {
		return nil, err
	}
	c.Memory.Correction = lo.Ternary(advice.Loss != "", advice.ToDo, "")
	guard, err := w.guardOf(ctx, c)
	if err != nil {
		return nil, err
	}
	guarded := guard != nil && needsWatch(&c.Claim) && !c.replaced && !advice.stockedOut
	if guard != nil && guard.State == watch.Active && !guarded {
		writes = append(writes, func(ctx context.Context, tx *sql.Tx) error { return guard.cancel(ctx, tx, "claim "+c.ID, now) })
	}
	// When a try's time is up, its watch says so.
	leftToWatch := guarded && guard.remindsOfFallback() && c.State == claim.Failed && c.Source == claim.Clock && advice.Loss == ""
	if c.replaced || leftToWatch || told == c.Next && corrected == c.Memory.Correction && len(c.Events) == c.stored {
		return writes, nil
	}
	event := watch.Event{Type: watch.ClaimChanged, Timestamp: now, Data: watch.EventData{
		WatchID: c.WatchID, Project: c.Projects[0], Name: c.Name, Origin: c.Origin, PlanID: c.PlanID, Claim: &shown,
	}}
	if c.Next == c.Alarm && told != c.Alarm {
		event.Type = watch.ClaimAlarm
	}
	deliveries, err := w.deliveries(sender{c.ID, c.Projects, w.config.Destinations.For(c.Projects).Names(), &c.Memory.Deliveries}, []watch.Event{event})
	return append(writes, w.queueDeliveries(deliveries)), err
}

// needsWatch reports whether a claim counts on a window that nothing holds yet.
func needsWatch(c *claim.Claim) bool {
	return c.GivenUp == nil && (following.MayFallBack(c) || isUnbooked(c))
}

// guardOf returns a stored claim's watch, or nil.
func (w *Watcher) guardOf(ctx context.Context, c *Followed) (*storedWatch, error) {
	guard, err := w.load(ctx, c.WatchID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return guard, err
}

func (c *storedWatch) remindsOfFallback() bool {
	return c.State != watch.Cancelled && len(c.Destinations) > 0 && c.Memory.Known.Fallback != nil
}
