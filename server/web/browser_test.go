package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/openapi"
	"example.com/obtain/server/web"
)

func TestByKeyboardFromTheFormToABundleThatVerifies(t *testing.T) {
	s := testserver.Start(t, testserver.Options{})
	b := openTab(t, s.URL)
	b.open("/")
	b.tabTo(".skip")
	b.do(enter())
	b.fill("hardware", "tpu-v5e")
	b.fill("count", "256")
	b.await(`document.querySelector("output").textContent.includes("64 nodes × 4 chips per host = 256 chips")`)
	b.fill("duration", "12")
	b.fill("within", "48h")
	b.fill("locations", "us-central1-a, europe-west4-b")
	if !evaluate[bool](b, `!!document.querySelector('#locations [value="us-central1-a, europe-west4"]')`) {
		t.Error("a second location is not suggested")
	}
	b.fill("project", home)
	b.load(http.StatusBadRequest, enter())

	// The focus is on the list of faults, whose link leads to the field.
	b.await(`document.activeElement.matches(".faults")`)
	b.do(chromedp.KeyEvent(kb.Tab), enter())
	b.await(`document.activeElement.matches('[name="duration"][aria-invalid]')`)
	b.do(chromedp.KeyEvent(kb.End + "h"))
	b.follow("#request .primary")
	if got, want := b.text("#headline"), "Yes: book a calendar-mode window in us-central1-a: $5,161."; got != want {
		t.Fatalf("the answer is %q, want %q", got, want)
	}
	id := strings.TrimPrefix(evaluate[string](b, "location.pathname"), "/plans/")

	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	})
	b.check(err)
	b.tabTo("#answer .primary")
	b.do(enter())
	b.tabTo("#sets figure .copy")
	b.do(enter())
	b.await(`document.querySelector("#announce").textContent != ""`)
	manifests := string(s.Get(t, "/v1/plans/"+id+"/manifests").Body)
	if got := evaluate[string](b, "navigator.clipboard.readText()"); got != manifests {
		t.Errorf("the copy is not the API's manifests: %.200q", got)
	}
	if got := string(b.download("#sets figure a")); got != manifests {
		t.Errorf("the download is not the API's manifests: %.200q", got)
	}

	b.open("/plans/" + id)
	b.follow("#windows .lane a")
	if strings.Contains(evaluate[string](b, "location.search"), "only") {
		b.follow("#records a")
	}
	if got := b.text("main"); !strings.Contains(got, "Place in the log") || !strings.Contains(got, "advice/calendarMode") {
		t.Errorf("the window's record lacks its place or its exchanges: %.500s", got)
	}
	b.follow(`.head a[href$="/evidence"]`)
	verification, err := app.Verify(t.Context(), b.download("#bundle"), b.download("#key"))
	if err != nil || !verification.Replayed || verification.Plan.ID != id {
		t.Errorf("verifying the bundle: %v, %+v", err, verification)
	}
}

// markup would end any element or attribute that it was written into, and add an element.
const markup = `"'></textarea></title></pre><b class=added-by-text>x</b>` + "\u202e"

// wantEveryPage fails for a page that none of some paths opens, unless it is excused.
func wantEveryPage(t *testing.T, paths []string, excused ...string) {
	t.Helper()
	noPages := []string{"/arithmetic", "/plans/{id}/sets/{pairId}/{name}", "/plans/{id}/terraform", "/evidence/{id}/bodies/{sha256}", "/login", "/login/callback", "/static/{name}"}
	mux, opened := http.NewServeMux(), map[string]bool{}
	for _, pattern := range web.Patterns() {
		mux.HandleFunc(pattern, func(http.ResponseWriter, *http.Request) { opened[pattern] = true })
	}
	for _, path := range paths {
		mux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
	}
	for _, pattern := range web.Patterns() {
		if path, isGet := strings.CutPrefix(pattern, "GET "); isGet && !opened[pattern] && !slices.Contains(slices.Concat(noPages, excused), path) {
			t.Errorf("this test does not open %s", path)
		}
	}
}

