// Package loopback tells this machine from others, wherever that decides what may be sent.
package loopback

import (
	"net/netip"
	"strings"
)

// Is reports whether a host, without its port, is this machine by its very name.
func Is(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
