// Package suites is the register of what can be run. A new benchmark adds one entry here.
package suites

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/bandwidth"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/check"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/gemm"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpcc"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/imb"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/imbalance"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/ladder"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/predict"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/roofline"
	"github.com/flopdeck/flopdeck/shared"
)

// All returns every suite, in the order in which they are offered.
func All() []bench.Suite {
	return slices.Concat([]bench.Suite{everything, hpcc.Suite, gemm.Suite, imb.Suite, bandwidth.Suite}, hpcc.Parts(), []bench.Suite{
		ladder.Suite,
		imbalance.Suite,
		roofline.Suite,
		predict.Suite,
		check.Suite,
	})
}

// Find returns the suite with a name.
func Find(name string) (bench.Suite, error) {
	var names []string
	for _, suite := range All() {
		if suite.Name == name {
			return suite, nil
		}
		names = append(names, suite.Name)
	}
	return bench.Suite{}, fmt.Errorf("there is no suite %q; there are %s", name, strings.Join(names, ", "))
}

// Check holds a spec against what its suite declares, and returns the suite.
func Check(spec shared.Spec) (bench.Suite, error) {
	suite, err := Find(spec.Suite)
	if err != nil {
		return suite, err
	}
	if spec.HPL != nil && suite.InputFile == "" {
		return suite, fmt.Errorf("%s reads no input file", suite.Name)
	}
	if strings.Contains(spec.Transport, ",") && !suite.Compares {
		return suite, fmt.Errorf("%s runs over one transport, not %s", suite.Name, spec.Transport)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Options)) {
		i := slices.IndexFunc(suite.Options, func(o shared.Option) bool { return o.Name == name })
		if i < 0 {
			return suite, fmt.Errorf("%s has no option %q", suite.Name, name)
		}
		choices := suite.Options[i].Choices
		if suite.Options[i].Switch {
			choices = []string{"true", "false"}
		}
		if choices != nil && !slices.Contains(choices, spec.Options[name]) {
			return suite, fmt.Errorf("--%s must be one of %s, not %q", name, strings.Join(choices, ", "), spec.Options[name])
		}
	}
	return suite, nil
}

// Plan checks a request and plans it.
func Plan(r bench.Request) (bench.Plan, error) {
	suite, err := Check(r.Spec)
	if err != nil {
		return bench.Plan{}, err
	}
	plan, err := suite.Plan(r)
	return plan.Repeated(r.Repeat), err
}
