// Package server is the HTTP interface: the API under /api/, with the pages behind it.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/agent"
	"github.com/flopdeck/flopdeck/backend/internal/classroom"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/lesson"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// Config holds what a server is handed.
type Config struct {
	Store *store.Store
	// Token is the owner's.
	Token string
	// Names are the host names, beside localhost, plain addresses and that of URL, under which the server may be reached.
	Names []string
	// URL is the address for links, from [ParseURL]. If it is empty, each request's own serves.
	URL   string
	Pages http.Handler
	Log   *slog.Logger
	// StudentPages serves what lies behind the links of the Rooms.
	Rooms        *classroom.Hub
	StudentPages http.Handler
	// Bus and Patience are those of the routes of its runs.
	Bus      launch.Bus
	Patience time.Duration
	// Lessons may be nil, which offers none.
	Lessons *lesson.Library
}

// Server serves one store.
type Server struct {
	Config
	http.Handler
	// lifetime ends the runs that the server started, and its websockets.
	lifetime   context.Context
	work       sync.WaitGroup
	tails      tails
	started    time.Time
	stallLimit time.Duration
	agents     *agent.Hub
	// unpacking takes uploads one at a time, as each needs many times its size in memory.
	unpacking sync.Mutex
}

// New returns a server whose runs and websockets end when ctx does.
func New(ctx context.Context, config Config) *Server {
	s := &Server{Config: config, lifetime: ctx, started: time.Now(), stallLimit: defaultStallLimit}
	if s.URL != "" {
		s.Names = append(slices.Clip(s.Names), hostOf(s.URL))
	}
	mux := http.NewServeMux()
	mux.Handle("GET /api/catalog", s.ownerOnly(s.catalog))
	mux.Handle("GET /api/status", s.ownerOnly(s.status))
	s.slideRoutes(mux)
	s.listRoutes(mux)
	s.agentRoutes(mux)
	s.roomRoutes(mux)
	s.lessonRoutes(mux)
	mux.Handle("POST /api/import", s.ownerOnly(s.importFile))
	mux.Handle("POST /api/runs", s.ownerOnly(s.start))
	mux.Handle("POST /api/runs/{id}/cancel", s.ownerOnly(s.cancel))
	mux.Handle("PUT /api/runs/{id}/system", s.ownerOnly(s.enter))
	mux.Handle("PUT /api/runs/{id}/label", s.ownerOnly(s.label))
	mux.Handle("DELETE /api/runs/{id}", s.ownerOnly(s.delete))
	mux.Handle("GET /api/tokens", s.ownerOnly(s.tokens))
	mux.Handle("POST /api/tokens", s.ownerOnly(s.issue))
	mux.Handle("DELETE /api/tokens/{name}", s.ownerOnly(s.revoke))
	mux.Handle("POST "+UploadPath, s.only(shared.UploadScope, s.upload))
	mux.HandleFunc("GET /upload", explainUpload)
	// Knowing a run's ID is the right to read it.
	mux.Handle("GET /api/runs/{id}", handler(s.result))
	mux.Handle("GET /api/runs/{id}/live", handler(s.live))
	mux.Handle("GET /api/runs/{id}/trace", handler(s.trace))
	mux.Handle("/api/", handler(func(http.ResponseWriter, *http.Request) error {
		return failure{http.StatusNotFound, errors.New("the API has no such method and path")}
	}))
	mux.Handle("/", s.Pages)
	s.Handler = s.guard(mux)
	return s
}

// Wait returns when the server's runs have been stored to their end. Its context must have ended.
func (s *Server) Wait() { s.work.Wait() }
