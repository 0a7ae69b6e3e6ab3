//go:build !release

package main

import "embed"

// contents is flopdeck's source. The wasm programs are compiled from it, so that they are never committed and never stale,
// and its hash names the build. Only the root package can embed go.mod and go.sum.
//
//go:embed *.go go.mod go.sum backend/*.go backend/internal frontend ranks shared web
var contents embed.FS
