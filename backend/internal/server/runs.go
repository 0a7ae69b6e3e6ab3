package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

func (s *Server) catalog(w http.ResponseWriter, _ *http.Request) error {
	capacity, err := machine.Capacity()
	if err == nil {
		respond(w, http.StatusOK, ranks.Catalog(capacity))
	}
	return err
}

func (s *Server) start(w http.ResponseWriter, r *http.Request) (err error) {
	var request shared.Submission
	if err := decode(w, r, &request); err != nil {
		return err
	}
	if request.HPL != nil {
		return failure{http.StatusBadRequest, errors.New(`send the input file itself as "input", not "hpl"`)}
	}
	if request.Input != nil {
		if request.HPL, err = hplinput.Read(bytes.NewReader(request.Input), request.Suite != "hpl"); err != nil {
			return failure{http.StatusBadRequest, fmt.Errorf("input file: %w", err)}
		}
	}
	run, err := s.submit(r.Context(), request)
	if err != nil {
		return err
	}
	id := run.ID()
	s.work.Go(func() { s.execute(s.lifetime, run) })
	w.Header().Set("Location", "/runs/"+id)
	respond(w, http.StatusCreated, map[string]string{"id": id})
	return nil
}

// job is a run or a sweep that has been stored.
type job interface {
	ID() string
	Execute(context.Context, func(*shared.Result, shared.Event)) (*shared.Result, error)
}

// submit queues a run or a sweep for the agents that it names, or else for this machine.
func (s *Server) submit(ctx context.Context, request shared.Submission) (job, error) {
	hosts, err := s.hosts(request.Agents)
	if err != nil {
		return nil, err
	}
	if request.Sweep != nil {
		return runner.SubmitSweep(ctx, s.Store, request.Spec, hosts, accept.Criteria{})
	}
	return hosts.Submit(ctx, s.Store, request.Spec, accept.Criteria{})
}

func (s *Server) execute(ctx context.Context, run job) *shared.Result {
	result, err := run.Execute(ctx, func(*shared.Result, shared.Event) {})
	if s.Log.Info("run ended", "id", run.ID(), "status", result.Status); err != nil {
		s.Log.Error(err.Error(), "id", run.ID())
	}
	return result
}

func (s *Server) cancel(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Store.Cancel(r.Context(), r.PathValue("id")))
}
