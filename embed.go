package main

import "embed"

// source is what the dashboard's wasm is compiled from, so that it is never committed and never stale.
// Only the root package can embed go.mod and go.sum.
//
//go:embed go.mod go.sum shared frontend
var source embed.FS
