package bench

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/shared"
)

// Local is a test on private data. It runs in Star mode, on all ranks at once, and in Single mode,
// on one rank drawn at random.
//
// The keys of its scores and details follow the mode and the name, as in StarDGEMM_Gflops.
type Local struct {
	Name, Group string
	// Sizes are declared once, with the Star section.
	Sizes []shared.Figure
	// A detail whose key begins with a score's key belongs to that score.
	Scores, Details []shared.Figure
	// Headline is the key of the score that pages open with, if any.
	Headline string
	Work     Work
	Bytes    float64
	// Caveats returns those that apply when so many ranks take part.
	Caveats func(ranks int) []shared.Caveat
	// Run measures and checks on each rank that takes part. Those ranks make up together.
	Run func(e *Env, together *comm.Comm) Outcome
}

// Outcome is what one rank measured, in the order of the declarations.
type Outcome struct {
	Scores, Details []float64
	Passed          bool
}

// Steps returns the Star step and the Single step.
func (l Local) Steps(m Machine) []Step {
	star := l.step(m, "Star", m.Ranks, "EP-", "the mean of all ranks, working at once", l.star)
	star.Section.Figures = append(star.Section.Figures, l.Sizes...)
	single := l.step(m, "Single", 1, "S-", "one rank, while the others wait", l.single)
	drawn := Figures{Group: l.Group}
	drawn.Add(single.Section.Name+"_Rank", "S-"+l.Name+" rank", "", "The rank that was drawn to work alone.", Detail)
	single.Section.Figures = append(single.Section.Figures, drawn.List...)
	return []Step{star, single}
}

func (l Local) step(m Machine, mode string, ranks int, prefix, who string, run func(*Env)) Step {
	name, figures := mode+l.Name, Figures{Group: l.Group}
	for _, f := range l.Scores {
		figures.Add(name+f.Key, prefix+f.Label, f.Unit, f.About+": "+who+".", Higher)
		figures.List[len(figures.List)-1].Headline = name+f.Key == l.Headline
	}
	figures.Add(name+"_Failures", prefix+l.Name+" failures", "", "The ranks whose result failed its check.", Detail)
	for _, f := range l.Details {
		figures.Add(name+f.Key, prefix+l.Name+" "+f.Label, f.Unit, f.About, Detail)
	}
	step := Step{
		Section: shared.Section{Name: name, Expected: m.Seconds(l.Work, ranks), Figures: figures.List},
		Bytes:   l.Bytes, AllBytes: float64(ranks) * l.Bytes, Computes: true, Run: run, Follows: map[string]string{},
	}
	for _, score := range l.Scores {
		for _, f := range l.Details {
			if strings.HasPrefix(f.Key, score.Key) {
				step.Follows[name+f.Key] = name + score.Key
			}
		}
	}
	if l.Caveats != nil {
		step.Caveats = l.Caveats(ranks)
	}
	return step
}

// flatten puts an outcome into one message: whether it failed, its scores, its details.
func flatten(o Outcome) []float64 {
	return slices.Concat([]float64{float64(asNumber(!o.Passed))}, o.Scores, o.Details)
}

func (l Local) star(e *Env) {
	mine := flatten(l.Run(e, e.World))
	e.World.Phase("")
	all := make([]float64, len(mine)*e.World.Size())
	comm.Allgather(e.World, mine, all)
	mine[0] = comm.AllreduceOne(e.World, mine[0], comm.Sum)
	for i, f := range l.Scores {
		var rates []float64
		figure := e.figure(e.section.Name + f.Key)
		for rank := range e.World.Size() {
			rates = append(rates, all[rank*len(mine)+1+i])
			figure.PerRank = append(figure.PerRank, shared.Real(rates[rank]))
		}
		mine[1+i] = stat.Mean(rates, nil)
	}
	l.report(e, mine)
}

func (l Local) single(e *Env) {
	// Rank 0 is spared, as in the original, where it also does the printing.
	drawn := min(1, e.World.Size()-1) + e.Random().IntN(max(1, e.World.Size()-1))
	alone := e.World.Split(e.World.Rank(), 0)
	outcome := make([]float64, 1+len(l.Scores)+len(l.Details))
	if e.World.Rank() == drawn {
		outcome = flatten(l.Run(e, alone))
		e.World.Phase("")
	}
	comm.Bcast(e.World, outcome, drawn)
	e.SetInt(e.section.Name+"_Rank", drawn)
	l.report(e, outcome)
}

func (l Local) report(e *Env, outcome []float64) {
	e.Judge(Verdict(outcome[0] == 0))
	e.SetInt(e.section.Name+"_Failures", int(outcome[0]))
	for i, f := range l.Scores {
		e.SetReal(e.section.Name+f.Key, outcome[1+i])
	}
	for i, f := range l.Details {
		e.SetReal(e.section.Name+f.Key, outcome[1+len(l.Scores)+i])
	}
}
