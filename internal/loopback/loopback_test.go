package loopback_test

import (
	"testing"

	"example.com/obtain/internal/loopback"
)

func TestOnlyLoopbackNamesAreLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LocalHost": true, "127.0.0.1": true, "127.8.0.1": true, "::1": true,
		"": false, "0.0.0.0": false, "localhost.example.com": false, "127.0.0.1.example.com": false,
	} {
		if got := loopback.Is(host); got != want {
			t.Errorf("%q: got %t", host, got)
		}
	}
}
