// Package sweep turns a spec with a sweep into the specs of its points, and their results into the sweep's own.
// It runs nothing.
package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Sweep is a series of runs that differ in one setting.
type Sweep struct {
	// Spec is what was asked for, with the setting under its own name.
	Spec   shared.Spec
	Points []Point

	setting shared.Option
	// options are those of the suite that take the values. There are none for a setting of every run.
	options []string
	// scores are the figures that each point shows. The first is the one that scaling is judged by.
	scores []shared.Figure
	// held lists the options that every point was given in place of a preset's choice.
	held []string
}

// Point is one run of a sweep.
type Point struct {
	Value string
	Spec  shared.Spec
	// Expected is its duration in seconds on a typical machine.
	Expected float64
	// Result is nil until the run has been submitted, and Refusal says why it could not be.
	Result  *shared.Result
	Refusal error
	cores   int
}

// New checks what it can of a sweep before its hosts are known.
func New(spec shared.Spec) (*Sweep, error) {
	asked := *spec.Sweep
	spec.Sweep = nil
	checked, err := ranks.Check(spec)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Spec: checked}
	s.Spec.Sweep = &asked
	if err := s.findSetting(); err != nil {
		return nil, err
	}
	if err := s.checkFlags(); err != nil {
		return nil, err
	}
	values, err := parseValues(asked.Values)
	if err != nil {
		return nil, fmt.Errorf("--over %s: %w", asked.Over, err)
	}
	for _, value := range values {
		p := Point{Value: value, Spec: checked}
		if err = s.apply(&p.Spec, value); err == nil {
			p.Spec, err = ranks.Check(p.Spec)
		}
		if err != nil {
			return nil, s.blame(&p, err)
		}
		s.Points = append(s.Points, p)
	}
	return s, nil
}

// Name returns what sets a point apart, such as ranks=4.
func (s *Sweep) Name(p *Point) string { return shared.Printable(s.Spec.Sweep.Over + "=" + p.Value) }

func (s *Sweep) blame(p *Point, err error) error { return fmt.Errorf("at %s: %w", s.Name(p), err) }

// aliases are the plain words for settings, where a suite has no option of that name.
var aliases = map[string]string{"np": shared.OverRanks, "size": "n", "block": "nb", "block-size": "nb", "blocksize": "nb"}

func (s *Sweep) findSetting() error {
	suites := ranks.Catalog(ranks.Capacity{}).Suites
	place := slices.IndexFunc(suites, func(of shared.Suite) bool { return of.Name == s.Spec.Suite })
	if place < 0 || s.Spec.Program != nil {
		return errors.New("only a suite can be swept, and not a program")
	}
	suite, asked := suites[place], s.Spec.Sweep
	if asked.Over == "size" && suite.Name == "gemm" {
		s.setting, s.options = shared.Option{Name: "size", Label: "m, n and k"}, []string{"m", "n", "k"}
		return nil
	}
	var names []string
	settings := suite.Sweepable()
	for _, o := range settings {
		names = append(names, o.Name)
	}
	i := slices.Index(names, asked.Over)
	if i < 0 {
		i = slices.Index(names, aliases[asked.Over])
	}
	if i < 0 {
		return fmt.Errorf("--over: %s has no setting %.100q; the nearest is %s, of %s",
			suite.Name, asked.Over, shared.Nearest(shared.Shorten(asked.Over, 100), names), strings.Join(names, ", "))
	}
	if s.setting, asked.Over = settings[i], names[i]; i >= len(settings)-len(suite.Options) {
		s.options = []string{asked.Over}
	}
	return nil
}

func (s *Sweep) overWorkers() bool {
	return s.Spec.Sweep.Over == shared.OverRanks || s.Spec.Sweep.Over == shared.OverThreads
}

