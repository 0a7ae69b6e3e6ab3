package comm_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

const hybrid = "shm+tcp"

func TestTwoLevelsGiveTheSerialAnswerOnAnyHosts(t *testing.T) {
	layouts := [][]int{{0, 0, 1, 1}, {0, 1, 2}, {0, 1, 1, 1, 2, 3, 3, 4}, {0, 1, 0, 2, 1, 0, 0, 3, 4, 1, 5}, append(make([]int, 18), 1, 0)}
	for _, hosts := range commtest.Effort(layouts, layouts[:3]) {
		t.Run(fmt.Sprint(hosts), func(t *testing.T) {
			commtest.Setup{Transport: hybrid, Hosts: hosts, Options: p2p.Options{NoEager: true}}.Run(t, len(hosts), func(world *comm.Comm) {
				for op := range coll.Operations {
					_ = world.Selector().Force(op, "two-level") // where there is one
				}
				shuffled := rand.New(rand.NewPCG(1, 2)).Perm(world.Size())[world.Rank()]
				for _, c := range []*comm.Comm{world, world.Split(0, shuffled), world.Split(shuffled%2, -world.Rank())} {
					random := rand.New(rand.NewPCG(uint64(len(hosts)), 0))
					for _, count := range []int{0, 1, c.Size() + 1, random.IntN(900)} {
						checkCollectives(t, c, random, count)
					}
				}
			})
		})
	}
}

// Long vectors take other algorithms within each level.
func TestTwoLevelsOfLongVectors(t *testing.T) {
	const count = 1<<20/8 + 3
	hosts := []int{0, 1, 2, 3, 4, 1, 1, 1, 1}
	sum := serial(len(hosts), 0, count, add)
	commtest.Setup{Transport: hybrid, Hosts: hosts}.Run(t, len(hosts), func(c *comm.Comm) {
		reduced, all := make([]int, count), vector(c.Rank(), 0, count)
		comm.Reduce(c, all, reduced, comm.Sum, 6)
		comm.Bcast(c, reduced, 6)
		if comm.Allreduce(c, all, all, comm.Sum); !slices.Equal(reduced, sum) || !slices.Equal(all, sum) {
			t.Errorf("rank %d has a wrong sum", c.Rank())
		}
		starts := randomStarts(rand.New(rand.NewPCG(3, 4)), c.Size(), count/4)
		whole, got := vector(0, 0, starts[c.Size()]), make([]int, starts[c.Size()])
		if comm.Allgatherv(c, whole[starts[c.Rank()]:starts[c.Rank()+1]], got, starts); !slices.Equal(got, whole) || 8*len(whole)/c.Size() <= 32<<10 {
			t.Errorf("rank %d gathered %d elements, which are wrong or too few to count as long", c.Rank(), len(got))
		}
	})
}

// traffic counts the frames that a rank sends to other hosts.
type traffic struct {
	transport.Transport
	rank, frames, bytes int
}

type countedLink struct {
	transport.Link
	*traffic
}

func (t *traffic) Open(peer int) (transport.Link, error) {
	link, err := t.Transport.Open(peer)
	if hosts := t.Traits().Hosts; hosts[peer] != hosts[t.rank] {
		link = countedLink{link, t}
	}
	return link, err
}

func (l countedLink) Send(h transport.Header, payload []byte) (bool, error) {
	sent, err := l.Link.Send(h, payload)
	if sent {
		l.frames, l.bytes = l.frames+1, l.bytes+len(payload)
	}
	return sent, err
}

func TestTwoLevelsSendLessBetweenHosts(t *testing.T) {
	const size, n = 16, 1024
	// Four hosts take part as four ranks would.
	cases := []struct {
		op              coll.Operation
		flat            string
		messages, bytes int
		call            func(c *comm.Comm, b []uint8)
	}{
		{coll.Barrier, "dissemination", 4 * 2, 0, func(c *comm.Comm, _ []uint8) { c.Barrier() }},
		{coll.Bcast, "binomial", 3, 3 * n, func(c *comm.Comm, b []uint8) { comm.Bcast(c, b, 5) }},
		{coll.Reduce, "binomial", 3, 3 * n, func(c *comm.Comm, b []uint8) { comm.Reduce(c, b, b, comm.Sum, 5) }},
		{coll.Allreduce, "recursive-doubling", 4 * 2, 4 * 2 * n, func(c *comm.Comm, b []uint8) { comm.Allreduce(c, b, b, comm.Sum) }},
		{coll.Allgather, "bruck", 4 * 2, 3 * n, func(c *comm.Comm, b []uint8) { comm.Allgather(c, make([]uint8, n/size), b) }},
	}
	for _, hosts := range [][]int{{0, 1, 2, 3}, {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}} {
		var sent [size]traffic
		commtest.Setup{Transport: hybrid, Hosts: hosts, Wrap: func(rank int, t transport.Transport) transport.Transport {
			sent[rank] = traffic{Transport: t, rank: rank}
			return &sent[rank]
		}}.Run(t, size, func(world *comm.Comm) {
			for _, c := range cases {
				measure := func(over *comm.Comm) (algorithm string, messages, bytes int) {
					mine := &sent[world.Rank()]
					mine.frames, mine.bytes = 0, 0
					c.call(over, make([]uint8, n))
					algorithm, total := over.Selector().Last(c.op), []int{mine.frames, mine.bytes}
					comm.Allreduce(world, total, total, comm.Sum)
					return algorithm, total[0], total[1]
				}
				algorithm, messages, bytes := measure(world)
				_, flatMessages, flatBytes := measure(world.Using(c.op, c.flat))
				if world.Rank() == 0 && (algorithm != "two-level" || messages != c.messages || bytes != c.bytes || flatMessages < 2*messages || flatBytes < bytes) {
					t.Errorf("%s on hosts %v: %s sends %d messages of %d bytes in all, want %d of %d, and at most half the messages of %s: %d of %d",
						c.op, hosts, algorithm, messages, bytes, c.messages, c.bytes, c.flat, flatMessages, flatBytes)
				}
			}
		})
	}
}

