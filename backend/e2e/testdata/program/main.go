// Program is a user's program for the tests of exec, which build it in a module of its own. Its argument says what it does.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/ranks/comm"
)

// pause is longer than any silence that a run allows a benchmark.
const pause = 14 * time.Second

func main() {
	what := os.Args[1]
	if what == "dawdle" && os.Getenv("FLOPDECK_RANK") == "1" {
		time.Sleep(pause)
	}
	world := comm.Join()
	defer comm.Finish()
	rank, buffer := world.Rank(), make([]float64, 1)
	switch {
	case what == "calls":
		messages(world)
		collectives(world)
		want("garbage collection", debug.SetGCPercent(100), 100)
		fmt.Printf("rank %d of %d is right\n", rank, world.Size())
	case what == "dawdle":
	case what == "think":
		if rank == 1 {
			time.Sleep(pause)
		}
		comm.Barrier(world)
	case what == "receive":
		comm.Recv(world, buffer, 1-rank, 0)
	case what == "finish" && rank == 1:
	case what == "overflow" && rank == 0:
		comm.Send(world, make([]float64, 3), 1, 7)
	case rank != 1:
		fmt.Print("waiting")
		comm.Recv(world, buffer, 1, 0)
	case what == "panic":
		buffer[len(os.Args)]++
	case what == "desert":
		os.Exit(0)
	case what == "overflow":
		comm.Recv(world, buffer, 0, 7)
	}
}

func want[T comparable](what string, got, wanted T) {
	if got != wanted {
		panic(fmt.Sprintf("%s gives %v, not %v", what, got, wanted))
	}
}

func wantAll[T comparable](what string, got, wanted []T) {
	want(fmt.Sprint(what, got), slices.Equal(got, wanted), true)
}

func messages(world *comm.Comm) {
	comm.Phase("messages")
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size

	long := make([]int16, 1<<20+1)
	sending := comm.Isend(world, slices.Repeat([]int16{int16(rank + 1)}, 1<<20), next, 5)
	runtime.GC() // only the request holds that buffer
	want("Recv", comm.Recv(world, long, previous, comm.Any), comm.Status{Source: previous, Tag: 5, Count: 1 << 20})
	want("a long message", long[1<<20-1], int16(previous+1))
	sending.Wait()

	got := make([]complex64, 2)
	first, second := comm.Irecv(world, got[:1], comm.Any, 1), comm.Irecv(world, got[1:], previous, 2)
	comm.Send(world, []complex64{2i}, next, 2)
	want("WaitAny", comm.WaitAny(first, nil, second), 2)
	want("Test before the send", first.Test(), false)
	done := make(chan struct{})
	go func() { // any goroutine may call
		comm.Barrier(world)
		close(done)
	}()
	<-done
	comm.WaitAll(comm.Isend(world, []complex64{1i}, next, 1), first, second, first)
	wantAll("Irecv", got, []complex64{1i, 2i})
	want("the status after WaitAll", first.Wait(), comm.Status{Source: previous, Tag: 1, Count: 1})
	want("WaitAny of none", comm.WaitAny(first, second), -1)
	want("Nobody", comm.Sendrecv(world, got, comm.Nobody, got, comm.Nobody, 0).Source, comm.Nobody)
}

func collectives(world *comm.Comm) {
	comm.Phase("collectives")
	rank, size := world.Rank(), world.Size()
	root := size - 1
	var ranks, counts, uneven []int
	for r := range size {
		ranks, counts, uneven = append(ranks, r), append(counts, r), append(uneven, slices.Repeat([]int{r}, r)...)
	}
	onRoot := func(n int) []int {
		if rank != root {
			return nil
		}
		return make([]int, n)
	}

	one := []int{rank}
	comm.Bcast(world, one, root)
	want("Bcast", one[0], root)
	for op, wanted := range []int64{comm.Sum: int64(size*(size-1)/2 - size), comm.Min: -1, comm.Max: int64(size - 2)} {
		if x := []int64{int64(rank - 1)}; op > 0 {
			comm.Allreduce(world, x, x, comm.Op(op))
			want("Allreduce", x[0], wanted)
		}
	}
	sum, whole, wholev := onRoot(1), onRoot(size), onRoot(len(uneven))
	comm.Reduce(world, []int{2}, sum, comm.Sum, root)
	comm.Gather(world, []int{rank}, whole, root)
	comm.Gatherv(world, slices.Repeat([]int{rank}, rank), wholev, counts, root)
	if rank == root {
		want("Reduce", sum[0], 2*size)
		wantAll("Gather", whole, ranks)
		wantAll("Gatherv", wholev, uneven)
	}
	part, all, allv := make([]int, rank), make([]int, size), make([]int, len(uneven))
	comm.Scatter(world, whole, one, root)
	comm.Scatterv(world, wholev, part, counts, root)
	comm.Allgather(world, one, all)
	comm.Allgatherv(world, part, allv, counts)
	wantAll("Scatter and Allgather", all, ranks)
	wantAll("Scatterv and Allgatherv", allv, uneven)
	comm.Alltoall(world, ranks, all)
	wantAll("Alltoall", all, slices.Repeat([]int{rank}, size))

	half := world.Split(rank%2, -rank)
	one[0] = rank
	comm.Bcast(half, one, 0)
	want("Split", one[0], root-(root+rank)%2)
	want("a negative colour", world.Split(-1, 0), nil)
}
