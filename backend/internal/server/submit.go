package server

import (
	"context"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/shared"
)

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
	run, err := runner.Submit(ctx, s.Store, request.Spec, launch.NewSession(hosts.Route))
	if err == nil && hosts.Turn != nil {
		run.Turn = func(ctx context.Context) (func(), error) { return hosts.Turn(ctx, run.ID()) }
	}
	return run, err
}
