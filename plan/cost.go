package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Money is millionths of a US dollar: an integer, so that every processor
// reaches the same plan.
type Money int64

// String writes the amount to the cent, as in "$1,234.50".
func (m Money) String() string {
	cents := (int64(m) + 5000) / 10000
	return fmt.Sprintf("%s.%02d", wholeDollars(cents/100), cents%100)
}

// Rounded writes the amount to the dollar, unless its cents matter: "$1,235", "$4.20".
func (m Money) Rounded() string {
	if m > 0 && m < 20e6 {
		return m.String()
	}
	return wholeDollars((int64(m) + 5e5) / 1e6)
}

func wholeDollars(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return "$" + digits
}

// Dollars is an amount that a person gives.
type Dollars float64

// A comma only parts thousands, since "90,5" means different things in different countries.
var dollarText = regexp.MustCompile(`^\$?(\d{1,3}(?:,\d{3})+(?:\.\d{1,2})?|\d{4,}\.\d+|\d+(?:\.\d{1,2})?) ?([km]?)$`)

// UnmarshalJSON reads a number, or text such as "$90,000" or "90k".
func (d *Dollars) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*float64)(d))
	}
	parts := dollarText.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return errors.New("give US dollars, such as 90000, $90,000 or 90k")
	}
	amount, err := strconv.ParseFloat(strings.ReplaceAll(parts[1], ",", ""), 64)
	*d = Dollars(amount * map[string]float64{"": 1, "k": 1e3, "m": 1e6}[parts[2]])
	return err
}

// Cost is the list price of the new nodes on one path, without disks, network
// or GKE's own fee.
type Cost struct {
	// Unknown says why there is no price. When it is set, no amount is.
	Unknown string `json:"unknown,omitempty"`
	Hourly  Money  `json:"hourlyMicros,omitempty"`
	// Total is for BilledHours. A design with no duration has neither.
	Total       Money   `json:"totalMicros,omitempty"`
	BilledHours float64 `json:"billedHours,omitempty"`
	// HeldNodes run on reservations, which are paid for already. No amount includes them.
	HeldNodes int      `json:"heldNodes,omitempty"`
	Evidence  []string `json:"evidence,omitempty"`
}

// Known reports whether there is a price.
func (c *Cost) Known() bool { return c != nil && c.Unknown == "" }

// Amount is a known cost in few figures: "$11,148", or "$88 an hour" with no duration.
func (c *Cost) Amount() string {
	if c.BilledHours == 0 && c.Hourly > 0 {
		return c.Hourly.Rounded() + " an hour"
	}
	return c.Total.Rounded()
}
