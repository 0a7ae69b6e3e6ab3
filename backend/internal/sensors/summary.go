package sensors

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// mostCurves is the number of machines beyond which only their minimum, median and maximum are kept.
const mostCurves = 12

// Sensors returns the record as a result holds it.
func (r *Record) Sensors() *shared.Sensors {
	s := &shared.Sensors{Machines: len(r.hosts), Missing: r.missing()}
	var read []*host
	steps := 0
	for i := range r.hosts {
		h := &r.hosts[i]
		if h.steps == nil || h.inventory == nil {
			continue
		}
		read, steps = append(read, h), max(steps, len(h.steps))
		s.Hosts = append(s.Hosts, shared.SensedHost{
			Name: h.name, GHz: h.whole.value(shared.Clock), Celsius: h.whole.value(shared.Temperature), Watts: h.whole.value(shared.Power),
			Joules: rounded(h.whole.joules, 6), Covers: h.inventory.Covers, Throttles: h.whole.throttles.list(),
		})
	}
	if read == nil {
		return s
	}
	s.Step, s.Throttled = r.step, r.throttled(read, steps)
	for _, q := range []shared.Quantity{shared.Clock, shared.Temperature, shared.Power} {
		s.Curves = append(s.Curves, curves(q, read, steps)...)
	}
	for _, m := range r.marks {
		section := shared.SensedSection{
			Name: m.section, Round: m.round, Period: shared.Period{From: rounded(m.From, 3), To: rounded(m.To, 3)}, Throttles: m.throttles.list(), ThrottledHosts: m.throttled,
		}
		if m.metered == len(r.hosts) {
			section.Watts = rounded(m.watts, 3)
		}
		if m.section != "" {
			s.Sections = append(s.Sections, section)
		}
	}
	return s
}

func rounded(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

// value returns 0 for what was not measured.
func (t tally) value(q shared.Quantity) float64 {
	// An energy counter moves about once a millisecond, so a sliver of a step would give noise.
	const leastSeconds = 0.02
	switch {
	case q == shared.Clock && t.clocked > 0:
		return rounded(t.cycles/t.clocked, 3)
	case q == shared.Power && t.metered > leastSeconds:
		return rounded(t.joules/t.metered, 2)
	case q == shared.Temperature:
		return rounded(t.celsius, 1)
	}
	return 0
}

func curves(q shared.Quantity, hosts []*host, steps int) (all []shared.Curve) {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *host) bool { return h.whole.value(q) == 0 })
	if len(hosts) > mostCurves {
		return statistics(q, hosts, steps)
	}
	for _, h := range hosts {
		values := make([]shared.Value, len(h.steps))
		for i, t := range h.steps {
			if x := t.value(q); x > 0 {
				values[i] = shared.Real(x)
			}
		}
		all = append(all, shared.Curve{Quantity: q, Host: h.name, Values: values})
	}
	return all
}

func statistics(q shared.Quantity, hosts []*host, steps int) (all []shared.Curve) {
	for _, name := range []string{"maximum", "median", "minimum"} {
		all = append(all, shared.Curve{Quantity: q, Statistic: name, Values: make([]shared.Value, steps)})
	}
	var values []float64
	for i := range steps {
		values = values[:0]
		for _, h := range hosts {
			if i < len(h.steps) && h.steps[i].value(q) > 0 {
				values = append(values, h.steps[i].value(q))
			}
		}
		if slices.Sort(values); len(values) > 0 {
			for n, x := range []float64{values[len(values)-1], values[len(values)/2], values[0]} {
				all[n].Values[i] = shared.Real(x)
			}
		}
	}
	return all
}

func (r *Record) throttled(hosts []*host, steps int) (periods []shared.Period) {
	before := false
	for i := range steps {
		now := slices.ContainsFunc(hosts, func(h *host) bool { return i < len(h.steps) && h.steps[i].throttles != 0 })
		if now && !before {
			periods = append(periods, shared.Period{From: float64(i) * r.step})
		}
		if before = now; now {
			periods[len(periods)-1].To = float64(i+1) * r.step
		}
	}
	return periods
}

// missing groups the machines by what they lack and why.
func (r *Record) missing() (all []shared.MissingSensor) {
	for _, q := range quantities {
		for i := range r.hosts {
			why := r.hosts[i].lack(q)
			if why == "" {
				continue
			}
			n := slices.IndexFunc(all, func(m shared.MissingSensor) bool { return m.Quantity == q && m.Why == why })
			if n < 0 {
				n, all = len(all), append(all, shared.MissingSensor{Quantity: q, Why: why, Host: r.hosts[i].name})
			}
			all[n].Machines++
		}
	}
	return all
}

// lack says why a host does not give a quantity, or returns "".
func (h *host) lack(q shared.Quantity) string {
	switch {
	case h.inventory == nil:
		return "no answer from the host"
	case h.inventory.Missing[q] != "" || h.last == nil:
		return h.inventory.Missing[q]
	case q == shared.Power && !h.last.Metered:
		return "its meter failed during the run"
	case q != shared.Throttling && h.last.Seconds > leastMetered && h.whole.value(q) == 0:
		return "its sensor reads 0"
	}
	return ""
}
