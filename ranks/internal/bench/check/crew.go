package check

import (
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
)

// idle stands in an order for a host that has nothing to do. An order in which all are idle dismisses them.
const idle = -1

// flatSize is the length of a reading in a message: its rates, and then 1 for each that is wrong.
const flatSize = 2 * len(rates{})

// crew is the first rank of every host. Rank 0 gives them orders, which name a partner for each host.
// A rank without work waits for a message, and so sleeps.
type crew struct {
	*comm.Comm
	// work tests the link to a partner, or the host itself.
	work func(partner int) reading
}

// newCrew returns the crew on its members, and nil on the other ranks. All ranks must call it.
func newCrew(e *bench.Env, hosts []int) *crew {
	host, colour := hosts[e.World.Rank()], -1
	if slices.Index(hosts, host) == e.World.Rank() {
		colour = 0
	}
	if members := e.World.Split(colour, host); members != nil {
		return &crew{Comm: members}
	}
	return nil
}

// serve has rank 0 lead, and the others obey until it is done.
func (c *crew) serve(lead func()) {
	order := slices.Repeat([]int{idle}, c.Size())
	if c.Rank() == 0 {
		lead()
		c.obey(order)
		return
	}
	for dismissed := false; !dismissed; {
		dismissed = c.obey(order) == nil
	}
}

// obey carries out rank 0's order, and gives it the readings of all hosts. It returns nil for a dismissal.
func (c *crew) obey(order []int) []float64 {
	if comm.Bcast(c.Comm, order, 0); slices.Max(order) == idle {
		return nil
	}
	mine, all := make([]float64, flatSize), make([]float64, flatSize*c.Size())
	if partner := order[c.Rank()]; partner != idle {
		r := c.work(partner)
		for i, rate := range r.rates {
			if mine[i] = rate; r.wrong[i] {
				mine[len(r.rates)+i] = 1
			}
		}
	}
	comm.Gather(c.Comm, mine, all, 0)
	return all
}

// measure tests disjoint pairs at once. Each end of a link knows some of its rates, and has 0 for the others.
func (c *crew) measure(pairs []pair) []reading {
	order := slices.Repeat([]int{idle}, c.Size())
	for _, p := range pairs {
		order[p[0]], order[p[1]] = p[1], p[0]
	}
	all, readings := c.obey(order), make([]reading, len(pairs))
	for n, p := range pairs {
		r, a, b := &readings[n], all[flatSize*p[0]:], all[flatSize*p[1]:]
		for i := range r.rates {
			r.rates[i], r.wrong[i] = max(a[i], b[i]), a[len(r.rates)+i]+b[len(r.rates)+i] > 0
		}
	}
	return readings
}
