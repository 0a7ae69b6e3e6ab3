package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// mostScores is how many a sweep shows for each point.
const mostScores = 3

// scoresOf returns those of a plan in the order of its page, in the form in which a sweep sets them side by side:
// without the name of the run's transport, and in GFlop/s.
func scoresOf(plan *shared.Plan, transport string) (scores []shared.Figure) {
	for _, group := range plan.Groups {
		for _, f := range plan.Figures(group.Title) {
			if f.Better == "" {
				continue
			}
			f.Key, f.Label = strings.Replace(f.Key, "_"+transport, "", 1), strings.TrimSuffix(f.Label, ", "+transport)
			if f.Unit == "TFlop/s" {
				if f.Unit = "GFlop/s"; f.Value.IsNumber() {
					f.Value = shared.Real(1000 * f.Value.Float())
				}
			}
			scores = append(scores, f)
		}
	}
	return scores
}

func hasKey(key string) func(shared.Figure) bool {
	return func(f shared.Figure) bool { return f.Key == key }
}

// chooseScores takes the figure that was asked for, or else the first headline and those beside it.
func (s *Sweep) chooseScores(offered []shared.Figure) error {
	if len(offered) == 0 {
		return fmt.Errorf("with these options, %s has no score to plot", s.Spec.Suite)
	}
	if asked := s.Spec.Sweep.Figure; asked != "" {
		var keys []string
		for _, f := range offered {
			if keys = append(keys, f.Key); strings.EqualFold(asked, f.Key) || strings.EqualFold(asked, f.Label) {
				s.scores = []shared.Figure{f}
				return nil
			}
		}
		return fmt.Errorf("--figure: %s has no score %.100q; the nearest is %s", s.Spec.Suite, asked, shared.Nearest(shared.Shorten(asked, 100), keys))
	}
	first := offered[max(0, slices.IndexFunc(offered, func(f shared.Figure) bool { return f.Headline }))]
	s.scores = []shared.Figure{first}
	for _, f := range offered {
		if f.Headline && f.Group == first.Group && len(s.scores) < mostScores && !slices.ContainsFunc(s.scores, hasKey(f.Key)) {
			s.scores = append(s.scores, f)
		}
	}
	return nil
}

// Failed reports whether the point's run could not start, broke off or failed any check.
func (p *Point) Failed() bool {
	r := p.Result
	return p.Refusal != nil || r != nil && (r.Status == shared.Aborted || r.Verdict == shared.Failed)
}

// score returns a figure of the point. It has no value unless the run has finished, and none of its checks failed.
func (p *Point) score(key string) shared.Figure {
	if p.Result == nil || p.Result.Status != shared.Finished || p.Failed() {
		return shared.Figure{}
	}
	scores := scoresOf(&p.Result.Plan, p.Result.Spec.Transport)
	if i := slices.IndexFunc(scores, hasKey(key)); i >= 0 {
		return scores[i]
	}
	return shared.Figure{}
}

// Score returns the point's main score with its unit, or else what became of its run.
func (s *Sweep) Score(p *Point) string {
	if f := p.score(s.scores[0].Key); f.Value.IsNumber() {
		return f.Label + " " + shared.Round(f.Value.Float()) + " " + f.Unit
	}
	return p.state()
}

func (p *Point) state() string {
	switch {
	case p.Refusal != nil:
		return "refused"
	case p.Result == nil:
		return "not started"
	case p.Result.Status == shared.Finished && p.Failed():
		return "failed its check"
	case p.Result.Status == shared.Queued:
		return "under way"
	}
	return string(p.Result.Status)
}

// crowded reports whether the point's threads take turns on the cores.
func (p *Point) crowded() bool { return p.Spec.Ranks*p.Spec.Threads > p.cores }
