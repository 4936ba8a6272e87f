package doc

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/google/go-cmp/cmp"
)

func sample() []Block {
	sentence := No.Span("blocked").Then(" in europe-west4-b until 2027-03-01T09:00:00Z, ").With(Strong.Span("or so it seems"))
	return []Block{
		Heading{2, "A section"}, sentence, Callout(sentence), Indented{Facts{{"Label", sentence}}},
		List{Items: []Item{{sentence, []Block{List{Numbered: true, Items: []Item{{Line: sentence}}}}}}},
		Table{[]string{"Region", "Verdict", "Why"}, [][]Line{{Text("northamerica-northeast1"), {Unsure.Span("unknown")}, sentence}}},
	}
}

func render(t *testing.T, width int) string {
	t.Helper()
	var out strings.Builder
	screen := newTerminal(io.Discard)
	screen.width = width
	if err := screen.write(&out, sample()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextFitsTheTerminalWithoutCuttingNames(t *testing.T) {
	for width := 40; width <= widest; width++ {
		got := render(t, width)
		if lipgloss.Width(got) > width {
			t.Errorf("wider than %d columns:\n%s", width, got)
		}
		if n := strings.Count(got, "europe-west4-b"); n != 6 {
			t.Errorf("at %d columns the zone is whole %d times of 6:\n%s", width, n, got)
		}
	}
}

func TestColourAddsNothingThatPlainTextLacks(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	t.Setenv("CLICOLOR_FORCE", "")
	piped := render(t, 60)
	t.Setenv("CLICOLOR_FORCE", "1")
	coloured := render(t, 60)
	if coloured == piped {
		t.Fatal("there is no colour")
	}
	if diff := cmp.Diff(piped, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")); diff != "" {
		t.Errorf("(-piped +coloured):\n%s", diff)
	}
	t.Setenv("NO_COLOR", "1")
	if diff := cmp.Diff(piped, render(t, 60)); diff != "" {
		t.Errorf("(-piped +NO_COLOR):\n%s", diff)
	}
}

func TestInertSpellsOutEscapesAndKeepsTheRest(t *testing.T) {
	if diff := cmp.Diff("\\x1b[31mné\\r\n\t\\u202e", Inert("\x1b[31mné\r\n\t\u202e")); diff != "" {
		t.Error(diff)
	}
}
