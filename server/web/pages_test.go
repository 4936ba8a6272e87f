package web_test

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/computeclass/convert"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
)

func TestFiltersNarrowTheLists(t *testing.T) {
	t.Parallel()
	s, _ := startDemo(t)
	today := time.Now().UTC().Format(time.DateOnly)
	for path, want := range map[string]int{
		"/plans?project=" + home:                   6,
		"/plans?name=FineTune&project=ACME-ML":     2,
		"/plans?region=US-West1-b":                 1,
		"/plans?kind=design":                       1,
		"/plans?answer=unknown":                    1,
		"/plans?machineType=a2-highgpu-8g":         2,
		"/plans?name=pretrain&until=" + today:      1,
		"/plans?until=2020-01-01":                  0,
		"/evidence?type=price_check&region=nobody": 0,
		"/evidence?type=advice_service_capacity&status=failed&machineType=a3-highgpu-8g&region=US-Central1": 1,
	} {
		if got := len(as(t, s, "").open(path).find("tbody tr")); got != want {
			t.Errorf("%s has %d rows, want %d", path, got, want)
		}
	}
	as(t, s, "").do(http.MethodGet, "/plans?since=2027-03-02&until=2027-03-01", nil).wantText(t, ".field-until .fault", "This is before the first day, 2027-03-02.")
	first := as(t, s, "").open("/evidence?project=" + home)
	older := attribute(first.find(".pager a")[0], "href")
	second := as(t, s, "").open("/evidence" + older)
	if !strings.Contains(older, home) || attribute(first.find("tbody a")[0], "href") == attribute(second.find("tbody a")[0], "href") {
		t.Errorf("%s is not the next page of the same search", older)
	}
}

func TestCapacityOverTimeTellsUnknownFromNoneAndAgreesWithTheAPI(t *testing.T) {
	t.Parallel()
	s, _ := startDemo(t)
	p := as(t, s, "").open("/capacity?machineType=a3-highgpu-8g&region=us-central1")
	p.wantText(t, ".chart .gap", "?", "×")
	p.wantText(t, ".points", "unknown", "no capacity up to")
	points := 0
	for _, series := range testserver.JSON[openapi.Trend](t, s.Get(t, attribute(p.find(".head a")[0], "href")).Want(t, http.StatusOK)).Series {
		points += len(series.Points)
	}
	if rows := len(p.find(".points tr")); rows != points || points < 100 {
		t.Errorf("the page has %d points, and the API %d", rows, points)
	}
}

func TestAPastedClassGetsItsFindingsAndAFixThatHasFewer(t *testing.T) {
	t.Parallel()
	v := as(t, testserver.Start(t, testserver.Options{}), "")
	review := func(class, version string) page {
		return v.do(http.MethodPost, "/computeclass", url.Values{"class": {strings.ReplaceAll(class, "\n", "\r\n")}, "gkeVersion": {version}})
	}
	before := review(v.open("/computeclass?example").find("textarea")[0].FirstChild.Data, "")
	before.wantText(t, "#findings", "no-on-demand-floor", "line 6")
	before.wantText(t, ".diff .added", "spot: false")
	after := review(before.find("#fix pre code")[0].FirstChild.Data, "")
	if len(after.find("#findings li")) >= len(before.find("#findings li")) {
		t.Errorf("the fixed class has: %s", after.text("#findings"))
	}
	review(strings.Repeat("{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: a}, spec: {typo: 1}}\n---\n", 300), "").wantText(t, "#findings", "more, which")
	review("a: [", "").wantText(t, "#findings", "unreadable")
	review(" ", "").wantText(t, ".field-class .fault", "no Kubernetes object")
	review("{apiVersion: v1, kind: Service, metadata: {name: a}}", "").wantText(t, ".field-class .fault", "no ComputeClass in this, only Service")
	review("a: [", "newest").wantText(t, ".field-gkeVersion .fault", "newest")
}

