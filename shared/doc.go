// Package shared holds what the ranks, the backend and the dashboard agree on: the run [Spec], the [Event]s of a run
// and the [Result] that they fold into. A program that reads flopdeck's JSON can decode it into these types.
//
// It does no I/O and stays light, because it is compiled into the wasm. The packages below it are public
// only because several of flopdeck's top-level folders need them.
package shared
