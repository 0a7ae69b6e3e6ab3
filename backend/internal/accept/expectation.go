package accept

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// longestExpectation is far above the longest key with a number and a unit.
const longestExpectation = 300

var (
	expression = regexp.MustCompile(`^([^<>=!]*)([<>=!]+)([^<>=!]*)$`)
	quantity   = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*)$`)
)

// Expectation is what one --expect says, before its key has been looked up.
type Expectation struct{ key, operator, value string }

func (e Expectation) String() string { return e.key + e.operator + e.value }

// Parse reads an expression such as "HPL >= 90 GFlop/s".
func Parse(text string) (Expectation, error) {
	if len(text) > longestExpectation {
		return Expectation{}, fmt.Errorf("--expect takes at most %d bytes, not %d", longestExpectation, len(text))
	}
	malformed := func(why string) (Expectation, error) {
		return Expectation{}, fmt.Errorf("--expect %q %s; write it like 'HPL_Tflops>=0.5', in quotes so that the shell leaves > and < alone", text, why)
	}
	parts := expression.FindStringSubmatch(text)
	if parts == nil {
		return malformed("needs exactly one comparison")
	}
	e := Expectation{strings.Join(strings.Fields(parts[1]), " "), parts[2], strings.TrimSpace(parts[3])}
	switch e.operator {
	case "==":
		e.operator = "="
	case ">=", "<=", ">", "<", "=":
	default:
		return malformed("has none of the operators >=, <=, >, < and =")
	}
	if e.key == "" || e.value == "" {
		return malformed("needs a key and a value")
	}
	return e, nil
}

// bound returns the expectation's value in the unit of a figure.
func (e Expectation) bound(f *shared.Figure) (shared.Value, error) {
	parts := quantity.FindStringSubmatch(e.value)
	switch {
	case holdsText(f) && e.operator != "=":
		return shared.Value{}, fmt.Errorf("%s is a text, which only = compares", f.Key)
	case holdsText(f):
		return shared.Text(e.value), nil
	case parts == nil:
		return shared.Value{}, fmt.Errorf("%s is a number%s, which %q is not", f.Key, inUnit(f.Unit), e.value)
	}
	x, err := convert(parts[1], parts[2], f)
	switch {
	case err != nil:
		return shared.Value{}, err
	case math.IsInf(x, 0):
		return shared.Value{}, errors.New("the number is too large")
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		return shared.Int(int(x)), nil
	}
	return shared.Real(x), nil
}

// lateTexts finds the keys of texts that a plan announces without a value.
var lateTexts = regexp.MustCompile(`^HPL_(cpfact|crfact|ctop|order)$`)

func holdsText(f *shared.Figure) bool {
	return !f.Value.IsZero() && !f.Value.IsNumber() || lateTexts.MatchString(f.Key)
}

func inUnit(unit string) string {
	if unit == "" {
		return " without a unit"
	}
	return " in " + unit
}

// convert returns a number, typed with a unit or none, in the unit of a figure.
func convert(number, unit string, f *shared.Figure) (float64, error) {
	x, _ := strconv.ParseFloat(number, 64) // one that is out of range comes as infinity
	if unit == "" || unit == f.Unit {
		return x, nil
	}
	from, to := parseUnit(unit), parseUnit(f.Unit)
	if from.base == "" || from.base != to.base {
		return 0, fmt.Errorf("%s is a number%s, and %q does not convert to that", f.Key, inUnit(f.Unit), unit)
	}
	return x * from.factor / to.factor, nil
}
