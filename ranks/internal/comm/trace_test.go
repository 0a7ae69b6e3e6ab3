package comm_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/shared/trace"
)

func TestTheTraceHoldsAKnownPatternOnSkewedClocks(t *testing.T) {
	var collector tracer.Collector
	var mu sync.Mutex
	truth := tracer.Monotonic()
	var before, after [4]time.Duration
	commtest.Setup{Transport: "nats", Hosts: []int{0, 0, 1, 2}}.Run(t, 4, func(world *comm.Comm) {
		rank := world.Rank()
		c := world.Split(0, -rank).Using(coll.Bcast, "binomial") // peers must be recorded as ranks of the job
		recorder := tracer.New(100, func() time.Duration { return time.Duration(rank)*time.Hour + truth()*time.Duration(100-rank)/100 })
		world.StartTrace(recorder)
		c.Benchmark("Pattern")
		c.Phase("ring")
		data := make([]float64, 6)
		sending := comm.Isend(c, data[:2], (c.Rank()+1)%4, 7)
		comm.Recv(c, data[2:], comm.Any, comm.Any)
		sending.Wait()
		c.Phase("")
		time.Sleep(50 * time.Millisecond)
		before[rank] = truth()
		c.Mark("step", 3, rank)
		after[rank] = truth()
		comm.Bcast(c, data, 0)
		c.Benchmark("")
		world.FinishTrace()
		world.Barrier()
		mu.Lock()
		defer mu.Unlock()
		_ = recorder.Send(func(chunk tracer.Chunk) error { collector.Add(rank, &chunk); return nil })
	})
	tr, err := trace.Decode(collector.Trace(4).Encode())
	if err != nil {
		t.Fatal(err)
	}
	for rank, r := range tr.Ranks {
		var got []string
		for _, c := range r.Calls {
			got = append(got, fmt.Sprintln(tr.Text(r.SectionAt(c.Begin).Name), r.PhaseAt(c.End) != nil, tr.Text(c.Name), c.Peer, c.Bytes, tr.Text(c.Algorithm)))
		}
		want := []string{
			fmt.Sprintln("Pattern true MPI_Isend", (rank+3)%4, "16 "), fmt.Sprintln("Pattern true MPI_Recv", (rank+1)%4, "16 "),
			"Pattern true MPI_Wait -1 16 \n", "Pattern false MPI_Bcast 3 48 binomial\n",
		}
		if !slices.Equal(got, want) || !slices.Equal(r.Marks[0].Values, []int{3, rank}) {
			t.Errorf("rank %d recorded %v and\n%v, want\n%v", rank, r.Marks, got, want)
		}
		slack := r.Uncertainty*11/10 + tr.Ranks[0].Uncertainty + time.Microsecond
		if apart := r.Marks[0].At - tr.Ranks[0].Marks[0].At; apart < before[rank]-after[0]-slack || apart > after[rank]-before[0]+slack {
			t.Errorf("rank %d's mark is %v after rank 0's, give or take %v, but it was %v", rank, apart, slack, before[rank]-before[0])
		}
	}
	var got []string
	for _, m := range tr.Messages {
		got = append(got, fmt.Sprint(m.From, m.To, m.Tag, m.Bytes, m.Collective, " ", tr.Text(tr.Ranks[m.To].CallAt(m.Received).Name)))
	}
	slices.Sort(got)
	want := []string{
		"0 3 7 16 false MPI_Recv", "1 0 0 48 true MPI_Bcast", "1 0 7 16 false MPI_Recv", "2 1 7 16 false MPI_Recv",
		"3 1 0 48 true MPI_Bcast", "3 2 0 48 true MPI_Bcast", "3 2 7 16 false MPI_Recv",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the messages are\n%q, want\n%q", got, want)
	}
}

func TestTracingAllocatesNothing(t *testing.T) {
	commtest.Run(t, 1, func(c *comm.Comm) {
		c.StartTrace(tracer.New(500, tracer.Monotonic())) // it fills on the way
		out, in, step := make([]byte, 64), make([]byte, 64), 0
		allocations := testing.AllocsPerRun(200, func() {
			step++
			c.Phase("exchange")
			c.Mark("step", step, 2, 3)
			comm.Sendrecv(c, out, 0, in, 0, 0)
			c.Phase("broadcast")
			comm.Bcast(c, out, 0)
		})
		if allocations > 0 {
			t.Errorf("a step allocates %v times", allocations)
		}
	})
}

// The difference between the two is what tracing costs a call with a message sent and one received.
func BenchmarkTracedSendrecv(b *testing.B) {
	for _, traced := range []bool{false, true} {
		b.Run(fmt.Sprint("traced=", traced), func(b *testing.B) {
			commtest.Run(b, 1, func(c *comm.Comm) {
				if traced {
					c.StartTrace(tracer.New(3*b.N, tracer.Monotonic()))
				}
				out, in := make([]byte, 8), make([]byte, 8)
				b.ResetTimer()
				for range b.N {
					comm.Sendrecv(c, out, 0, in, 0, 0)
				}
			})
		})
	}
}
