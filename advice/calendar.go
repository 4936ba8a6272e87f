package advice

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/compute/apiv1/computepb"
	beta "google.golang.org/api/compute/v0.beta"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/shell"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

const specKey = "spec"

// CalendarQuery asks when a shape could be booked in some zones of one region.
type CalendarQuery struct {
	Project, Region string
	// Zones are the allowed ones, and RegionZones are all that the region has.
	Zones, RegionZones []string
	Shape              catalog.Shape
	Days               int
	// The region is asked for starts from From, and each zone from Earliest, the
	// first that can still be booked. Both ranges end at Latest.
	From, Earliest, Latest time.Time
	// Relative lists those of the three that follow from the clock.
	Relative []time.Time
}

// Offer is the answer to one calendar call. With no Location there is no window.
type Offer struct {
	Location       string                   `json:"location,omitempty"`
	StartTime      time.Time                `json:"startTime,omitzero"`
	EndTime        time.Time                `json:"endTime,omitzero"`
	OtherLocations map[string]OtherLocation `json:"otherLocations"`
	Failure        *evidence.Failure        `json:"failure,omitempty"`

	exchanges []evidence.Exchange
}

// OtherLocation is what Google says of a zone that it did not choose.
type OtherLocation struct {
	Status  plan.ZoneStatus `json:"status"`
	Details string          `json:"details,omitempty"`
}

// Zone is the zone of the window, or empty.
func (o Offer) Zone() string { return gcp.Name(o.Location) }

// Of returns what the offer says of a zone that has no window in it.
func (o Offer) Of(zone string) OtherLocation { return o.OtherLocations["zones/"+zone] }

// CalendarOffers is the analysis of a calendar record: the region's answer, and that of
// each zone alone.
type CalendarOffers struct {
	Offer
	Zones map[string]Offer `json:"zones"`
}

// Calendar asks the region and each zone at once. One call names one window, so
// only a zone's own call gives its times.
func Calendar(ctx context.Context, google *gcp.Session, q CalendarQuery) evidence.Observed[CalendarOffers] {
	var group sync.WaitGroup
	var alone []Offer
	if !q.Earliest.After(q.Latest) {
		alone = make([]Offer, len(q.Zones))
		for i, zone := range q.Zones {
			group.Go(func() { alone[i] = q.zoneOffer(ctx, google, zone) })
		}
	}
	found := CalendarOffers{Offer: q.offer(ctx, google, q.Zones, q.From), Zones: map[string]Offer{}}
	group.Wait()

	record := evidence.Record{Type: evidence.Calendar, Project: q.Project, Region: q.Region, MachineType: q.Shape.MachineType, APIMethod: gcp.CalendarMode.Name}
	record.Add(found.exchanges, found.Failure)
	for i, offer := range alone {
		record.Add(offer.exchanges, offer.Failure)
		found.Zones[q.Zones[i]] = offer
	}
	return evidence.Observe(record, q.describe(), found)
}

// zoneOffer asks again, by the exact times, when a reply that another plan
// fetched has a window that this plan's clock rules out.
func (q CalendarQuery) zoneOffer(ctx context.Context, google *gcp.Session, zone string) Offer {
	offer := q.offer(ctx, google, []string{zone}, q.Earliest)
	if offer.Location == "" || !offer.StartTime.Before(q.Earliest) && !offer.StartTime.After(q.Latest) {
		return offer
	}
	asked := string(offer.exchanges[0].RequestBody.Bytes)
	if strings.Contains(asked, times.Format(q.Earliest)) && strings.Contains(asked, times.Format(q.Latest)) {
		return offer
	}
	q.Relative = nil
	exact := q.offer(ctx, google, []string{zone}, q.Earliest)
	exact.exchanges = slices.Concat(offer.exchanges, exact.exchanges)
	return exact
}

func (q CalendarQuery) offer(ctx context.Context, google *gcp.Session, zones []string, from time.Time) Offer {
	spec := q.spec(zones, from)
	call := gcp.Call{Method: gcp.CalendarMode, Project: q.Project, Command: q.command(spec), Relative: q.Relative}
	send := func(service *beta.AdviceService) error {
		_, err := service.CalendarMode(q.Project, q.Region, &beta.CalendarModeAdviceRequest{FutureResourcesSpecs: map[string]beta.FutureResourcesSpec{specKey: spec}}).Do()
		return err
	}
	offer := Offer{OtherLocations: map[string]OtherLocation{}}
	var reply computepb.CalendarModeAdviceResponse
	exchanges, failure := ask(ctx, google, call, send, &reply, &offer, func([]byte) error { return offer.read(&reply) })
	offer.exchanges, offer.Failure = exchanges, failure
	if offer.Failure.Has(evidence.CauseNotOffered) && len(zones) == 1 {
		offer.OtherLocations["zones/"+zones[0]], offer.Failure = OtherLocation{plan.NotSupported, offer.Failure.Message}, nil
	}
	return offer
}

