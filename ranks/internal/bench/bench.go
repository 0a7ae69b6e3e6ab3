// Package bench is the frame that benchmarks are written against.
//
// A [Suite] turns a request into steps. Every rank plans for itself, from the same request and the
// same calibration, and then runs the same steps. What rank 0 fills in becomes the result.
package bench

import (
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/shared"
)

// Eps is the relative precision of float64, as HPL defines it.
const Eps = 0x1p-53

// Threshold is the usual pass mark for a scaled residual.
const Threshold = 16.0

// Suite is something that can be run.
type Suite struct {
	shared.Suite
	// Plan must not depend on anything but the request. Its errors are the user's to mend.
	Plan func(Request) (Plan, error)
}

// Plan is the work that a request comes to.
type Plan struct {
	Steps []Step
	// Groups are in the order in which pages show them.
	Groups []shared.Group
	HPL    *shared.HPLInput
	// Notes say what of the request was skipped or changed, and why.
	Notes []string
	// ByPreset means that the preset chose sizes or time limits, and so belongs in the result.
	ByPreset bool
}

// Step is the work behind one section of the result.
type Step struct {
	// Section has its figures and tables declared, with the values that are known beforehand.
	Section shared.Section
	// Bytes is the most data that one rank holds, and AllBytes the most that all hold at once.
	Bytes, AllBytes float64
	// Computes marks a step whose speed depends on the kernels.
	Computes bool
	// Once marks a step that prepares others, and so is not repeated with them.
	Once bool
	// Uncrowded marks a step in which so few ranks work at once that each has its cores, however many the run has.
	Uncrowded bool
	// Caveats apply to all scores of the section.
	Caveats []shared.Caveat
	// Follows names, by a figure's key, the score whose median repeat the figure is taken from.
	// Figures that it leaves out follow the section's main score.
	Follows map[string]string
	Run     func(*Env)

	repeats int
}

// Seconds returns the expected duration of the plan.
func (p Plan) Seconds() (total float64) {
	for i := range p.Steps {
		total += p.Steps[i].Section.Expected
	}
	return total
}

// Bytes returns the most data that one rank holds in any step, and the most that all do.
func (p Plan) Bytes() (one, all float64) {
	for i := range p.Steps {
		one, all = max(one, p.Steps[i].Bytes), max(all, p.Steps[i].AllBytes)
	}
	return one, all
}

// Verdict returns the verdict of a check.
func Verdict(passed bool) shared.Verdict {
	if passed {
		return shared.Passed
	}
	return shared.Failed
}

// Timed returns the seconds that f takes. They are never 0, even on a coarse clock, since rates divide by them.
func Timed(f func()) float64 {
	start := clock.Now()
	f()
	return max(clock.Since(start).Seconds(), 1e-9)
}

// Everywhere reports whether something holds on all ranks of c, which must all call it.
func Everywhere(c *comm.Comm, holds bool) bool {
	return comm.AllreduceOne(c, asNumber(holds), comm.Min) == 1
}

// AsFirstSays gives all ranks of c the answer of its rank 0.
func AsFirstSays(c *comm.Comm, mine bool) bool {
	answer := []int{asNumber(mine)}
	comm.Bcast(c, answer, 0)
	return answer[0] == 1
}

func asNumber(truth bool) int {
	if truth {
		return 1
	}
	return 0
}
