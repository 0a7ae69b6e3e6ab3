package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const mostChoices = 8

// The values of pick.
const (
	lowest  = "lowest"
	highest = "highest"
)

type question struct {
	text, unit string
	// measure is the number to be guessed, or nil if there are choices.
	measure *expression
	choices []string
	// rules has a value for each choice, of which pick chooses, or else a condition.
	rules []*expression
	pick  string
	// within is how far a guess, or a choice's value, may lie from the answer, as a share of that.
	within float64
}

func (f front) question() (q question, err error) {
	q = question{text: strings.TrimSpace(f.Question), unit: strings.TrimSpace(f.Unit), pick: f.Pick}
	within := "5%"
	switch {
	case q.text == "":
		return q, errors.New("it has no question")
	case (f.Measure == "") == (len(f.Choices) == 0):
		return q, errors.New("it needs either measure, for a number to guess, or choices")
	case f.Pick != "" && (f.Measure != "" || f.Pick != lowest && f.Pick != highest):
		return q, fmt.Errorf("pick goes with choices, and is lowest or highest, not %q", f.Pick)
	case f.Measure != "":
		within = "25%"
		q.measure, err = parseExpression("measure", f.Measure)
	default:
		err = q.readChoices(f.Choices)
	}
	if err != nil {
		return q, err
	}
	number, isPercent := strings.CutSuffix(cmp.Or(f.Within, within), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if q.within = percent / 100; !isPercent || err != nil || !(percent >= 0 && percent < 100) {
		return q, fmt.Errorf("within must be from 0%% to below 100%%, such as 25%%, not %q", f.Within)
	}
	return q, nil
}

func (q *question) readChoices(choices []frontChoice) error {
	if len(choices) < 2 || len(choices) > mostChoices {
		return fmt.Errorf("choices must list from 2 to %d, not %d", mostChoices, len(choices))
	}
	for i, c := range choices {
		where, source, other := "choice "+shared.ChoiceLetter(i), c.When, c.Value
		if q.pick != "" {
			source, other = other, source
		}
		if err := c.Unknown.check("text, value, when"); err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
		if c.Text == "" || source == "" || other != "" {
			return fmt.Errorf("%s needs a text, and a value if the lesson has pick, or else a when", where)
		}
		rule, err := parseExpression(where, source)
		if err != nil {
			return err
		}
		q.choices, q.rules = append(q.choices, strings.TrimSpace(c.Text)), append(q.rules, rule)
	}
	return nil
}

// rehearse refuses a rule that would give the same answer whatever was measured.
func (q question) rehearse(s *scope) error {
	rules := q.rules
	if q.measure != nil {
		rules = []*expression{q.measure}
	}
	for _, rule := range rules {
		if v, err := s.evaluate(rule); err != nil {
			return err
		} else if v != (pending{}) {
			return fmt.Errorf("%s uses no figure of a run, but only the runs may decide the answer", rule.where)
		}
	}
	return nil
}

// judge finds the answer, and says how a guess fared. A guess that is none of this question's is passed over.
func (q question) judge(s *scope, guess string) (*shared.Answer, error) {
	if q.measure != nil {
		return q.judgeNumber(s, guess)
	}
	judge := q.judgeConditions
	if q.pick != "" {
		judge = q.judgeValues
	}
	choices, err := judge(s)
	if err != nil {
		return nil, err
	}
	a := &shared.Answer{Choices: choices}
	var right []string
	for i, c := range choices {
		if c.Right {
			right = append(right, q.choices[i])
		}
		if guess == shared.ChoiceLetter(i) {
			a.Right, a.Remark = c.Right, map[bool]string{true: "Your guess was right.", false: "Your guess was wrong."}[c.Right]
		}
	}
	a.Text = cmp.Or(strings.Join(right, ", or "), "None of the choices")
	return a, nil
}

func (q question) judgeConditions(s *scope) (choices []shared.JudgedChoice, err error) {
	for _, rule := range q.rules {
		holds, err := evaluateAs[bool](s, rule)
		if err != nil {
			return nil, err
		}
		choices = append(choices, shared.JudgedChoice{Right: holds})
	}
	return choices, nil
}

func (q question) judgeValues(s *scope) (choices []shared.JudgedChoice, err error) {
	values := make([]float64, len(q.rules))
	for i, rule := range q.rules {
		if values[i], err = evaluateAs[float64](s, rule); err != nil {
			return nil, err
		}
	}
	best, largest := slices.Min(values), slices.Max(values)
	if q.pick == highest {
		best = largest
	}
	for _, x := range values {
		c := shared.JudgedChoice{Right: q.near(x, best), Measured: q.withUnit(x)}
		if x > 0 {
			c.Share = x / largest
		}
		choices = append(choices, c)
	}
	return choices, nil
}

func (q question) judgeNumber(s *scope, guess string) (*shared.Answer, error) {
	measured, err := evaluateAs[float64](s, q.measure)
	if err != nil {
		return nil, err
	}
	a := &shared.Answer{Text: q.withUnit(measured)}
	guessed, err := strconv.ParseFloat(guess, 64)
	if err == nil && finite(guessed) {
		a.Right = q.near(guessed, measured)
		a.Remark = fmt.Sprintf("Your guess, %s, was %s.", strings.TrimSpace(guess+" "+q.unit), q.distance(guessed, measured))
	}
	return a, nil
}

func (q question) near(x, answer float64) bool {
	return math.Abs(x-answer) <= q.within*math.Abs(answer)
}

func (q question) distance(guessed, measured float64) string {
	way, factor := "too high", guessed/measured
	if guessed < measured {
		way, factor = "too low", measured/guessed
	}
	switch {
	case q.near(guessed, measured):
		return fmt.Sprintf("within %s%% of that", formatNumber(math.Round(1000*q.within)/10))
	case min(guessed, measured) > 0 && finite(factor):
		return fmt.Sprintf("%s by a factor of %.1f", way, factor)
	default:
		return way
	}
}

func (q question) withUnit(x float64) string {
	return strings.TrimSpace(formatNumber(x) + " " + q.unit)
}
