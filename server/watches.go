package server

import (
	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
	"example.com/obtain/watch"
)

func createWatch(c *call, params openapi.CreateWatchParams) error {
	var request watch.Request
	faults, err := c.decode(&request)
	if err != nil {
		return err
	}
	made, err := c.app.CreateWatch(c.ctx, c.caller, app.WatchSubmission{Request: request, Faults: faults, IdempotencyKey: params.IdempotencyKey})
	return created(c, "/v1/watches/", made, err)
}
