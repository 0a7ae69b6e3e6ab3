package beff

import (
	"math"
	"math/big"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
)

const (
	pingTag = iota
	doneTag
	turnTag
	rightwardTag
	leftwardTag
)

// pairResult holds the smallest, the mean and the largest value over the pairs, and how they were sampled.
type pairResult struct {
	micros, gigabytes                  [3]float64
	probe, estimate                    float64 // seconds of one message, and of one pair
	affordable, clients, stride, pairs int
}

// stride returns the spacing of the ranks that are sampled when so many can be afforded on each side.
func stride(ranks, clients int) int {
	s := max(1, int(float64(ranks)/float64(max(5, clients))+0.9))
	if s == 2 {
		return 3
	}
	// A prime does not fall in step with the ranks of a node.
	for s > 3 && s <= ranks/3 && !big.NewInt(int64(s)).ProbablyPrime(0) {
		s++
	}
	return s
}

func (t *tester) pingPongs(m method) (r pairResult) {
	size := t.world.Size()
	probe := t.samplePairs(m, [][2]int{{0, size - 1}})
	r.probe = comm.AllreduceOne(t.world, append(probe, 0)[0], comm.Max)
	r.estimate = r.probe * m.messagesPerPair()
	r.affordable = int(m.budget / r.estimate)
	r.clients = max(5, int(math.Sqrt(float64(r.affordable))))
	r.stride = stride(size, r.clients)

	var pairs [][2]int
	for client := 0; client < size; client += r.stride {
		for server := size - 1; server >= 0; server -= r.stride {
			if client != server {
				pairs = append(pairs, [2]int{client, server})
			}
		}
	}
	r.pairs = len(pairs)
	shortest, longest, sum, sumOfRates := never, 0.0, 0.0, 0.0
	for _, seconds := range t.samplePairs(m, pairs) {
		shortest, longest, sum, sumOfRates = min(shortest, seconds), max(longest, seconds), sum+seconds, sumOfRates+1/seconds
	}
	shortest, longest = comm.AllreduceOne(t.world, shortest, comm.Min), comm.AllreduceOne(t.world, longest, comm.Max)
	mean := func(sum float64) float64 { return comm.AllreduceOne(t.world, sum, comm.Sum) / float64(len(pairs)) }
	r.micros = [3]float64{1e6 * shortest, 1e6 * mean(sum), 1e6 * longest}
	r.gigabytes = [3]float64{float64(m.bytes) / longest / 1e9, float64(m.bytes) * mean(sumOfRates) / 1e9, float64(m.bytes) / shortest / 1e9}
	return r
}

// samplePairs measures one pair at a time, and returns the times of those in which this rank is the client.
// Each client hands the turn to the next, so the ranks that wait send nothing. The measurements of
// a pair lie a whole pass apart, so that one disturbance does not spoil them all.
func (t *tester) samplePairs(m method, pairs [][2]int) (times []float64) {
	me := t.world.Rank()
	for pass := range m.pingRepeats {
		t.world.Barrier()
		mine := 0
		for i, pair := range pairs {
			if client, server := pair[0], pair[1]; me == server {
				t.echo(m, client)
			} else if me == client {
				if i > 0 && pairs[i-1][0] != me {
					comm.Recv[byte](t.world, nil, pairs[i-1][0], turnTag)
				}
				if pass == 0 {
					times = append(times, never)
				}
				times[mine] = min(times[mine], t.ping(&m, server))
				if mine++; i+1 < len(pairs) && pairs[i+1][0] != me {
					comm.Send[byte](t.world, nil, pairs[i+1][0], turnTag)
				}
			}
		}
	}
	return times
}

// ping returns the time of one message. It lengthens the method's loop if the clock needs that.
func (t *tester) ping(m *method, server int) float64 {
	out, in := t.out[0][:m.bytes], t.in[0][:m.bytes]
	defer comm.Send[byte](t.world, nil, server, doneTag)
	for ; ; m.pingLoops = longer(m.pingLoops) {
		var start time.Time
		for i := range m.pingLoops + 1 {
			if i == 1 {
				start = clock.Now()
			}
			mark(out, i+server)
			comm.Send(t.world, out, server, pingTag)
			comm.Recv(t.world, in, server, pingTag)
			t.expect(in, i+server+1)
		}
		if elapsed := clock.Since(start).Seconds(); elapsed >= t.shortest {
			return elapsed / float64(2*m.pingLoops)
		}
	}
}

// echo answers each ping with its stamp plus one, so that the client's check covers both directions.
func (t *tester) echo(m method, client int) {
	out, in := t.out[0][:m.bytes], t.in[0][:m.bytes]
	for comm.Recv(t.world, in, client, comm.Any).Tag == pingTag {
		out[0], out[len(out)-1] = in[0]+1, in[len(in)-1]+1
		comm.Send(t.world, out, client, pingTag)
	}
}
