package server

import (
	"net/http"
	"time"

	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
)

// GetCapacity serves what the stored evidence says of a machine type over time.
func (s *Server) GetCapacity(_ http.ResponseWriter, r *http.Request, params openapi.GetCapacityParams) {
	c := callOf(r)
	c.reply(s.service.Trend(r.Context(), app.TrendFilter{
		Visible:     c.visible(),
		MachineType: params.MachineType,
		Project:     projectFilter(params.Project),
		Region:      params.Region,
		Since:       valueOr(params.Since, time.Time{}),
		Until:       valueOr(params.Until, time.Time{}),
	}))
}
