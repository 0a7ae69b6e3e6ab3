// Package backend is the command line and the server: it launches and supervises ranks, and stores
// and presents their results.
package backend

import (
	"io/fs"

	"github.com/flopdeck/flopdeck/backend/internal/cli"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
)

// Main runs flopdeck with the process's arguments and returns its exit status.
// Source holds the module's files. Their hash names the build, and the wasm programs are compiled from go.mod, go.sum,
// shared, frontend and ranks. A release holds that hash and those programs instead.
func Main(source fs.FS) int {
	machine.BuiltFrom(source)
	return cli.Main(source)
}
