package server

import (
	"net/http"
	"strings"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/store"
	"example.com/obtain/openapi"
)

// ListEvidence searches the records that the caller may audit.
func (s *Server) ListEvidence(_ http.ResponseWriter, r *http.Request, params openapi.ListEvidenceParams) {
	c := callOf(r)
	c.reply(s.service.Store.Records(r.Context(), store.RecordFilter{
		Visible:     c.visible(),
		Project:     projectFilter(params.Project),
		PlanID:      params.PlanID,
		Origin:      params.Origin,
		Type:        params.Type,
		Status:      params.Status,
		Region:      strings.ToLower(params.Region),
		MachineType: strings.ToLower(params.MachineType),
		Since:       valueOr(params.Since, time.Time{}),
		Until:       valueOr(params.Until, time.Time{}),
		PageSize:    valueOr(params.PageSize, store.DefaultPageSize),
		PageToken:   params.PageToken,
	}))
}

// evidence reads a record for the caller.
func (s *Server) evidence(c *call, id string) (store.LoggedRecord, error) {
	logged, err := s.service.Store.Record(c.r.Context(), id)
	if err != nil {
		return logged, err
	}
	return logged, c.see(logged.Projects...)
}

// GetEvidence serves a record, whole.
func (s *Server) GetEvidence(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	c.reply(s.evidence(c, id))
}

// GetSchema serves the schema of a record type.
func (*Server) GetSchema(_ http.ResponseWriter, r *http.Request, recordType evidence.Type) {
	schema, ok := evidence.Schema(recordType)
	if !ok {
		callOf(r).fail(notFound())
		return
	}
	callOf(r).send(http.StatusOK, "application/schema+json", schema, nil)
}

// GetLogKey serves the log's public keys.
func (s *Server) GetLogKey(_ http.ResponseWriter, r *http.Request) {
	keys, err := s.service.Store.VerifierKeys(r.Context())
	callOf(r).send(http.StatusOK, plainText, keys, err)
}

// GetLogCheckpoint serves the newest checkpoint.
func (s *Server) GetLogCheckpoint(_ http.ResponseWriter, r *http.Request) {
	checkpoint, err := s.service.Store.Checkpoint(r.Context())
	callOf(r).send(http.StatusOK, plainText, checkpoint, err)
}

// GetLogConsistency proves that the log has only grown.
func (s *Server) GetLogConsistency(_ http.ResponseWriter, r *http.Request, params openapi.GetLogConsistencyParams) {
	callOf(r).reply(s.service.Store.ConsistencyProof(r.Context(), params.From, valueOr(params.To, 0)))
}
