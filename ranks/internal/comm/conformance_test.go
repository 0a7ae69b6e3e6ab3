package comm_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// setups has every registered transport with and without eager messages, and then the options that only some have a use for.
var setups = func() map[string]commtest.Setup {
	all := map[string]commtest.Setup{
		"shm/spinning":     {Transport: "shm", Options: p2p.Options{Spin: true}},
		"shm/no-direct":    {Transport: "shm", Options: p2p.Options{NoDirect: true}},
		"shm+tcp/spinning": {Transport: hybrid, Hosts: []int{0, 1}, Options: p2p.Options{Spin: true}},

		"shm/link":          {Transport: "shm", Options: p2p.Options{Link: briskLink}},
		"shm/link/no-eager": {Transport: "shm", Options: p2p.Options{Link: briskLink, NoEager: true, NoDirect: true}},
		"shm+tcp/link":      {Transport: hybrid, Hosts: []int{0, 1, 0}, Options: p2p.Options{Link: briskLink}},
		"nats/link":         {Transport: "nats", Options: p2p.Options{Link: briskLink}},
	}
	for _, kind := range append([]transports.Kind{{Name: commtest.Relay, OneHost: true}}, transports.All...) {
		eager, offered := commtest.Setup{Transport: kind.Name}, commtest.Setup{Transport: kind.Name, Options: p2p.Options{NoEager: true}}
		if !kind.OneHost {
			eager.Hosts, offered.Hosts = []int{0, 1, 0, 2, 1}, []int{0, 0, 1}
		}
		all[kind.Name], all[kind.Name+"/no-eager"] = eager, offered
	}
	return all
}()

// briskLink holds messages back without making the suite slow.
var briskLink = shared.Link{Latency: 40 * time.Microsecond, Bandwidth: 1e9}

// conform runs one case of the conformance suite on every setup.
func conform(t *testing.T, size int, body func(*testing.T, *comm.Comm)) {
	t.Helper()
	for name, setup := range setups {
		if setup.Spin && size > 2 {
			continue
		}
		t.Run(name, func(t *testing.T) { setup.Run(t, size, func(c *comm.Comm) { body(t, c) }) })
	}
}

