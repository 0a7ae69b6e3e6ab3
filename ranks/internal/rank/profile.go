package rank

import (
	"runtime"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/shared"
)

// profileInterval is the time between the snapshots of a running rank. They keep a page live, and
// are all that is left of a rank that is killed. Many ranks send less often, to keep the total small.
func (p *Process) profileInterval() time.Duration {
	return max(5*time.Second, time.Duration(p.Size)*time.Second/4)
}

// StartProfile does nothing unless the spec asks for a profile. It locks the calling goroutine to its thread.
func (p *Process) StartProfile() {
	if p.Job.Spec.Profile {
		runtime.LockOSThread()
		p.profile.Store(p.monitor.StartProfile())
	}
}

// SendProfile sends the profile so far, if there is one. Nothing follows a complete one.
func (p *Process) SendProfile(complete bool) {
	p.sending.Lock()
	defer p.sending.Unlock()
	recorder := p.profile.Load()
	if recorder == nil {
		return
	}
	if complete {
		p.profile.Store(nil)
	}
	snapshot := recorder.Snapshot()
	snapshot.Rank, snapshot.Complete = p.Rank, complete
	_ = p.Report(control.Report{Event: &shared.Event{Profile: snapshot}}) // fails only if the owner has gone
}
