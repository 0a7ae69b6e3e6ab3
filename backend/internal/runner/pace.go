package runner

import (
	"math"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

const progressInterval = 900 * time.Millisecond

// pace turns the plan's expected times, and what the ranks say of their section, into progress.
type pace struct {
	start, sectionStart, reported time.Time
	// sectionDone is the furthest that any rank has got.
	sectionDone float64
	done        float64
	// duration is the spec's, and rounds counts those that had ended at roundStart.
	duration   float64
	rounds     int
	roundStart time.Time
}

func (p *pace) nextRound(now time.Time) { p.rounds, p.roundStart = p.rounds+1, now }

// laterRounds returns the seconds of those that will follow a round which ends so long after the start.
func (p *pace) laterRounds(end float64) float64 {
	if end >= p.duration {
		return 0
	}
	each := end
	if p.rounds > 0 {
		each = p.roundStart.Sub(p.start).Seconds() / float64(p.rounds)
	}
	each = max(each, 1e-3)
	return each * math.Ceil((p.duration-end)/each)
}

func (p *pace) nextSection(now time.Time) {
	if p.start.IsZero() {
		p.start = now
	}
	p.sectionStart, p.sectionDone = now, 0
}

// update takes a heartbeat, and returns the progress if it is time to report some.
func (p *pace) update(plan *shared.Plan, section string, done float64, now time.Time) (shared.Progress, bool) {
	current := slices.IndexFunc(plan.Sections, func(s shared.Section) bool { return !s.Done() })
	if current < 0 || plan.Sections[current].Name != section {
		return shared.Progress{}, false
	}
	if p.sectionDone = max(p.sectionDone, min(done, 1)); now.Sub(p.reported) < progressInterval {
		return shared.Progress{}, false
	}
	p.reported = now

	// The section's own pace counts for more, and the plan for less, the further it has got.
	elapsed := now.Sub(p.sectionStart).Seconds()
	inSection := max(plan.Sections[current].Expected-elapsed, elapsed/20)
	if p.sectionDone > 0 {
		trust := min(1, 2*p.sectionDone)
		inSection = (1-trust)*inSection + trust*max(elapsed*(1-p.sectionDone)/p.sectionDone, elapsed/100)
	}
	left := inSection + (&shared.Plan{Sections: plan.Sections[current+1:]}).Expected()
	total := now.Sub(p.start).Seconds()
	left += p.laterRounds(total + left)
	p.done = max(p.done, total/(total+left+1e-9))
	return shared.Progress{Section: section, SectionDone: elapsed / (elapsed + inSection + 1e-9), Done: p.done, SecondsLeft: left}, true
}
