package web

import (
	"net/url"
	"slices"

	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/watch"
)

// runsShown is how many of a watch's newest runs and messages are on its page. The API has all.
const runsShown = 50

var watchFilters = []field{projectFilter, {name: "state", label: "State", choices: anyOf(watch.States, asItIs)}, {name: "planId", label: "Plan id"}}

func watchURL(id string) string { return "/watches/" + url.PathEscape(id) }

func watchFields(destinations []string) []field {
	fields := []field{
		{name: "every", label: "Every", placeholder: "6h", hint: "At least " + report.Roughly(watch.MinEvery) + "."},
		{name: "until", label: "Until", placeholder: "2027-03-01 17:00 UTC", hint: "A job's watch ends by itself."},
		{name: "at", label: "Or once, at", placeholder: "2027-02-20 09:00 UTC", hint: "With its time zone."},
	}
	if len(destinations) > 0 {
		fields = append(fields, field{name: "destinations", label: "Send changes to", kind: checksField, choices: anyOf(destinations, asItIs)[1:]})
	}
	return fields
}

func stateMark(state watch.State) doc.Span {
	if state == watch.Active {
		return doc.Yes.Span(string(state))
	}
	return doc.Absent.Span(string(state))
}

func deliveryMark(d watch.Delivery) doc.Span {
	styles := map[string]doc.Style{"delivered": doc.Yes, "pending": doc.Unsure, "failed": doc.No}
	return styles[d.State].Span(d.State)
}

// newest returns the last few of a list that is oldest first, newest first.
func newest[T any](list []T, most int) []T {
	list = slices.Clone(list[max(len(list)-most, 0):])
	slices.Reverse(list)
	return list
}
