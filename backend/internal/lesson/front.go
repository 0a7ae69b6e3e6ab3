package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

const mostRuns, mostValues = 6, 100

// front is the front matter as written.
type front struct {
	Title, About, Question string
	Runs                   []frontRun
	Values                 map[string]string
	Measure, Unit, Within  string
	Pick                   string
	Choices                []frontChoice
	Unknown                unknownKeys `yaml:",inline"`
}

// frontRun has only those fields of a spec that a file from a stranger may set.
type frontRun struct {
	Name, Label, Suite, Preset string
	Ranks, Threads, Repeat     int
	Transport, Kernel, Link    string
	Profile, Trace             bool
	Options                    map[string]string
	Unknown                    unknownKeys `yaml:",inline"`
}

type frontChoice struct {
	Text, Value, When string
	Unknown           unknownKeys `yaml:",inline"`
}

type unknownKeys map[string]any

func (u unknownKeys) check(known string) error {
	if len(u) == 0 {
		return nil
	}
	return fmt.Errorf("there is no key %q; there are %s", slices.Min(slices.Collect(maps.Keys(u))), known)
}

func (l *Lesson) readFrontMatter(source string) (err error) {
	var f front
	if err := yaml.Unmarshal([]byte(source), &f); err != nil {
		return explainYAML(err)
	}
	if err := f.Unknown.check("title, about, question, runs, values, measure, choices, pick, unit, within"); err != nil {
		return err
	}
	l.Title, l.About = strings.TrimSpace(f.Title), strings.TrimSpace(f.About)
	switch {
	case l.Title == "":
		return errors.New("it has no title")
	case len(f.Runs) == 0 || len(f.Runs) > mostRuns:
		return fmt.Errorf("runs must list from 1 to %d runs, not %d", mostRuns, len(f.Runs))
	case len(f.Values) > mostValues:
		return fmt.Errorf("it may have at most %d values, not %d", mostValues, len(f.Values))
	}
	for i, written := range f.Runs {
		run, err := written.run()
		if err == nil {
			err = l.checkName(run.Name)
		}
		if err != nil {
			return fmt.Errorf("run %d: %w", i+1, err)
		}
		l.Runs = append(l.Runs, run)
	}
	l.values = map[string]*expression{}
	for _, name := range slices.Sorted(maps.Keys(f.Values)) {
		if err := l.checkName(name); err != nil {
			return fmt.Errorf("values: %w", err)
		}
		if l.values[name], err = parseExpression("the value "+name, f.Values[name]); err != nil {
			return err
		}
	}
	l.question, err = f.question()
	return err
}

// explainYAML words an error without the names of Go's types.
func explainYAML(err error) error {
	mismatch, is := errors.AsType[*yaml.TypeError](err)
	if !is {
		return fmt.Errorf("the front matter is no valid YAML (%s); a text with a colon needs quotation marks", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	line, cause, _ := strings.Cut(mismatch.Errors[0], ": ")
	at := strings.LastIndex(cause, " into ")
	if !strings.HasPrefix(cause, "cannot unmarshal") || at < 0 {
		return errors.New(mismatch.Errors[0])
	}
	wanted := cause[at+len(" into "):]
	if strings.HasPrefix(wanted, "[]") {
		wanted = "list"
	}
	names := map[string]string{"int": "a whole number", "bool": "true or false", "string": "a text", "list": "a list, with a dash before each entry"}
	return fmt.Errorf("%s must hold %s", line, cmp.Or(names[wanted], "keys with their values"))
}

func (f frontRun) run() (run Run, err error) {
	if err := f.Unknown.check("name, label, suite, options, ranks, threads, preset, repeat, transport, kernel, link, profile, trace"); err != nil {
		return run, fmt.Errorf("%w. A suite's own flags go under options", err)
	}
	if f.Suite == "" {
		return run, errors.New("it names no suite")
	}
	run.Name = cmp.Or(f.Name, f.Suite)
	run.Label = cmp.Or(f.Label, run.Name)
	run.Spec, err = ranks.Check(shared.Spec{
		Suite: f.Suite, Options: f.Options, Ranks: f.Ranks, Threads: f.Threads, Preset: f.Preset, Repeat: f.Repeat,
		Transport: f.Transport, Kernel: f.Kernel, Link: f.Link, Profile: f.Profile, Trace: f.Trace,
	})
	return run, err
}

func (l *Lesson) checkName(name string) error {
	switch {
	case !token.IsIdentifier(name):
		return fmt.Errorf("%q cannot be a name; use letters, digits and underscores, and no keyword of Go", name)
	case name == answerName || l.runIndex(name) >= 0:
		return fmt.Errorf("the name %q is taken", name)
	}
	return nil
}

func (l *Lesson) runIndex(name string) int {
	return slices.IndexFunc(l.Runs, func(r Run) bool { return r.Name == name })
}
