package lesson

import (
	"errors"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// pathOf returns the names of an expression such as RUN.TABLE.COLUMN, or nil if it has another form.
func pathOf(e ast.Expr) []string {
	switch e := e.(type) {
	case *ast.Ident:
		return []string{e.Name}
	case *ast.SelectorExpr:
		if start := pathOf(e.X); start != nil {
			return append(start, e.Sel.Name)
		}
	}
	return nil
}

func nameOf(e ast.Expr) string { return strings.Join(pathOf(e), ".") }

// measured returns a figure, or a column in the rows that meet a condition, if there is one.
func (s *scope) measured(e, condition ast.Expr) (any, error) {
	path := pathOf(e)
	switch {
	case len(path) == 2 && condition == nil:
		return s.figure(path[0], path[1])
	case len(path) != 3:
		return nil, errors.New("a figure is written RUN.KEY, and a column RUN.TABLE.COLUMN or RUN.TABLE.COLUMN[CONDITION]")
	case s.row != nil:
		return nil, errors.New("a condition in brackets cannot hold another column; give that a name under values")
	}
	t, err := s.table(path[0], path[1])
	if err == nil {
		err = checkColumn(t, path[2])
	}
	if err != nil {
		return nil, err
	}
	if s.rehearsal {
		_, err := s.meets(t, shared.Case{}, condition)
		return pending{}, err
	}
	rows := column{}
	for _, c := range t.Cases {
		if v := t.Median(c, path[2]); v.IsZero() {
			continue
		} else if meets, err := s.meets(t, c, condition); err != nil {
			return nil, err
		} else if meets {
			rows = append(rows, s.plain(v))
		}
	}
	return rows, nil
}

func (s *scope) meets(t *shared.Table, c shared.Case, condition ast.Expr) (bool, error) {
	if condition == nil {
		return true, nil
	}
	inside := *s
	inside.row = map[string]any{}
	for _, column := range t.Columns {
		inside.row[column.Key] = s.plain(t.Median(c, column.Key))
	}
	v, err := inside.single(condition)
	if err != nil || v == (pending{}) {
		return false, err
	}
	return as[bool](v)
}

func (s *scope) plain(v shared.Value) any {
	switch {
	case s.rehearsal:
		return pending{}
	case v.IsNumber():
		return v.Float()
	default:
		return v.String()
	}
}

func (s *scope) result(run string) (*shared.Result, error) {
	if i := s.lesson.runIndex(run); i >= 0 {
		return s.results[i], nil
	}
	var names []string
	for _, r := range s.lesson.Runs {
		names = append(names, r.Name)
	}
	return nil, fmt.Errorf("there is no run %q; there are %s", run, listed(names))
}

func (s *scope) figure(run, key string) (any, error) {
	r, err := s.result(run)
	if err != nil {
		return nil, err
	}
	if f := r.Figure(key); f != nil && f.Value.IsZero() && !s.rehearsal {
		return nil, fmt.Errorf("%s has not measured %s", run, key)
	} else if f != nil {
		return s.plain(f.Value), nil
	}
	var keys []string
	for i := range r.Sections {
		for _, f := range r.Sections[i].Figures {
			keys = append(keys, f.Key)
		}
	}
	if keys == nil {
		return nil, fmt.Errorf("%s has no figures", run)
	}
	return nil, fmt.Errorf("%s has no figure %q; the nearest is %s", run, key, shared.Nearest(key, keys))
}

// table finds one by its key or, as several sections may use one key, by the name of its section.
func (s *scope) table(run, name string) (*shared.Table, error) {
	r, err := s.result(run)
	if err != nil {
		return nil, err
	}
	if name == profileKey && r.Spec.Profile {
		return profileTable(r), nil
	}
	var (
		found          []*shared.Table
		keys, sections []string
	)
	for i := range r.Sections {
		section := &r.Sections[i]
		for j, t := range section.Tables {
			if keys = append(keys, t.Key); t.Key == name || section.Name == name && j == 0 {
				found, sections = append(found, &section.Tables[j]), append(sections, section.Name)
			}
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s has several tables %q; name its section instead: %s", run, name, listed(sections))
	case name == profileKey:
		return nil, fmt.Errorf("%s needs profile: true for its table %q", run, name)
	default:
		return nil, fmt.Errorf("%s has no table %q; it has %s", run, name, listed(slices.Compact(keys)))
	}
}

func checkColumn(t *shared.Table, key string) error {
	var keys []string
	for _, c := range t.Columns {
		keys = append(keys, c.Key)
	}
	if keys == nil {
		return fmt.Errorf("the table %s has no columns", t.Key)
	} else if !slices.Contains(keys, key) {
		return fmt.Errorf("the table %s has no column %q; the nearest is %s, of %s", t.Key, key, shared.Nearest(key, keys), listed(keys))
	}
	return nil
}

const profileKey = "profile"

// profileTable sums up each rank's profile of the sections, without the start-up and the rests between them.
func profileTable(r *shared.Result) *shared.Table {
	t := &shared.Table{
		Key: profileKey, Title: "Profile",
		Columns: []shared.Column{
			{Key: "rank", Label: "Rank"},
			{Key: "wall", Label: "Wall time", Unit: "s"},
			{Key: "outside", Label: "Outside MPI", Unit: "s"},
			{Key: "mpi", Label: "In MPI calls", Unit: "s"},
		},
		Charts: []shared.Chart{{Kind: shared.StackedBars, X: "rank", Y: []string{"outside", "mpi"}}},
	}
	for i := range r.Profiles {
		var u shared.Usage
		for j := range r.Sections {
			u = u.Plus(r.Profiles[i].Usage(r.Sections[j].Name))
		}
		t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{
			shared.Int(r.Profiles[i].Rank), shared.Real(u.Wall), shared.Real(u.Wall - u.MPI), shared.Real(u.MPI),
		}})
	}
	return t
}
