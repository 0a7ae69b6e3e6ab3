package comm

import (
	"fmt"
	"strings"
	"testing"
)

// The tests of exec run this package on several ranks. Here the process is the only one.

func joinAlone(t *testing.T) *Comm {
	t.Cleanup(func() {
		joining.Store(false)
		joined.Store(nil)
	})
	return Join()
}

func TestMisuseNamesTheCallAndTheRank(t *testing.T) {
	one, two := make([]int, 1), make([]int, 2)
	for want, misuse := range map[string]func(*Comm){
		"Send on rank 0: the destination is 1, but the ranks are 0 to 0": func(c *Comm) { Send(c, one, 1, 0) },
		"Recv on rank 0: the source is -1":                               func(c *Comm) { Recv(c, one, -1, 0) },
		"Isend on rank 0: the tag is -1":                                 func(c *Comm) { Isend(c, one, 0, -1) },
		"Irecv on rank 0: the tag is -1":                                 func(c *Comm) { Irecv(c, one, 0, -1) },
		"Send on rank 0: the destination cannot be Any":                  func(c *Comm) { Send(c, one, Any, 0) },
		"Sendrecv on rank 0: a message of 16 bytes":                      func(c *Comm) { Sendrecv(c, two, 0, one, 0, 0) },
		"Sendrecv on rank 0: out and in overlap":                         func(c *Comm) { Sendrecv(c, two, 0, two[1:], 0, 0) },
		"Recv on rank 0: deadlock":                                       func(c *Comm) { Recv(c, one, Any, Any) },
		"Bcast on rank 0: the root is 3":                                 func(c *Comm) { Bcast(c, one, 3) },
		"Reduce on rank 0: result is too short":                          func(c *Comm) { Reduce(c, two, one, Sum, 0) },
		"Allreduce on rank 0: the operation must be":                     func(c *Comm) { Allreduce(c, one, one, 0) },
		"Gather on rank 0: whole is too short":                           func(c *Comm) { Gather(c, two, nil, 0) },
		"Scatterv on rank 0: the length of part is 1, but counts[0]":     func(c *Comm) { Scatterv(c, two, one, []int{2}, 0) },
		"Allgatherv on rank 0: the length of counts is 2":                func(c *Comm) { Allgatherv(c, one, one, two) },
		"Alltoall on rank 0: in is too short":                            func(c *Comm) { Alltoall(c, two, one) },
		"Barrier on rank 0: the communicator is nil":                     func(c *Comm) { Barrier(c.Split(-1, 0)) },
		"Rank on rank 0: the communicator is nil":                        func(c *Comm) { c.Split(-1, 0).Rank() },
		"Size: the communicator is from neither Join nor Split":          func(*Comm) { new(Comm).Size() },
		"Barrier on rank 0: it was called after Finish":                  func(c *Comm) { Finish(); Barrier(c) },
		"Barrier on rank 0: another goroutine":                           func(c *Comm) { c.call("Recv", func() { Barrier(c) }) },
		"Finish on rank 0: 1 of its Isend and Irecv":                     func(c *Comm) { Irecv(c, one, 0, 0); Finish() },
		"Join on rank 0: it was called before":                           func(*Comm) { Join() },
		"Phase: call comm.Join first":                                    func(*Comm) { joined.Store(nil); Phase("early") },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "comm."+want) {
					t.Errorf("the panic is %s", got)
				}
			}()
			misuse(joinAlone(t))
		})
	}
}

func TestBlockingCallsAllocateNothing(t *testing.T) {
	world, out, in := joinAlone(t), make([]float64, 8), make([]float64, 8)
	if n := testing.AllocsPerRun(100, func() {
		Sendrecv(world, out, 0, in, 0, 0)
		Allreduce(world, out, in, Sum)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
