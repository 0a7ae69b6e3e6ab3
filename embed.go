package main

import "embed"

// source is what the dashboard and a room's ranks are compiled from, so that their wasm is never committed and never stale.
// Only the root package can embed go.mod and go.sum.
//
//go:embed go.mod go.sum shared frontend ranks
var source embed.FS
