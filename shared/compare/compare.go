// Package compare sets results side by side against a baseline. It serves the command line and the dashboard,
// which both show its [Comparison], and the judging of a run by its baseline.
//
// A result may be imported, so nothing in it is trusted. All text in a comparison is one printable line.
package compare

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Comparison holds what some runs have in common, and where they differ. Every list of cells
// or values in it follows the order of Runs.
type Comparison struct {
	Version int   `json:"version"`
	Runs    []Run `json:"runs"`
	// Baseline is an index into Runs.
	Baseline int `json:"baseline"`
	// Warnings say why a ratio may not mean what it seems to, and Notes what was assumed or left out.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Groups is empty if no two runs measured the same thing.
	Groups []*Group `json:"groups,omitempty"`
	// Radar has HPCC's axes, if enough of them are known.
	Radar      []Axis          `json:"radar,omitempty"`
	Parameters []Difference    `json:"parameters,omitempty"`
	Hardware   []Difference    `json:"hardware,omitempty"`
	Caveats    []shared.Caveat `json:"caveats,omitempty"`
}

// Run is one side of a comparison.
type Run struct {
	ID string `json:"id"`
	// Letter stands for the run in tables and sentences.
	Letter string `json:"letter"`
	Title  string `json:"title"`
	// Tool is the program that measured.
	Tool string `json:"tool"`
	// Created is zero for an imported text that has no date.
	Created time.Time `json:"created,omitzero"`
	// Ranks and Cores are 0 if they are unknown. CoresAssumed means that each thread was counted as a core.
	Ranks        int  `json:"ranks"`
	Cores        int  `json:"cores"`
	CoresAssumed bool `json:"coresAssumed,omitempty"`
	Uploaded     bool `json:"uploaded,omitempty"`
}

// Facts returns a line that tells the run from others of the same title.
func (r Run) Facts() string {
	facts := []string{r.Tool}
	if r.Ranks > 0 {
		facts = append(facts, shared.Count(r.Ranks, "rank"))
	}
	if !r.CoresAssumed {
		facts[len(facts)-1] += " on " + shared.Count(r.Cores, "core")
	}
	if !r.Created.IsZero() {
		facts = append(facts, r.Created.Local().Format("2 Jan 2006 15:04"))
	}
	if r.Uploaded {
		facts = append(facts, "uploaded")
	}
	return strings.Join(facts, ", ")
}

// Group holds the scores and tables of one benchmark that at least two runs have.
type Group struct {
	Title  string   `json:"title"`
	Scores []*Score `json:"scores,omitempty"`
	Sweeps []*Sweep `json:"sweeps,omitempty"`
}

// side is a run with what is needed to match it with the others.
type side struct {
	*shared.Result
	Run
	figures map[string]*shared.Figure
	// transports are those that the run went over. If that is one, it is matched as if it were alias.
	transports []string
	alias      string
	// otherWork lists how the run's work differs from the baseline's.
	otherWork []string
}

// builder is a comparison in the making.
type builder struct {
	*Comparison
	sides   []*side
	base    *side
	groups  map[string]*Group
	caveats map[string]bool
}

// New compares from 1 to [MaxRuns] results with the one at the index baseline.
func New(results []*shared.Result, baseline int) *Comparison {
	b := &builder{Comparison: &Comparison{Version: 1, Baseline: baseline}, groups: map[string]*Group{}, caveats: map[string]bool{}}
	for i, r := range results {
		s := newSide(r, string(rune('A'+i)))
		b.sides, b.Runs = append(b.sides, s), append(b.Runs, s.Run)
	}
	b.base = b.sides[baseline]
	b.translateOSU()
	b.alignTransports()
	for _, s := range b.baselineFirst() {
		for _, g := range s.Groups {
			b.group(g.Title)
		}
	}
	b.compareParameters()
	b.compareHardware()
	b.matchScores()
	b.matchSweeps()
	b.drawRadar()
	b.Groups = slices.DeleteFunc(b.Groups, func(g *Group) bool { return len(g.Scores)+len(g.Sweeps) == 0 })
	b.warn()
	return b.Comparison
}

func newSide(r *shared.Result, letter string) *side {
	s := &side{Result: r, figures: map[string]*shared.Figure{}, transports: strings.SplitN(r.Spec.Transport, ",", mostTransports)}
	for i := range r.Sections {
		for j := range r.Sections[i].Figures {
			if f := &r.Sections[i].Figures[j]; s.figures[f.Key] == nil {
				s.figures[f.Key] = f
			}
		}
	}
	s.Run = Run{ID: r.ID, Letter: letter, Title: title(r), Tool: "flopdeck", Created: r.Created, Ranks: max(0, r.Spec.Ranks), Uploaded: r.Uploaded()}
	if r.FromText() {
		s.Tool, s.Run.Created = clean(r.Origin.Tool), r.Started
	}
	s.Cores, s.CoresAssumed = r.CoresUsed()
	return s
}

func title(r *shared.Result) string {
	what := cmp.Or(r.Spec.ProgramName(), shared.SuiteTitle(r.Spec.Suite))
	if where := cmp.Or(r.System.Entered["name"], r.Machine(), r.System.Product); where != "" {
		what += " on " + where
	} else if r.Origin != nil && r.Origin.File != "" {
		what += " from " + r.Origin.File
	}
	return clean(cmp.Or(r.Label.Title, what))
}

func (s *side) value(key string) shared.Value {
	if f := s.figures[key]; f != nil {
		return f.Value
	}
	return shared.Value{}
}

// baselineFirst gives the order in which the runs get to name and arrange things.
func (b *builder) baselineFirst() []*side {
	return slices.Concat([]*side{b.base}, b.sides[:b.Baseline], b.sides[b.Baseline+1:])
}

func (b *builder) index(s *side) int { return slices.Index(b.sides, s) }

func (b *builder) group(title string) *Group {
	if b.groups[title] == nil {
		b.groups[title] = &Group{Title: clean(cmp.Or(title, "Other figures"))}
		b.Groups = append(b.Groups, b.groups[title])
	}
	return b.groups[title]
}

// mostTransports is above the number that exist.
const mostTransports = 8

// alignTransports lets runs over one transport each be matched whatever those are. Beside a run over
// several, such a run is matched with the same transport or else with the first.
func (b *builder) alignTransports() {
	order := b.baselineFirst()
	i := slices.IndexFunc(order, func(s *side) bool { return len(s.transports) > 1 })
	if i < 0 {
		return
	}
	for _, s := range order {
		if s.alias = s.transports[0]; !slices.Contains(order[i].transports, s.alias) {
			s.alias = order[i].transports[0]
		}
	}
}

// matchedTransport returns the name under which something that went over a transport is matched.
func (s *side) matchedTransport(name string) string {
	if len(s.transports) == 1 {
		return s.alias
	}
	return name
}

// clean makes a text fit for a cell of a table.
func clean(text string) string {
	const most = 200
	return strings.TrimSpace(shared.Printable(shared.Shorten(text, most)))
}
