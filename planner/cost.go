package planner

import (
	"context"
	"fmt"
	"time"

	"example.com/obtain/advice"
	"example.com/obtain/advice/price"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Prices are the rows of the price table for one machine, or why there are none.
type Prices struct {
	FetchedAt time.Time         `json:"fetchedAt,omitzero"`
	Rows      []price.Row       `json:"rows"`
	Failure   *evidence.Failure `json:"-"`
}

// stalePrice is how long after its interval a Spot price still counts.
const stalePrice = 30 * times.Day

func (o *option) readPrices(ctx context.Context, regions []string) evidence.Observed[Prices] {
	machine := o.spec.Shape.Machine
	prices := o.Prices(ctx, machine, regions)
	prices.Rows = append([]price.Row{}, prices.Rows...)
	record := evidence.Record{
		Type: evidence.Prices, Project: o.spec.Project, MachineType: machine.MachineType,
		APIMethod: gcp.ListSKUs.Name, ObservedAt: prices.FetchedAt, Failure: prices.Failure,
	}
	return evidence.Observe(record, map[string]any{"machineType": machine.MachineType, "regions": regions}, prices)
}

// cost prices all the nodes for some time. It is nil for an alternative, whose
// prices are not read.
func (o *option) cost(r *region, path catalog.Path, billed time.Duration) *plan.Cost {
	if o.prices == nil {
		return nil
	}
	var cost plan.Cost
	if path == catalog.Spot && advice.HasHistory(o.spec.Shape.Machine) {
		cost = o.spotPrice(r)
	} else {
		cost = o.listPrice(r, path)
	}
	if cost.Known() {
		cost.Hourly *= plan.Money(o.spec.Shape.Nodes)
		cost.Total = cost.Hourly*plan.Money(billed/time.Hour) + cost.Hourly*plan.Money(billed%time.Hour/time.Second)/3600
		cost.BilledHours = billed.Hours()
	}
	return &cost
}

func (o *option) listPrice(r *region, path catalog.Path) plan.Cost {
	cost := plan.Cost{Evidence: []string{o.prices.ID}}
	hourly, err := price.Hourly(o.prices.Found.Rows, o.spec.Shape.Machine, r.name, path)
	switch {
	case o.prices.Failure != nil:
		cost.Unknown = "There is no price table."
	case err != nil:
		cost.Unknown = fmt.Sprintf("There is no list price: %v.", err)
	default:
		cost.Hourly = hourly
	}
	return cost
}

func (o *option) spotPrice(r *region) plan.Cost {
	if r.history == nil {
		return plan.Cost{Unknown: "The Spot price history was not read."}
	}
	cost := plan.Cost{Unknown: "Google has no recent Spot price for this machine here.", Evidence: []string{r.history.ID}}
	if r.history.Failure != nil {
		cost.Unknown = "The Spot price history could not be read."
	}
	for _, point := range r.history.Found.Prices {
		if !point.StartTime.After(o.Now) && o.Now.Sub(point.EndTime) < stalePrice {
			cost.Unknown, cost.Hourly = "", point.Hourly
		}
	}
	return cost
}
