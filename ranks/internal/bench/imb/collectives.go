package imb

import "github.com/flopdeck/flopdeck/ranks/internal/comm"

func (t *trial) root(i int) int {
	if t.rootShift {
		return i % t.size
	}
	return 0
}

func meet(t *trial, _ int) { t.group.Barrier() }

func bcast(t *trial, i int) {
	if root := t.root(i); root == t.rank {
		comm.Bcast(t.group, t.out.at(i), root)
	} else {
		comm.Bcast(t.group, t.in.at(i), root)
	}
}

func allgather(t *trial, i int)  { comm.Allgather(t.group, t.out.at(i), t.in.at(i)) }
func allgatherv(t *trial, i int) { comm.Allgatherv(t.group, t.out.at(i), t.in.at(i), t.starts) }
func gather(t *trial, i int)     { comm.Gather(t.group, t.out.at(i), t.in.at(i), t.root(i)) }
func gatherv(t *trial, i int)    { comm.Gatherv(t.group, t.out.at(i), t.in.at(i), t.starts, t.root(i)) }
func scatter(t *trial, i int)    { comm.Scatter(t.group, t.out.at(i), t.in.at(i), t.root(i)) }
func scatterv(t *trial, i int)   { comm.Scatterv(t.group, t.out.at(i), t.starts, t.in.at(i), t.root(i)) }
func alltoall(t *trial, i int)   { comm.Alltoall(t.group, t.out.at(i), t.in.at(i)) }
func alltoallv(t *trial, i int)  { comm.Alltoallv(t.group, t.out.at(i), t.starts, t.in.at(i), t.starts) }

func allreduce(t *trial, i int)   { t.numbers.allreduce(t.group, t.out.at(i), t.in.at(i)) }
func reduce(t *trial, i int)      { t.numbers.reduce(t.group, t.out.at(i), t.in.at(i), t.root(i)) }
func reduceLocal(t *trial, i int) { t.numbers.reduceLocal(t.group, t.out.at(i), t.in.at(i)) }
func reduceScatter(t *trial, i int) {
	t.numbers.reduceScatter(t.group, t.out.at(i), t.starts, t.in.at(i))
}
func reduceScatterBlock(t *trial, i int) {
	t.numbers.reduceScatterBlock(t.group, t.out.at(i), t.in.at(i))
}

func onRoot(verify func(*trial, int)) func(*trial, int) {
	return func(t *trial, i int) {
		if t.rank == t.root(i) {
			verify(t, i)
		}
	}
}

func fromRoot(t *trial, i int) {
	if t.rank != t.root(i) {
		t.expect(t.in.at(i), t.root(i), 0)
	}
}

func blockOfRoot(t *trial, i int) { t.expect(t.in.at(i), t.root(i), t.rank) }
func fromAll(t *trial, i int)     { t.expectOfEach(t.in.at(i), 0) }
func blockOfAll(t *trial, i int)  { t.expectOfEach(t.in.at(i), t.rank) }

func (t *trial) expectOfEach(got []byte, block int) {
	for source := range t.size {
		t.expect(got[source*t.bytes:][:t.bytes], source, block)
	}
}

func wholeSum(t *trial, i int)   { t.expectSumOfAll(t.in.at(i), 0) }
func blockOfSum(t *trial, i int) { t.expectSumOfAll(t.in.at(i), t.rank) }

func (t *trial) expectSumOfAll(got []byte, block int) {
	t.require(t.numbers.isSum(got, block*t.bytes, t.size, t.size*t.first+t.size*(t.size-1)/2))
}

// localSum adds the vector once more, since a sum onto zeros would pass if it were a copy.
func localSum(t *trial, i int) {
	reduceLocal(t, i)
	t.require(t.numbers.isSum(t.in.at(i), 0, 2, 2*(t.first+t.rank)))
}
