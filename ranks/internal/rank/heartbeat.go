package rank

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

func (p *Process) heartbeat() {
	var beat control.Heartbeat
	var added []shared.NewCases
	if p.Progress != nil {
		beat.Section, beat.Done, added = p.Progress()
	}
	beat.Calls, beat.Call = p.monitor.Last()
	p.timeSleep(&beat)
	for i := range added {
		_ = p.Report(control.Report{Event: &shared.Event{Cases: &added[i]}})
	}
	_ = p.Report(control.Report{Heartbeat: &beat})
}

// timeSleep adds to a heartbeat how long the rank has been getting nowhere. A rank that computes never is.
func (p *Process) timeSleep(beat *control.Heartbeat) {
	for _, engine := range *p.engines.Load() {
		mark, asleep := engine.Asleep()
		if !asleep {
			continue
		}
		if p.sleep.calls != beat.Calls || p.sleep.mark != mark {
			p.sleep = sleep{calls: beat.Calls, mark: mark}
			return
		}
		p.sleep.lasted += control.HeartbeatInterval
		if beat.Asleep = p.sleep.lasted; beat.Asleep >= longSleep && !p.sleep.described {
			beat.Stall = engine.Stall()
			p.sleep.described = beat.Stall != nil
		}
		return
	}
	p.sleep = sleep{}
}
