// Package web holds the dashboard's style sheets and icons, and the scripts of a student's page.
package web

import "embed"

// Assets holds the files that are served under /web/.
//
//go:embed *.css *.svg *.js
var Assets embed.FS
