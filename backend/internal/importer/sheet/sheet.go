package sheet

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Damaged completes the note about a line that [Rules.Apply] found damaged.
const Damaged = "a number in it is missing or damaged"

// mostRows bounds a table, far above the largest sweeps.
const mostRows = 200_000

// Numbers holds numbers by the keys of their figures or columns.
type Numbers map[string]Number

// Set is what [Rules.Apply] takes.
func (numbers Numbers) Set(key string, n Number) { numbers[key] = n }

// Row is one case of a table.
type Row struct {
	Numbers
	Verdict shared.Verdict
	// Line is the number of its first line.
	Line int
}

// Sheet holds what has been read of a run.
type Sheet struct {
	*source.Run
	Numbers
	// Rows are by the key of their table.
	Rows map[string][]*Row
}

// New returns an empty sheet for a run.
func New(run *source.Run) *Sheet { return &Sheet{run, Numbers{}, map[string][]*Row{}} }

// AddRow returns a new row of a table. If the table is full, the row is in none.
func (s *Sheet) AddRow(table string, line source.Line) *Row {
	row := &Row{Numbers: Numbers{}, Line: line.Number}
	if len(s.Rows[table]) < mostRows {
		s.Rows[table] = append(s.Rows[table], row)
	} else {
		s.Skip(line, "its table has "+shared.Count(mostRows, "row")+" already")
	}
	return row
}

// Fill returns a declared section with the sheet's values, and without the figures, tables and columns that have none.
func (s *Sheet) Fill(declared shared.Section) shared.Section {
	section := shared.Section{Name: declared.Name}
	for _, f := range declared.Figures {
		if f.Value = s.Numbers[f.Key].Value; !f.Value.IsZero() {
			section.Figures = append(section.Figures, f)
		}
	}
	for _, t := range declared.Tables {
		rows := s.Rows[t.Key]
		t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c shared.Column) bool {
			return !slices.ContainsFunc(rows, func(row *Row) bool { return !row.Numbers[c.Key].IsZero() })
		})
		for _, row := range rows {
			values := make([]shared.Value, len(t.Columns))
			for i, c := range t.Columns {
				values[i] = row.Numbers[c.Key].Value
			}
			t.Cases = append(t.Cases, shared.Case{Values: values, Verdict: row.Verdict})
		}
		if len(t.Columns) > 0 {
			section.Tables = append(section.Tables, t)
		}
	}
	return section
}

// ShowGroups gives the run those of some groups that its sections have something for.
func (s *Sheet) ShowGroups(groups []shared.Group) {
	used := map[string]bool{}
	for i := range s.Sections {
		for _, f := range s.Sections[i].Figures {
			used[f.Group] = true
		}
		for _, t := range s.Sections[i].Tables {
			used[t.Group] = true
		}
	}
	s.Groups = slices.DeleteFunc(slices.Clone(groups), func(g shared.Group) bool { return !used[g.Title] })
}

// Caveat keeps a line in which flopdeck qualified its figures. The line does not say which, so it becomes a statement.
func (s *Sheet) Caveat(line string) bool {
	label, about, found := strings.Cut(line, "):")
	if found = found && strings.HasPrefix(label, "Caveat ("); found {
		s.State(label+")", about)
	}
	return found
}
