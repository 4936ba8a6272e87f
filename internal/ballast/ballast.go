// Package ballast raises the heap at which a process first collects garbage. Starting
// and making a plan allocate some 20 MB over a tiny live heap, and would otherwise
// collect many times. It imports nothing, so that it starts before the libraries do.
package ballast

// The ballast is never touched, so it takes no memory.
var ballast []byte //nolint:unused // It only has to stay reachable.

func init() { ballast = make([]byte, 24<<20) }