func (o *Offer) read(reply *computepb.CalendarModeAdviceResponse) error {
	if len(reply.GetRecommendations()) == 0 {
		return nil
	}
	advised := reply.GetRecommendations()[0].GetRecommendationsPerSpec()[specKey]
	if advised.GetLocation() != "" {
		start, end, ok := period(advised.GetStartTime(), advised.GetEndTime())
		if !ok || !catalog.IsZone(gcp.Name(advised.GetLocation())) {
			return gcp.CalendarMode.Unreadable("its window lacks a zone, a start or an end")
		}
		o.Location, o.StartTime, o.EndTime = advised.GetLocation(), start, end
	}
	for location, other := range advised.GetOtherLocations() {
		o.OtherLocations[location] = OtherLocation{plan.ZoneStatus(other.GetStatus()), gcp.Quote(other.GetDetails())}
	}
	return nil
}

func (q CalendarQuery) spec(zones []string, from time.Time) beta.FutureResourcesSpec {
	// ALLOW narrows nothing, so every other zone is denied.
	locations := map[string]beta.FutureResourcesSpecLocationPolicyLocation{}
	for _, zone := range q.RegionZones {
		locations["zones/"+zone] = beta.FutureResourcesSpecLocationPolicyLocation{Preference: "DENY"}
	}
	for _, zone := range zones {
		locations["zones/"+zone] = beta.FutureResourcesSpecLocationPolicyLocation{Preference: "ALLOW"}
	}
	target := &beta.FutureResourcesSpecTargetResources{}
	if family := q.Shape.Accelerator().TPU.VMFamily; family != "" {
		target.AggregateResources = &beta.FutureResourcesSpecAggregateResources{
			VmFamily: family, AcceleratorCount: int64(q.Shape.AcceleratorCount), WorkloadType: q.Shape.WorkloadType(),
		}
	} else {
		target.SpecificSkuResources = &beta.FutureResourcesSpecSpecificSKUResources{MachineType: q.Shape.MachineType, InstanceCount: int64(q.Shape.Nodes)}
	}
	reserved := seconds(time.Duration(q.Days) * times.Day)
	return beta.FutureResourcesSpec{
		DeploymentType:  "DENSE",
		LocationPolicy:  &beta.FutureResourcesSpecLocationPolicy{Locations: locations},
		TargetResources: target,
		TimeRangeSpec: &beta.FlexibleTimeRange{
			MinDuration: reserved, MaxDuration: reserved,
			StartTimeNotEarlierThan: times.Format(from), StartTimeNotLaterThan: times.Format(q.Latest),
		},
	}
}

func (q CalendarQuery) command(spec beta.FutureResourcesSpec) string {
	words := []string{"gcloud", "beta", "compute", "advice", "calendar-mode", "--project=" + q.Project, "--region=" + q.Region}
	if chips := spec.TargetResources.AggregateResources; chips != nil {
		words = append(words, "--tpu-version="+q.Shape.Accelerator().TPU.Version, "--chip-count="+strconv.Itoa(q.Shape.AcceleratorCount), "--workload-type="+chips.WorkloadType)
	} else {
		words = append(words, "--machine-type="+q.Shape.MachineType, "--vm-count="+strconv.Itoa(q.Shape.Nodes))
	}
	var policy []string
	for location, choice := range spec.LocationPolicy.Locations {
		policy = append(policy, gcp.Name(location)+"="+choice.Preference)
	}
	slices.Sort(policy)
	return shell.Command(append(words,
		fmt.Sprintf("--duration-range=min=%dd,max=%dd", q.Days, q.Days),
		"--start-time-range=from="+spec.TimeRangeSpec.StartTimeNotEarlierThan+",to="+spec.TimeRangeSpec.StartTimeNotLaterThan,
		"--location-policy="+strings.Join(policy, ","))...)
}

// describe gives the region's call with its count as a number, where the wire
// has a string.
func (q CalendarQuery) describe() map[string]any {
	spec := q.spec(q.Zones, q.From)
	count := strconv.Itoa(q.Shape.Nodes)
	if spec.TargetResources.AggregateResources != nil {
		count = strconv.Itoa(q.Shape.AcceleratorCount)
	}
	body, _ := json.Marshal(spec)
	numeric := json.RawMessage(strings.Replace(string(body), `Count":"`+count+`"`, `Count":`+count, 1))
	return map[string]any{
		"region": q.Region, "nodeCount": q.Shape.Nodes, "chipsPerNode": q.Shape.AcceleratorsPerNode,
		"futureResourcesSpecs": map[string]any{specKey: numeric},
	}
}
