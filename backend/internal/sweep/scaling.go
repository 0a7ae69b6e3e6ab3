package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const scalingGroup = "Scaling"

// scales reports whether the main score is a rate that more workers should raise.
func (s *Sweep) scales() bool {
	extent := shared.ExtentOf(s.scores[0].Key)
	return s.overWorkers() && growths[s.Spec.Suite].options != nil && extent != "" && (extent != shared.OneRank || s.Spec.Sweep.Over == shared.OverThreads)
}

// worker returns rank or thread.
func (s *Sweep) worker() string { return strings.TrimSuffix(s.Spec.Sweep.Over, "s") }

func (s *Sweep) kind() string {
	if s.Spec.Sweep.Weak {
		return "Weak scaling"
	}
	return "Strong scaling"
}

func (s *Sweep) lawName() string {
	if s.Spec.Sweep.Weak {
		return "Gustafson"
	}
	return "Amdahl"
}

// sample returns the point's rate, if it has one.
func (s *Sweep) sample(p *Point) (_ sample, has bool) {
	rate := p.score(s.scores[0].Key).Value.Float()
	if shared.ExtentOf(s.scores[0].Key) == shared.EachRank {
		rate *= float64(p.Spec.Ranks)
	}
	return sample{float64(count(p.Value)), rate, p.crowded()}, rate > 0 && !math.IsInf(rate, 0)
}

// scaling is what the points that have a score say together.
type scaling struct {
	// samples rise with the workers. Speed-ups are against the first.
	samples []sample
	// fitted are those that law was fitted to. There are none if they would be too few.
	fitted []sample
	law    law
}

func newScaling(samples []sample, weak bool) scaling {
	c := scaling{samples: samples, fitted: slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.crowded })}
	if len(c.fitted) < 2 {
		c.fitted = samples
	}
	if len(c.fitted) < 2 {
		c.fitted = nil
	} else {
		c.law = fit(c.fitted, weak)
	}
	return c
}

func (c scaling) speedUp(rate float64) float64 { return rate / c.samples[0].rate }

func (c scaling) ideal(workers float64) float64 { return workers / c.samples[0].workers }

func (c scaling) efficiency(s sample) float64 { return 100 * c.speedUp(s.rate) / c.ideal(s.workers) }

// remarks say what the fit means, and what it does not.
func (c scaling) remarks(worker string) (sentences []string) {
	if c.fitted == nil {
		return []string{"A fit needs two points with a score."}
	}
	say := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	say(len(c.fitted) < len(c.samples), "The fit leaves out the points where %ss outnumber cores.", worker)
	say(slices.ContainsFunc(c.fitted, func(s sample) bool { return s.crowded }),
		"Too few points have a core for each %s, so the fit includes the others: it describes how they share the cores, and not a serial part of the program.", worker)
	say(c.law.superlinear, "The speed-up is above the ideal, as caches or noise can make it. No serial fraction explains that, so the fit stops at 0.")
	say(c.law.slowing, "More %ss were slower. That is overhead, which the law has no term for, so the fit stops at 100%%.", worker)
	say(len(c.fitted) == 2, "Two points can set the two unknowns of the law, but cannot test it.")
	say(c.samples[0].workers > 1, "The serial fraction is that of one %s, which was not measured.", worker)
	return sentences
}

// curve samples a function finely from the fewest workers to the most.
func (c scaling) curve(most float64, f func(workers float64) float64) (points [][2]float64) {
	const steps = 32
	for i := range steps + 1 {
		workers := c.samples[0].workers * math.Pow(c.ideal(most), float64(i)/steps)
		points = append(points, [2]float64{workers, f(workers)})
	}
	return points
}

