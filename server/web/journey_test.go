package web_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
)

func (b tab) says(selector string, phrases ...string) {
	b.t.Helper()
	got := strings.Join(strings.Fields(b.text(selector)), " ")
	for _, phrase := range phrases {
		if !strings.Contains(got, phrase) {
			b.t.Errorf("%s lacks %q: %.500s", selector, phrase, got)
		}
	}
}

func (b tab) has(selector string) bool {
	b.t.Helper()
	return evaluate[bool](b, "!!document.querySelector(`"+selector+"`)")
}

// audit fails for each fault of the page at a width.
func (b tab) audit(width int64) {
	b.t.Helper()
	script, err := os.ReadFile("testdata/audit.js")
	b.check(err)
	b.do(chromedp.EmulateViewport(width, 800))
	for _, fault := range evaluate[[]string](b, string(script)) {
		b.t.Errorf("%s at %d px: %s", evaluate[string](b, "location.href"), width, fault)
	}
}

const phone = 320

// press is follow for a button whose answer may be a refusal.
func (b tab) press(selector string, status int) {
	b.t.Helper()
	b.tabTo(selector)
	b.load(status, enter())
}

// planByForm asks what watchtest.Try does.
func (b tab) planByForm() {
	b.t.Helper()
	b.open("/?project=" + home + "&hardware=h100&count=32&duration=12h&within=7d&locations=" + watchtest.First + "," + watchtest.Second)
	b.follow("#request .primary")
}

func TestByKeyboardFromAPlanThroughItsProgressToItsRelease(t *testing.T) {
	j := startJourney(t, testserver.Options{})
	b := openTab(t, j.url)
	b.planByForm()
	b.says("#headline", "Yes: queue for Flex-Start in "+watchtest.First)
	b.follow("#answer .accept button")
	b.says("#answer", "accepted", "Apply the manifests by")
	b.says("#set", "kubectl apply")
	b.audit(phone)

	b.follow("#report button")
	b.says("#answer", "requested, as reported", "Wait for its nodes")
	j.clock.Set(time.Hour)
	b.fill("state", "run")
	b.follow("#report button")
	b.says("#answer", "running, as reported", "nothing to do")
	b.says("#progress", "by its team", "Still to come, once the job has ended")
	b.follow("#progress li:nth-child(3) a")
	b.says("main", "Place in the log", "running")

	b.open("/claims")
	b.says("tbody", "running")
	b.audit(phone)
	b.follow("tbody a")
	b.follow(`.head a[href$="/release"]`)
	b.says("main", "This stops nothing in your cluster")
	b.audit(phone)
	b.follow("main .foot a")
	b.says("#state", "running")
	b.follow(`.head a[href$="/release"]`)
	b.follow("main .primary")
	b.says("#answer", "released", "its room is free")
	b.follow(`.head a[href^="/plans/"]`)
	if b.says("#claimed", "This plan was claimed"); !b.has("#answer .accept") {
		t.Error("a plan whose claim was released cannot be accepted again")
	}
}

func TestWhileGoogleRefusesOrHangsNoPageSaysYesOrNo(t *testing.T) {
	for kind, cause := range map[simulator.Kind]string{simulator.Permission: "permission", simulator.Hang: "in time"} {
		t.Run(string(kind), func(t *testing.T) {
			shared := store.Options{DataDir: t.TempDir()}
			before := startJourney(t, testserver.Options{Store: shared})
			_, address := before.plan(watchtest.Job)
			before.server.Stop()
			j := startJourney(t, testserver.Options{Store: shared, App: func(o *app.Options) {
				if kind == simulator.Hang {
					o.TimeLimit = 200 * time.Millisecond // No call is ever answered, so any limit gives the same plan.
				}
			}})
			j.clock.Set(time.Hour)
			j.change(func(s *simulator.Scenario) { s.Faults = []simulator.Fault{{Kind: kind}} })

			b := openTab(t, j.url)
			b.open(address)
			b.press("#answer .accept button", http.StatusConflict)
			b.says("#refusal", "Nothing was claimed", "could not be checked with Google")
			b.audit(phone)
			b.follow(`#superseded a[href^="/compare"]`)
			if b.says("#changes", "could not check"); b.has("#changes .no, #differences .no") {
				t.Errorf("what could not be checked looks lost: %s", b.text("main"))
			}
			b.open("/claims")
			b.says("main", "No claims yet")

			b.planByForm()
			b.says("#headline", "Unknown")
			b.says("#paths", cause)
			if b.has("#answer.yes, #answer.no, #paths .yes, #paths .no, #capacity .no, #timeline") {
				t.Errorf("what could not be checked looks like a yes or a no: %s", b.text("#paths"))
			}
		})
	}
}

func TestOnceAWindowIsLostNoPageSaysToBookIt(t *testing.T) {
	j := startJourney(t, testserver.Options{})
	b := openTab(t, j.url)
	_, taken := j.plan(watchtest.Job)
	_, stale := j.plan(watchtest.Job)
	claim := j.submit(taken+"/accept", nil)
	j.clock.Set(app.FreshFor + time.Minute)
	j.change(watchtest.LoseFirst)

	b.open(stale)
	b.press("#answer .accept button", http.StatusConflict)
	b.says("#refusal", watchtest.First+" cannot be had")
	if !b.has("#answer.lapsed") || b.has("#answer .primary") {
		t.Error("the lost window is still the answer")
	}
	b.follow("#superseded a")
	b.says("#headline", "window in "+watchtest.Second)

	b.open(claim)
	b.says("#to-do", "Book the window in "+watchtest.First)
	b.follow(".head form button")
	b.says("#changes", "window lost")
	b.open(claim)
	b.says("#loss", "is gone")
	if b.says("#to-do", "Do not book"); b.has("#set") {
		t.Error("the claim still has the steps that book the lost window")
	}
	b.audit(phone)
	b.follow(`.head a[href$="/release"]`)
	b.follow("main .primary")
	b.follow(`.head a[href^="/plans/"]`)
	b.follow("#superseded a")
	b.follow("#answer .accept button")
	b.says("#to-do", "Book the window in "+watchtest.Second)
}
