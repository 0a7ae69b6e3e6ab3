// Package site serves everything outside /api/: the pre-rendered pages, their assets and the wasm.
package site

import (
	"errors"
	"io"
	"net/http"

	"github.com/flopdeck/flopdeck/backend/internal/wasm"
	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// contentPolicy makes the browser refuse anything from another host, and any inline script.
const contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// emptyPages need a token, which never comes with a page's address. The wasm fills them.
var emptyPages = map[string]func() frontend.Page{
	"/{$}": frontend.Home, "/board": frontend.Board, "/history": frontend.History, "/agents": frontend.Agents,
	"/rooms": frontend.Rooms, "/rooms/{code}": frontend.Room,
}

type site struct {
	app    *wasm.App
	result func(id string) (*shared.Result, error)
	url    string
}

// Part adds pages that need more than the runs.
type Part func(*site, *http.ServeMux)

// New returns the dashboard's handler. For an unknown run, result must return [io/fs.ErrNotExist].
// Links that leave the browser start with url.
func New(app *wasm.App, result func(id string) (*shared.Result, error), url string, parts ...Part) http.Handler {
	s := &site{app: app, result: result, url: url}
	// go-app sees only the paths of its scripts: it would answer a page with 304 before rendering it,
	// and fetch robots.txt, sitemap.xml and ads.txt from whatever host the request names.
	scripts := newScripts()
	mux := http.NewServeMux()
	mux.Handle("GET /app.js", scripts)
	mux.Handle("GET /app-worker.js", scripts)
	mux.Handle("GET /wasm_exec.js", scripts)
	mux.HandleFunc("GET /web/app.wasm", func(w http.ResponseWriter, r *http.Request) { serveWasm(w, r, app) })
	mux.HandleFunc("GET /web/styles.css", serveStyles)
	mux.HandleFunc("GET /web/{name}", serveAsset)
	mux.HandleFunc("GET /robots.txt", serveRobots)
	mux.HandleFunc("GET /runs/{id}", s.serveRun)
	mux.HandleFunc("GET /runs/{id}/replay", s.serveReplay)
	mux.HandleFunc("GET /runs/{id}/present", s.servePresent)
	mux.HandleFunc("GET /runs/{id}/qr.png", s.serveCode)
	mux.HandleFunc("GET "+compare.Path, s.serveComparison)
	for path, page := range emptyPages {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			s.withApp(document{Page: page()}).serve(w, r, http.StatusOK)
		})
	}
	for _, add := range parts {
		add(s, mux)
	}
	mux.HandleFunc("GET /", serveNotFound)
	return secured(mux)
}

func secured(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "same-origin") // a run's address is the key to it
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Robots-Tag", "noindex")
		mux.ServeHTTP(w, r)
	})
}

// withApp makes d load the wasm, or say why it cannot.
func (s *site) withApp(d document) document {
	err := s.app.Err()
	d.Server = s.url
	d.Compiling = errors.Is(err, wasm.ErrPending)
	d.Live = err == nil || d.Compiling
	if !d.Live {
		d.WhyNotLive = err.Error()
	}
	return d
}

func serveNotFound(w http.ResponseWriter, r *http.Request) {
	page := frontend.Problem("Nothing is here", "This server has no such page or run. Check that the link is complete.")
	document{Page: page}.serve(w, r, http.StatusNotFound)
}

// serveRobots admits the robots that make previews of links. A header keeps search engines from listing what they read.
func serveRobots(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "User-agent: *\nAllow: /runs/\nAllow: /compare\nDisallow: /\n")
}
