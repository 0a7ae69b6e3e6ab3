package runner

import (
	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// vetCriteria refuses, before anything is stored, those that a run on this host could not be judged by.
// On other routes the figures depend on the hosts that join.
func vetCriteria(criteria accept.Criteria, spec shared.Spec, route launch.Route) error {
	if criteria.IsZero() || route.Name != launch.LocalRoute {
		return nil
	}
	capacity, err := machine.Capacity()
	if err != nil {
		return err
	}
	// This fails while another run holds the memory. The question then waits for this run's turn.
	if job, err := ranks.Arrange(spec, make([]shared.Node, 1), []ranks.Share{{Capacity: capacity, Ranks: spec.Ranks}}); err == nil {
		if _, err := bind(criteria, job); err != nil {
			return RefusedError{err}
		}
	}
	return nil
}

// bind returns the open judgement of a job, or nil without criteria.
func bind(criteria accept.Criteria, job ranks.Job) (*shared.Judgement, error) {
	if criteria.IsZero() {
		return nil, nil
	}
	plan, err := ranks.Announce(job)
	if err != nil {
		return nil, err
	}
	return criteria.Bind(job.Spec, plan)
}
