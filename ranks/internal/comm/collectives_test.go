package comm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
)

// vector is the data of a rank. Every rank can compute it, and so the serial answer.
func vector(rank, from, to int) []int {
	v := make([]int, to-from)
	for i := range v {
		v[i] = (rank+1)*(rank+7)*1_000_003 ^ (from+i)*7919
	}
	return v
}

func serial(size, from, to int, combine func(a, b int) int) []int {
	result := vector(0, from, to)
	for rank := 1; rank < size; rank++ {
		for i, x := range vector(rank, from, to) {
			result[i] = combine(result[i], x)
		}
	}
	return result
}

func add(a, b int) int { return a + b }

// randomStarts returns uneven blocks of up to most elements, a third of them empty.
func randomStarts(random *rand.Rand, size, most int) []int {
	starts := make([]int, size+1)
	for i := range size {
		starts[i+1] = starts[i] + min(random.IntN(3), 1)*random.IntN(most+1)
	}
	return starts
}

// checkCollectives compares every collective with its serial answer. All ranks give the same generator.
func checkCollectives(t *testing.T, c *comm.Comm, random *rand.Rand, count int) {
	t.Helper()
	rank, size, root := c.Rank(), c.Size(), random.IntN(c.Size())
	check := func(name string, holder bool, got, want []int) {
		if holder && !slices.Equal(got, want) {
			t.Errorf("%s of %d elements on %d ranks, root %d: rank %d has a wrong result", name, count, size, root, rank)
		}
	}

	mine, got := vector(rank, 0, count), vector(rank, 0, count)
	comm.Bcast(c, got, root)
	check("Bcast", true, got, vector(root, 0, count))
	comm.Reduce(c, mine, got, comm.Sum, root)
	check("Reduce", rank == root, got, serial(size, 0, count, add))
	comm.Allreduce(c, mine, got, comm.Max)
	check("Allreduce", true, got, serial(size, 0, count, func(a, b int) int { return max(a, b) }))
	check("the input of a reduction", true, mine, vector(rank, 0, count))
	comm.Allreduce(c, mine, mine, comm.Sum)
	check("Allreduce in place", true, mine, serial(size, 0, count, add))
	mine = vector(rank, 0, count)
	comm.Reduce(c, mine, mine, comm.Min, root)
	check("Reduce in place", rank == root, mine, serial(size, 0, count, func(a, b int) int { return min(a, b) }))

	whole, part := vector(root, 0, size*count), make([]int, count)
	comm.Scatter(c, whole, part, root)
	check("Scatter", true, part, whole[rank*count:][:count])
	got = make([]int, len(whole))
	comm.Gather(c, part, got, root)
	check("Gather", rank == root, got, whole)
	clear(got)
	comm.Allgather(c, part, got)
	check("Allgather", true, got, whole)
	comm.ReduceScatterBlock(c, vector(rank, 0, size*count), part, comm.Sum)
	check("ReduceScatterBlock", true, part, serial(size, rank*count, (rank+1)*count, add))
	comm.Alltoall(c, vector(rank, 0, size*count), got)
	for from := range size {
		check("Alltoall", true, got[from*count:][:count], vector(from, rank*count, (rank+1)*count))
	}

	starts := randomStarts(random, size, count)
	from, to := starts[rank], starts[rank+1]
	whole, part, got = vector(root, 0, starts[size]), make([]int, to-from), make([]int, starts[size])
	comm.Scatterv(c, whole, starts, part, root)
	check("Scatterv", true, part, whole[from:to])
	comm.Gatherv(c, part, got, starts, root)
	check("Gatherv", rank == root, got, whole)
	clear(got)
	copy(got[from:to], part)
	comm.Allgatherv(c, got[from:to], got, starts)
	check("Allgatherv in place", true, got, whole)
	comm.ReduceScatter(c, vector(rank, 0, starts[size]), starts, part, comm.Sum)
	check("ReduceScatter", true, part, serial(size, from, to, add))

	var want []int
	inStarts := []int{0}
	for sender := range size {
		theirs := randomStarts(random, size, count)
		if sender == rank {
			starts = theirs
		}
		want = append(want, vector(sender, theirs[rank], theirs[rank+1])...)
		inStarts = append(inStarts, len(want))
	}
	got = make([]int, len(want))
	comm.Alltoallv(c, vector(rank, 0, starts[size]), starts, got, inStarts)
	check("Alltoallv", true, got, want)
}

