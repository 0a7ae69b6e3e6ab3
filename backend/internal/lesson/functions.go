package lesson

import (
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/shared"
)

// summaries take any number of numbers and columns.
var summaries = map[string]func([]float64) float64{
	"min": floats.Min, "max": floats.Max, "sum": floats.Sum,
	"mean":  func(x []float64) float64 { return stat.Mean(x, nil) },
	"first": func(x []float64) float64 { return x[0] },
	"last":  func(x []float64) float64 { return x[len(x)-1] },
}

// functions take one number.
var functions = map[string]func(float64) any{
	"abs":   func(x float64) any { return math.Abs(x) },
	"round": func(x float64) any { return math.Round(x) },
	"sqrt":  func(x float64) any { return math.Sqrt(x) },
	"log2":  func(x float64) any { return math.Log2(x) },
	"bytes": func(x float64) any { return shared.Bytes(int(min(max(x, 0), 1<<62))) },
}

func (s *scope) call(e *ast.CallExpr) (any, error) {
	name := nameOf(e.Fun)
	switch {
	case name == "choose":
		return s.choose(e.Args)
	case summaries[name] != nil:
		return s.summarise(name, e.Args)
	case functions[name] == nil:
		names := slices.AppendSeq(slices.AppendSeq([]string{"choose"}, maps.Keys(summaries)), maps.Keys(functions))
		slices.Sort(names)
		return nil, fmt.Errorf("there is no function %q; there are %s", name, listed(names))
	case len(e.Args) != 1:
		return nil, fmt.Errorf("%s takes one number", name)
	}
	v, err := s.single(e.Args[0])
	if err != nil || v == (pending{}) {
		return v, err
	}
	x, err := as[float64](v)
	return functions[name](x), err
}

func (s *scope) summarise(name string, arguments []ast.Expr) (any, error) {
	var all column
	for _, argument := range arguments {
		v, err := s.value(argument)
		if err != nil {
			return nil, err
		}
		if rows, is := v.(column); is {
			all = append(all, rows...)
		} else {
			all = append(all, v)
		}
	}
	if slices.Contains(all, any(pending{})) {
		return pending{}, nil
	} else if len(all) == 0 {
		return nil, fmt.Errorf("%s has no values to work on", name)
	}
	numbers := make([]float64, len(all))
	for i, v := range all {
		var err error
		if numbers[i], err = as[float64](v); err != nil {
			return nil, err
		}
	}
	return summaries[name](numbers), nil
}

// choose evaluates only the branch that is taken, but a rehearsal checks both.
func (s *scope) choose(arguments []ast.Expr) (any, error) {
	if len(arguments) != 3 {
		return nil, errors.New("choose takes a condition, a value for when it holds, and one for when it does not")
	}
	condition, err := s.single(arguments[0])
	if err != nil {
		return nil, err
	}
	if condition == (pending{}) {
		if _, err = s.single(arguments[1]); err == nil {
			_, err = s.single(arguments[2])
		}
		return condition, err
	}
	holds, err := as[bool](condition)
	if err != nil {
		return nil, err
	} else if holds {
		return s.single(arguments[1])
	}
	return s.single(arguments[2])
}
