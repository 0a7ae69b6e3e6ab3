package bench

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
)

func TestThreadsShortenOnlySharedWork(t *testing.T) {
	for _, c := range []struct {
		ranks, threads int
		work           Work
		want           float64
	}{
		{1, 8, Work{Flops: 8}, 8},
		{1, 8, Work{Flops: 8, Shared: true}, 1},
		{2, 8, Work{Flops: 8, Shared: true}, 2},
		{16, 1, Work{Flops: 8, Shared: true}, 16},
		{1, 8, Work{Traffic: 8, Shared: true}, 2},
		{1, 8, Work{Cycles: 8, Shared: true}, 8},
	} {
		m := Machine{Layout: host.Layout{Capacity: host.Capacity{Cores: 8}}, Ranks: c.ranks, RankThreads: c.threads, Rates: Rates{1, 1, 1, 1, 1, 1}}
		if got := m.Seconds(c.work, c.ranks); got != c.want {
			t.Errorf("%+v takes %g s", c, got)
		}
	}
}

func TestARankAloneIsHeldAgainstItsOwnCache(t *testing.T) {
	m := Machine{Layout: host.Layout{Capacity: host.Capacity{Cache: 800}, Placement: host.Placement{RankCache: 100}}}
	if m.LocalCacheCaveat(400, 1) != nil || m.LocalCacheCaveat(399, 1) == nil || m.LocalCacheCaveat(400, 8) != nil || m.LocalCacheCaveat(399, 8) == nil {
		t.Error("the caveat does not start at four times the cache that the ranks reach")
	}
}
