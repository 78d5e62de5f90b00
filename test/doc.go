// Package test holds the tester's end-to-end tests and benchmarks. They run the real binary with the
// real controller and a real API server. The tags kind and moto add those that need an engine or moto.
package test
