package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/simulator/skus"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/plan"
)

// deployment runs real obtain processes on one database and one simulated cloud.
type deployment struct {
	*testing.T
	options store.Options
	flags   []string
	config  string
	token   string
	// output is all that the processes have printed.
	output bytes.Buffer
}

func newDeployment(t *testing.T, o store.Options) *deployment {
	d := &deployment{T: t, options: o, config: filepath.Join(t.TempDir(), "server.yaml")}
	// With no waiting and few prices, a server spends its short life storing plans.
	scenario := simulator.Demo()
	scenario.Latency, scenario.Jitter, scenario.SKUs = 0, 0, skus.Default([]string{"us-central1"})
	cloud, err := simulator.Start(scenario, "")
	d.must(err)
	cloud.StopLogging()
	t.Cleanup(func() { cloud.Close() })
	d.flags = []string{"--gcp-endpoint", cloud.URL, "--data-dir", o.DataDir, "--database", o.Database, "--key-file", o.KeyPath()}
	secret, entry, err := access.NewToken("portal")
	d.must(err)
	d.token = secret
	d.must(os.WriteFile(d.config, fmt.Appendf(nil, `{signIn: {tokens: [{name: portal, sha256: %q}]},
grants: [{role: admin, projects: ["*"], members: ["token:portal"]}]}`, entry.SHA256), 0o600))
	return d
}

func (d *deployment) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatalf("%v\n%s", err, d.output.Bytes()[max(0, d.output.Len()-4000):])
	}
}

// command is this test binary, which TestMain has put on the PATH as obtain.
func (d *deployment) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), "obtain", append(args, d.flags...)...)
	cmd.Env = append(os.Environ(), "OBTAIN_DEMO=false", "GOOGLE_APPLICATION_CREDENTIALS="+d.config+".missing")
	cmd.Stdout, cmd.Stderr = &d.output, &d.output
	return cmd
}

// serve starts a server, and returns its URL and what sends it SIGKILL.
func (d *deployment) serve() (base string, kill func()) {
	cmd := d.command("serve", "--listen", "127.0.0.1:0", "--config", d.config)
	cmd.Stdout = nil
	pipe, err := cmd.StdoutPipe()
	d.must(err)
	d.must(cmd.Start())
	if _, err := fmt.Fscanf(pipe, "Listening on %s\n", &base); err != nil {
		d.must(errors.Join(err, cmd.Process.Kill(), cmd.Wait()))
	}
	return base, func() {
		d.must(cmd.Process.Kill())
		_ = cmd.Wait() // It reports the kill.
	}
}

func (d *deployment) call(method, target, body string) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(d.Context(), method, target, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+d.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

const smallDesign = `{"project": "acme-ml", "shape": {"machineType": "n2-standard-8", "nodes": 1}, "locations": ["us-central1-a"]}`

// killUnderLoad has several clients plan without pause, and kills the server as
// one gets its answer, with the others at every stage of theirs.
func (d *deployment) killUnderLoad(afterAnswers int) (acknowledged [][]byte) {
	base, kill := d.serve()
	answers := make(chan []byte)
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for {
				status, reply, err := d.call(http.MethodPost, base+"/v1/plans", smallDesign)
				if err != nil {
					return
				} else if status != http.StatusCreated {
					d.Errorf("status %d: %s", status, reply)
					return
				}
				answers <- reply
			}
		})
	}
	go func() { clients.Wait(); close(answers) }()
	for reply := range answers {
		if acknowledged = append(acknowledged, reply); len(acknowledged) == afterAnswers {
			kill()
		}
	}
	if len(acknowledged) < afterAnswers {
		kill()
		d.must(fmt.Errorf("the server stopped answering after %d plans", len(acknowledged)))
	}
	return acknowledged
}

func TestFiftyKillsLoseNoPlanAndLeaveNoPartOfOne(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		t.Parallel()
		d := newDeployment(t, o)
		acknowledged := d.killUnderLoad(1)
		kept := filepath.Join(t.TempDir(), "kept.txt")
		d.must(d.command("audit", "--save", kept).Run())
		for i := range 49 {
			acknowledged = append(acknowledged, d.killUnderLoad(1+i%3)...)
		}
		// The audit finds any record without its seal, and any plan without its records.
		d.must(d.command("audit", "--checkpoint", kept).Run())

		s, err := store.Open(t.Context(), o)
		d.must(err)
		defer s.Close()
		keys, err := s.VerifierKeys(t.Context())
		d.must(err)
		for _, reply := range acknowledged {
			var answered plan.Plan
			d.must(json.Unmarshal(reply, &answered))
			file, err := s.Bundle(t.Context(), answered.ID)
			d.must(err)
			if v, err := app.Verify(t.Context(), file, keys); err != nil || !v.Replayed || v.Records != len(answered.Evidence) {
				t.Errorf("plan %s: %+v, %v", answered.ID, v, err)
			}
		}
	})
}

func TestNoSecretReachesEvidenceBundlesOrLogs(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		// A server that trusts its socket takes any password, and any takes an unused sslpassword.
		const password = "hunter2-of-the-database"
		if u, err := url.Parse(o.Database); err == nil && o.Database != "" {
			query := u.Query()
			query.Set("sslpassword", password)
			if _, given := u.User.Password(); !given {
				query.Set("password", password)
			}
			u.RawQuery = query.Encode()
			o.Database = u.String()
		}
		d := newDeployment(t, o)
		base, kill := d.serve()
		var shown bytes.Buffer
		fetch := func(method, path, body string) []byte {
			status, reply, err := d.call(method, base+path, body)
			if err != nil || status >= http.StatusBadRequest {
				t.Errorf("%s: %d %s, %v", path, status, reply, err)
			}
			shown.Write(reply)
			return reply
		}
		var p plan.Plan
		_ = json.Unmarshal(fetch(http.MethodPost, "/v1/plans", smallDesign), &p) // Without an id, the next calls fail.
		for _, path := range []string{"/v1/plans/" + p.ID + "/bundle", "/v1/plans/" + p.ID + "/evidence", "/v1/evidence", "/v1/log/key", "/v1/log/checkpoint", "/metrics"} {
			fetch(http.MethodGet, path, "")
		}
		kill()

		keyFile, err := os.ReadFile(o.KeyPath())
		d.must(err)
		private := regexp.MustCompile(`PRIVATE\+KEY\+\w+\+\w+\+(\S+)`).FindSubmatch(keyFile)[1]
		for _, args := range [][]string{{"key", "rotate"}, {"key", "show"}, {"audit", "-o", "json"}} {
			d.must(d.command(args...).Run())
		}
		if !strings.Contains(d.output.String(), "token:portal") || !strings.Contains(shown.String(), "token:portal") {
			t.Error("the caller is not named, so the token may not have been used")
		}
		for _, secret := range []string{d.token, password, string(private), "PRIVATE+KEY"} {
			if strings.Contains(shown.String()+d.output.String(), secret) {
				t.Errorf("%q was shown", secret)
			}
		}
	})
}
