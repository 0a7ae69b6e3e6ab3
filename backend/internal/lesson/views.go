package lesson

import (
	"errors"
	"fmt"
	"go/ast"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// viewOf returns the view that a placeholder asks for and its arguments, or "" if it asks for a value.
func viewOf(e *expression) (view string, arguments []ast.Expr) {
	if call, is := e.Expr.(*ast.CallExpr); is {
		switch view := nameOf(call.Fun); view {
		case shared.ChartView, shared.TableView, shared.TimelineView, shared.ReplayView:
			return view, call.Args
		}
	}
	return "", nil
}

func (s *scope) view(e *expression) (block shared.Block, err error) {
	view, arguments := viewOf(e)
	switch block.View = view; view {
	case shared.ChartView:
		block.Table, err = s.charted(arguments)
	case shared.TableView:
		block.Table, err = s.tabled(arguments)
	default:
		block.Run, err = s.traced(view, arguments)
	}
	if err != nil {
		return block, fmt.Errorf("%s: %w", e.where, err)
	}
	return block, nil
}

func (s *scope) traced(view string, arguments []ast.Expr) (*shared.Result, error) {
	if len(arguments) != 1 {
		return nil, fmt.Errorf("%s takes the name of one run", view)
	}
	name := nameOf(arguments[0])
	r, err := s.result(name)
	if err != nil {
		return nil, err
	}
	if !r.Spec.Trace {
		return nil, fmt.Errorf("%s needs trace: true for a %s", name, view)
	}
	return &shared.Result{ID: r.ID, Spec: r.Spec, Status: r.Status, Trace: r.Trace}, nil
}

func (s *scope) tabled(arguments []ast.Expr) (*shared.Table, error) {
	if len(arguments) != 1 || len(pathOf(arguments[0])) != 2 {
		return nil, errors.New("table takes one RUN.TABLE")
	}
	path := pathOf(arguments[0])
	return s.table(path[0], path[1])
}

// charted returns a table with the charts that its suite gave it, or with one of a single column.
// The same table of several runs becomes one.
func (s *scope) charted(arguments []ast.Expr) (*shared.Table, error) {
	errUsage := errors.New("chart takes RUN.TABLE or RUN.TABLE.COLUMN, or the same of several runs")
	if len(arguments) == 0 || len(arguments) > mostRuns {
		return nil, errUsage
	}
	var (
		tables []*shared.Table
		labels []string
	)
	first := pathOf(arguments[0])
	for _, argument := range arguments {
		path := pathOf(argument)
		if len(path) < 2 || len(path) > 3 || !slices.Equal(path[1:], first[1:]) {
			return nil, errUsage
		}
		t, err := s.table(path[0], path[1])
		if err != nil {
			return nil, err
		}
		tables, labels = append(tables, t), append(labels, s.lesson.Runs[s.lesson.runIndex(path[0])].Label)
	}
	t := *tables[0]
	if t.Charts = slices.Clone(t.Charts); len(t.Charts) == 0 {
		return nil, fmt.Errorf("the table %s has no chart; show it with table", t.Key)
	}
	if len(first) == 3 {
		if err := checkColumn(&t, first[2]); err != nil {
			return nil, err
		}
		t.Charts = []shared.Chart{chartOf(&t, first[2])}
	}
	if len(tables) > 1 {
		merge(&t, tables, labels)
	}
	return &t, nil
}

// chartOf plots one column on the axes of the chart that has it, or else of the first.
func chartOf(t *shared.Table, key string) shared.Chart {
	c := t.Charts[max(0, slices.IndexFunc(t.Charts, func(c shared.Chart) bool { return slices.Contains(c.Y, key) }))]
	c.Y, c.Low, c.High = []string{key}, "", ""
	return c
}

// merge gives t the cases of all tables. Each run gets lines of its own, or its label under its bars.
func merge(t *shared.Table, tables []*shared.Table, labels []string) {
	const runKey, barKey = "lesson run", "lesson bar"
	columns, x := t.Columns, t.Charts[0].X
	var xLabel string
	if i := slices.IndexFunc(columns, func(c shared.Column) bool { return c.Key == x }); i >= 0 {
		xLabel = columns[i].Label
	}
	t.Columns, t.Cases = append(slices.Clone(columns), shared.Column{Key: runKey, Label: "Run"}, shared.Column{Key: barKey, Label: "Run and " + xLabel}), nil
	for i, from := range tables {
		for _, c := range from.Cases {
			merged := shared.Case{Verdict: c.Verdict, Repeats: c.Repeats}
			for _, column := range columns {
				merged.Values = append(merged.Values, from.Value(c, column.Key))
			}
			merged.Values = append(merged.Values, shared.Text(labels[i]), shared.Text(labels[i]+" "+from.Value(c, x).Digits(4)))
			t.Cases = append(t.Cases, merged)
		}
	}
	for i := range t.Charts {
		if c := &t.Charts[i]; c.Kind == shared.StackedBars {
			c.X = barKey
		} else {
			c.Split = append([]string{runKey}, c.Split...)
		}
	}
}

// allCharts is for an explanation that places no view itself.
func (s *scope) allCharts() (blocks []shared.Block) {
	for i, r := range s.results {
		for _, section := range r.Sections {
			for _, t := range section.Tables {
				if len(s.results) > 1 {
					t.Title = s.lesson.Runs[i].Label + ": " + t.Title
				}
				if len(t.Charts) > 0 {
					blocks = append(blocks, shared.Block{View: shared.ChartView, Table: &t})
				}
			}
		}
	}
	return blocks
}
