package server

import (
	"errors"
	"net/http"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/openapi"
	"example.com/obtain/planner"
)

// CreateProbe runs one probe and stores its record.
func (s *Server) CreateProbe(_ http.ResponseWriter, r *http.Request, kind openapi.ProbeKind, params openapi.CreateProbeParams) {
	c := callOf(r)
	var request openapi.ProbeRequest
	faults, err := c.decode(&request)
	if err != nil {
		c.fail(err)
		return
	}
	byRegion := request.Region != "" && len(request.Locations) == 0
	if byRegion {
		request.Locations = []string{request.Region}
	} else if request.Region != "" {
		faults.Add("region", "give either region or locations, not both")
	}
	made, err := s.app.Probe(c.ctx, c.caller, planner.ProbeKind(kind), app.Submission{Request: request.Request, Faults: faults, IdempotencyKey: params.IdempotencyKey})
	if byRegion {
		blameRegion(err)
	}
	created(c, "/v1/evidence/", made, err)
}

// blameRegion gives the faults in a probe's locations the caller's word for them.
func blameRegion(err error) {
	faults, _ := errors.AsType[input.Faults](err)
	for i, fault := range faults {
		if fault.Path == "locations" || fault.Path == "locations[0]" {
			faults[i].Path = "region"
		}
	}
}

// ListEvidence searches the records that the caller may audit.
func (s *Server) ListEvidence(_ http.ResponseWriter, r *http.Request, params openapi.ListEvidenceParams) {
	c := callOf(r)
	c.reply(s.app.Records(c.ctx, c.caller, params))
}

// GetEvidence serves a record, whole.
func (s *Server) GetEvidence(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	c.reply(s.app.Record(c.ctx, c.caller, id))
}

// GetCapacity serves what the stored evidence says of a machine type over time.
func (s *Server) GetCapacity(_ http.ResponseWriter, r *http.Request, params openapi.GetCapacityParams) {
	c := callOf(r)
	c.reply(s.app.Trend(c.ctx, c.caller, params))
}

// GetSchema serves the schema of a record type.
func (*Server) GetSchema(_ http.ResponseWriter, r *http.Request, recordType evidence.Type) {
	schema, ok := evidence.Schema(recordType)
	if !ok {
		callOf(r).fail(app.ErrNotFound)
		return
	}
	callOf(r).send(http.StatusOK, "application/schema+json", schema, nil)
}

// GetLogKey serves the log's public keys.
func (s *Server) GetLogKey(_ http.ResponseWriter, r *http.Request) {
	c := callOf(r)
	keys, err := s.app.LogKeys(c.ctx, c.caller)
	c.send(http.StatusOK, plainText, keys, err)
}

// GetLogCheckpoint serves the newest checkpoint.
func (s *Server) GetLogCheckpoint(_ http.ResponseWriter, r *http.Request) {
	c := callOf(r)
	signed, _, err := s.app.Checkpoint(c.ctx, c.caller)
	c.send(http.StatusOK, plainText, signed, err)
}

// GetLogConsistency proves that the log has only grown.
func (s *Server) GetLogConsistency(_ http.ResponseWriter, r *http.Request, params openapi.GetLogConsistencyParams) {
	c := callOf(r)
	c.reply(s.app.ConsistencyProof(c.ctx, c.caller, params.From, valueOr(params.To, 0)))
}
