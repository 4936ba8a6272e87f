package web_test

import (
	"io"
	"log/slog"
	"net/http"
	"testing"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/server"
)

// BenchmarkPages times whole requests over loopback, from SQLite.
func BenchmarkPages(b *testing.B) {
	svc := harness.New(b, simulator.Demo()).App
	config := server.Config{RateLimit: server.RateLimit{RequestsPerMinute: new(1 << 30)}}
	listener, err := server.Listen("127.0.0.1:0", config)
	if err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() {
		ended <- server.New(svc, config, server.NewMetrics(), slog.New(slog.DiscardHandler)).Serve(b.Context(), listener)
	}()
	b.Cleanup(func() { <-ended })

	planPage := func(request string) string {
		var order app.Submission
		order.Faults = yamldoc.Decode([]byte(request), &order.Request)
		p, err := svc.MakePlan(b.Context(), access.Operator, order)
		if err != nil {
			b.Fatal(err)
		}
		return "/plans/" + p.ID
	}
	for _, page := range [][2]string{
		{"a job in 1 zone", planPage(job(home))},
		{"a job wherever H100s are", planPage("{project: acme-ml, shape: {accelerator: h100, nodes: 4}, duration: 3d, within: 14d}")},
		{"a design in every region", planPage("{project: acme-ml, shape: {machineFamily: n2, vcpus: 200}}")},
		{"the form", "/"},
		{"a page of evidence", "/evidence"},
		{"capacity in every zone", "/capacity?machineType=n2-standard-8"},
		{"the reference", "/reference"},
	} {
		b.Run(page[0], func(b *testing.B) {
			for b.Loop() {
				response, err := http.Get("http://" + listener.Addr().String() + page[1])
				if err != nil || response.StatusCode != http.StatusOK {
					b.Fatal(err, response)
				}
				size, _ := io.Copy(io.Discard, response.Body)
				response.Body.Close()
				b.ReportMetric(float64(size)/1000, "kB")
			}
		})
	}
}
