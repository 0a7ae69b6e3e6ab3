package e2e

import (
	"syscall"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestTheTraceOfAFailedRunKeepsTheOpenCall(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	endless := s.start("run", "bandwidth", "--np", "2", "--transport", "nats", "--trace", "--start", "100000", "--end", "100000", "--roundtrips", "100000")
	var run shared.Result
	eventually(t, "the ranks exchange messages", func() bool {
		if newest := s.runs()[0]; newest.Suite == "bandwidth" {
			run = *s.fetchRun(newest.ID)
		}
		return run.Progress.Section != ""
	})
	signal(t, run.Ranks[1].PID, syscall.SIGKILL)
	if got := endless.wait(); got.status != 1 || s.fetchRun(run.ID).Trace.LostRanks != 1 {
		t.Fatalf("the run ends with %+v", got)
	}
	tr := s.fetchTrace(run.ID)
	if calls := tr.Ranks[0].Calls; len(calls) < 2 || !calls[len(calls)-1].Open || tr.Ranks[1].End != 0 {
		t.Errorf("rank 0 has %d calls, of which the last is not open", len(calls))
	}
}
