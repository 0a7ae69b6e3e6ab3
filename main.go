// Flopdeck measures how fast a machine really is, and shows the run live in a browser.
package main

import (
	"os"

	"github.com/flopdeck/flopdeck/backend"
)

func main() { os.Exit(backend.Main(contents)) }
