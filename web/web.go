// Package web holds the dashboard's style sheets, icons and scripts.
package web

import (
	"embed"
	"sync"
)

// Assets holds the files that are served under /web/.
//
//go:embed *.css *.svg *.js
var Assets embed.FS

// sheets names the style sheets in the order of their cascade.
var sheets = []string{
	"base", "home", "run", "chart", "profile", "timeline", "replay", "present",
	"check", "whatif", "compare", "lesson", "list", "sharing", "agents", "room", "import",
}

// Styles returns all style sheets as one. Callers share it, and must not change it.
func Styles() []byte { return styles() }

var styles = sync.OnceValue(func() (all []byte) {
	for _, name := range sheets {
		sheet, _ := Assets.ReadFile(name + ".css") // a test holds the names to the files
		all = append(all, sheet...)
	}
	return all
})
