// Package advice holds the probes of capacity: where a shape is listed, Spot
// and Flex-Start signals, Spot history, and calendar mode.
package advice

import (
	"context"
	"encoding/json"

	beta "google.golang.org/api/compute/v0.beta"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
)

// This file covers the holes in Google's beta client. Its reply structs turn an
// absent score into 0 and refuse a quoted nanos, so replies are read into the
// computepb messages. It lacks alpha's fields, so those are added and read here.

// ask sends one advice request and decodes its reply into message. It then calls
// read with the reply's bytes, to check it and fill *into.
func ask[T any](ctx context.Context, google *gcp.Session, call gcp.Call, send func(*beta.AdviceService) error,
	message proto.Message, into *T, read func(reply []byte) error,
) ([]evidence.Exchange, *evidence.Failure) {
	call.Raw = true
	return gcp.Read(ctx, google, call, into, gcp.Using(beta.NewService, func(_ context.Context, c gcp.Client, service *beta.Service) error {
		err := send(service.Advice)
		reply, ok := c.Reply()
		if !ok {
			return err
		}
		if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(reply, message); err != nil {
			return err
		}
		return read(reply)
	}))
}

// withAlphaFields returns a patch that adds the run duration, and a TPU's
// topology, to a capacity request.
func withAlphaFields(maxRunDuration, topology string) func([]byte) []byte {
	return func(body []byte) []byte {
		var request map[string]any
		_ = json.Unmarshal(body, &request) // the client wrote it
		properties := map[string]any{"scheduling": map[string]any{"provisioningModel": "FLEX_START", "maxRunDuration": maxRunDuration}}
		if topology != "" {
			properties["acceleratorTopology"] = topology
		}
		request["instanceProperties"] = properties
		patched, _ := json.Marshal(request)
		return patched
	}
}

// estimatedWait reads alpha's signal from a capacity reply.
func estimatedWait(reply []byte) (string, error) {
	var alpha struct {
		Recommendations []struct {
			Scores struct{ EstimatedWaitDuration string }
		}
	}
	if err := json.Unmarshal(reply, &alpha); err != nil || len(alpha.Recommendations) == 0 {
		return "", err
	}
	return alpha.Recommendations[0].Scores.EstimatedWaitDuration, nil
}
