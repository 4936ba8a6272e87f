package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"

	"golang.org/x/sync/semaphore"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/yamldoc"
)

// bodyLimit bounds a body twice. Memory follows the number of its values, at
// up to a kilobyte each, far more closely than it follows its size.
type bodyLimit struct{ bytes, values int64 }

var (
	requestLimit  = bodyLimit{bytes: yamldoc.MaxBytes, values: 100_000}
	manifestLimit = bodyLimit{bytes: 4 << 20, values: 200_000}
	snapshotLimit = bodyLimit{bytes: 16 << 20, values: valuesAtOnce}
)

const (
	// bytesAtOnce is how much a server holds of the bodies that are arriving or waiting.
	bytesAtOnce = 128 << 20
	// valuesAtOnce is how much of them it works on.
	valuesAtOnce = 500_000
	// bytesPerValue is about what ordinary text has. It weighs a body of a few long values.
	bytesPerValue = 32
	// smallBody is the size of a usual request, which never waits behind large ones.
	smallBody = 8 << 10
)

// room is the memory that one server has for bodies.
type room struct{ bytes, values *semaphore.Weighted }

func newRoom() room {
	return room{bytes: semaphore.NewWeighted(bytesAtOnce), values: semaphore.NewWeighted(valuesAtOnce)}
}

// body reads the request's body, and waits until there is room to work on it.
func (c *call) body(limit bodyLimit) ([]byte, error) {
	data, err := c.receive(limit)
	if err != nil {
		return nil, err
	}
	return data, c.makeRoom(data, limit)
}

// bufferForm does the same for a page's form, and leaves it to be read again.
func (c *call) bufferForm() error {
	data, err := c.receive(requestLimit)
	if err != nil {
		return err
	}
	c.r.Body = io.NopCloser(bytes.NewReader(data))
	text, err := url.QueryUnescape(string(data))
	if err != nil {
		return input.Bad("", "the form cannot be read: %v", err)
	}
	return c.makeRoom([]byte(text), requestLimit)
}

func (c *call) receive(limit bodyLimit) ([]byte, error) {
	tooLarge := problem(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB", limit.bytes>>20)
	size := c.r.ContentLength
	if size > limit.bytes {
		return nil, tooLarge
	} else if size < 0 {
		size = limit.bytes
	}
	// Waiting here would use up the time that the body has to arrive in.
	if size > smallBody {
		if !c.room.bytes.TryAcquire(size) {
			return nil, problem(http.StatusServiceUnavailable, "the server is busy with other large bodies; wait for the seconds in Retry-After")
		}
		c.held = append(c.held, share{c.room.bytes, size})
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.w.Unwrap(), c.r.Body, limit.bytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	} else if err != nil {
		return nil, input.Bad("", "the body did not arrive whole")
	}
	return data, nil
}

// anchor finds what a YAML alias may refer to, and not a shell's && or 2>&1.
var anchor = regexp.MustCompile(`(^|[\s\[{,:?])&[\w-]`)

func (c *call) makeRoom(data []byte, limit bodyLimit) error {
	text := yamldoc.UTF8(data)
	values := countValues(text)
	if err := limit.check(values); err != nil {
		return err
	}
	size := int64(len(data))
	switch {
	case bytes.ContainsRune(text, '*') && anchor.Match(text):
		// Only parsing shows what aliases add, so this is weighed by the most that they may.
		values = max(limit.values, values+kubefile.MaxAliasBytes/bytesPerValue)
	case size <= smallBody:
		return nil
	}
	return c.hold(c.r.Context(), c.room.values, min(max(values, size/bytesPerValue), valuesAtOnce))
}

func (l bodyLimit) check(values int64) error {
	if values > l.values {
		return problem(http.StatusRequestEntityTooLarge,
			"the body has about %d fields and list items, and the limit is %d; send fewer, or use the command line", values, l.values)
	}
	return nil
}

// countValues estimates the fields and list items of JSON or YAML without
// parsing it, since parsing is what takes the memory. Commas and lines within a
// string count too.
func countValues(text []byte) (n int64) {
	atStart := true
	for _, b := range text {
		switch b {
		case ' ', '\t', ']', '}':
		case ',', '\n', '\r':
			atStart = true
		case '[', '{':
			n, atStart = n+1, true
		default:
			if atStart {
				// What follows the mark of a list item is a value again.
				n, atStart = n+1, b == '-' || b == '?'
			}
		}
	}
	return n
}
