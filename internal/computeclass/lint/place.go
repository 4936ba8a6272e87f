package lint

import (
	"fmt"
	"strconv"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
)

// place is a field of an object, with the path and the line that a finding on it
// gives. The field may be missing.
type place struct {
	kubefile.Value
	path string
}

// at returns a place below this one. A missing field takes the line of its
// nearest parent.
func (p place) at(keys ...string) place {
	for _, key := range keys {
		p = p.holding(key, p.Get(key))
	}
	return p
}

// holding returns the place of a field whose value is already at hand.
func (p place) holding(key string, v kubefile.Value) place {
	if v.Type() == kubefile.Missing {
		v.Line = p.Line
	}
	if p.path == "" {
		return place{v, input.Clip(key)}
	}
	return place{v, p.path + "." + input.Clip(key)}
}

func (p place) items() []place {
	var items []place
	for i, item := range p.Items() {
		items = append(items, place{item, fmt.Sprintf("%s[%d]", p.path, i)})
	}
	return items
}

func (p place) has(keys ...string) bool { return p.Get(keys...).Exists() }

// number returns the integer at the place, or otherwise where there is none.
func (p place) number(otherwise int) int {
	if n, err := strconv.ParseFloat(string(p.JSON), 64); err == nil {
		return int(max(min(n, 1<<53), -1<<53))
	}
	return otherwise
}
