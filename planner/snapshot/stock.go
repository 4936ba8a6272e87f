package snapshot

import "example.com/obtain/catalog"

// Stock is what Google has said of one project, with no request in view. What was
// not asked is nil.
type Stock struct {
	Holdings *Fact[[]Reservation]
	// Reserved and Used are the history of its reservations, by their ID.
	Reserved, Used *Fact[map[string]Span]
	Prices         map[Placed]*Fact[Prices]

	Caps    *Fact[Caps]
	Regions *Fact[Regions]
	Limits  *Fact[map[catalog.Pool]*Fact[Limits]]
	// Usage is by catalog.Pool.UsageMetric.
	Usage map[string]*Fact[Usage]
}

// Regions has each region's own list of quotas.
type Regions = map[string]*Fact[map[string]QuotaRow]

// Placed is a reservation's kind of hardware in a region.
type Placed struct {
	Hardware, GPUModel, Region string
	LocalSSD                   bool
}

// Span is the least and the most that a count has been.
type Span struct {
	Least, Most int64
	// Whole is whether Monitoring has it for all of the time that was asked about.
	Whole bool
}

// Placed names the prices that apply to the reservation.
func (r Reservation) Placed() Placed {
	return Placed{r.Hardware, r.GPUModel, catalog.RegionOf(r.Zone), r.LocalSSDGB > 0}
}

// Machine returns what one Unit of the reservation is: a node, or one chip.
func (r Reservation) Machine() catalog.Machine {
	m, known := catalog.LookupMachine(r.Hardware)
	if r.Unit == "chips" {
		if tpu, ok := catalog.LookupAccelerator(r.Hardware); ok {
			m, known = tpu.Sizes()[0], true
			m.AcceleratorsPerNode = 1
		}
	}
	if !known {
		m = catalog.Machine{MachineType: r.Hardware, Uncatalogued: true}
	}
	if r.GPUs > 0 && m.AcceleratorType == "" {
		m.AcceleratorType, m.AcceleratorsPerNode = r.GPUModel, r.GPUs
	}
	m.LocalSSDGB = max(m.LocalSSDGB, r.LocalSSDGB)
	return m
}

// Unused is how much of the reservation is paid for now, and not in use.
func (r Reservation) Unused() int {
	if r.IsBooking() {
		return 0
	}
	return r.Free
}

// IsBooking reports whether the reservation has yet to begin.
func (r Reservation) IsBooking() bool { return !r.StartTime.IsZero() }
