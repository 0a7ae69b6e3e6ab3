// Package backend is the command line and the server: it launches and supervises ranks, and stores
// and presents their results.
package backend

import (
	"io/fs"

	"github.com/flopdeck/flopdeck/backend/internal/cli"
)

// Main runs flopdeck with the process's arguments and returns its exit status.
// Source holds go.mod, go.sum, shared, frontend and ranks, from which the wasm programs are compiled.
func Main(source fs.FS) int { return cli.Main(source) }
