package beff

import (
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
)

// rings returns the time of one message in the natural ring, and the geometric mean over the random ones.
func (t *tester) rings(m method, random *rand.Rand) (natural, randomised float64) {
	me, size := t.world.Rank(), t.world.Size()
	neighbours := [][2]int{{(me + size - 1) % size, (me + 1) % size}}
	for range m.randomRings {
		order := random.Perm(size)
		place := slices.Index(order, me)
		neighbours = append(neighbours, [2]int{order[(place+size-1)%size], order[(place+1)%size]})
	}
	best := slices.Repeat([]float64{never}, len(neighbours))
	for range m.ringRepeats {
		for i, n := range neighbours {
			best[i] = min(best[i], t.ring(&m, n[0], n[1]))
		}
	}
	return best[0], stat.GeometricMean(best[1:], nil)
}

// ring makes one measurement: each rank's faster way to exchange, and then the slowest rank.
func (t *tester) ring(m *method, left, right int) float64 {
	for ; ; m.ringLoops = longer(m.ringLoops) {
		elapsed := min(t.timeRing(*m, left, right, false), t.timeRing(*m, left, right, true))
		extremes := []float64{elapsed, -elapsed}
		if comm.Allreduce(t.world, extremes, extremes, comm.Max); -extremes[1] >= t.shortest {
			return extremes[0] / float64(2*m.ringLoops)
		}
	}
}

func (t *tester) timeRing(m method, left, right int, nonBlocking bool) float64 {
	c, me := t.world, t.world.Rank()
	toRight, toLeft, fromLeft, fromRight := t.out[0][:m.bytes], t.out[1][:m.bytes], t.in[0][:m.bytes], t.in[1][:m.bytes]
	var start time.Time
	c.Barrier()
	for i := range m.ringLoops + 1 {
		if i == 1 {
			start = clock.Now()
		}
		mark(toRight, i+me)
		mark(toLeft, i-me)
		if nonBlocking {
			requests := [...]comm.Request{
				comm.Irecv(c, fromLeft, left, rightwardTag), comm.Irecv(c, fromRight, right, leftwardTag),
				comm.Isend(c, toRight, right, rightwardTag), comm.Isend(c, toLeft, left, leftwardTag),
			}
			c.Waitall(requests[:])
		} else {
			comm.Sendrecv(c, toRight, right, fromLeft, left, rightwardTag)
			comm.Sendrecv(c, toLeft, left, fromRight, right, leftwardTag)
		}
		t.expect(fromLeft, i+left)
		t.expect(fromRight, i-right)
	}
	return clock.Since(start).Seconds()
}
