package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const pointsGroup = "Sweep"

var crowdedColumn = shared.Column{Key: "crowded", Label: "Crowded", Detail: true}

// Report returns the groups, notes and section of the sweep's result, as far as its points have come.
// No figure in it is a headline, which keeps it off the leaderboards.
func (s *Sweep) Report() shared.Plan {
	section := shared.Section{Name: shared.SweepSection, Tables: []shared.Table{s.pointsTable()}}
	for i := range s.Points {
		section.Expected += s.Points[i].Expected
	}
	plan := shared.Plan{Notes: s.notes(), Groups: []shared.Group{{Title: pointsGroup, About: "Each point is a run of its own."}}}
	if s.scales() {
		section.Figures = []shared.Figure{{
			Key: "Sweep_Scaling", Label: "Kind of scaling", Group: scalingGroup, Value: shared.Text(strings.ToLower(strings.Fields(s.kind())[0])),
			About: "Strong holds the problem fixed, and weak grows it with the " + s.Spec.Sweep.Over + ".",
		}}
		plan.Groups = append(plan.Groups, s.addScaling(&section))
	}
	plan.Sections = []shared.Section{section}
	return plan
}

// Verdict returns the worst of the points.
func (s *Sweep) Verdict() (v shared.Verdict) {
	for i := range s.Points {
		v = v.And(s.Points[i].verdict())
	}
	return v
}

func (p *Point) verdict() shared.Verdict {
	switch {
	case p.Failed():
		return shared.Failed
	case p.Result != nil && p.Result.Status == shared.Finished:
		return p.Result.Verdict
	}
	return ""
}

func (s *Sweep) isNumeric() bool {
	return !slices.ContainsFunc(s.Points, func(p Point) bool { return !isCount(p.Value) })
}

func (s *Sweep) valueColumn() shared.Column {
	return shared.Column{Key: s.setting.Name, Label: s.setting.Label}
}

func (s *Sweep) value(p *Point) shared.Value {
	if s.isNumeric() {
		return shared.Int(count(p.Value))
	}
	return shared.Text(p.Value)
}

func (s *Sweep) crowding(p *Point) shared.Value {
	switch {
	case !p.crowded():
		return shared.Value{}
	case p.Spec.Threads > 1:
		return shared.Text("threads outnumber cores")
	}
	return shared.Text("ranks outnumber cores")
}

// chart plots a column against the setting: as a line over numbers, and as bars over names.
func (s *Sweep) chart(title, y string) shared.Chart {
	c := shared.Chart{Kind: shared.StackedBars, Title: title, X: s.setting.Name, Y: []string{y}}
	if s.isNumeric() {
		first, last := count(s.Points[0].Value), count(s.Points[len(s.Points)-1].Value)
		c.Kind, c.Ringed, c.LogX = shared.Lines, crowdedColumn.Key, first > 0 && last > 16*first
	}
	return c
}

// sizeOptions returns those whose value at each point is shown.
func (s *Sweep) sizeOptions() []string {
	if !s.overWorkers() || s.Spec.HPL != nil {
		return nil
	}
	return growths[s.Spec.Suite].options
}

func (s *Sweep) pointsTable() shared.Table {
	t := shared.Table{Key: "points", Title: s.scores[0].Label + " by " + s.Spec.Sweep.Over, Group: pointsGroup, About: s.terms(), Columns: []shared.Column{s.valueColumn()}}
	for _, name := range s.sizeOptions() {
		t.Columns = append(t.Columns, shared.Column{Key: name, Label: name})
	}
	for _, f := range s.scores {
		t.Columns = append(t.Columns, shared.Column{Key: f.Key, Label: f.Label, Unit: f.Unit, Better: f.Better})
		t.Charts = append(t.Charts, s.chart(f.Label, f.Key))
	}
	t.Columns = append(t.Columns, shared.Column{Key: "run", Label: "Run", Runs: true}, shared.Column{Key: "remarks", Label: "Remarks"}, crowdedColumn)
	for i := range s.Points {
		p := &s.Points[i]
		values := []shared.Value{s.value(p)}
		for _, name := range s.sizeOptions() {
			values = append(values, shared.Int(count(p.Spec.Options[name])))
		}
		for _, f := range s.scores {
			values = append(values, p.score(f.Key).Value)
		}
		var id shared.Value
		if p.Result != nil {
			id = shared.Text(p.Result.ID)
		}
		t.Cases = append(t.Cases, shared.Case{Values: append(values, id, s.remarks(p), s.crowding(p)), Verdict: p.verdict()})
	}
	return t
}

