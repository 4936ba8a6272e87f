package remote

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxAttempts = 4
	firstWait   = 500 * time.Millisecond
	// longestWait is the most that a Retry-After may ask for and be waited out.
	longestWait = time.Minute
	// maxReplyBytes is the size of the largest bundle.
	maxReplyBytes = 256 << 20

	idempotencyKey = "Idempotency-Key"
)

type sender struct {
	Options
	client *http.Client
}

// Do repeats a request while its failure may pass. Every attempt at a POST has
// the same Idempotency-Key, so together they make one object at most.
func (s sender) Do(request *http.Request) (*http.Response, error) {
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	if request.Method == http.MethodPost {
		request.Header.Set(idempotencyKey, cmp.Or(request.Header.Get(idempotencyKey), rand.Text()))
	}
	pauses := &pauses{BackOff: &backoff.ExponentialBackOff{InitialInterval: firstWait, Multiplier: 2, MaxInterval: longestWait}}
	try := func() (*http.Response, error) {
		pauses.retryAfter = 0
		response, err := s.attempt(request)
		mayPass := brokeOff(err)
		if err == nil {
			seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31)
			pauses.retryAfter = time.Duration(seconds) * time.Second
			mayPass, err = busy(response.StatusCode), refusal(response)
		}
		switch {
		case err == nil:
			return response, nil
		case mayPass && pauses.retryAfter <= longestWait:
			return nil, err
		}
		return nil, backoff.Permanent(err)
	}
	return backoff.Retry(request.Context(), try, backoff.WithBackOff(pauses), backoff.WithMaxTries(maxAttempts),
		backoff.WithMaxElapsedTime(0), backoff.WithNotify(s.OnRetry))
}

// pauses are never shorter than the last reply's Retry-After.
type pauses struct {
	backoff.BackOff
	retryAfter time.Duration
}

func (p *pauses) NextBackOff() time.Duration { return max(p.BackOff.NextBackOff(), p.retryAfter) }

// attempt reads the whole reply, so that one which is cut short is asked for again.
func (s sender) attempt(request *http.Request) (_ *http.Response, err error) {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no reply from %s: %w", request.URL.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return nil, fmt.Errorf("reading the server's reply: %w", err)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// brokeOff tells a connection that failed, as in a restart, from a bad name or certificate.
func brokeOff(err error) bool {
	if lookUp, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookUp.IsNotFound
	}
	_, system := errors.AsType[syscall.Errno](err)
	return system || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func busy(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}
