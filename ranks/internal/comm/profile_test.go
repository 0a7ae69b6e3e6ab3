package comm_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
)

func TestTheProfileCountsAKnownPatternExactly(t *testing.T) {
	commtest.Run(t, 4, func(world *comm.Comm) {
		c := world.Split(0, -world.Rank()) // peers must be recorded as ranks of the job
		recorder := c.Monitor().StartProfile()
		next, previous := (c.Rank()+1)%4, (c.Rank()+3)%4
		out, in := make([]float64, 400), make([]float64, 400)

		c.Benchmark("Ring")
		for range 7 {
			sending := comm.Isend(c, out[:125], next, 0)
			comm.Recv(c, in, comm.Any, 0)
			sending.Wait()
		}
		c.Phase("collectives")
		for range 3 {
			comm.Allreduce(c, out, in, comm.Sum)
			comm.Bcast(c, out[:6], 3)
			comm.Alltoall(c, out, in)
		}
		c.Benchmark("")
		c.Barrier()

		var got []string
		for _, region := range recorder.Snapshot().Regions {
			for _, calls := range region.Calls {
				got = append(got, fmt.Sprintln(region.Label, calls.Name, calls.Bucket, calls.Bytes, calls.Peer, calls.Count))
			}
		}
		want := []string{
			"ipm_noregion MPI_Barrier 0 0 -1 1\n",
			fmt.Sprintln("Ring MPI_Isend 896 7000", 3-next, 7), fmt.Sprintln("Ring MPI_Recv 896 7000", 3-previous, 7), "Ring MPI_Wait 896 7000 -1 7\n",
			"Ring.collectives MPI_Allreduce 3072 9600 -1 3\n", "Ring.collectives MPI_Bcast 48 144 0 3\n", "Ring.collectives MPI_Alltoall 768 2400 -1 3\n",
		}
		if !slices.Equal(got, want) {
			t.Errorf("rank %d recorded\n%v, want\n%v", world.Rank(), got, want)
		}
	})
}

// The difference between the two is what profiling costs a call.
func BenchmarkCall(b *testing.B) {
	for _, profiled := range []bool{false, true} {
		b.Run(fmt.Sprint("profiled=", profiled), func(b *testing.B) {
			commtest.Run(b, 1, func(c *comm.Comm) {
				if profiled {
					c.Monitor().StartProfile()
				}
				data := make([]byte, 64)
				b.ResetTimer()
				for i := range b.N {
					comm.Bcast(c, data[:i%64], 0)
				}
			})
		})
	}
}
