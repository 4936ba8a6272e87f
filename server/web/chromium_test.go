package web_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience only keeps a broken test from hanging.
const patience = 5 * time.Minute

// tab is a headless Chromium that can reach nothing but loopback. A warning or an error on
// its console, such as a breach of the page's policy, fails the test.
type tab struct {
	t              *testing.T
	ctx            context.Context
	url, downloads string
}

func openTab(t *testing.T, url string) tab {
	t.Helper()
	var program string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	if program == "" && os.Getenv("CI") == "true" {
		t.Fatal("CI needs Chromium on the PATH")
	} else if program == "" {
		t.Skip("there is no Chromium on the PATH")
	}
	b := tab{t: t, url: url, downloads: t.TempDir()}
	ctx, stopWaiting := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.IgnoreCertErrors, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var reading sync.WaitGroup
	t.Cleanup(func() { closeTab(); stopBrowser(); stopWaiting(); reading.Wait() })
	b.ctx = ctx
	b.do()

	messages := chromedp.Console(ctx)
	reading.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			// Chromium also reports a page's own status, which each step checks, and that a log-out cleared its cache.
			isStatus := m.Source == "network" && !strings.Contains(m.URL, "/static/") && strings.Contains(m.Text, "status of 4")
			if !isStatus && m.Type != chromedp.ConsoleInfo {
				t.Errorf("on the console: %s (%s)", m.Text, m.URL)
			}
		}
	})
	_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: b.downloads, EventsEnabled: new(true),
	})
	b.check(err)
	return b
}

func (b tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.check(err)
	return value
}

func (b tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, "document.querySelector(`"+selector+"`).textContent")
}

// load runs a step that must lead to a page of this status.
func (b tab) load(status int, step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, step)
	if b.check(err); int(response.Status) != status {
		b.t.Fatalf("%s has status %d, want %d: %s", response.URL, response.Status, status, b.text("main"))
	}
}

func (b tab) open(path string) {
	b.t.Helper()
	b.load(http.StatusOK, chromedp.Navigate(b.url+path))
}

// enter presses the key as one event. As the two that KeyEvent sends, it would
// follow a link and then submit the form that the link has moved the focus to.
func enter() chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13,
		})
		return err
	})
}

// tabTo presses Tab until an element has the focus, and shows it.
func (b tab) tabTo(selector string) {
	b.t.Helper()
	for range 300 {
		if evaluate[bool](b, "document.activeElement.matches(`"+selector+"`)") {
			if evaluate[string](b, "getComputedStyle(document.activeElement).outlineStyle") == "none" {
				b.t.Errorf("%s does not show that it has the focus", selector)
			}
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

func (b tab) fill(name, text string) {
	b.t.Helper()
	b.tabTo(`[name="` + name + `"]`)
	b.do(chromedp.KeyEvent(text))
}

// follow presses Enter on a link or a button that leads to a page.
func (b tab) follow(selector string) {
	b.t.Helper()
	b.tabTo(selector)
	b.load(http.StatusOK, enter())
}

// download presses Enter on a link, and returns the file that the browser saved.
func (b tab) download(selector string) []byte {
	b.t.Helper()
	b.tabTo(selector)
	isOver := func(e browser.EventDownloadProgress) bool { return e.State != browser.DownloadProgressStateInProgress }
	saved, err := chromedp.Run(b.ctx, chromedp.WaitEvent(browser.DownloadProgress, isOver, enter()))
	b.check(err)
	data, err := os.ReadFile(filepath.Join(b.downloads, saved.GUID))
	b.check(err)
	return data
}

// await returns once an expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	evaluate[bool](b, "new Promise(done => setInterval(() => "+expression+" && done(true), 10))")
}
