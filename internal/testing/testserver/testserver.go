// Package testserver runs the HTTP API for a test, on a real service, store and
// simulator. Any reply that disagrees with the spec fails the test.
package testserver

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"testing"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/server"
)

// Options choose what runs. The zero Options are the demo cloud on SQLite, with no sign-in.
type Options struct {
	Scenario *simulator.Scenario
	// Config is the text of a configuration file.
	Config string
	Store  store.Options
	// App changes the app's options last.
	App func(*app.Options)
}

// Server is a running API, with a client that sends no token.
type Server struct {
	*harness.Harness
	Client
	// Stop shuts the server down as a signal would, and waits for it.
	Stop func()

	log logBuffer
}

// Start serves on a free loopback port until the test ends.
func Start(t *testing.T, o Options) *Server {
	t.Helper()
	var config server.Config
	var err error
	if o.Config != "" {
		if config, err = server.ReadConfig([]byte(o.Config)); err != nil {
			t.Fatal(err)
		}
	}
	config.Google.TimeLimit = cmp.Or(config.Google.TimeLimit, new(harness.TimeLimit))
	if o.Scenario == nil {
		o.Scenario = simulator.Demo()
	}
	metrics := server.NewMetrics()
	s := &Server{}
	log := slog.New(slog.NewJSONHandler(&s.log, nil))
	s.Harness = harness.New(t, o.Scenario, config.Tune(metrics, log), func(options *app.Options) {
		if o.Store != (store.Options{}) {
			options.Store = o.Store
		}
		if o.App != nil {
			o.App(options)
		}
	})
	listener, err := server.Listen("127.0.0.1:0", config)
	if err != nil {
		t.Fatal(err)
	}
	transport := &http.Transport{MaxIdleConnsPerHost: 100}
	s.Client = Client{URL: "http://" + listener.Addr().String(), HTTP: &http.Client{Transport: checked{t, transport}}}

	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	ended := make(chan error)
	api := server.New(s.App, config, metrics, log)
	go func() { ended <- api.Serve(ctx, listener) }()
	s.Stop = sync.OnceFunc(func() {
		// A shutdown waits five seconds for a connection that was opened and never used.
		transport.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("serving: %v", err)
		}
	})
	t.Cleanup(s.Stop)
	return s
}

// Log returns the server's log so far. A request is logged after its reply is
// sent, so the log is whole only after Stop.
func (s *Server) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.lines.String()
}

type logBuffer struct {
	mu    sync.Mutex
	lines bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lines.Write(line)
}
