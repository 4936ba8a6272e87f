package notify_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/obtain/internal/notify"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/yamldoc"
)

var message = notify.Message{ID: "msg_1", Payload: []byte(`{"type":"test"}`), Text: "<!channel> & <https://example.com|*book* here>"}

func TestAWebhookVerifiesWithEachOfItsSecretsAndNoOther(t *testing.T) {
	r, next, stranger := watchtest.NewReceiver(t), watchtest.NewReceiver(t), watchtest.NewReceiver(t)
	if err := os.WriteFile(r.SecretFile, []byte("\ufeff"+r.Secret+"\r\n"+next.Secret+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := (notify.Destination{Type: notify.Webhook, URL: r.URL, SecretFile: r.SecretFile}).Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	got := r.Received()[0]
	for secret, want := range map[string]bool{r.Secret: true, next.Secret: true, stranger.Secret: false} {
		verifier, err := standardwebhooks.NewWebhook(secret)
		if err != nil || (verifier.Verify(got.Body, got.Header) == nil) != want {
			t.Errorf("%v; verified should be %t", err, want)
		}
	}
}

func TestTextStaysTextInSlack(t *testing.T) {
	r := watchtest.NewReceiver(t)
	if err := (notify.Destination{Type: notify.Slack, URLFile: r.URLFile}).Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	var got map[string]any
	if err := json.Unmarshal(r.Received()[0].Body, &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"text": "&lt;!channel&gt; &amp; &lt;https://example.com|*book* here&gt;", "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestARedirectIsAFailureAndIsNotFollowed(t *testing.T) {
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect} {
		r := watchtest.NewReceiver(t, status)
		err := notify.Destination{Type: notify.Slack, URLFile: r.URLFile}.Send(t.Context(), message)
		if !errors.Is(err, notify.StatusError(status)) || len(r.Received()) != 1 {
			t.Errorf("got %v after %d requests", err, len(r.Received()))
		}
	}
}

func TestNoErrorShowsASecret(t *testing.T) {
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	for _, address := range []string{broken.URL + "/hidden", "hidden", "http://[hidden", "ftp://localhost/hidden"} {
		t.Setenv("SLACK_URL", address)
		if err := (notify.Destination{Type: notify.Slack, URLEnv: "SLACK_URL"}).Send(t.Context(), message); err == nil || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: %v", address, err)
		}
	}
	r := watchtest.NewReceiver(t)
	for _, secret := range []string{"whsec_hidden12", "hidden, and long enough, but not in base64", ""} {
		if err := os.WriteFile(r.SecretFile, []byte(secret), 0o600); err != nil {
			t.Fatal(err)
		}
		faults := notify.Destinations{{Type: notify.Webhook, URL: r.URL, SecretFile: r.SecretFile}}.CheckSecrets("d")
		if len(faults) != 1 || strings.Contains(faults.Error(), "hidden") {
			t.Errorf("%q: %v", secret, faults)
		}
	}
}

func TestCheck(t *testing.T) {
	const slack = "{name: a, type: slack, projects: ['*'], urlEnv: U}"
	for text, want := range map[string][]string{
		"[{name: Portal, type: Webhook, projects: [Projects/ACME-ML], url: 'https://example.com/h', secretFile: f}, " + slack + "]": nil,

		"[" + slack + ", " + slack + "]": {"d[1].name"},
		"[{}]":                           {"d[0].name", "d[0].projects", "d[0].url", "d[0].type"},
		"[{name: a, type: slack, projects: [p], url: 'https://example.com/h', secretEnv: S}]":    {"d[0].url", "d[0].secretFile"},
		"[{name: a, type: webhook, projects: ['a b'], url: 'http://example.com/h'}]":             {"d[0].projects[0]", "d[0].url", "d[0].secretFile"},
		"[{name: a, type: webhook, projects: [p], urlFile: f, urlEnv: U, secretEnv: S, key: k}]": {"d[0].key", "d[0].url"},
	} {
		var config struct {
			D notify.Destinations `json:"d"`
		}
		var got []string
		for _, fault := range append(yamldoc.Decode([]byte("d: "+text), &config), config.D.Check("d")...) {
			got = append(got, fault.Path)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}