func TestTextFromUsersAndFromGoogleStaysText(t *testing.T) {
	refusal, _ := json.Marshal(map[string]any{"error": map[string]any{"code": 400, "message": markup}})
	scenario := simulator.Demo()
	scenario.Faults = []simulator.Fault{
		{Kind: simulator.Verbatim, Method: simulator.CalendarMode, Status: http.StatusBadRequest, Body: string(refusal)},
		{Kind: simulator.Verbatim, Method: simulator.RegionsGet, Body: markup},
	}
	scenario.Reservations = []simulator.Reservation{{Name: markup, Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 1, InUse: 1}, {Name: "free", Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 1}}
	s := testserver.Start(t, testserver.Options{Scenario: scenario})
	quoted, _ := json.Marshal(markup)
	p := s.Plan(t, job(home, "name: "+string(quoted), fmt.Sprintf(
		"workload: {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, args: [%s]}]}}}}", quoted)))
	failed, err := s.Store.Records(t.Context(), openapi.ListEvidenceParams{Status: "failed"}, nil)
	if err != nil || len(failed.Items) < 2 {
		t.Fatalf("%v, %d failed records", err, len(failed.Items))
	}

	b := openTab(t, s.URL)
	check := func(where string) {
		t.Helper()
		shown := evaluate[string](b, `document.body.textContent + [...document.querySelectorAll("input")].map(i => i.value)`)
		if !strings.Contains(shown, "added-by-text") || strings.Contains(shown, "\u202e") || evaluate[bool](b, `!!document.querySelector(".added-by-text")`) {
			t.Errorf("on %s the text is missing, or is not just text", where)
		}
	}
	escaped := url.QueryEscape(markup)
	paths := []string{"/plans/" + p.ID, "/plans/" + p.ID + "/evidence", "/?from=" + p.ID, "/compare?plan=" + p.ID + "&plan=" + p.ID,
		"/plans?name=" + escaped, "/evidence?region=" + escaped, "/watches?planId=" + escaped, "/?hardware=" + escaped,
		"/inventory?project=" + home, "/accuracy?project=" + escaped}
	for _, r := range failed.Items {
		if len(r.Exchanges) > 0 {
			paths = append(paths, "/evidence/"+r.ID)
		}
	}
	// One job is placed, and the other's reason has Google's words.
	scheduled := as(t, s, "").submit("/schedules", jobsForm(
		"- "+job(home, "name: "+string(quoted), "allowedPaths: [reservation]")+"\n", "- "+job(home, fmt.Sprintf("name: %q", "b"+markup), "allowedPaths: [calendar]")))
	paths = append(paths, scheduled, "/schedules/new?again="+strings.TrimPrefix(scheduled, "/schedules/"))
	for _, path := range paths {
		b.open(path)
		check(path)
	}
	for path, test := range map[string]struct {
		text   string
		status int
	}{
		"/":                         {markup, http.StatusBadRequest},
		"/plans/" + p.ID + "/watch": {markup, http.StatusBadRequest},
		"/schedules/new":            {markup, http.StatusBadRequest},
		"/computeclass?pool":        {fmt.Sprintf("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}}", quoted), http.StatusOK},
		"/computeclass": {fmt.Sprintf("apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {name: %s}\nspec:\n  priorities:\n  - machineFamily: n2 # %s\n    spot: true\n",
			quoted, markup), http.StatusOK},
	} {
		b.open(path)
		text, _ := json.Marshal(test.text)
		b.load(test.status, chromedp.Evaluate[chromedp.Void](fmt.Sprintf(
			`document.querySelectorAll("main [type=text]:not([name=gkeVersion]), textarea").forEach(f => f.value = %s); document.querySelector("main .primary").click()`, text)))
		check("the answer to " + path)
		paths = append(paths, path)
	}

	// The pages that follow a plan need a cloud that answers.
	j := startJourney(t, testserver.Options{})
	_, address := j.plan(strings.Replace(watchtest.Try, "name: train", fmt.Sprintf("name: %s, team: %[1]s", quoted), 1))
	claim, watch := j.submit(address+"/accept", nil), j.submit(address+"/watch", url.Values{"every": {"1d"}})
	j.report(claim, "requested")
	b.url = j.server.URL
	for _, path := range []string{
		address, address + "/stockout", "/claims", claim, claim + "/fallback", claim + "/release", watch, watch + "/cancel", "/inventory?project=" + home,
	} {
		b.open(path)
		check(path)
		paths = append(paths, path)
	}
	// These show nothing that anyone typed but the ids of projects.
	wantEveryPage(t, paths, "/reference", "/schedules", "/capacity")
}

func TestThePolicyAllowsNothingInlineAndNoOtherHost(t *testing.T) {
	s := testserver.Start(t, testserver.Options{})
	for _, path := range []string{"/", "/nowhere"} {
		policy := as(t, s, "").do(http.MethodGet, path, nil).Header.Get("Content-Security-Policy")
		for directive := range strings.SplitSeq(policy, "; ") {
			if _, sources, _ := strings.Cut(directive, " "); sources != "'self'" && sources != "'none'" && directive != "require-trusted-types-for 'script'" {
				t.Errorf("%s allows %s", path, directive)
			}
		}
		if !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s has the policy %s", path, policy)
		}
	}
}

func TestEveryPageIsUsableAtPhoneWidthInLightAndDark(t *testing.T) {
	s, plans := startDemo(t)
	b, v := openTab(t, s.URL), as(t, s, "")
	wide := "/plans/" + s.Plan(t, "{project: acme-ml, name: a-name-of-the-greatest-length-that-fits-in, shape: {accelerator: h100, nodes: 4}, duration: 3d, within: 14d}").ID
	claim, watch := v.submit(wide+"/accept", nil), v.submit(wide+"/watch", url.Values{"every": {"6h"}})
	v.submit(claim+"/events", url.Values{"state": {"requested"}})
	paths := []string{
		"/", "/plans", "/watches", "/evidence", "/capacity", "/computeclass", "/reference", "/plans?name=none", wide, wide + "/evidence", wide + "/watch",
		plans["pretrain"], plans["research"], plans["ablation"], plans["distill"],
		v.submit(plans["finetune"]+"/recheck", nil),
		attribute(v.open(plans["distill"]).find("#capacity td a")[0], "href"), attribute(v.open("/evidence?status=failed").find("tbody a")[0], "href"),
		"/schedules", "/schedules/new", attribute(v.open("/schedules").find("tbody a")[0], "href"), "/inventory?parent=" + simulator.DemoOrganization, "/accuracy",
		wide + "/stockout", "/claims", claim, claim + "/fallback", claim + "/release", watch, watch + "/cancel",
	}
	wantEveryPage(t, paths)
	for _, path := range paths {
		v.open(path) // It fails if the browser would be sent to another page.
		b.open(path)
		backgrounds := map[string]bool{}
		for scheme, width := range map[string]int64{"light": phone, "dark": 1280} {
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			b.check(err)
			b.audit(width)
			backgrounds[evaluate[string](b, "getComputedStyle(document.body).backgroundColor")] = true
		}
		if len(backgrounds) != 2 {
			t.Errorf("%s looks the same in light and dark", path)
		}
	}
}
