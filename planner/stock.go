package planner

import (
	"context"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/inventory"
	"example.com/obtain/planner/decide"
	"example.com/obtain/planner/snapshot"
	"example.com/obtain/quota"
)

// TakeStock reads one project's part of an inventory, in two rounds. The second asks only
// about what the first has found, which for most projects of an organization is nothing.
func TakeStock(ctx context.Context, sources Sources, project string, withQuota bool) decide.ProjectStock {
	g := newGatherer(sources, Input{})
	stock := &snapshot.Stock{
		Holdings: g.startHoldings(ctx, project, project),
		Prices:   map[snapshot.Placed]*snapshot.Fact[snapshot.Prices]{}, Usage: map[string]*snapshot.Fact[snapshot.Usage]{},
	}
	if withQuota {
		g.startAllQuota(ctx, project, stock)
	}
	g.running.Wait()

	g.startUnused(ctx, project, stock)
	pools, regions := decide.UsageNeeded(stock)
	for _, pool := range pools {
		stock.Usage[pool.UsageMetric()] = start(g, func() evidence.Observed[snapshot.Usage] {
			return quota.ReadUsage(ctx, g.Google, project, pool, regions)
		})
	}
	g.running.Wait()
	return decide.Stock(project, stock)
}

func (g *gatherer) startAllQuota(ctx context.Context, project string, stock *snapshot.Stock) {
	pools := decide.AcceleratorPools()
	stock.Caps = start(g, func() evidence.Observed[snapshot.Caps] { return quota.Project(ctx, g.Google, project) })
	stock.Regions = start(g, func() evidence.Observed[snapshot.Regions] { return quota.AllRegions(ctx, g.Google, project, pools) })
	stock.Limits = start(g, func() evidence.Observed[map[catalog.Pool]*snapshot.Fact[snapshot.Limits]] {
		return quota.AllLimits(ctx, g.Google, project, pools)
	})
}

// startUnused reads the price and the history of the reservations that have room.
func (g *gatherer) startUnused(ctx context.Context, project string, stock *snapshot.Stock) {
	for _, r := range stock.Holdings.Found {
		if at := r.Placed(); r.Unused() > 0 && stock.Prices[at] == nil {
			stock.Prices[at] = g.startPrices(ctx, project, r.Machine(), []string{at.Region})
		}
	}
	if len(stock.Prices) == 0 {
		return
	}
	stock.Reserved = start(g, func() evidence.Observed[map[string]snapshot.Span] {
		return quota.Reserved(ctx, g.Google, project, inventory.IdleAfter)
	})
	stock.Used = start(g, func() evidence.Observed[map[string]snapshot.Span] {
		return quota.Used(ctx, g.Google, project, inventory.IdleAfter)
	})
}