// checkFlags refuses those that contradict the sweep.
func (s *Sweep) checkFlags() error {
	spec, asked := s.Spec, s.Spec.Sweep
	given := map[string]bool{
		shared.OverRanks: spec.Ranks != 0, shared.OverThreads: spec.Threads > 1, "kernel": spec.Kernel != "", "link": spec.Link != "",
		"transport": cmp.Or(spec.Transport, shared.Auto) != shared.Auto,
	}
	grid := spec.Options["grid"] + spec.Options["hpcc-grid"]
	switch {
	case given[asked.Over] || slices.ContainsFunc(s.options, func(name string) bool { return spec.Options[name] != "" }):
		return fmt.Errorf("the sweep sets %s, so that cannot be given as well", asked.Over)
	case spec.Duration != 0:
		return errors.New("--duration cannot go with a sweep; --repeat measures each point several times")
	case asked.Weak && !s.overWorkers():
		return fmt.Errorf("--weak grows the problem with the ranks or threads, so it cannot go with a sweep over %s", asked.Over)
	case asked.Weak && growths[spec.Suite].options == nil:
		return fmt.Errorf("--weak cannot go with %s, which has no problem that its ranks divide", spec.Suite)
	case spec.HPL != nil && (asked.Weak || asked.Over == shared.OverRanks):
		return errors.New("an input file fixes N and the grid, so it cannot go with --weak or a sweep over ranks; give --n and --nb")
	case grid != "" && asked.Over == shared.OverRanks:
		return errors.New("a fixed grid would leave ranks idle, so it cannot go with a sweep over ranks")
	}
	return nil
}

func (s *Sweep) apply(spec *shared.Spec, value string) error {
	options := map[string]string{}
	maps.Copy(options, spec.Options)
	for _, name := range s.options {
		options[name] = value
	}
	switch spec.Options = options; {
	case s.options != nil:
	case s.overWorkers() && count(value) < 1:
		return errors.New("that must be a whole number from 1 up")
	case s.setting.Name == shared.OverRanks:
		spec.Ranks = count(value)
	case s.setting.Name == shared.OverThreads:
		spec.Threads = count(value)
	case s.setting.Name == "transport":
		spec.Transport = value
	case s.setting.Name == "kernel":
		spec.Kernel = value
	case s.setting.Name == "link":
		spec.Link = value
	}
	return nil
}

// Arranger deals a spec to the hosts of a sweep, or says why it cannot run there.
type Arranger func(shared.Spec) (ranks.Job, error)

// Settle gives every point its ranks and sizes, and checks that it can run. A sweep over threads that was given
// no ranks gets threadedRanks, since ranks that fill the cores would fall as the threads rise.
func (s *Sweep) Settle(arrange Arranger, threadedRanks int) error {
	if s.Spec.Sweep.Over == shared.OverThreads {
		for i := range s.Points {
			s.Points[i].Spec.Ranks = cmp.Or(s.Spec.Ranks, threadedRanks)
		}
	}
	if err := s.size(arrange); err != nil {
		return err
	}
	var offered []shared.Figure
	transports := map[string]bool{}
	for i := range s.Points {
		p := &s.Points[i]
		job, plan, err := announce(arrange, p.Spec)
		if err != nil {
			return s.blame(p, err)
		}
		p.Spec.Ranks, p.cores, p.Expected = job.Spec.Ranks, job.Layout.Cores, plan.Expected()
		offered = append(offered, scoresOf(&plan, job.Spec.Transport)...)
		s.Spec.Transport, transports[job.Spec.Transport] = job.Spec.Transport, true
	}
	if len(transports) > 1 || s.Spec.Sweep.Over == "transport" {
		s.Spec.Transport = ""
	}
	if s.Spec.Sweep.Over != shared.OverRanks {
		s.Spec.Ranks = s.Points[0].Spec.Ranks
	}
	return s.chooseScores(offered)
}

func announce(arrange Arranger, spec shared.Spec) (job ranks.Job, plan shared.Plan, err error) {
	if job, err = arrange(spec); err == nil {
		plan, err = ranks.Announce(job)
	}
	return job, plan, err
}