var randomBytes = sync.OnceValue(func() []byte {
	b := make([]byte, 6<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
})

// noise returns up to 5 MiB and a little, which must not be changed. Each seed below 1000 gives other bytes.
func noise(seed, length int) []byte { return randomBytes()[1001*seed:][:length:length] }

// A result names its transport, and collectives choose their algorithms, by what the transport says of itself.
func TestTraitsTellTheNameAndTheHosts(t *testing.T) {
	for _, kind := range transports.All {
		t.Run(kind.Name, func(t *testing.T) {
			setup := setups[kind.Name]
			setup.Run(t, 5, func(c *comm.Comm) {
				if got := c.Traits(); got.Name != kind.Name || !slices.Equal(got.Hosts, setup.Hosts) || got.EagerLimit > got.MaxPayload {
					t.Errorf("on the hosts %v, the traits are %+v", setup.Hosts, got)
				}
			})
		})
	}
}

func TestEveryLengthArrivesIntact(t *testing.T) {
	lengths := []int{0, 1, 39, 40, 41, commtest.Effort(5<<20, 600<<10) + 3}
	for size := 64; size <= commtest.Effort(1<<20, 128<<10); size *= 2 {
		lengths = append(lengths, size-21, size-1, size, size+1)
	}
	conform(t, 2, func(t *testing.T, c *comm.Comm) {
		for i, length := range lengths {
			want := noise(i, length)
			if c.Rank() == i%2 {
				comm.Send(c, want, 1-c.Rank(), i)
				continue
			}
			got := make([]byte, length+9)
			status := comm.Recv(c, got, 1-c.Rank(), i)
			if status != (comm.Status{Source: 1 - c.Rank(), Tag: i, Count: length}) || !bytes.Equal(got[:length], want) || !bytes.Equal(got[length:], make([]byte, 9)) {
				t.Errorf("%d bytes arrived damaged, with status %+v", length, status)
			}
		}
	})
}

func TestShortAndLongMessagesKeepTheirOrder(t *testing.T) {
	conform(t, 2, func(t *testing.T, c *comm.Comm) {
		random := rand.New(rand.NewPCG(1, 2))
		requests, buffer := make([]comm.Request, commtest.Effort(400, 120)), make([]byte, 1<<19)
		for i := range requests {
			want := noise(i, random.IntN(1<<random.IntN(19)+1))
			if c.Rank() == 0 {
				requests[i] = comm.Isend(c, want, 1, i%3)
			} else if status := comm.Recv(c, buffer, 0, comm.Any); status.Tag != i%3 || !bytes.Equal(buffer[:status.Count], want) {
				t.Errorf("message %d is not the one sent", i)
			}
		}
		c.Waitall(requests)
	})
}

func TestTagsSelectMessagesOutOfOrder(t *testing.T) {
	conform(t, 2, func(t *testing.T, c *comm.Comm) {
		requests := make([]comm.Request, 20)
		for tag := range requests {
			requests[tag] = comm.Isend(c, []int{100*c.Rank() + tag}, 1-c.Rank(), tag)
		}
		for tag := len(requests) - 1; tag >= 0; tag-- {
			got := []int{0}
			if comm.Recv(c, got, 1-c.Rank(), tag); got[0] != 100*(1-c.Rank())+tag {
				t.Errorf("tag %d gave %d", tag, got[0])
			}
		}
		c.Waitall(requests)
	})
}

func TestFloodOfALateReceiverLosesNothing(t *testing.T) {
	each := commtest.Effort(700, 150) // about 500 use up a sender's credit
	conform(t, 5, func(t *testing.T, c *comm.Comm) {
		message := make([]int, 300)
		if c.Rank() != 0 {
			for i := range each {
				message[0], message[299] = c.Rank(), i
				comm.Send(c, message, 0, 0)
			}
			return
		}
		time.Sleep(50 * time.Millisecond)
		next := make([]int, c.Size())
		for range each * (c.Size() - 1) {
			source := comm.Recv(c, message, comm.Any, 0).Source
			if message[0] != source || message[299] != next[source] {
				t.Errorf("from rank %d came message %d of rank %d, want number %d", source, message[299], message[0], next[source])
			}
			next[source]++
		}
	})
}

func TestAllRanksExchangeLongMessagesAtOnce(t *testing.T) {
	conform(t, 4, func(t *testing.T, c *comm.Comm) {
		length := commtest.Effort(3<<20, 600<<10) + 1
		var requests []comm.Request
		mine, in := noise(c.Rank(), length), make([][]byte, c.Size())
		for peer := range c.Size() { // itself included
			in[peer] = make([]byte, length)
			requests = append(requests, comm.Isend(c, mine, peer, 0), comm.Irecv(c, in[peer], peer, 0))
		}
		for range requests {
			if index, _ := c.Waitany(requests); index < 0 || requests[index].Active() {
				t.Errorf("Waitany completed nothing")
			}
		}
		if index, _ := c.Waitany(requests); index != -1 {
			t.Errorf("Waitany of no active request = %d", index)
		}
		for peer := range in {
			if !bytes.Equal(in[peer], noise(peer, length)) {
				t.Errorf("rank %d got damaged data from rank %d", c.Rank(), peer)
			}
		}
	})
}

func TestTestCompletesOnlyWhatHasArrived(t *testing.T) {
	conform(t, 2, func(t *testing.T, c *comm.Comm) {
		if c.Rank() == 0 {
			c.Barrier()
			comm.Send(c, []float64{1, 2, 3}, 1, 7)
			return
		}
		r := comm.Irecv(c, make([]float64, 5), comm.Any, comm.Any)
		if _, complete := r.Test(); complete {
			t.Error("a receive completed before its message was sent")
		}
		c.Barrier()
		status, complete := r.Test()
		for ; !complete; status, complete = r.Test() {
			time.Sleep(time.Millisecond)
		}
		if status != (comm.Status{Source: 0, Tag: 7, Count: 3}) {
			t.Errorf("status = %+v", status)
		}
	})
}

func TestSubCommunicatorsAreOrderedAndSeparate(t *testing.T) {
	conform(t, 7, func(t *testing.T, world *comm.Comm) {
		if first := world.First(3); (first != nil) != (world.Rank() < 3) {
			t.Errorf("First(3) on rank %d = %v", world.Rank(), first)
		}
		c := world.Split(world.Rank()%2, -world.Rank())
		members := make([]int, c.Size())
		comm.Allgather(c, []int{world.Rank()}, members)
		if want := [][]int{{6, 4, 2, 0}, {5, 3, 1}}[world.Rank()%2]; !slices.Equal(members, want) {
			t.Errorf("members = %v, want %v", members, want)
		}
		next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		decoy, got := comm.Isend(world, []int{-1}, members[next], 0), []int{0}
		if status := comm.Sendrecv(c, []int{world.Rank()}, next, got, comm.Any, 0); status.Source != previous || got[0] != members[previous] {
			t.Errorf("rank %d got %d from %d", world.Rank(), got[0], status.Source)
		}
		comm.Recv(world, got, members[previous], 0)
		decoy.Wait()
	})
}

func TestATooShortBufferIsAnError(t *testing.T) {
	commtest.Run(t, 2, func(c *comm.Comm) {
		if c.Rank() == 0 {
			comm.Send(c, make([]byte, 9), 1, 0)
			return
		}
		defer func() {
			if problem := fmt.Sprint(recover()); !strings.Contains(problem, "9 bytes from rank 0") {
				t.Errorf("the receive ended with %q", problem)
			}
		}()
		comm.Recv(c, make([]byte, 8), 0, 0)
	})
}

func TestCollectivesRunOnEveryTransport(t *testing.T) {
	conform(t, 5, func(t *testing.T, c *comm.Comm) {
		for _, count := range []int{0, 3, commtest.Effort(20_000, 5_000)} {
			checkCollectives(t, c, rand.New(rand.NewPCG(5, uint64(count))), count)
		}
	})
}

func TestMessagesAllocateNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector allocates")
	}
	for name, size := range map[string]int{"shm": 2, "tcp": 2, hybrid: 5} {
		setups[name].Run(t, size, func(c *comm.Comm) {
			out, in := make([]float64, 20_000), make([]float64, 20_000) // too long to go eagerly
			c.Connect()
			round := func() {
				for _, n := range []int{1, 500, len(out)} {
					comm.Sendrecv(c, out[:n], (c.Rank()+1)%size, in[:n], (c.Rank()+size-1)%size, 0)
					comm.Allreduce(c, out[:n], in[:n], comm.Sum)
					comm.Bcast(c, out[:n], 1)
					comm.Reduce(c, out[:n], in[:n], comm.Sum, size-1)
					comm.Allgather(c, out[:n/size], in)
					c.Barrier()
				}
			}
			const rounds = 100
			if c.Rank() != 0 {
				for range rounds + 1 {
					round()
				}
			} else if allocations := testing.AllocsPerRun(rounds, round); allocations > 0 {
				t.Errorf("%s: a round of messages allocates %v times", name, allocations)
			}
		})
	}
}

func BenchmarkPingPong(b *testing.B) {
	for _, name := range []string{"shm", "tcp", "nats"} {
		for _, size := range []int{8, 2_000_000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				b.SetBytes(int64(2 * size))
				commtest.Setup{Transport: name, Options: p2p.Options{Spin: true}}.Run(b, 2, func(c *comm.Comm) {
					out, in := make([]byte, size), make([]byte, size)
					for i := range 2 * b.N {
						if i%2 == c.Rank() {
							comm.Send(c, out, 1-c.Rank(), 0)
						} else {
							comm.Recv(c, in, 1-c.Rank(), 0)
						}
					}
				})
			})
		}
	}
}
