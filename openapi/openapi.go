// Package openapi holds the API's contract, openapi.yaml, with the Go client
// that is generated from it.
package openapi

import (
	_ "embed"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/trend"
	"example.com/obtain/plan"
)

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config codegen.yaml openapi.yaml

// Spec is openapi.yaml.
//
//go:embed openapi.yaml
var Spec []byte

// ProbeRequest is a plan request whose locations lie in one region.
type ProbeRequest struct {
	plan.Request
	// Region stands in for Locations.
	Region string `json:"region,omitempty"`
}

// LoggedEvidence is a record with its place in the log.
type LoggedEvidence struct {
	evidence.Record
	LogIndex int64 `json:"logIndex"`
}

// These are parts of replies that the spec gives no name, so the generator writes
// no alias for them. With these, a program never has to import an internal package.
type (
	// ClusterPart is a kind of object in a cluster.
	ClusterPart = cluster.Part
	// ClassRule names the rule behind a ClassFinding.
	ClassRule = lint.Rule
	// ClassSeverity is how much a ClassFinding matters.
	ClassSeverity = lint.Severity
	// TrendQuestion is what a Series answers.
	TrendQuestion = trend.Question
	// TrendAsk is the request that a TrendQuestion is about.
	TrendAsk = trend.Ask
)

// Error implements error.
func (p *Problem) Error() string { return p.Detail }
