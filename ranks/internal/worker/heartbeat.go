package worker

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/shared"
)

// longSleep is the wait after which the owner is told what a rank waits for.
const longSleep = 2 * time.Second

// sleep is the wait in which the heartbeats have found the rank.
type sleep struct {
	calls     uint32
	mark      uint64
	lasted    time.Duration
	described bool
}

func (w *worker) heartbeat() {
	var beat control.Heartbeat
	var added []shared.NewCases
	beat.Section, beat.Done, added = w.live.Drain()
	beat.Calls, beat.Call = w.monitor.Last()
	w.timeSleep(&beat)
	for i := range added {
		_ = w.Report(control.Report{Event: &shared.Event{Cases: &added[i]}})
	}
	_ = w.Report(control.Report{Heartbeat: &beat})
}

// timeSleep adds to a heartbeat how long the rank has been getting nowhere. A rank that computes never is.
func (w *worker) timeSleep(beat *control.Heartbeat) {
	for _, engine := range *w.engines.Load() {
		mark, asleep := engine.Asleep()
		if !asleep {
			continue
		}
		if w.sleep.calls != beat.Calls || w.sleep.mark != mark {
			w.sleep = sleep{calls: beat.Calls, mark: mark}
			return
		}
		w.sleep.lasted += control.HeartbeatInterval
		if beat.Asleep = w.sleep.lasted; beat.Asleep >= longSleep && !w.sleep.described {
			beat.Stall = engine.Stall()
			w.sleep.described = beat.Stall != nil
		}
		return
	}
	w.sleep = sleep{}
}
