package imb

import (
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
)

// footprint returns the most bytes that one rank holds, and that all do.
func (s sweep) footprint() (one, all float64) {
	for processes, size := range s.rows {
		held := func(first bool) float64 {
			out, in := s.buffers(processes, size, first)
			bytes := out.bytes() + in.bytes()
			// Left to choose, only sums use scratch memory for long messages.
			if sent, received := s.lengths(processes, size); s.kind == collective && (s.sums || s.forced[s.op] != "") {
				bytes += 2 * max(sent, received)
			}
			return float64(bytes)
		}
		one = max(one, held(true))
		all = max(all, float64(s.groups(processes))*(held(true)+float64(processes-1)*held(false)))
	}
	return one, all
}

// expected returns the seconds that all tables take over one transport.
func (s sweep) expected(m bench.Machine) (seconds float64) {
	for processes, size := range s.rows {
		seconds += s.rowSeconds(m, processes, size)
	}
	return seconds
}

// rowSeconds follows the runs of [trial.measure].
func (s sweep) rowSeconds(m bench.Machine, processes, size int) float64 {
	active := processes * s.groups(processes)
	// The rates were measured while all ranks took turns on the cores.
	relief := float64(max(active, m.Cores)) / float64(max(m.Ranks, m.Cores))
	out, in := s.lengths(processes, size)
	rounds := float64(bits.Len(uint(processes - 1)))
	work := bench.Work{Messages: 1, Sent: float64(max(out, in))}
	switch s.kind {
	case pair, ring, band:
		messages := max(s.factor/2, 1) * float64(s.messages())
		if s.halved {
			messages = 2
		}
		work = bench.Work{Messages: messages, Sent: messages * float64(size)}
	case barrier, local:
		work.Messages = rounds
	case collective:
		work.Messages = 2 * rounds
		if s.sums {
			work.Sent *= 2
		}
	}
	each := max(1e-8, relief*m.Seconds(work, active))

	n := s.repetitions(processes, size)
	untimed := n
	if s.cutsByTime() {
		untimed, n = 1+cut(n, s.probe, each), cut(n, s.seconds, each)
	}
	const bookkeeping = 14 // barriers and short collectives for each row
	buffers := float64(out + in)
	setUp := m.Seconds(bench.Work{Fresh: buffers, Cycles: buffers, Messages: relief * bookkeeping * rounds}, active)
	return setUp + each*float64(1+untimed+n/10+n)
}
