package e2e

import (
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestClusterHostsShareMemoryAndSendAVectorOnce(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	const size, calls = 1 << 20, 10 + 1 // and the one that is verified
	// crossing returns what the first host sends to the second, in vectors for each call.
	crossing := func(flags, want string) float64 {
		before := b.hosts[0].bytesSent("eth0")
		r := b.result("run imb -npmin 8 -msgsize 1048576 -iter 10 -iter_policy off -warm_up off Allreduce --hosts " + b.names(4) + flags)
		table := &r.Sections[0].Tables[0]
		if ran := table.Value(table.Cases[0], "algorithm").String(); r.Runtime.Transport != shared.Hybrid || ran != want || r.Verdict != shared.Passed {
			t.Errorf("%s over %s, want %s: %s", ran, r.Runtime.Transport, want, r.Verdict)
		}
		return float64(b.hosts[0].bytesSent("eth0")-before) / size / calls
	}
	twoLevel, flat := crossing("", "two-level"), crossing(" -algorithm allreduce=halving-doubling", "halving-doubling")
	if twoLevel < 1 || twoLevel > flat/2 {
		t.Errorf("a call sends %.1f vectors in two levels, and %.1f in one", twoLevel, flat)
	}
	if loopback := b.hosts[0].bytesSent("lo"); loopback > size {
		t.Errorf("the ranks of a host sent each other %d bytes through sockets", loopback)
	}
}
