package server

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/agent"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/shared"
)

// revocationInterval is how soon a token that another process has revoked loses its agents.
const revocationInterval = time.Second

func (s *Server) agentRoutes(mux *http.ServeMux) {
	s.agents = agent.NewHub(s.Log)
	mux.Handle("GET /api/agents", s.ownerOnly(func(w http.ResponseWriter, _ *http.Request) error {
		respond(w, http.StatusOK, s.agents.List())
		return nil
	}))
	mux.Handle("GET "+agent.Path, s.only(shared.JoinScope, s.join))
	mux.HandleFunc("GET /join", explainJoin)
	s.work.Go(func() {
		for tick := time.Tick(revocationInterval); ; {
			select {
			case <-s.lifetime.Done():
				return
			case <-tick:
				s.dismissRevoked(s.lifetime)
			}
		}
	})
}

func (s *Server) join(w http.ResponseWriter, r *http.Request) error {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	return overWebsocket(w, r, func(conn *websocket.Conn) { s.agents.Serve(s.lifetime, conn, token) })
}

func (s *Server) dismissRevoked(ctx context.Context) {
	for _, token := range s.agents.Tokens() {
		// A busy or unreachable store is simply asked again.
		if scope, err := s.Store.Scope(ctx, token); err == nil && scope == "" && token != s.Token {
			s.agents.Dismiss(token)
		}
	}
}

// hosts returns the named agents, or this machine if there are none.
func (s *Server) hosts(names []string) (runner.Hosts, error) {
	if len(names) == 0 || slices.Equal(names, []string{shared.ServersMachine}) {
		route := launch.Local()
		route.Bus = s.Bus
		route.Bus.Address = "" // that port is for the runs on agents
		return runner.Hosts{Route: route}, nil
	}
	route, err := s.agents.Route(names, s.Bus)
	if err != nil {
		return runner.Hosts{}, failure{http.StatusBadRequest, err}
	}
	route.Patience = s.Patience
	_, port, _ := launch.ParseAddress(s.Bus.Address)
	turn := func(ctx context.Context, run string) (func(), error) {
		return s.agents.TakeTurn(ctx, run, names, port != 0)
	}
	return runner.Hosts{Route: route, Turn: turn}, nil
}

// explainJoin is [explainUpload] for a join link.
func explainJoin(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "This link is for adding a machine to this flopdeck server. On that machine, give all of it, in quotes, to\n\n    "+
		shared.JoinVariable+"='LINK' flopdeck agent\n")
}
