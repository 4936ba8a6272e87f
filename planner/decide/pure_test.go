package decide_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestDecidingImportsNothingWithIOAndReadsNoClock(t *testing.T) {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, ".").Output()
	if err != nil || !strings.Contains(string(listing), "snapshot.go") {
		t.Fatalf("listing the files that deciding is built from: %v\n%s", err, listing)
	}
	impure := regexp.MustCompile(`(?m)^(import)?\s*(\w+ )?"(context|os|os/.*|net|net/http|database/.*|log.*|.*/rand.*|.*google\.(com|golang).*|k8s.io/client-go.*)"$|\btime\.(Now|Since|Until|Sleep)\(`)
	for name := range strings.Lines(strings.TrimSpace(string(listing))) {
		source, err := os.ReadFile(strings.TrimSpace(name))
		if err != nil {
			t.Fatal(err)
		}
		if found := impure.Find(source); found != nil {
			t.Errorf("%s has %s", strings.TrimSpace(name), strings.TrimSpace(string(found)))
		}
	}
}