func TestOneLevelIsChosenWithinAHostAndForOneRankOfEach(t *testing.T) {
	commtest.Setup{Transport: hybrid, Hosts: []int{0, 0, 1, 1}}.Run(t, 4, func(world *comm.Comm) {
		for _, c := range []*comm.Comm{world.Split(world.Rank()/2, 0), world.Split(world.Rank()%2, 0)} {
			if c.Barrier(); c.Selector().Last(coll.Barrier) != "dissemination" {
				t.Errorf("rank %d ran %s", world.Rank(), c.Selector().Last(coll.Barrier))
			}
		}
	})
}

// wakings counts the returns from Wait.
type wakings struct {
	transport.Transport
	began, ended atomic.Int64
}

func (w *wakings) Wait() error {
	w.began.Add(1)
	defer w.ended.Add(1)
	return w.Transport.Wait()
}

// The search for deadlocks counts on a rank that sleeps on.
func TestAHybridRankSleepsUntilEitherKindOfLinkWakesIt(t *testing.T) {
	for _, hosts := range [][]int{{0, 0, 1}, {0, 0, 1, 1, 1, 2}} { // few sockets, and many
		var first wakings
		commtest.Setup{Transport: hybrid, Hosts: hosts, Wrap: func(rank int, t transport.Transport) transport.Transport {
			if rank != 0 {
				return t
			}
			first.Transport = t
			return &first
		}}.Run(t, len(hosts), func(c *comm.Comm) {
			c.Connect()
			for _, waker := range []int{1, len(hosts) - 1} {
				switch c.Barrier(); c.Rank() {
				case 0:
					comm.Recv(c, []int{0}, waker, 0)
				case waker:
					for before, tries := int64(-1), 0; first.began.Load() != before || first.ended.Load() == before; tries++ {
						if before = first.began.Load(); tries == 500 {
							t.Errorf("on hosts %v, rank 0 does not stay asleep", hosts)
							break
						}
						time.Sleep(20 * time.Millisecond)
					}
					comm.Send(c, []int{1}, 0, 0)
				}
			}
		})
	}
}

// A spinning rank looks at its sockets seldom, but no stream of near messages may keep it from them.
func TestNearMessagesDoNotStarveRemoteOnes(t *testing.T) {
	commtest.Setup{Transport: hybrid, Hosts: []int{0, 0, 1}, Options: p2p.Options{Spin: true}}.Run(t, 3, func(c *comm.Comm) {
		done := []int{0}
		switch c.Rank() {
		case 0:
			r := comm.Irecv(c, make([]byte, 1<<20), 2, 0)
			for done[0] == 0 {
				comm.Recv(c, done, 1, 0)
			}
			r.Wait()
		case 1:
			for r := comm.Irecv(c, []int{0}, 2, 0); done[0] == 0; comm.Send(c, done, 0, 0) {
				if _, complete := r.Test(); complete {
					done[0] = 1
				}
			}
		case 2:
			comm.Send(c, make([]byte, 1<<20), 0, 0) // too long to go without an answer
			comm.Send(c, done, 1, 0)
		}
	})
}

// BenchmarkPingPongAmongMany times two ranks that each have idle links to the others, which are on other hosts.
func BenchmarkPingPongAmongMany(b *testing.B) {
	for _, name := range []string{"tcp", hybrid} {
		for _, size := range []int{3, 8, 64} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				hosts, over := append([]int{0, 0}, slices.Repeat([]int{1}, size-2)...), make(chan struct{})
				commtest.Setup{Transport: name, Hosts: hosts, Options: p2p.Options{Spin: true}}.Run(b, size, func(c *comm.Comm) {
					if c.Rank() > 1 {
						<-over
						return
					}
					message := make([]byte, 8)
					if c.Connect(); c.Rank() == 0 {
						comm.Recv(c, message, 1, 0)
						b.ResetTimer()
						defer close(over)
						defer b.StopTimer()
					} else {
						comm.Send(c, message, 0, 0)
					}
					for i := range 2 * b.N {
						if i%2 == c.Rank() {
							comm.Send(c, message, 1-c.Rank(), 0)
						} else {
							comm.Recv(c, message, 1-c.Rank(), 0)
						}
					}
				})
			})
		}
	}
}