func TestAPastedNodePoolIsConvertedAsTheAPIDoes(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	review := func(text string) page {
		return as(t, s, "").do(http.MethodPost, "/computeclass", url.Values{"class": {text}})
	}
	pools, err := os.ReadFile("../../examples/convert/nodepools.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := testserver.JSON[convert.Result](t, s.Post(t, "/v1/computeclasses/convert", string(pools)).Want(t, http.StatusOK))
	p := review(string(pools))
	classes := p.find("#converted pre code")[0].FirstChild.Data
	if got := strings.Count(classes, "---\n"); got != len(want.Objects) || len(p.find("#lost li")) != len(want.Lost) || strings.Contains(p.text("main"), "No findings") {
		t.Errorf("got %d objects, want %d: %s", got, len(want.Objects), p.text("#result"))
	}
	review(classes).Want(t, http.StatusOK)
	both := review(string(pools) + "---\n{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: a}, spec: {typo: 1}}")
	both.wantText(t, "#result", "Converted from Karpenter", "typo")
	review("{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner, metadata: {name: old}}").wantText(t, "#refused", "Provisioner/old")
	review(string(pools)+"---\na: [").wantText(t, "#findings", "unreadable")
}

func TestAccuracyHasTheOutcomesOfTheProjectThatIsAskedFor(t *testing.T) {
	t.Parallel()
	s, _ := startDemo(t)
	p := as(t, s, "").open("/accuracy")
	p.wantText(t, "#waits", "3 of 3", "30m", "1 of 3", "at least 9h")
	p.wantText(t, "#scores", "high")
	as(t, s, "").open("/accuracy?project="+home).wantText(t, ".empty", "none yet")
}

func TestTheNavigationLeadsEachRoleToEveryPageThatItMayOpen(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: rolesConfig()})
	for caller, want := range map[string]string{
		"planner":  "/ /plans /schedules /claims /watches /capacity /inventory /accuracy /computeclass /reference",
		"reviewer": "/plans /schedules /claims /watches /capacity /evidence /accuracy /computeclass /reference",
		"no-role":  "/computeclass /reference",
	} {
		v := as(t, s, caller)
		var got []string
		for _, area := range v.open("/computeclass").find(".bar nav a") {
			for _, tab := range v.open(attribute(area, "href")).find(".tabs a") {
				got = append(got, attribute(tab, "href"))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is led to %v, want %s", caller, got, want)
		}
	}
}

func TestTheReferenceHasEveryBodyAndRequestsThatRunAsTheyAre(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: rolesConfig()})
	p := as(t, s, "planner").open("/reference")
	p.wantText(t, "#tokens", "Authorization: Bearer", "obtain token", "X-Goog-IAP-JWT-Assertion")
	for _, op := range apispec.Read().Operations {
		if slices.Contains(op.Tags, "ComputeClasses") {
			p.wantText(t, "#"+op.ID, "Body", "Kubernetes objects as a YAML stream")
		}
	}
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("there is no curl on the PATH")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "objects.yaml"), []byte("{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: a}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"tokens": `"recommendation"`, "lintClasses": `"classes":1`, "listPlans": `"items"`} {
		curl := exec.CommandContext(t.Context(), "sh", "-c", p.text("#"+id+" .command pre"))
		curl.Dir, curl.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "OBTAIN_TOKEN=planner"}
		if output, err := curl.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("the request of %s gave %v: %.300s", id, err, output)
		}
	}
}

func TestTheReferenceHasEveryOperationAndEverySchemaThatItNames(t *testing.T) {
	t.Parallel()
	p := as(t, testserver.Start(t, testserver.Options{}), "").open("/reference")
	ids := map[string]bool{}
	for n := range p.root.Descendants() {
		ids["#"+attribute(n, "id")] = true
	}
	for _, op := range apispec.Read().Operations {
		for _, parameter := range op.Parameters {
			p.wantText(t, "#"+op.ID, parameter.Name)
		}
		if !ids["#"+op.ID] {
			t.Errorf("%s is missing", op.ID)
		}
	}
	for _, link := range p.find("main a") {
		if href := attribute(link, "href"); strings.HasPrefix(href, "#") && !ids[href] {
			t.Errorf("%s leads nowhere", href)
		}
	}
}
