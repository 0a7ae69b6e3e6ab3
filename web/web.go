// Package web holds the dashboard's style sheets and icons.
package web

import "embed"

// Assets holds the files that are served under /web/.
//
//go:embed *.css *.svg
var Assets embed.FS
