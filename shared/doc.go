// Package shared holds what the ranks, the backend and the dashboard agree on: the run spec,
// the events of a run and the result that they fold into. It does no I/O and stays light,
// because it is compiled into the wasm.
package shared
