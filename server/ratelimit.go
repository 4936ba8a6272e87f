package server

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"
)

const (
	defaultRequestsPerMinute = 6000
	// mostCallers bounds memory. The caller that has been idle longest is
	// forgotten, and so starts again with a full burst.
	mostCallers = 10000
)

// limiter holds each caller to a rate of requests.
type limiter struct {
	rate    rate.Limit
	burst   int
	mu      sync.Mutex
	callers *lru.Cache
}

func newLimiter(config RateLimit) *limiter {
	perMinute := ptr.Deref(config.RequestsPerMinute, defaultRequestsPerMinute)
	tenSecondsWorth := (perMinute + 5) / 6
	return &limiter{rate: rate.Limit(perMinute) / 60, burst: ptr.Deref(config.Burst, tenSecondsWorth), callers: lru.New(mostCallers)}
}

func (l *limiter) bucketOf(caller string) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept, _ := l.callers.Get(caller)
	bucket, ok := kept.(*rate.Limiter)
	if !ok {
		bucket = rate.NewLimiter(l.rate, l.burst)
		l.callers.Add(caller, bucket)
	}
	return bucket
}

// take counts a request and returns 0, or else how long the caller must wait.
func (l *limiter) take(caller string, now time.Time) time.Duration {
	bucket := l.bucketOf(caller)
	if bucket.AllowN(now, 1) {
		return 0
	}
	return max(time.Duration((1-bucket.TokensAt(now))/float64(l.rate)*float64(time.Second)), 1)
}
