package ipm

import (
	"cmp"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

// rough is a number, and how far from it the truth can lie after printing. An absent one is NaN, and contradicts nothing.
type rough struct{ value, slack float64 }

// printed allows for two decimals, and for five digits.
func printed(v shared.Value) rough { return rough{v.Float(), 0.00501 + 5e-5*math.Abs(v.Float())} }

func (r rough) times(n float64) rough { return rough{r.value * n, r.slack * n} }

func (r rough) plus(s rough) rough { return rough{r.value + s.value, r.slack + s.slack} }

func (r rough) exceeds(s rough) bool { return r.value-s.value > r.slack+s.slack }

func (r rough) differs(s rough) bool { return r.exceeds(s) || s.exceeds(r) }

func (r rough) percentOf(whole rough) rough {
	if whole.value <= whole.slack {
		return rough{math.NaN(), 0}
	}
	share := 100 * r.value / whole.value
	return rough{share, (100*r.slack + math.Abs(share)*whole.slack) / (whole.value - whole.slack)}
}

func ofMPI(c ipmsums.Call) shared.Value  { return c.OfMPI }
func ofWall(c ipmsums.Call) shared.Value { return c.OfWall }

// implied returns the time that a column of percentages is relative to. It asks three long rows, as one may be damaged.
func implied(rows []ipmsums.Call, column func(ipmsums.Call) shared.Value) rough {
	var wholes []rough
	for _, c := range slices.SortedFunc(slices.Values(rows), func(a, b ipmsums.Call) int { return cmp.Compare(b.Time.Float(), a.Time.Float()) }) {
		if whole := printed(c.Time).percentOf(printed(column(c))); whole.value > 0 && len(wholes) < 3 {
			wholes = append(wholes, whole)
		}
	}
	switch {
	case len(wholes) == 0:
		return rough{math.NaN(), 0}
	case len(wholes) == 3 && wholes[0].differs(wholes[1]) && !wholes[1].differs(wholes[2]):
		return wholes[1]
	}
	return wholes[0]
}

// checker recomputes what a banner or a page says twice.
type checker struct {
	source.Faults
	*ipmsums.Sums
	ranks float64
}

func check(run *source.Run, sums *ipmsums.Sums) {
	c := checker{Sums: sums, ranks: cmp.Or(sums.Reported, sums.Ranks).Float()}
	c.head()
	if !run.Started.IsZero() && !run.Ended.IsZero() && run.Ended.Before(run.Started) {
		c.Addf("The job stops before it starts.")
	}
	c.scope(&sums.Job, "the job")
	for _, region := range sums.Regions {
		c.scope(region, "region "+region.Label)
	}
	c.Note(run, "place")
}

// fitsNone reports whether a percentage is that of a part in none of the wholes that are known, if any is.
func fitsNone(percent shared.Value, part rough, wholes ...rough) bool {
	wholes = slices.DeleteFunc(wholes, func(w rough) bool { return math.IsNaN(w.value) })
	return len(wholes) > 0 && !slices.ContainsFunc(wholes, func(w rough) bool { return !printed(percent).differs(part.percentOf(w)) })
}

func (c *checker) head() {
	wall, memory := c.Job.Spread(ipmsums.Wall), c.Job.Spread(ipmsums.Memory)
	if printed(c.Wallclock).differs(printed(wall.Max)) {
		c.Addf("The wallclock is given as %s s, but that of the slowest rank as %s s.", c.Wallclock, wall.Max)
	}
	if printed(c.Memory).differs(printed(memory.Total)) {
		c.Addf("The memory is given as %s GB, but its total as %s GB.", c.Memory, memory.Total)
	}
	switch mpi := printed(c.MPI); {
	case c.Comm.Float() > 100.005 || c.Comm.Float() < 0:
		c.Addf("%%comm is %s, which no share of the time can be.", c.Comm)
	// ipm_parse divides by the time of the slowest rank.
	case wall.Total.IsNumber() && fitsNone(c.Comm, mpi, printed(wall.Total), printed(wall.Max).times(c.ranks)):
		c.Addf("%%comm is given as %s, but the MPI time is %.2f %% of the wall time.", c.Comm, mpi.percentOf(printed(wall.Total)).value)
	}
}

func (c *checker) scope(s *ipmsums.Scope, name string) {
	ranks := c.ranks
	if s.Ranks.IsNumber() {
		ranks = s.Ranks.Float()
	}
	for _, r := range s.Spreads {
		mean := printed(r.Mean)
		if r.Name == ipmsums.Count || r.Name == ipmsums.Exits { // printed without a fraction
			mean.slack++
		}
		switch {
		case r.Min.Float() < 0 && (r.Name == ipmsums.Wall || r.Name == ipmsums.MPI):
			c.Addf("In %s, %s has a negative time, %s s.", name, r.Name, r.Min)
		case printed(r.Min).exceeds(mean) || mean.exceeds(printed(r.Max)):
			c.Addf("In %s, the average of %s, %s, is not between its minimum %s and its maximum %s.", name, r.Name, r.Mean, r.Min, r.Max)
		case slices.Contains(spreadNames, r.Name) && r.Name != ipmsums.GFlops && mean.times(ranks).differs(printed(r.Total)):
			c.Addf("In %s, the total of %s is %s, but its average on %.0f ranks makes %.2f.", name, r.Name, r.Total, ranks, mean.value*ranks)
		}
	}
	if len(s.Events) > 0 { // the calls are then sums of these, which need not be all
		c.events(s)
	} else if len(s.Calls) > 0 {
		c.calls(s, name, ranks)
	}
}

func (c *checker) calls(s *ipmsums.Scope, name string, ranks float64) {
	wall, mpi, count := s.Spread(ipmsums.Wall), s.Spread(ipmsums.MPI).Total, s.Spread(ipmsums.Count).Total
	jobWall := printed(c.Job.Spread(ipmsums.Wall).Total)
	var sum rough
	for _, call := range s.Calls {
		seconds := printed(call.Time)
		if fitsNone(call.OfWall, seconds, printed(wall.Total), printed(wall.Max).times(ranks), jobWall) {
			c.Addf("In %s, %s is given %s %% of the wall time, but its time is %.2f %%.", name, call.Name, call.OfWall, seconds.percentOf(printed(wall.Total)).value)
		}
		if !ipmsums.IsMPI(call.Name) {
			continue
		}
		if sum = sum.plus(seconds); fitsNone(call.OfMPI, seconds, printed(mpi)) {
			c.Addf("In %s, %s is given %s %% of the MPI time, but its time is %.2f %%.", name, call.Name, call.OfMPI, seconds.percentOf(printed(mpi)).value)
		}
	}
	// IPM 0.9, which has the column %mpi, may leave out the calls with the least time.
	if sum.exceeds(printed(mpi)) || s.Calls[0].OfMPI.IsZero() && printed(mpi).exceeds(sum) {
		c.Addf("In %s, the calls add up to %.2f s, but the MPI time is %s s.", name, sum.value, mpi)
	}
	if listed := countOf(s.Calls); count.IsNumber() && listed != count.Float() {
		c.Addf("In %s, the counts add up to %.0f calls, but their total is %.0f.", name, listed, count.Float())
	}
}

func (c *checker) events(s *ipmsums.Scope) {
	mpi, wall := implied(s.Events, ofMPI), implied(s.Events, ofWall)
	if c.MPI.IsNumber() && s == &c.Job {
		mpi = printed(c.MPI)
	}
	var listed rough
	for _, e := range s.Events {
		seconds := printed(e.Time)
		if fitsNone(e.OfMPI, seconds, mpi) {
			c.Addf("%s of %s bytes is given %s %% of the MPI time, but its time is %.2f %%.", e.Name, e.Size, e.OfMPI, seconds.percentOf(mpi).value)
		}
		if fitsNone(e.OfWall, seconds, wall) {
			c.Addf("%s of %s bytes is given %s %% of the wall time, but by the other rows its time is %.2f %%.", e.Name, e.Size, e.OfWall, seconds.percentOf(wall).value)
		}
		const fourDigits = 1.001
		if n := e.Count.Float(); e.Min.Float()*n > fourDigits*(seconds.value+seconds.slack) || seconds.value-seconds.slack > fourDigits*e.Max.Float()*n {
			c.Addf("%s of %s bytes takes %.4g s a call, which is not between its minimum %s s and its maximum %s s.", e.Name, e.Size, seconds.value/n, e.Min, e.Max)
		}
		listed = listed.plus(printed(e.OfMPI))
	}
	if listed.exceeds(rough{value: 100}) {
		c.Addf("The rows add up to %.2f %% of the MPI time.", listed.value)
	}
}
