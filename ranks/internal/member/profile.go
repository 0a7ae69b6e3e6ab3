package member

import (
	"runtime"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/shared"
)

// profileInterval is the time between the snapshots of a running rank. They keep a page live, and
// are all that is left of a rank that is killed. Many ranks send less often, to keep the total small.
func (m *Process) profileInterval() time.Duration {
	return max(5*time.Second, time.Duration(m.Size)*time.Second/4)
}

// StartProfile does nothing unless the spec asks for a profile. It locks the calling goroutine to its thread.
func (m *Process) StartProfile() {
	if m.Job.Spec.Profile {
		runtime.LockOSThread()
		m.profile.Store(m.monitor.StartProfile())
	}
}

// SendProfile sends the profile so far, if there is one. Nothing follows a complete one.
func (m *Process) SendProfile(complete bool) {
	m.sending.Lock()
	defer m.sending.Unlock()
	recorder := m.profile.Load()
	if recorder == nil {
		return
	}
	if complete {
		m.profile.Store(nil)
	}
	snapshot := recorder.Snapshot()
	snapshot.Rank, snapshot.Complete = m.Rank, complete
	_ = m.Report(control.Report{Event: &shared.Event{Profile: snapshot}}) // fails only if the owner has gone
}
