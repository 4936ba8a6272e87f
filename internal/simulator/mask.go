package simulator

import (
	"regexp"
	"strings"
)

// mask is the "fields" parameter: the fields to keep, each with a mask of its own. An empty one keeps all.
type mask map[string]mask

var maskPart = regexp.MustCompile(`[^,()]+\(?|\)`)

// readMask reads the form "a,b(c,d)".
func readMask(text string) mask {
	open := []mask{{}}
	for _, part := range maskPart.FindAllString(text, -1) {
		if part == ")" {
			open = open[:max(len(open)-1, 1)]
			continue
		}
		name, opens := strings.CutSuffix(part, "(")
		within := mask{}
		if open[len(open)-1][name] = within; opens {
			open = append(open, within)
		}
	}
	return open[0]
}

// apply removes from a reply's objects what the mask leaves out, so that a probe that reads
// more than it asks for fails here too.
func (m mask) apply(reply any) {
	if len(m) == 0 {
		return
	}
	switch reply := reply.(type) {
	case []object:
		for _, item := range reply {
			m.apply(item)
		}
	case object:
		for name, value := range reply {
			if within, kept := m[name]; kept {
				within.apply(value)
			} else {
				delete(reply, name)
			}
		}
	}
}
