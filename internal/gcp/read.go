package gcp

import (
	"context"

	"example.com/obtain/evidence"
)

// reading is what a probe made of a reply.
type reading struct {
	digest string
	value  any
}

// Read is Do with a cache of decoded replies, since decoding listings is otherwise
// a third of a plan's work. Ask may only set *into, from the request and its
// reply. Plans share that value, so they must not change what it points to.
func Read[T any](ctx context.Context, s *Session, call Call, into *T, ask Ask) ([]evidence.Exchange, *evidence.Failure) {
	exchanges, failure := s.do(ctx, call, ask, func(first evidence.Exchange) bool {
		value, ok := s.replies.reading(first).(T)
		if ok {
			*into = value
		}
		return ok
	})
	if failure == nil && len(exchanges) == 1 {
		s.replies.keepReading(exchanges[0], *into)
	}
	return exchanges, failure
}

func (r *replies) reading(exchange evidence.Exchange) any {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f := r.flights[exchange.Question]; f != nil && f.reading.digest == exchange.ResponseBody.SHA256 {
		return f.reading.value
	}
	return nil
}

func (r *replies) keepReading(exchange evidence.Exchange, value any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f := r.flights[exchange.Question]; f != nil {
		f.reading = reading{exchange.ResponseBody.SHA256, value}
	}
}
