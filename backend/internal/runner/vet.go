package runner

import (
	"errors"
	"fmt"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/queue"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// RefusedError says that a spec cannot run here, and why.
type RefusedError struct{ error }

// vet refuses at once what it can. It fills in the defaults that are known before the hosts are.
func vet(spec shared.Spec, route launch.Route) (shared.Spec, error) {
	if route.Program == nil && (spec.Suite == shared.Exec || spec.Program != nil) {
		return spec, RefusedError{errors.New("a program runs only from the command line, with flopdeck exec")}
	}
	if size := len(route.Seats); route.Start == nil {
		if spec.Ranks != 0 && spec.Ranks != size {
			return spec, RefusedError{fmt.Errorf("--np is %d, but %s started %s; leave --np out", spec.Ranks, route.Name, shared.Count(size, "rank"))}
		}
		spec.Ranks = size
	}
	resolve := ranks.Check
	if route.Name == launch.LocalRoute {
		capacity, err := comingCapacity()
		if err != nil {
			return spec, err
		}
		resolve = func(spec shared.Spec) (shared.Spec, error) { return ranks.Resolve(spec, capacity) }
	}
	spec, err := resolve(spec)
	if err != nil {
		return spec, RefusedError{err}
	}
	return spec, nil
}

// comingCapacity is that of this host when a new run's turn comes, and the run under way has freed its memory.
func comingCapacity() (ranks.Capacity, error) {
	capacity, err := machine.Capacity()
	if queue.Busy() {
		capacity.Memory = max(capacity.Memory, machine.System().Memory)
	}
	return capacity, err
}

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
