package suites

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/bandwidth"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/gemm"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpcc"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/imb"
	"github.com/flopdeck/flopdeck/shared"
)

// everything is what runs when no suite is named.
var everything = bench.Suite{
	Suite: shared.Suite{Name: shared.AllSuites, Title: "All suites", About: "Every suite in turn, sized by the preset.", Options: wholeOptions},
	Plan:  planWhole,
}

// whole lists the suites that a plain run goes through, with those of their options that a preset would choose.
var whole = []struct {
	shared.Suite
	plan  func(bench.Request) (bench.Plan, error)
	sizes []string
}{
	{hpcc.Suite.Suite, hpcc.Short.Plan, []string{"n", "nb", "grid"}},
	{gemm.Suite.Suite, gemm.Suite.Plan, []string{"m", "n", "k"}},
	{imb.Suite.Suite, planIMB, []string{"msglog"}},
	{bandwidth.Suite.Suite, bandwidth.Short.Plan, []string{"roundtrips"}},
}

// wholeOptions has those sizes under names such as gemm-k. With them, a run of all suites can be repeated.
var wholeOptions = func() (options []shared.Option) {
	for _, suite := range whole {
		for _, size := range suite.sizes {
			options = append(options, shared.Option{
				Name: suite.Name + "-" + size, Label: suite.Name + " " + size, Detail: true,
				About: fmt.Sprintf("The --%s of %s, in place of the preset's.", size, suite.Name),
			})
		}
	}
	return options
}()

func planWhole(r bench.Request) (all bench.Plan, err error) {
	all.ByPreset = true
	for _, suite := range whole {
		own := r
		own.Options = map[string]string{}
		for name, value := range r.Options {
			if size, is := strings.CutPrefix(name, suite.Name+"-"); is {
				own.Options[size] = value
			}
		}
		p, err := suite.plan(own)
		if err != nil && len(own.Options) > 0 {
			return all, fmt.Errorf("%w (among all suites, the sizes of %s are written like --%[2]s-%s)", err, suite.Name, suite.sizes[0])
		} else if err != nil {
			return all, err
		}
		all.Steps, all.Groups = append(all.Steps, p.Steps...), append(all.Groups, p.Groups...)
		all.Notes = append(all.Notes, p.Notes...)
		if p.HPL != nil {
			all.HPL = p.HPL
		}
	}
	return all, nil
}

// planIMB plans the short form, or its benchmarks and process counts with the sizes that are asked for.
func planIMB(r bench.Request) (bench.Plan, error) {
	short, err := imb.Short.Plan(r)
	if err != nil || len(r.Options) == 0 {
		return short, err
	}
	var names []string
	for _, step := range short.Steps {
		names = append(names, strings.TrimPrefix(step.Section.Name, "IMB_"))
	}
	r.Options["benchmarks"] = strings.Join(names, ",")
	if r.Preset = cmp.Or(r.Preset, shared.Quick); r.Preset == shared.Quick {
		r.Options["npmin"] = fmt.Sprint(r.Ranks)
	}
	return imb.Suite.Plan(r)
}
