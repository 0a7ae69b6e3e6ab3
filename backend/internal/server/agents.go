package server

import (
	"context"
	"errors"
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
	if !websocket.IsWebSocketUpgrade(r) {
		return failure{http.StatusBadRequest, errors.New("this needs a websocket; a proxy must pass on the headers Upgrade and Connection")}
	}
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil { // otherwise it has answered
		s.agents.Serve(s.lifetime, conn, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}
	return nil
}

func (s *Server) dismissRevoked(ctx context.Context) {
	for _, token := range s.agents.Tokens() {
		// A busy or unreachable store is simply asked again.
		if scope, err := s.Store.Scope(ctx, token); err == nil && scope == "" && token != s.Token {
			s.agents.Dismiss(token)
		}
	}
}

// submit queues a run for the agents that it names, or else for this machine.
func (s *Server) submit(ctx context.Context, request shared.Submission) (*runner.Run, error) {
	names := request.Agents
	if len(names) == 0 || slices.Equal(names, []string{shared.ServersMachine}) {
		route := launch.Local()
		route.Bus = s.Bus
		route.Bus.Address = "" // that port is for the runs on agents
		return runner.Submit(ctx, s.Store, request.Spec, launch.NewSession(route))
	}
	route, err := s.agents.Route(names, s.Bus)
	if err != nil {
		return nil, failure{http.StatusBadRequest, err}
	}
	route.Patience = s.Patience
	run, err := runner.Submit(ctx, s.Store, request.Spec, launch.NewSession(route))
	if err != nil {
		return nil, err
	}
	_, port, _ := launch.ParseAddress(s.Bus.Address)
	run.Turn = func(ctx context.Context) (func(), error) { return s.agents.TakeTurn(ctx, run.ID(), names, port != 0) }
	return run, nil
}

// explainJoin is [explainUpload] for a join link.
func explainJoin(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "This link is for adding a machine to this flopdeck server. On that machine, give all of it, in quotes, to\n\n    "+
		shared.JoinVariable+"='LINK' flopdeck agent\n")
}
