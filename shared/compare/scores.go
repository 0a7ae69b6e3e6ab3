package compare

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Score is one figure of all runs.
type Score struct {
	Key      string           `json:"key"`
	Label    string           `json:"label"`
	Unit     string           `json:"unit"`
	Better   shared.Direction `json:"better"`
	Headline bool             `json:"headline,omitempty"`
	Scope    shared.Extent    `json:"scope,omitempty"`
	Measured []Cell           `json:"measured"`
	// Total and PerCore are nil where they make no sense.
	Total   []Cell `json:"total,omitempty"`
	PerCore []Cell `json:"perCore,omitempty"`
}

// View chooses among the values of a score.
type View string

// The views.
const (
	Measured View = "measured"
	Total    View = "total"
	PerCore  View = "core"
)

// Cells returns the score's values in a view, or nil if it has none there.
func (s *Score) Cells(view View) []Cell {
	switch view {
	case Total:
		return s.Total
	case PerCore:
		return s.PerCore
	default:
		return s.Measured
	}
}

var unchecked = shared.Caveat{Label: "unchecked", About: "The result behind a figure with this mark was not verified."}

// scores yields the run's scores under the keys and labels by which they are matched.
func (s *side) scores() iter.Seq[shared.Figure] {
	return func(yield func(shared.Figure) bool) {
		for _, section := range append(slices.Clip(s.Sections), profileSection(s.Profiles)) {
			for _, f := range section.Figures {
				if f.Verdict == "" && !f.Value.IsZero() {
					f.Verdict = section.Verdict
				}
				if f.Better.Known() && !yield(s.renamed(f)) {
					return
				}
			}
		}
	}
}

// renamed takes the transport out of the key and the label of a message benchmark's score, and puts in the one that it is matched by.
func (s *side) renamed(f shared.Figure) shared.Figure {
	var transport, unit string
	if rest, is := strings.CutPrefix(f.Key, "Bandwidth_"); is && strings.HasSuffix(f.Key, "_MBs") {
		f.Key, transport, unit = "Bandwidth", strings.TrimSuffix(strings.TrimSuffix(rest, "MBs"), "_"), "_MBs"
	} else if !strings.HasPrefix(f.Key, "IMB_") {
		return f
	} else if i := slices.IndexFunc(s.transports, func(name string) bool { return strings.HasSuffix(f.Key, "_"+name) }); i >= 0 {
		f.Key, transport = strings.TrimSuffix(f.Key, "_"+s.transports[i]), s.transports[i]
	}
	f.Label = strings.TrimSuffix(f.Label, ", "+transport)
	if matched := s.matchedTransport(transport); matched != "" {
		f.Key, f.Label = f.Key+"_"+matched, f.Label+", "+matched
	}
	f.Key += unit
	return f
}

// profileSection sums up a profile in scores, under the keys that an imported IPM report has for them.
func profileSection(profiles []shared.Profile) (s shared.Section) {
	var longest, wall, mpi float64
	for i := range profiles {
		u := profiles[i].Usage("")
		longest, wall, mpi = max(longest, u.Wall), wall+u.Wall, mpi+u.MPI
	}
	add := func(key, label, unit string, x float64) {
		if positive(x) {
			s.Figures = append(s.Figures, shared.Figure{Key: key, Label: label, Unit: unit, Group: "Profile", Better: shared.Lower, Value: shared.Real(x)})
		}
	}
	add("IPM_wallclock", "Wall time", "s", longest)
	add("IPM_mpi_time", "Time of all ranks in MPI", "s", mpi)
	add("IPM_comm", "Share of time in MPI", "%", 100*mpi/wall)
	return s
}

func (b *builder) matchScores() {
	type identity struct {
		key, unit string
		better    shared.Direction
	}
	type match struct {
		Score
		group   string
		caveats []shared.Caveat
	}
	var order []*match
	matches := map[identity]*match{}
	for _, s := range b.baselineFirst() {
		for f := range s.scores() {
			id := identity{f.Key, f.Unit, f.Better}
			if matches[id] == nil {
				matches[id] = &match{group: f.Group, Score: Score{
					Key: clean(f.Key), Label: clean(cmp.Or(f.Label, f.Key)), Unit: clean(f.Unit), Better: f.Better, Measured: make([]Cell, len(b.sides)),
				}}
				order = append(order, matches[id])
			}
			m, cell := matches[id], newCell(f.Value, f.Repeats, f.Verdict == shared.Failed)
			if !cell.known() || m.Measured[b.index(s)].known() {
				continue
			}
			if f.Verdict == shared.Unchecked {
				f.Caveats = append(slices.Clip(f.Caveats), unchecked)
			}
			for _, caveat := range f.Caveats {
				cell.Caveats = append(cell.Caveats, clean(caveat.Label))
			}
			m.Measured[b.index(s)], m.Headline, m.caveats = cell, m.Headline || f.Headline, append(m.caveats, f.Caveats...)
		}
	}
	alone := make([]int, len(b.sides))
	for _, m := range order {
		if common(m.Measured) {
			b.addScore(m.group, &m.Score, m.caveats)
		} else if i := slices.IndexFunc(m.Measured, Cell.known); i >= 0 {
			alone[i]++
		}
	}
	for i, n := range alone {
		if n > 0 && len(b.sides) > 1 {
			b.Notes = append(b.Notes, fmt.Sprintf("Left out: %s that only %s has.", shared.Count(n, "score"), b.sides[i].Letter))
		}
	}
}

func (b *builder) addScore(title string, score *Score, caveats []shared.Caveat) {
	b.scale(score)
	for _, cells := range [][]Cell{score.Measured, score.Total, score.PerCore} {
		if cells != nil {
			b.rate(cells, score.Better)
		}
	}
	group := b.group(title)
	group.Scores = append(group.Scores, score)
	for _, caveat := range caveats {
		if label := clean(caveat.Label); !b.caveats[label] {
			b.caveats[label], b.Caveats = true, append(b.Caveats, shared.Caveat{Label: label, About: shared.Printable(caveat.About)})
		}
	}
}
