package member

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

func (m *Process) heartbeat() {
	var beat control.Heartbeat
	var added []shared.NewCases
	if m.Progress != nil {
		beat.Section, beat.Done, added = m.Progress()
	}
	beat.Calls, beat.Call = m.monitor.Last()
	m.timeSleep(&beat)
	for i := range added {
		_ = m.Report(control.Report{Event: &shared.Event{Cases: &added[i]}})
	}
	_ = m.Report(control.Report{Heartbeat: &beat})
}

// timeSleep adds to a heartbeat how long the rank has been getting nowhere. A rank that computes never is.
func (m *Process) timeSleep(beat *control.Heartbeat) {
	for _, engine := range *m.engines.Load() {
		mark, asleep := engine.Asleep()
		if !asleep {
			continue
		}
		if m.sleep.calls != beat.Calls || m.sleep.mark != mark {
			m.sleep = sleep{calls: beat.Calls, mark: mark}
			return
		}
		m.sleep.lasted += control.HeartbeatInterval
		if beat.Asleep = m.sleep.lasted; beat.Asleep >= longSleep && !m.sleep.described {
			beat.Stall = engine.Stall()
			m.sleep.described = beat.Stall != nil
		}
		return
	}
	m.sleep = sleep{}
}
