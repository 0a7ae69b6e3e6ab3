package imb

import "github.com/flopdeck/flopdeck/shared"

var shortForm = shared.Caveat{
	Label: "short form",
	About: "To keep the preset's time, the Intel MPI Benchmarks may have run fewer sizes and repetitions than they do by default.",
}

// leastLog is where a preset stops lowering the largest size.
const leastLog = 6

func (d *draft) isGiven(option string) bool { return d.request.Options[option] != "" }

// lowerSizes halves the largest size until a condition holds, unless the user chose the sizes.
func (d *draft) lowerSizes(enough func() bool) {
	for !d.isGiven("msglog") && d.listed == nil && d.maxLog > leastLog && !enough() {
		d.maxLog--
	}
}

func (d *draft) shrinkToMemory() {
	d.lowerSizes(func() bool { return d.request.Roomy().Fits(d.outline()) })
}

// shorten brings the plan within so many seconds, as far as the user's own options allow. It does so
// through the time cut, which holds however wrong the estimates are.
func (d *draft) shorten(budget float64) {
	d.caveats = []shared.Caveat{shortForm}
	// Half of the time may go on what even the shortest form of each row costs.
	seconds, probe := d.seconds, d.probe
	d.seconds, d.probe = 0, 0
	d.lowerSizes(func() bool { return d.outline().Seconds() <= budget/2 })
	d.seconds, d.probe = seconds, probe
	if d.isGiven("time") || d.isGiven("iter") {
		return
	}
	rows := 1
	for _, s := range d.sweeps {
		for range s.rows {
			rows += len(d.transports)
		}
	}
	// The probe and the warm-up add a third to the time cut.
	d.seconds = min(seconds, budget/2/float64(rows)*3/4)
	d.probe = min(probe, d.seconds/5)
}
