// Package imb is IMB-MPI1 of the Intel MPI Benchmarks: the time of messages and collectives,
// by size and by process count.
package imb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

// Suite is all of IMB-MPI1, with its flags.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "imb", Title: "Intel MPI Benchmarks", Options: options, Compares: true, HasDefaults: true,
		About: "The time and throughput of messages and collectives, by size and process count, as IMB-MPI1 measures them.",
	},
	Plan: planAsked,
}

// Short is the part of [Suite] that a run of all suites has.
var Short = bench.Suite{Suite: Suite.Suite, Plan: planShort}

// The shares of a preset's budget that the two suites plan for.
const askedShare, shortShare = 0.75, 0.09

func planAsked(r bench.Request) (bench.Plan, error) {
	d, err := newDraft(r)
	if err != nil {
		return bench.Plan{}, err
	}
	if r.Preset != "" {
		d.shrinkToMemory()
	}
	if r.Preset == shared.Quick {
		d.shorten(askedShare * r.Budget())
	}
	return d.finish(r.Preset != "")
}

func planShort(r bench.Request) (bench.Plan, error) {
	r.Options = map[string]string{"benchmarks": "PingPong,Exchange,Allreduce"}
	if r.Machine.Ranks == 1 {
		r.Options["exclude"] = "PingPong"
	}
	d, err := newDraft(r)
	if err != nil {
		return bench.Plan{}, err
	}
	if r.Preset == "" || r.Preset == shared.Quick {
		d.npmin = d.ranks
	}
	d.shrinkToMemory()
	d.shorten(shortShare * r.Budget())
	return d.finish(true)
}

// draft is a plan whose settings may still change.
type draft struct {
	*settings
	request bench.Request
	sweeps  []sweep
	notes   []string
	caveats []shared.Caveat
}

func newDraft(r bench.Request) (*draft, error) {
	s, err := parse(r)
	if err != nil {
		return nil, err
	}
	chosen, notes := choose(r.Options)
	d := &draft{settings: s, request: r, notes: notes}
	for _, b := range chosen {
		d.sweeps = append(d.sweeps, sweep{b, s})
	}
	return d, nil
}

// outline returns the steps with their memory and their time alone.
func (d *draft) outline() (plan bench.Plan) {
	for _, s := range d.sweeps {
		var step bench.Step
		step.Bytes, step.AllBytes = s.footprint()
		for i := range d.transports {
			step.Section.Expected += s.expected(d.request.Machine.Over(i))
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan
}

func (d *draft) finish(byPreset bool) (bench.Plan, error) {
	plan := d.outline()
	if !d.request.Fits(plan) {
		what := "imb with messages of " + shared.Bytes(slices.Max(d.lengthsAsked()))
		return bench.Plan{}, d.request.TooLarge(what, plan, d.remedy())
	}
	plan.ByPreset, plan.Notes = byPreset, d.notes
	if d.listed != nil && slices.Max(d.listed) > 1<<d.maxLog {
		plan.Notes = append(plan.Notes, fmt.Sprintf("Sizes above 2^%d bytes are cut to that, as in IMB; -msglog raises the limit.", d.maxLog))
	}
	leader := d.leader()
	for i, s := range d.sweeps {
		step := &plan.Steps[i]
		step.Section, step.Caveats = s.section(step.Section.Expected, s.benchmark == leader), d.caveats
		step.Run = func(e *bench.Env) { s.runAll(e, step.Section.Expected) }
		plan.Groups, plan.Notes = append(plan.Groups, s.heading()), append(plan.Notes, s.foreseenSkip()...)
	}
	return plan, nil
}

// remedy names the largest sizes that fit, if any do.
func (d *draft) remedy() string {
	for d.maxLog > 0 {
		d.maxLog--
		if d.minLog = min(d.minLog, d.maxLog); d.request.Roomy().Fits(d.outline()) {
			return fmt.Sprintf("-msglog %d:%d fits", d.minLog, d.maxLog)
		}
	}
	return ""
}

// leader returns the benchmark that has the headlines: PingPong, or else the first that can run.
func (d *draft) leader() (leader *benchmark) {
	for _, s := range d.sweeps {
		if s.processCounts() != nil && (leader == nil || s.name == "PingPong") {
			leader = s.benchmark
		}
	}
	return leader
}

// foreseenSkip returns a note if the sweep is known to end early.
func (s sweep) foreseenSkip() []string {
	if s.processCounts() == nil {
		return []string{s.name + " needs two ranks, so it is skipped."}
	}
	for _, processes := range s.processCounts() {
		for _, size := range s.sizes() {
			if why := s.obstacle(processes, size); why != "" {
				why = strings.Join(strings.Fields(why), " ")
				return []string{fmt.Sprintf("%s ends at %d bytes on %s: %s.", s.name, size, shared.Count(processes, "rank"), why)}
			}
		}
	}
	return nil
}
