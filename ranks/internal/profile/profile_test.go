package profile

import (
	"math"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

func TestSizesKeepTheirThreeHighestBits(t *testing.T) {
	for size, want := range map[int]int{0: 0, 3: 3, 7: 7, 8: 8, 9: 8, 15: 14, 1000: 896, 100_000: 98304, 1<<26 + 5: 1 << 26, math.MaxInt: 7 << 60} {
		if got := bucketSize(bucketOf(size)); got != want {
			t.Errorf("%d bytes count as %d, want %d", size, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntMin(0).Draw(t, "size")
		if got := bucketSize(bucketOf(size)); got > size || size-got > got/4 || bucketOf(size) > math.MaxUint8 {
			t.Errorf("%d bytes count as %d", size, got)
		}
	})
}

func TestTimesAreSummedAndBounded(t *testing.T) {
	r := New([]string{"call"})
	for _, hours := range []time.Duration{2, 1, 3} {
		r.Add(0, 5, 1000, r.Now()-hours*time.Hour)
	}
	c := r.Snapshot().Regions[0].Calls[0]
	c.Total, c.Min, c.Max = math.Round(c.Total/3600), math.Round(c.Min/3600), math.Round(c.Max/3600)
	if want := (shared.Calls{Name: "call", Bucket: 896, Bytes: 3000, Peer: 5, Count: 3, Total: 6, Min: 1, Max: 3}); c != want {
		t.Errorf("got %+v in hours, want %+v", c, want)
	}
}

func TestAFullProfileLosesNoCallWhileItIsWatched(t *testing.T) {
	const calls = 2 * mostKeys
	r := New([]string{"call"})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for range 5 {
			r.Snapshot()
		}
	})
	for peer := range calls {
		if peer%100 == 0 {
			r.Benchmark(string(rune('A' + peer/100)))
		}
		r.Add(0, peer, 8, r.Now())
	}
	watcher.Wait()
	before := r.Now().Seconds()
	p := r.Snapshot()
	if u := p.Usage(""); u.Calls != calls || len(p.Regions) != mostRegions || u.Wall < before-1e-6 || u.Wall > r.Now().Seconds() {
		t.Errorf("%d regions sum to %+v after %v s", len(p.Regions), u, before)
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	r, peer := New([]string{"call"}), 0
	r.Benchmark("test")
	if allocations := testing.AllocsPerRun(100, func() {
		peer++
		r.Phase([]string{"even", "odd"}[peer%2])
		r.Add(0, peer, peer, r.Now())
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
