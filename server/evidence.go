package server

import (
	"errors"

	"k8s.io/utils/ptr"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/openapi"
	"example.com/obtain/planner"
)

func createProbe(c *call, params openapi.CreateProbeParams) error {
	var request openapi.ProbeRequest
	faults, err := c.decode(&request)
	if err != nil {
		return err
	}
	byRegion := request.Region != "" && len(request.Locations) == 0
	if byRegion {
		request.Locations = []string{request.Region}
	} else if request.Region != "" {
		faults.Add("region", "give either region or locations, not both")
	}
	made, err := c.app.Probe(c.ctx, c.caller, planner.ProbeKind(c.param("kind")), app.Submission{Request: request.Request, Faults: faults, IdempotencyKey: params.IdempotencyKey})
	if byRegion {
		blameRegion(err)
	}
	return created(c, "/v1/evidence/", made, err)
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

func getSchema(c *call) error {
	schema, ok := evidence.Schema(evidence.Type(c.param("type")))
	if !ok {
		return app.ErrNotFound
	}
	return c.send("application/schema+json", schema, nil)
}

func getLogKey(c *call) error {
	keys, err := c.app.LogKeys(c.ctx, c.caller)
	return c.send(plainText, keys, err)
}

func getLogCheckpoint(c *call) error {
	signed, _, err := c.app.Checkpoint(c.ctx, c.caller)
	return c.send(plainText, signed, err)
}

func getLogConsistency(c *call, params openapi.GetLogConsistencyParams) error {
	return c.reply(c.app.ConsistencyProof(c.ctx, c.caller, params.From, ptr.Deref(params.To, 0)))
}
