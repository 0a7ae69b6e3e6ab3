package launch

import (
	"testing"
	"time"
)

// sleepers returns three ranks that have slept for long: 0 and 2 wait for each other, and 1 is done.
func sleepers() []rank {
	all := make([]rank, 3)
	for i := range all {
		all[i] = rank{number: i, host: string(rune('a' + i)), pid: 100 + i, lastCall: "MPI_Recv", done: i == 1}
		all[i].wait = wait{lasted: time.Minute, sent: map[int]uint32{}, received: map[int]uint32{}}
	}
	all[0].wait.peers, all[0].wait.sent[2], all[0].wait.received[2] = []int{2}, 7, 3
	all[2].wait.peers, all[2].wait.sent[0], all[2].wait.received[0] = []int{0, 1}, 3, 7
	all[0].lastCall += " with rank 2"
	return all
}

func TestDiagnose(t *testing.T) {
	for name, c := range map[string]struct {
		change func([]rank)
		want   string
	}{
		"deadlock": {func([]rank) {}, `deadlock: no rank can go on, and no message is under way
  rank 0 (host a, process ID 100) waits in MPI_Recv for rank 2
  rank 2 (host c, process ID 102) waits in MPI_Recv for ranks 0, 1
  rank 1 (host b, process ID 101) has finished`},
		"cut link": {func(all []rank) { all[2].wait.sent[0]++ }, "the link from host c to host a is cut: rank 0 (host a, process ID 100), " +
			"last seen after MPI_Recv with rank 2, has waited 9s for a message that rank 2 (host c, process ID 102) has sent"},
		"one rank computes":         {func(all []rank) { all[1].wait = wait{} }, ""},
		"a heartbeat is late":       {func(all []rank) { all[1].silence = overdue + 1 }, ""},
		"a slow message":            {func(all []rank) { all[2].wait.sent[0]++; all[2].wait.lasted = cutSleep - 1 }, ""},
		"its receiver is computing": {func(all []rank) { all[2].wait.sent[0]++; all[0].wait = wait{} }, ""},
	} {
		all, got := sleepers(), ""
		c.change(all)
		if err := diagnose(all); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
