//go:build release

package main

import "embed"

// contents is the wasm programs and the hash of the source. The folder exists only while "task release" runs.
//
//go:embed .release/embedded
var contents embed.FS