func TestEveryAlgorithmGivesTheSerialAnswer(t *testing.T) {
	most := 0
	for op := range coll.Operations {
		most = max(most, len(op.Algorithms()))
	}
	for _, size := range commtest.Effort([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17}, []int{1, 2, 3, 6, 8}) {
		t.Run(fmt.Sprint(size, "ranks"), func(t *testing.T) {
			setup := commtest.Fastest()
			setup.Options = p2p.Options{NoEager: true} // no algorithm may count on buffering
			setup.Run(t, size, func(c *comm.Comm) {
				random := rand.New(rand.NewPCG(uint64(size), 0))
				for choice := range most {
					for op := range coll.Operations {
						if err := c.Selector().Force(op, op.Algorithms()[choice%len(op.Algorithms())]); err != nil {
							t.Error(err)
						}
					}
					for _, count := range commtest.Effort([]int{0, 1, size - 1, size + 1, random.IntN(900)}, []int{0, size + 1, random.IntN(200)}) {
						checkCollectives(t, c, random, count)
					}
				}
			})
		})
	}
}

func TestRingBroadcastsManySegments(t *testing.T) {
	for _, size := range []int{1, 2, 5} {
		setup := commtest.Fastest()
		setup.Options = p2p.Options{NoEager: true}
		setup.Run(t, size, func(c *comm.Comm) {
			for _, count := range []int{4096, 4097, 30_001} {
				got, root := vector(c.Rank(), 0, count), count%size
				if comm.Bcast(c.Using(coll.Bcast, "ring"), got, root); !slices.Equal(got, vector(root, 0, count)) {
					t.Errorf("%d elements on %d ranks: rank %d has a wrong result", count, size, c.Rank())
				}
			}
		})
	}
}

func TestBarrierHoldsEveryRank(t *testing.T) {
	for size, hosts := range map[int][]int{2: nil, 3: nil, 8: nil, 13: nil, 9: {0, 1, 1, 2}} {
		setup := commtest.Fastest()
		if hosts != nil {
			setup = commtest.Setup{Transport: "nats", Hosts: hosts}
		}
		var arrived atomic.Int64
		setup.Run(t, size, func(c *comm.Comm) {
			for round := 1; round <= 50; round++ {
				arrived.Add(1)
				if c.Barrier(); arrived.Load() < int64(round*size) {
					t.Errorf("rank %d of %d left barrier %d early", c.Rank(), size, round)
				}
			}
		})
	}
}

// A residual is judged by its maximum over ranks, which must not hide a NaN.
func TestMaxKeepsNaN(t *testing.T) {
	commtest.Run(t, 3, func(c *comm.Comm) {
		if got := comm.AllreduceOne(c, []float64{1, math.NaN(), 2}[c.Rank()], comm.Max); !math.IsNaN(got) {
			t.Errorf("rank %d got %v", c.Rank(), got)
		}
	})
}

func TestFloatingSumsOfEveryLength(t *testing.T) {
	commtest.Run(t, 3, func(c *comm.Comm) {
		for _, count := range []int{0, 1, 31, 32, 33, 200_003} {
			checkSum[float32](t, c, count)
			checkSum[float64](t, c, count)
		}
	})
}

func checkSum[T comm.Number](t *testing.T, c *comm.Comm, count int) {
	t.Helper()
	mine, sum := make([]T, count), make([]T, count)
	for i := range mine {
		mine[i] = T(i + c.Rank())
	}
	comm.Allreduce(c, mine, sum, comm.Sum)
	comm.ReduceLocal(c, mine, sum, comm.Sum)
	for i, got := range sum {
		if want := T(4*i + 3 + c.Rank()); got != want {
			t.Errorf("element %d of %d is %v, want %v", i, count, got, want)
			return
		}
	}
}
