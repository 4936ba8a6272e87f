package schedule

// Extent is how many of a schedule's jobs are placed.
type Extent string

// The extents.
const (
	AllPlaced  Extent = "all"
	SomePlaced Extent = "some"
	NonePlaced Extent = "none"
)

// Extents has each, the best first.
var Extents = []Extent{AllPlaced, SomePlaced, NonePlaced}

// Extent is the schedule's answer in a word.
func (s Summary) Extent() Extent {
	switch {
	case s.Unplaced == 0:
		return AllPlaced
	case s.Placed == 0:
		return NonePlaced
	}
	return SomePlaced
}
