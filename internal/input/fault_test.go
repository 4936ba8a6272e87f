package input_test

import (
	"slices"
	"testing"

	"example.com/obtain/internal/input"
)

func TestOnlyALikeNameIsTakenForWhatWasMeant(t *testing.T) {
	paths := []string{"spot", "calendar"}
	for _, c := range []struct {
		name  string
		valid []string
		want  string
	}{
		{"Calender", paths, `unknown path "Calender"; did you mean "calendar"?`},
		{"calen", paths, `unknown path "calen"; did you mean "calendar"?`},
		{"cal", paths, `unknown path "cal"; want one of spot, calendar`},
		{"banana", paths, `unknown path "banana"; want one of spot, calendar`},
		{"banana", slices.Repeat(paths, 7), `unknown path "banana"; want one such as "calendar"`},
		{"banana", nil, `unknown path "banana"`},
	} {
		if got := input.Unknown("path", c.name, c.valid); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
