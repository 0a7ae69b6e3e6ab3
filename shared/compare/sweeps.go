package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Sweep is one score of all runs over the rows of a table, such as the time of a message by its size.
type Sweep struct {
	// Section and Table name where it comes from.
	Section string `json:"section"`
	Table   string `json:"table"`
	// Part says which rows of the table it holds, such as "4 processes", unless those are all.
	Part string        `json:"part,omitempty"`
	X    shared.Column `json:"x"`
	Y    shared.Column `json:"y"`
	// Curve means that the points lie at rising numbers. Otherwise they have names.
	Curve  bool    `json:"curve"`
	LogX   bool    `json:"logX,omitempty"`
	LogY   bool    `json:"logY,omitempty"`
	Points []Point `json:"points"`
}

// Title returns the score and the part.
func (s *Sweep) Title() string { return strings.TrimSuffix(s.Y.Label+", "+s.Part, ", ") }

// Point is one row of a sweep.
type Point struct {
	At    shared.Value `json:"at"`
	Cells []Cell       `json:"cells"`
}

// A family is one score of one table, which each run has in several parts.
type family struct {
	Sweep
	group string
	// oneSubject says that the parts differ only in their settings, so that any two are worth comparing.
	oneSubject bool
	// parts holds those of each run, in the order of its rows.
	parts [][]*part
}

func (b *builder) matchSweeps() {
	type identity struct {
		section, table, x, y, unit string
		better                     shared.Direction
	}
	var order []*family
	families, slowestOnly := map[identity]*family{}, b.withSlowestTimeOnly()
	for _, s := range b.baselineFirst() {
		for _, section := range s.Sections {
			for _, t := range section.Tables {
				for _, chart := range chartsOf(&t) {
					key := chart.Y[0]
					if key == meanTime && slowestOnly[section.Name] {
						if key = slowestTime; t.Has(key) {
							chart.Y = []string{key}
						}
					}
					sweep, parts := s.read(&t, chart)
					if parts == nil {
						continue
					}
					id := identity{section.Name, t.Key, sweep.X.Key, key, sweep.Y.Unit, sweep.Y.Better}
					if families[id] == nil {
						sweep.Section, sweep.Table = clean(section.Name), clean(t.Key)
						families[id] = &family{sweep, t.Group, len(subjects(chart)) == 0, make([][]*part, len(b.sides))}
						order = append(order, families[id])
					}
					families[id].parts[b.index(s)] = parts
				}
			}
		}
	}
	for _, f := range order {
		b.addFamily(f)
	}
	b.warnOfSizes(order)
}

// The keys of IMB's times over the ranks.
const meanTime, slowestTime = "t_avg", "t_max"

// withSlowestTimeOnly returns the sections of which some run has no mean time, as in IMB's own PingPong.
// There, the slowest rank's time is compared.
func (b *builder) withSlowestTimeOnly() map[string]bool {
	sections := map[string]bool{}
	for _, s := range b.sides {
		for _, section := range s.Sections {
			if slices.ContainsFunc(section.Tables, func(t shared.Table) bool { return t.Has(slowestTime) && !t.Has(meanTime) }) {
				sections[section.Name] = true
			}
		}
	}
	return sections
}

// addFamily makes a sweep of each part that two runs have. If there is none, it sets each run's last part
// beside the others', which has its most processes.
func (b *builder) addFamily(f *family) {
	var names []string
	matched := map[string][]*part{}
	for _, s := range b.baselineFirst() {
		for _, p := range f.parts[b.index(s)] {
			if matched[p.name] == nil {
				matched[p.name], names = make([]*part, len(b.sides)), append(names, p.name)
			}
			matched[p.name][b.index(s)] = p
		}
	}
	added := false
	for _, name := range names {
		added = b.addSweep(f, name, matched[name]) || added
	}
	if added || !f.Curve || !f.oneSubject {
		return
	}
	last, names := make([]*part, len(b.sides)), nil
	for i, parts := range f.parts {
		if parts != nil {
			last[i] = parts[len(parts)-1]
			names = append(names, b.sides[i].Letter+" with "+cmp.Or(last[i].name, "unknown processes"))
		}
	}
	b.addSweep(f, strings.Join(names, " and "), last)
}

// addSweep matches the rows of some runs' parts, and reports whether there were at least two parts.
func (b *builder) addSweep(f *family, name string, parts []*part) bool {
	sweep, rows, runs := f.Sweep, map[shared.Value][]Cell{}, 0
	for i, p := range parts {
		if p == nil {
			continue
		}
		runs++
		for _, point := range p.points {
			if rows[point.At] == nil {
				rows[point.At] = make([]Cell, len(parts))
				sweep.Points = append(sweep.Points, Point{point.At, rows[point.At]})
			}
			if cell := &rows[point.At][i]; !cell.known() {
				*cell = point.Cells[0]
			}
		}
	}
	if sweep.Part = name; sweep.Curve {
		slices.SortFunc(sweep.Points, func(a, b Point) int { return cmp.Compare(a.At.Float(), b.At.Float()) })
	} else {
		sweep.Points = slices.DeleteFunc(sweep.Points, func(p Point) bool { return !common(p.Cells) })
	}
	if runs < 2 || len(sweep.Points) == 0 {
		return false
	}
	for _, p := range sweep.Points {
		b.rate(p.Cells, sweep.Y.Better)
	}
	group := b.group(f.group)
	group.Sweeps = append(group.Sweeps, &sweep)
	return true
}

// warnOfSizes names, for each run, the first benchmark whose message sizes are not the baseline's.
// Scores such as the peak bandwidth depend on them.
func (b *builder) warnOfSizes(families []*family) {
	for i, s := range b.sides {
		for _, f := range families {
			if f.X.Key != "bytes" || f.parts[i] == nil || f.parts[b.Baseline] == nil {
				continue
			}
			if own, base := sizesOf(f.parts[i]), sizesOf(f.parts[b.Baseline]); !slices.Equal(own, base) {
				s.otherWork = append(s.otherWork, fmt.Sprintf("Message sizes of %s (%s against %s)", b.group(f.group).Title, describe(own), describe(base)))
				break
			}
		}
	}
}

func sizesOf(parts []*part) (sizes []int) {
	for _, p := range parts {
		for _, point := range p.points {
			sizes = append(sizes, point.At.Int())
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func describe(sizes []int) string {
	return fmt.Sprintf("%s from %d to %d B", shared.Count(len(sizes), "size"), sizes[0], sizes[len(sizes)-1])
}
