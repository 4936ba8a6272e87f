package report_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// withForeignText puts text in every place where a user's or Google's can be.
func withForeignText(text string) *plan.Plan {
	p := job()
	for _, field := range []*string{
		&p.Name, &p.Project, &p.Request.Locations[0], &p.Assumptions[0], &p.Recommendation.Reason,
		&p.Paths.Spot.Reasons[0].Message, &p.Paths.Spot.Cost.Unknown, &p.Paths.Spot.Regions[0].Zones[0].Zone,
		&p.Paths.OnDemand.Regions[0].Quota.Metric, &p.Paths.OnDemand.Regions[0].Quota.Command,
		&p.Reservation.Reasons[0].Message, &p.Reservations[0].Name, &p.Reservations[0].Mismatch,
		&p.Tiers[0].Note, &p.Alternatives[0].Summary, &p.Findings[0].Message,
		&p.Evidence[0].Commands[0], &p.Evidence[1].Failure.Message,
		&p.Sets[0].Title, &p.Sets[0].Notes[0], &p.Sets[0].Placeholders[0], &p.Sets[0].Steps[0].Text, &p.Sets[0].Steps[0].Command,
	} {
		*field = text
	}
	p.ZoneDetails["us-central1-f"] = text
	p.Artifacts[0].Manifest, _ = json.Marshal(map[string]string{"args": text})
	return p
}

// elements lists the HTML tags that a GitHub-style renderer makes of a report.
// Bare addresses are left unlinked: such a link shows exactly where it leads.
func elements(t *testing.T, p *plan.Plan) []string {
	t.Helper()
	var page bytes.Buffer
	renderer := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert(report.Markdown(p), &page); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`<[^>]*>`).FindAllString(page.String(), -1)
}

func FuzzForeignTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"<script>alert(1)</script>", "</details><h1>x", "[click](https://example.com) ![](x)", "**bold** _it_ `code` ~~gone~~",
		"a | b", "x\n```\n# Yes\n```", "x\n````````\n~~~\ny", "# title #", "- item", "1. item", "1)", "---", "===", "> quote", "    code",
		"[x]: y", "[ ] task", "&lt;b&gt;", `ends in \`, "a\r# b", "x_ _y",
		"\x1b[2J\x1b]8;;https://example.com\ax", "\u009b31m", "\u202eright to left", "a\u2028b", "\xff\xfe",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, foreign string) {
		if strings.TrimSpace(foreign) == "" {
			t.Skip("there is nothing to show")
		}
		p := withForeignText(foreign)
		if diff := cmp.Diff(elements(t, withForeignText("harmless")), elements(t, p)); diff != "" {
			t.Errorf("the text changed the page's structure (-want +got):\n%s", diff)
		}
		for _, r := range text(t, p) + string(report.Markdown(p)) {
			if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl) {
				t.Fatalf("%q reaches the terminal", r)
			}
		}
	})
}
