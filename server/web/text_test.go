package web_test

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
)

func TestTextStaysTextInTheReportAndInTheCommandsOfAPage(t *testing.T) {
	t.Parallel()
	// Outside quotes of either kind, or inside double ones, a shell would print "ran".
	const text = "a$(echo ran >&2)'; echo ran; '\"; echo ran; \"\n```\n[link](/) " + markup
	quoted, _ := json.Marshal(text)
	scenario := simulator.Demo()
	scenario.Reservations = []simulator.Reservation{{Name: text, Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 1, NameOnly: true}}
	scenario.Faults = []simulator.Fault{{Kind: simulator.Verbatim, Method: simulator.Capacity, Status: http.StatusBadRequest, Body: `{"error": {"code": 400, "message": ` + string(quoted) + `}}`}}
	s := testserver.Start(t, testserver.Options{Scenario: scenario})
	p := s.Plan(t, job(home, "name: "+string(quoted)))

	var rendered strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	if err := renderer.Convert(s.Get(t, "/v1/plans/"+p.ID+"/report").Body, &rendered); err != nil {
		t.Fatal(err)
	}
	root, _ := html.Parse(strings.NewReader(rendered.String()))
	report := page{root: root}
	if report.wantText(t, "body", "added-by-text"); len(report.find(".added-by-text"))+len(report.find("a")) > 0 {
		t.Error("the text added an element to the report")
	}

	commands := as(t, s, "").open("/plans/" + p.ID).find(".command pre")
	for _, c := range p.Evidence {
		commands = append(commands, as(t, s, "").open("/evidence/"+c.ID).find(".command pre")...)
	}
	// With no PATH, only these functions and the shell's own commands can run.
	script := []string{"PATH=/nowhere; gcloud() { :; }; kubectl() { :; }; curl() { :; }; obtain() { :; }\n"}
	for _, pre := range commands {
		for word := range pre.ChildNodes() {
			script = append(script, word.FirstChild.Data)
		}
		script = append(script, "\n")
	}
	if output, err := exec.CommandContext(t.Context(), "sh", "-c", strings.Join(script, "")).CombinedOutput(); err != nil || len(output) > 0 || len(commands) < 10 {
		t.Errorf("%d commands gave %v: %s", len(commands), err, output)
	}
}
