package app_test

import (
	"testing"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/yamldoc"
)

// BenchmarkPlan is a plan's own work, for profiling: its replies are reused.
func BenchmarkPlan(b *testing.B) {
	cloud, err := simulator.Start(simulator.Demo(), "")
	mustSucceed(b, err)
	defer cloud.Close()
	for name, locations := range map[string]string{
		"two-zones":     "us-central1-a, us-east4-b",
		"eight-regions": "us-central1, us-east4, us-east5, us-west1, us-west4, europe-west1, europe-west4, asia-southeast1",
	} {
		b.Run(name, func(b *testing.B) {
			var options app.Options
			options.Store.DataDir, options.Google.Endpoint = b.TempDir(), cloud.URL
			s, err := app.Open(b.Context(), options)
			mustSucceed(b, err)
			defer s.Close()
			var order app.Submission
			mustSucceed(b, yamldoc.Decode([]byte("{project: acme-ml, shape: {accelerator: h100, accelerators: 32}, duration: 20h, within: 9d, maxEvidenceAge: 1h, locations: ["+locations+"]}"), &order.Request).Err())
			_, err = s.MakePlan(b.Context(), access.Operator, order)
			mustSucceed(b, err)
			for b.Loop() {
				_, err := s.MakePlan(b.Context(), access.Operator, order)
				mustSucceed(b, err)
			}
		})
	}
}
