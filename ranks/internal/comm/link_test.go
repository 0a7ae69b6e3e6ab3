package comm_test

import (
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/shared"
)

// A loaded machine can only add to these times, so only their least is tested.
func TestNothingIsFasterThanItsLink(t *testing.T) {
	const ranks, short, long = 4, 2_000, 400_000
	link := shared.Link{Latency: 2 * time.Millisecond, Bandwidth: 50e6}
	passage := func(bytes int) time.Duration { return time.Duration(float64(bytes) / link.Bandwidth * 1e9) }
	for name, setup := range map[string]commtest.Setup{
		"shm": {Transport: "shm"}, "tcp": {Transport: "tcp"}, "nats": {Transport: "nats"}, "hybrid": {Transport: hybrid, Hosts: []int{0, 1}},
	} {
		setup.Options = p2p.Options{Link: link}
		setup.Run(t, ranks, func(c *comm.Comm) {
			c.Connect()
			for _, length := range []int{short, long} {
				// Rank 0 starts each pattern and sees its end. The others answer each message with one.
				for _, pattern := range []struct {
					name             string
					peers, out, back int
					least            time.Duration
				}{
					{"a round trip", 1, length, length, 2 * (link.Latency + passage(length))},
					{"one to many", ranks - 1, length, 0, 2*link.Latency + passage((ranks-1)*length)},
					{"many to one", ranks - 1, 0, length, 2*link.Latency + passage((ranks-1)*length)},
				} {
					out, back := make([]byte, pattern.out), make([]byte, ranks*pattern.back)
					if c.Barrier(); c.Rank() > 0 && c.Rank() <= pattern.peers {
						comm.Recv(c, out, 0, 0)
						comm.Send(c, back[:pattern.back], 0, 0)
					} else if c.Rank() == 0 {
						start, requests := time.Now(), []comm.Request{}
						for peer := 1; peer <= pattern.peers; peer++ {
							requests = append(requests, comm.Isend(c, out, peer, 0), comm.Irecv(c, back[peer*pattern.back:][:pattern.back], peer, 0))
						}
						c.Waitall(requests)
						if took := time.Since(start); took < pattern.least*99/100 {
							t.Errorf("%s: %s of %d bytes took %v, below the link's %v", name, pattern.name, length, took, pattern.least)
						}
					}
				}
			}
		})
	}
}
