package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// mostDots is how many values are few enough to mark one by one.
const mostDots = 60

// chart is a small line of one value over time. Its scale starts at zero.
type chart struct {
	axis
	// name and format word it for those who cannot see it.
	name   string
	format func(float64) string
	top    float64
	values []value
}

// A value holds from its time until its end or, with none, was seen at that time.
type value struct {
	time, end time.Time
	amount    float64
	// gap is the character that stands for a missing amount, and breaks the line.
	gap string
}

const (
	unknownGap = "?"
	noneGap    = "×"
)

func (c chart) height(v value) float64 { return 1 - v.amount/max(c.top, math.SmallestNonzeroFloat64) }

// path is the line, in a box of 100 by 100. It spans no stretch that is known to lack a value.
func (c chart) path() string {
	var d strings.Builder
	for i, v := range c.values {
		if v.gap != "" {
			continue
		}
		move := "L"
		if i == 0 || c.values[i-1].gap != "" || !v.end.IsZero() && v.time.After(c.values[i-1].end) {
			move = "M"
		}
		fmt.Fprintf(&d, "%s%.1f %.1f", move, 100*c.share(v.time), 100*c.height(v))
		if !v.end.IsZero() {
			fmt.Fprintf(&d, "H%.1f", 100*c.share(v.end))
		}
	}
	return d.String()
}

// summary is the chart in words.
func (c chart) summary() string {
	var amounts []float64
	for _, v := range c.values {
		if v.gap == "" {
			amounts = append(amounts, v.amount)
		}
	}
	if len(amounts) == 0 {
		return c.name + ": no value."
	}
	return fmt.Sprintf("%s from %s to %s: first %s, last %s, lowest %s, highest %s.", c.name, c.label(c.from), c.label(c.to),
		c.format(amounts[0]), c.format(amounts[len(amounts)-1]), c.format(slices.Min(amounts)), c.format(slices.Max(amounts)))
}

// label writes an end of the axis, with its time of day if the axis is short.
func (a axis) label(t time.Time) string {
	return lo.Ternary(a.to.Sub(a.from) < 2*times.Day, dayAndTime(t), day(t))
}

func dayAndTime(t time.Time) string { return t.UTC().Format("2 Jan 15:04") }

func day(t time.Time) string { return t.UTC().Format("2 Jan") }

// fit sorts the values, and sets the axis to hold them.
func (c chart) fit() chart {
	slices.SortFunc(c.values, func(a, b value) int { return a.time.Compare(b.time) })
	if len(c.values) > 0 {
		c.axis = axis{c.values[0].time, c.values[len(c.values)-1].end}
	}
	return c
}

func preemptionChart(h *plan.History) chart {
	c := chart{name: "Preemption rate", format: func(rate float64) string { return fmt.Sprintf("%.0f%%", 100*rate) }, top: 0.5}
	for _, point := range h.Preemption {
		c.values = append(c.values, value{time: point.StartTime, end: point.EndTime, amount: point.Rate})
		if point.Rate > c.top {
			c.top = 1
		}
	}
	return c.fit()
}

// priceChart runs the price that has no end up to the plan's time.
func priceChart(h *plan.History, planned time.Time) chart {
	c := chart{name: "Price of a node-hour", format: func(micros float64) string { return plan.Money(micros).String() }}
	for _, point := range h.Prices {
		c.values = append(c.values, value{time: point.StartTime, end: cmp.Or(point.EndTime, planned), amount: float64(point.Hourly)})
		c.top = max(c.top, float64(point.Hourly))
	}
	return c.fit()
}
