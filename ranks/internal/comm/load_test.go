package comm_test

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
)

// liveHeap covers every buffer that can grow: those of the engines, of NATS's clients and of its server.
func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func underLoad(t *testing.T, size int, body func(*testing.T, *comm.Comm)) {
	t.Helper()
	if testing.Short() {
		t.Skip("no smaller load would show a buffer that grows")
	}
	if raceDetector {
		t.Skip("the race detector would multiply the memory and the time")
	}
	loaded := map[string]commtest.Setup{"shm/no-direct": setups["shm/no-direct"]}
	for _, kind := range transports.All {
		if kind.Name != hybrid { // it has no buffers beside those of its parts
			loaded[kind.Name] = commtest.Setup{Transport: kind.Name}
		}
	}
	for name, setup := range loaded {
		t.Run(name, func(t *testing.T) { setup.Run(t, size, func(c *comm.Comm) { body(t, c) }) })
	}
}

const mostGrowth = 96 << 20

func TestSixtyThreeRanksFloodOneThatSleeps(t *testing.T) {
	const each, words = 600, 500 // 150 MB in all
	var sent atomic.Int64
	underLoad(t, 64, func(t *testing.T, c *comm.Comm) {
		message, before := make([]int, words), 0
		if c.Rank() == 0 {
			before = liveHeap()
		}
		if c.Barrier(); c.Rank() != 0 {
			for i := range each {
				message[0], message[words-1] = c.Rank(), i
				comm.Send(c, message, 0, 0)
				sent.Add(1)
			}
			return
		}
		// It sleeps, and then polls without receiving, until the senders have come to a stop.
		for _, activity := range []func(){func() {}, c.Progress} {
			for last := int64(-1); sent.Load() != last; time.Sleep(100 * time.Millisecond) {
				last = sent.Load()
				activity()
			}
			if growth := liveHeap() - before; growth > mostGrowth {
				t.Errorf("the flood takes %d MiB", growth>>20)
			}
		}
		next := make([]int, c.Size())
		for range each * (c.Size() - 1) {
			source := comm.Recv(c, message, comm.Any, 0).Source
			if next[source]++; message[0] != source || message[words-1] != next[source]-1 {
				t.Errorf("from rank %d came message %d of rank %d", source, message[words-1], message[0])
			}
		}
	})
}

func TestAllRanksExchange64MiBAtOnce(t *testing.T) {
	const words = 64 << 20 / 8
	underLoad(t, 3, func(t *testing.T, c *comm.Comm) {
		var arena mem.Arena
		defer arena.Release()
		out, in := mem.Make[int](&arena, words), mem.Make[int](&arena, words)
		for i := range out {
			out[i] = i*c.Size() + c.Rank()
		}
		before, previous := liveHeap(), (c.Rank()+c.Size()-1)%c.Size()
		c.Barrier()
		receiving, sending := comm.Irecv(c, in, previous, 0), comm.Isend(c, out, (c.Rank()+1)%c.Size(), 0)
		for range 3 { // while the data is on its way, and this rank is slow to take it
			c.Progress()
			if growth := liveHeap() - before; growth > mostGrowth {
				t.Errorf("the exchange takes %d MiB beside its data", growth>>20)
			}
		}
		c.Waitall([]comm.Request{receiving, sending})
		for i, word := range in {
			if word != i*c.Size()+previous {
				t.Errorf("word %d on rank %d is wrong", i, c.Rank())
				return
			}
		}
	})
}
