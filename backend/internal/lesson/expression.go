package lesson

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	longestExpression = 1000
	// answerName stands for the answer in an explanation.
	answerName = "answer"
)

// expression has Go's syntax. It comes to a float64, a string, a bool, a column or pending.
type expression struct {
	ast.Expr
	// where says in an error which one is meant.
	where string
}

type (
	// column holds the values of some rows. Where one value is wanted, it must have one row.
	column []any
	// pending is whatever depends on runs that have yet to be made.
	pending struct{}
)

func parseExpression(where, source string) (*expression, error) {
	if len(source) > longestExpression {
		return nil, fmt.Errorf("%s: an expression may have at most %d characters", where, longestExpression)
	}
	source = strings.TrimSpace(strings.ReplaceAll(source, "\n", " "))
	parsed, err := parser.ParseExpr(source)
	if list, is := errors.AsType[scanner.ErrorList](err); is {
		return nil, fmt.Errorf("%s: %q is no expression: %s", where, source, list[0].Msg)
	}
	return &expression{parsed, where}, err
}

// scope gives the names in expressions their values.
type scope struct {
	lesson  *Lesson
	results []*shared.Result
	// rehearsal means that the results are only declared.
	rehearsal bool
	// known holds the named values found so far, and nil for those being found.
	known map[string]any
	// row holds the columns of the row that a condition in brackets is put to.
	row map[string]any
}

func (s *scope) evaluate(e *expression) (any, error) {
	v, err := s.single(e.Expr)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.where, err)
	}
	return v, nil
}

func evaluateAs[T any](s *scope, e *expression) (typed T, err error) {
	v, err := s.evaluate(e)
	if err != nil {
		return typed, err
	}
	if typed, err = as[T](v); err != nil {
		err = fmt.Errorf("%s: %w", e.where, err)
	}
	return typed, err
}

func as[T any](v any) (T, error) {
	typed, is := v.(T)
	if !is {
		return typed, fmt.Errorf("%s is needed, not %s", kindOf(typed), kindOf(v))
	}
	return typed, nil
}

func kindOf(v any) string {
	switch v.(type) {
	case float64:
		return "a number"
	case string:
		return "a text"
	case bool:
		return "a condition"
	default:
		return "a column"
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// single is [scope.value] where one value is wanted.
func (s *scope) single(e ast.Expr) (any, error) {
	v, err := s.value(e)
	if rows, is := v.(column); is && len(rows) == 1 {
		v = rows[0]
	} else if is {
		return nil, fmt.Errorf("a column has %s where one value is needed", shared.Count(len(rows), "row"))
	}
	if x, is := v.(float64); is && !finite(x) {
		return nil, errors.New("it comes to no finite number")
	}
	return v, err
}

func (s *scope) value(e ast.Expr) (any, error) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.value(e.X)
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			return strconv.Unquote(e.Value)
		}
		if x, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return x, nil
		}
		return nil, fmt.Errorf("%s is neither a decimal number nor a text in double quotes", e.Value)
	case *ast.Ident:
		return s.named(e.Name)
	case *ast.SelectorExpr:
		return s.measured(e, nil)
	case *ast.IndexExpr:
		return s.measured(e.X, e.Index)
	case *ast.CallExpr:
		return s.call(e)
	case *ast.BinaryExpr:
		return s.binary(e.X, e.Op, e.Y)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return s.binary(&ast.BasicLit{Value: "0"}, e.Op, e.X)
		}
	}
	return nil, errors.New("an expression may hold only numbers, texts, names, arithmetic, comparisons and functions")
}

func (s *scope) named(name string) (any, error) {
	if v, is := s.row[name]; is {
		return v, nil
	}
	if v, begun := s.known[name]; begun && v == nil {
		return nil, fmt.Errorf("%s depends on itself", name)
	} else if begun {
		return v, nil
	}
	e := s.lesson.values[name]
	if e == nil {
		if keys := slices.Sorted(maps.Keys(s.row)); len(keys) > 0 {
			return nil, fmt.Errorf("there is no column %q; the nearest is %s, of %s", name, shared.Nearest(name, keys), listed(keys))
		}
		return nil, fmt.Errorf("there is no value %q; a figure is written RUN.KEY", name)
	}
	outside := *s
	outside.row, s.known[name] = nil, nil
	v, err := outside.evaluate(e)
	s.known[name] = v
	return v, err
}

var (
	arithmetic = map[token.Token]func(x, y float64) any{
		token.ADD: func(x, y float64) any { return x + y },
		token.SUB: func(x, y float64) any { return x - y },
		token.MUL: func(x, y float64) any { return x * y },
		token.QUO: func(x, y float64) any { return x / y },
		token.LSS: func(x, y float64) any { return x < y },
		token.LEQ: func(x, y float64) any { return x <= y },
		token.GTR: func(x, y float64) any { return x > y },
		token.GEQ: func(x, y float64) any { return x >= y },
	}
	others = []token.Token{token.EQL, token.NEQ, token.LAND, token.LOR}
)

func (s *scope) binary(left ast.Expr, op token.Token, right ast.Expr) (any, error) {
	if arithmetic[op] == nil && !slices.Contains(others, op) {
		return nil, fmt.Errorf("there is no operator %s", op)
	}
	x, err := s.single(left)
	if err != nil {
		return nil, err
	}
	y, err := s.single(right)
	switch {
	case err != nil || x == pending{} || y == pending{}:
		return pending{}, err
	case kindOf(x) != kindOf(y):
		return nil, fmt.Errorf("%s cannot join %s and %s", op, kindOf(x), kindOf(y))
	case op == token.EQL || op == token.NEQ:
		return (x == y) == (op == token.EQL), nil
	case op == token.LAND || op == token.LOR:
		holds, err := as[bool](x)
		if holds == (op == token.LOR) {
			return holds, err
		}
		return y, err
	}
	number, err := as[float64](x)
	if err != nil {
		return nil, err
	}
	return arithmetic[op](number, y.(float64)), nil
}
