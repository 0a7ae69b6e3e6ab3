package lesson

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// rehearse evaluates everything on what the suites declare, so that a wrong name is found before a class waits for it.
func (l *Lesson) rehearse() error {
	s := &scope{lesson: l, rehearsal: true, known: map[string]any{}}
	for i, run := range l.Runs {
		plan, err := ranks.Declare(run.Spec)
		if err != nil {
			return fmt.Errorf("run %d: %w", i+1, err)
		}
		s.results = append(s.results, &shared.Result{Spec: run.Spec, Plan: plan})
	}
	for _, name := range slices.Sorted(maps.Keys(l.values)) {
		if _, err := s.named(name); err != nil {
			return err
		}
	}
	if err := l.question.rehearse(s); err != nil {
		return err
	}
	s.known[answerName] = pending{}
	_, err := s.explain()
	return err
}

// Page returns the lesson as far as its runs have come. There are none before it is started.
func (l *Lesson) Page(results []*shared.Result, guess string) (*shared.Lesson, error) {
	if err := l.recognise(results); err != nil {
		return nil, err
	}
	page := &shared.Lesson{
		LessonHead: l.LessonHead, Introduction: l.text.introduction, Guess: guess,
		Question: l.question.text, Choices: l.question.choices, Unit: l.question.unit,
	}
	for _, run := range l.Runs {
		page.Runs = append(page.Runs, shared.LessonRun{Label: run.Label, Command: run.Spec.Command()})
	}
	finished := 0
	for i, r := range results {
		page.Runs[i].ID, page.Runs[i].Status = r.ID, r.Status
		if page.Failure = cmp.Or(page.Failure, failure(l.Runs[i].Label, r)); r.Status == shared.Finished {
			finished++
		}
	}
	if page.Failure == "" && finished == len(l.Runs) {
		var err error
		if page.Answer, err = l.answer(results, guess); err != nil {
			page.Failure = fmt.Sprintf("The lesson asks for something that its runs do not give. In %v.", err)
		}
	}
	return page, nil
}

// recognise refuses other runs than the lesson's, of which its text would not be true.
func (l *Lesson) recognise(results []*shared.Result) error {
	if len(results) != 0 && len(results) != len(l.Runs) {
		return refusal(fmt.Sprintf("the lesson has %s, but the link names %d", shared.Count(len(l.Runs), "run"), len(results)))
	}
	for i, r := range results {
		// The runner fills in what a spec leaves open, and drops a preset that sized nothing.
		want, got := l.Runs[i].Spec, r.Spec
		if want.Ranks == 0 {
			got.Ranks = 0
		}
		if want.Transport == "" || strings.Contains(want.Transport, shared.Auto) {
			got.Transport = want.Transport
		}
		if got.Preset == "" || want.Preset == "" && got.Preset == shared.Quick {
			got.Preset = want.Preset
		}
		if got.Command() != want.Command() || got.HPL != nil {
			return refusal(fmt.Sprintf("run %d of the link was not made with %s, as the lesson now asks; start the lesson again", i+1, want.Command()))
		}
	}
	return nil
}

// failure says why a run gives no answer, or nothing if it may yet.
func failure(label string, r *shared.Result) string {
	switch {
	case r.Status == shared.Aborted:
		return fmt.Sprintf("An error stopped the run “%s”: %s", label, r.Error)
	case r.Verdict == shared.Failed:
		return fmt.Sprintf("A check failed in the run “%s”, so its figures prove nothing.", label)
	case r.Status.Ended() && r.Status != shared.Finished:
		return fmt.Sprintf("The run “%s” was %s.", label, r.Status)
	}
	return ""
}

func (l *Lesson) answer(results []*shared.Result, guess string) (*shared.Answer, error) {
	s := &scope{lesson: l, results: results, known: map[string]any{}}
	a, err := l.question.judge(s, guess)
	if err != nil {
		return nil, err
	}
	s.known[answerName] = a.Text
	if a.Explanation, err = s.explain(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(a.Explanation, func(b shared.Block) bool { return b.View != "" }) {
		a.Explanation = append(s.allCharts(), a.Explanation...)
	}
	for _, r := range results {
		for _, caveat := range r.Caveats() {
			if !slices.Contains(a.Caveats, caveat) {
				a.Caveats = append(a.Caveats, caveat)
			}
		}
	}
	return a, nil
}

// explain fills in the placeholders.
func (s *scope) explain() (blocks []shared.Block, err error) {
	var passage strings.Builder
	endPassage := func() {
		if passage.Len() > 0 {
			blocks = append(blocks, shared.Block{HTML: passage.String()})
			passage.Reset()
		}
	}
	for _, p := range s.lesson.text.explanation {
		switch {
		case p.view != nil:
			block, err := s.view(p.view)
			if err != nil {
				return nil, err
			}
			endPassage()
			blocks = append(blocks, block)
		case p.value != nil:
			v, err := s.evaluate(p.value)
			if err != nil {
				return nil, err
			}
			passage.WriteString(quote(v))
		default:
			passage.WriteString(p.html)
		}
	}
	endPassage()
	return blocks, nil
}

// quote marks a number, so that a reader can tell what was worked out for these runs.
func quote(v any) string {
	if x, is := v.(float64); is {
		return `<span class="measured">` + formatNumber(x) + "</span>"
	}
	return html.EscapeString(fmt.Sprint(v))
}
