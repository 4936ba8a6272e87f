// Package bench measures the built binary against the simulator. It has only
// benchmarks, which `make bench` runs; docs/performance.md has their figures.
package bench
