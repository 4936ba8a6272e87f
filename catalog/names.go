package catalog

import (
	"strings"

	"github.com/samber/lo"
)

// FamilyNames lists the names of the machine families.
func FamilyNames() []string {
	return lo.Map(Families(), func(f Family, _ int) string { return f.Name })
}

// AcceleratorNames lists each accelerator's short name, then each one's type.
func AcceleratorNames() []string {
	var short, types []string
	for _, a := range Accelerators() {
		short, types = append(short, a.Aliases[0]), append(types, a.Type)
	}
	return append(short, types...)
}

// MachineNames lists the names of the machine types.
func MachineNames() []string {
	return lo.Map(Machines(), func(m Machine, _ int) string { return m.MachineType })
}

// Either writes choices as "a, b or c".
func Either[T any](choices []T, text func(T) string) string {
	words := lo.Map(choices, func(choice T, _ int) string { return text(choice) })
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}