func (s *Sweep) scalingCharts(c scaling) []shared.Chart {
	speedUp, efficiency := s.chart("Speed-up", "speedUp"), s.chart("Efficiency", "efficiency")
	if len(c.samples) > 0 {
		fewest, most := c.samples[0].workers, float64(count(s.Points[len(s.Points)-1].Value))
		speedUp.Guides = []shared.Guide{{Label: "Ideal", Points: [][2]float64{{fewest, 1}, {most, c.ideal(most)}}}}
		efficiency.Guides = []shared.Guide{{Label: "Ideal", Points: [][2]float64{{fewest, 100}, {most, 100}}}}
		if c.fitted != nil {
			label := fmt.Sprintf("%s fit, %.1f%% serial", s.lawName(), 100*c.law.serial)
			speedUp.Guides = append(speedUp.Guides, shared.Guide{Label: label, Dashed: true, Points: c.curve(most, func(workers float64) float64 {
				return c.speedUp(c.law.rate(workers))
			})})
			efficiency.Guides = append(efficiency.Guides, shared.Guide{Label: label, Dashed: true, Points: c.curve(most, func(workers float64) float64 {
				return c.efficiency(sample{workers: workers, rate: c.law.rate(workers)})
			})})
		}
	}
	speedUp.LogY = speedUp.LogX // the ideal stays a straight line
	return []shared.Chart{speedUp, efficiency}
}

// addScaling gives a section the speed-ups and the fit.
func (s *Sweep) addScaling(section *shared.Section) shared.Group {
	var samples []sample
	for i := range s.Points {
		if one, has := s.sample(&s.Points[i]); has {
			samples = append(samples, one)
		}
	}
	c, base := newScaling(samples, s.Spec.Sweep.Weak), "the first point"
	if len(samples) > 0 {
		base = shared.Count(int(samples[0].workers), s.worker())
	}
	table := shared.Table{
		Key: "scaling", Title: s.kind(), Group: scalingGroup, Charts: s.scalingCharts(c),
		About: "Speed-up is the rate of all ranks together over that on " + base + ". " + strings.Join(c.remarks(s.worker()), " "),
		Columns: []shared.Column{
			s.valueColumn(), {Key: "speedUp", Label: "Speed-up", Better: shared.Higher}, {Key: "ideal", Label: "Ideal"},
			{Key: "efficiency", Label: "Efficiency", Unit: "%", Better: shared.Higher}, {Key: "fit", Label: s.lawName() + " fit"},
			{Key: "fitted", Label: "In the fit"}, crowdedColumn,
		},
	}
	for i := range s.Points {
		p := &s.Points[i]
		var speedUp, ideal, efficiency, fit, fitted shared.Value
		if one, has := s.sample(p); has {
			speedUp, ideal, efficiency = shared.Real(c.speedUp(one.rate)), shared.Real(c.ideal(one.workers)), shared.Real(c.efficiency(one))
			if c.fitted != nil {
				fit = shared.Real(c.speedUp(c.law.rate(one.workers)))
				fitted = shared.Text(map[bool]string{true: "yes", false: "no"}[slices.Contains(c.fitted, one)])
			}
		}
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{s.value(p), speedUp, ideal, efficiency, fit, fitted, s.crowding(p)}, Verdict: p.verdict()})
	}
	section.Tables, section.Figures = append(section.Tables, table), append(section.Figures, s.fitFigures(c)...)
	about := "Amdahl's law: if a fraction f of a fixed problem is serial, p " + s.worker() + "s are 1 / (f + (1 − f) / p) times as fast as one."
	if s.Spec.Sweep.Weak {
		about = "Gustafson's law, which is Amdahl's for a problem that grows: if a fraction f of the time is serial, p " + s.worker() + "s do f + (1 − f)·p times the work of one."
	}
	return shared.Group{Title: scalingGroup, About: about + " The dashed curve is that law fitted to the points, and not a measurement."}
}

func (s *Sweep) fitFigures(c scaling) []shared.Figure {
	var serial, limit shared.Value
	if c.fitted != nil {
		if serial = shared.Real(100 * c.law.serial); c.law.serial > 0 {
			limit = shared.Real(1 / c.law.serial)
		}
	}
	figures := []shared.Figure{{
		Key: "Sweep_SerialFraction", Label: "Fitted serial fraction", Group: scalingGroup, Value: serial, Unit: "%",
		About: "The f that fits best. It takes in all that does not shrink with more " + s.worker() + "s: messages, waiting and shared memory too.",
	}}
	if s.Spec.Sweep.Weak {
		return figures
	}
	return append(figures, shared.Figure{
		Key: "Sweep_SpeedUpLimit", Label: "Predicted limit of the speed-up", Group: scalingGroup, Value: limit,
		About: "1 / f: what the fit allows against one " + s.worker() + ", however many there are.",
	})
}