// remarks are the caveats of a point's score, or else why it has none.
func (s *Sweep) remarks(p *Point) shared.Value {
	f := p.score(s.scores[0].Key)
	if f.Value.IsZero() {
		return shared.Text(strings.Replace(p.state(), string(shared.Finished), "has no such score", 1))
	}
	var labels []string
	if len(p.Result.Judgement.Shortfalls()) > 0 {
		labels = append(labels, "fell short")
	}
	for _, c := range f.Caveats {
		labels = append(labels, c.Label)
	}
	if labels == nil {
		return shared.Value{}
	}
	return shared.Text(strings.Join(labels, "; "))
}

// terms says what is the same at every point, and what follows the setting.
func (s *Sweep) terms() string {
	var sentences, held []string
	sizes, g := s.sizeOptions(), growths[s.Spec.Suite]
	names := strings.Join(sizes, " and ")
	switch weak := s.Spec.Sweep.Weak; {
	case sizes == nil:
	case weak && s.exponent() == 0:
		sentences = append(sentences, fmt.Sprintf("Weak scaling: each rank keeps its %s, and so its %s.", names, g.quantity))
	case weak:
		sentences = append(sentences, fmt.Sprintf("Weak scaling: the problem grows in %s, so that each %s keeps its %s.", names, s.worker(), g.quantity))
	case s.exponent() == 0:
		sentences = append(sentences, "Strong scaling: every point has the same problem.")
	default:
		sentences = append(sentences, fmt.Sprintf("Strong scaling: each rank's %s shrinks, so that all together keep their %s.", names, g.quantity))
	}
	if sizes != nil && g.powerOfTwo && s.exponent() != 0 {
		sentences = append(sentences, "Sizes are powers of two, so that is exact only for such counts.")
	}
	for _, name := range s.held {
		if !slices.Contains(sizes, name) {
			held = append(held, "--"+name+" "+s.Points[0].Spec.Options[name])
		}
	}
	if held != nil {
		sentences = append(sentences, "Every point has "+strings.Join(held, " ")+".")
	}
	about := s.scores[0].About
	if start, _, counts := strings.Cut(about, ", on "); counts && s.Spec.Sweep.Over == shared.OverRanks { // the ranks of one point
		about = start + "."
	}
	return strings.Join(append(sentences, s.scores[0].Label+": "+about), " ")
}

// notes warn of crowded points, and name those that failed or fell short.
func (s *Sweep) notes() (notes []string) {
	var crowded []string
	var last *Point
	for i := range s.Points {
		switch p := &s.Points[i]; {
		case p.Refusal != nil:
			notes = append(notes, fmt.Sprintf("%s could not start: %v", s.Name(p), p.Refusal))
		case p.Failed() && p.Result.Error != "":
			notes = append(notes, fmt.Sprintf("%s has no score: %s", s.Name(p), p.Result.Error))
		case p.Failed():
			notes = append(notes, s.Name(p)+" has no score: it failed a check.")
		case p.Result != nil && len(p.Result.Judgement.Shortfalls()) > 0:
			notes = append(notes, fmt.Sprintf("Warning: %s fell short in %s.", s.Name(p), p.Result.Judgement.Shortfalls()[0]))
		}
		if p := &s.Points[i]; p.crowded() {
			crowded, last = append(crowded, p.Value), p
		}
	}
	if last == nil {
		return notes
	}
	warning := fmt.Sprintf("Warning: at %s=%s, %s (there are %d). They take turns, so those points show that sharing and not the hardware.",
		s.Spec.Sweep.Over, strings.Join(crowded, ","), s.crowding(last), last.cores)
	return append([]string{shared.Printable(warning)}, notes...)
}
