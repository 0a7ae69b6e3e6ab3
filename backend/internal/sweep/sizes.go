package sweep

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/flopdeck/flopdeck/backend/internal/like"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// growth says how a suite's problem depends on its sizes.
type growth struct {
	options []string
	// quantity is what a weak sweep holds for each worker. It grows as the sizes to this power.
	quantity string
	power    float64
	// ownSize means that the size is that of each rank's part, and not of the whole.
	ownSize    bool
	powerOfTwo bool
}

// growths has the suites whose ranks divide a problem, and so can be said to scale.
var growths = map[string]growth{
	"hpl":            {options: []string{"n"}, quantity: "memory", power: 2},
	"hpcc":           {options: []string{"n"}, quantity: "memory", power: 2},
	"ptrans":         {options: []string{"n"}, quantity: "memory", power: 2},
	"gemm":           {options: []string{"m", "n"}, quantity: "work", power: 2},
	shared.AllSuites: {options: []string{"hpcc-n", "gemm-m", "gemm-n"}, quantity: "memory", power: 2},
	"dgemm":          {options: []string{"n"}, quantity: "work", power: 3, ownSize: true},
	"stream":         {options: []string{"n"}, quantity: "memory", power: 1, ownSize: true},
	"fft":            {options: []string{"n"}, quantity: "memory", power: 1, ownSize: true, powerOfTwo: true},
	"randomaccess":   {options: []string{"n"}, quantity: "memory", power: 1, ownSize: true, powerOfTwo: true},
}

// exponent returns the power of the workers that the sizes follow.
func (s *Sweep) exponent() (e float64) {
	g := growths[s.Spec.Suite]
	if s.Spec.Sweep.Weak {
		e++
	}
	if g.ownSize && s.Spec.Sweep.Over == shared.OverRanks {
		e--
	}
	return e / g.power
}

// scale returns a size for so many workers, given that for some others.
func (g growth) scale(size, from, to int, exponent float64) int {
	least := 1
	if g.powerOfTwo { // their shared tests use a power of two of the ranks, too
		from, to, least = 1<<bits.Len(uint(from)), 1<<bits.Len(uint(to)), 2
	}
	return max(least, int(math.Round(float64(size)*math.Pow(float64(to)/float64(from), exponent))))
}

// size replaces the preset, which would give each point a problem of its own, with one point's sizes.
func (s *Sweep) size(arrange Arranger) error {
	anchor := &s.Points[0]
	chosen, byPreset, err := s.choices(arrange, anchor)
	if err == nil && byPreset && s.Spec.Sweep.Weak { // a preset's limits must hold for the largest problem
		anchor = &s.Points[len(s.Points)-1]
		chosen, _, err = s.choices(arrange, anchor)
	}
	if err != nil {
		return s.blame(anchor, err)
	}
	if !byPreset {
		s.Spec.Preset = ""
	}
	s.held = slices.Sorted(maps.Keys(chosen.Options))
	for i := range s.Points {
		p := &s.Points[i]
		p.Spec.Preset = chosen.Preset
		maps.Copy(p.Spec.Options, chosen.Options)
		if !s.overWorkers() {
			continue
		}
		for _, name := range growths[s.Spec.Suite].options {
			size, from := chosen.Options[name], anchor
			if typed := s.Spec.Options[name]; typed != "" {
				size, from = typed, &s.Points[0]
			}
			if size != "" { // an input file has none
				p.Spec.Options[name] = strconv.Itoa(growths[s.Spec.Suite].scale(count(size), count(from.Value), count(p.Value), s.exponent()))
			}
		}
	}
	return nil
}

// layoutOptions say how a problem lies on the ranks, and not how large it is. Each point chooses them for itself.
var layoutOptions = []string{"grid", "hpcc-grid", "nb", "hpcc-nb", "r", "global-n"}

// choices returns the preset and the further options with which other runs do the work of a point.
func (s *Sweep) choices(arrange Arranger, p *Point) (chosen shared.Spec, byPreset bool, err error) {
	job, plan, err := announce(arrange, p.Spec)
	if err != nil {
		return chosen, false, err
	}
	chosen, _, err = like.Spec(&shared.Result{Spec: job.Spec, Plan: plan}, like.Wishes{}, like.Machine{Catalog: ranks.Catalog(ranks.Capacity{})})
	maps.DeleteFunc(chosen.Options, func(name, _ string) bool {
		_, typed := p.Spec.Options[name]
		// HPL's block size would follow the grid, and hide what the grid alone does.
		return typed || slices.Contains(layoutOptions, name) && (name != "nb" || s.Spec.Sweep.Over != "grid")
	})
	return chosen, job.Spec.Preset != "", err
}
