package explain_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// withForeignText puts text in each kind of place where a cluster's or Google's can be.
func withForeignText(t *testing.T, text string) *explain.Diagnosis {
	t.Helper()
	d := diagnose(t, explain.Options{Pod: "q"}, everything...)
	c := d.Classes[0]
	d.Pod.Notes, c.Notes = []string{text}, []string{text}
	d.Unread = []explain.Unread{{Part: "pods", Cause: text}}
	d.Pod.Name, d.Pod.Summary, d.Pod.Class, d.Pod.Events = text, text, text, []explain.Signal{{Message: text}}
	c.Summary, c.Priorities[0].Rule, c.Priorities[0].Reason, c.Priorities[0].Message = text, text, text, text
	c.Failures = []explain.Signal{{NodePool: text}}
	c.Floors = []explain.Floor{{Status: explain.Unmet, Reason: text}}
	c.Migrations = []explain.Migration{{Node: text, Blockers: []explain.Blocker{{Kind: explain.NotSafeToEvict, Pod: text}}}}
	c.Usage = &plan.Usage{Workloads: []plan.WorkloadUsage{{Name: text}}}
	c.Timeline.Changes[0].Reason = text
	c.Remedy = &explain.Remedy{
		Summary: text, Options: []explain.Option{{Reason: text, Withheld: text}}, Elsewhere: []plan.Alternative{{Summary: text}},
		Diff: "+" + strings.ReplaceAll(text, "\n", "\n+"), Command: text,
	}
	return d
}

func elements(t *testing.T, d *explain.Diagnosis) []string {
	t.Helper()
	var page bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert(doc.Markdown(d.Document()), &page); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`<[^>]*>`).FindAllString(page.String(), -1)
}

func TestAClustersTextStaysText(t *testing.T) {
	const forged = "web: HEALTHY."
	for name, foreign := range map[string]string{
		"escapes":      "\x1b[2J\x1b]8;;https://example.com\ax \u009b31m \u202eleft \xff",
		"line breaks":  "a\n" + forged + "\r" + forged + "\u2028" + forged,
		"wrapped text": strings.Repeat(forged+" ", 30),
		"markup":       "<b>x</b> [click](/) **bold** a | b\n```\n# Yes",
	} {
		t.Run(name, func(t *testing.T) {
			d := withForeignText(t, foreign)
			check(t, elements(t, withForeignText(t, "harmless")), elements(t, d))
			text := textOf(t, d)
			if strings.Contains(text, "\n"+forged) || strings.Contains(text, "\nHEALTHY") {
				t.Errorf("the text begins a line, as a class does:\n%s", text)
			}
			if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl) }); i >= 0 {
				t.Errorf("%q reaches the terminal", text[i:])
			}
		})
	}
}
