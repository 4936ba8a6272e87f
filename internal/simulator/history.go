package simulator

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
)

const historyDays = 30

func adviseHistory(r *request) (object, *refusal) {
	properties, location := r.advice.InstanceProperties, r.advice.LocationPolicy.Location
	switch {
	case r.Model != "SPOT":
		return nil, invalidField("resource.instanceProperties.scheduling.provisioningModel", r.Model, "Must be SPOT.")
	case len(r.advice.Types) == 0:
		return nil, invalidField("resource.types", "", "At least one type of history is required.")
	case location != "" && len(r.Zones) == 0 && !strings.HasSuffix("/"+location, "/regions/"+r.Region):
		return nil, malformed("locationPolicy.location", location)
	}
	m, refused := r.world.selected(properties.MachineType, properties.selection)
	if refused != nil {
		return nil, refused
	}
	zones, link := r.zonesAsked(), r.link("/regions/"+r.Region)
	if len(r.Zones) > 0 {
		link = r.link("/zones/" + zones[0])
	}
	var offers []*Offer
	for _, zone := range zones {
		if _, ok := r.supply(m, zone); ok && !m.Attached() {
			offers = append(offers, r.world.offer(m, zone))
		}
	}
	if offers == nil {
		return nil, unsupported(zones...)
	}
	year, month, day := r.now.In(pacific()).Date()
	tomorrow := time.Date(year, month, day+1, 0, 0, 0, 0, pacific())
	rates, prices := preemptionHistory(offers, tomorrow), r.priceHistory(offers, m, tomorrow)
	return object{"machineType": m.MachineType, "location": link}.
		with(rates != nil && slices.Contains(r.advice.Types, "PREEMPTION"), "preemptionHistory", rates).
		with(prices != nil && slices.Contains(r.advice.Types, "PRICE"), "priceHistory", prices), nil
}

// preemptionHistory averages the zones' daily rates, and merges runs of equal
// rates into one interval.
func preemptionHistory(offers []*Offer, end time.Time) []object {
	offers = lo.Filter(offers, func(o *Offer, _ int) bool { return len(o.Preemption) > 0 })
	if len(offers) == 0 {
		return nil
	}
	rate := func(daysAgo int) float64 {
		sum := lo.SumBy(offers, func(o *Offer) float64 { return o.Preemption[len(o.Preemption)-1-daysAgo%len(o.Preemption)] })
		return math.Round(sum/float64(len(offers))*1e4) / 1e4
	}
	var history []object
	from := historyDays
	for ago := historyDays - 1; ago >= 0; ago-- {
		if ago == 0 || rate(ago-1) != rate(ago) {
			history = append(history, object{"interval": interval(end, from, ago), "preemptionRate": rate(ago)})
			from = ago
		}
	}
	return history
}

// priceHistory takes the first zone that has prices, since they are the same across a region.
func (r *request) priceHistory(offers []*Offer, m catalog.Machine, end time.Time) []object {
	first, ok := lo.Find(offers, func(o *Offer) bool { return len(o.SpotPrices) > 0 })
	if !ok {
		return nil
	}
	var history []object
	prices := first.SpotPrices
	for i, price := range prices {
		units, fraction := math.Modf(math.Round(price*float64(m.UnitsPerNode())*1e6) / 1e6)
		nanos := int(math.Round(fraction*1e6)) * 1e3
		money := object{"currencyCode": "USD"}.with(units > 0, "units", strconv.Itoa(int(units))).with(nanos > 0, "nanos", nanos).
			with(nanos > 0 && r.Version == "beta", "nanos", strconv.Itoa(nanos)) // Quoted, as in Google's sample and unlike the schema.
		from := (len(prices) - i) * historyDays
		history = append(history, object{"interval": interval(end, from, from-historyDays), "listPrice": money})
	}
	return history
}

func interval(end time.Time, fromDaysBefore, toDaysBefore int) object {
	return object{"startTime": times.Format(end.AddDate(0, 0, -fromDaysBefore)), "endTime": times.Format(end.AddDate(0, 0, -toDaysBefore))}
}
