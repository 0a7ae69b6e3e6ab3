package worker

import (
	"runtime"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/shared"
)

// profileInterval is the time between the snapshots of a running rank. They keep a page live, and
// are all that is left of a rank that is killed. Many ranks send less often, to keep the total small.
func (w *worker) profileInterval() time.Duration {
	return max(5*time.Second, time.Duration(w.Size)*time.Second/4)
}

func (w *worker) startProfile() {
	if w.Job.Spec.Profile {
		runtime.LockOSThread()
		w.profile.Store(w.monitor.StartProfile())
	}
}

// sendProfile sends the profile so far, if there is one. Nothing follows a complete one.
func (w *worker) sendProfile(complete bool) {
	w.sending.Lock()
	defer w.sending.Unlock()
	recorder := w.profile.Load()
	if recorder == nil {
		return
	}
	if complete {
		w.profile.Store(nil)
	}
	snapshot := recorder.Snapshot()
	snapshot.Rank, snapshot.Complete = w.Rank, complete
	_ = w.Report(control.Report{Event: &shared.Event{Profile: snapshot}}) // fails only if the owner has gone
}
