// Package like makes the spec that repeats the work of a result on this machine.
//
// The result may be a stranger's. The spec is not checked here: it must go the way of a typed one.
package like

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Machine is where the work is to be repeated.
type Machine struct {
	Host    string
	Catalog shared.Catalog
	// Cluster is set if the ranks may be on several hosts.
	Cluster bool
}

// Wishes are what the user wants otherwise. Zero fields are left as the result has them.
type Wishes struct {
	shared.Spec
	// NoProfile turns off the profile of a result that has one.
	NoProfile bool
}

// draft is a spec in the making.
type draft struct {
	shared.Spec
	model *shared.Result
	notes []string
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, shared.Printable(fmt.Sprintf(format, args...)))
}

// Spec returns the spec, and sentences about what it leaves out. If the wishes name a suite, that may be a part of the result.
func Spec(model *shared.Result, wishes Wishes, here Machine) (shared.Spec, []string, error) {
	d := &draft{Spec: model.Spec, model: model}
	if d.Sweep != nil {
		return d.Spec, nil, errors.New("it is a sweep; name one of its points, or type: " + d.Command())
	}
	if d.Suite == "ipm" {
		return d.Spec, nil, errors.New("it is the profile of a program, which flopdeck does not have")
	}
	if d.Suite == shared.Exec || d.Program != nil {
		return d.Spec, nil, errors.New("it is the run of a program, and flopdeck starts none that a stored run names; use flopdeck exec")
	}
	d.Options = map[string]string{}
	switch {
	case d.Suite == "osu" && cmp.Or(wishes.Suite, "imb") == "imb":
		if err := d.standInForOSU(); err != nil {
			return d.Spec, nil, err
		}
	case cmp.Or(wishes.Suite, d.Suite) == d.Suite:
		maps.Copy(d.Options, model.Spec.Options)
	default:
		d.Suite = wishes.Suite
	}
	if !slices.ContainsFunc(here.Catalog.Suites, func(s shared.Suite) bool { return s.Name == d.Suite }) {
		return d.Spec, nil, fmt.Errorf("flopdeck has no suite %q", d.Suite)
	}
	if d.Suite != "hpl" && d.Suite != "hpcc" {
		d.HPL = nil
	}
	if wishes.Preset != "" || wishes.HPL != nil {
		d.forgetSizes()
	} else if err := d.pinSizes(); err != nil {
		return d.Spec, nil, err
	}
	d.leaveMachine(here, wishes)
	d.grant(wishes)
	if cores := here.Catalog.Ranks; wishes.Ranks == 0 && cores > 0 && d.CPUs == "" && d.Ranks > cores {
		d.notef("Its %d ranks have to share %s here, which is slow; --np %d gives each its own.", d.Ranks, shared.Count(cores, "core"), cores)
	}
	return d.Spec, d.notes, nil
}

// leaveMachine drops the settings that do not carry over, unless a wish replaces them anyway.
func (d *draft) leaveMachine(here Machine, wishes Wishes) {
	if d.CPUs != "" && wishes.CPUs == "" {
		switch {
		case d.model.Origin != nil || d.model.Machine() != here.Host:
			d.notef("--cpus %s is left out, because it names the CPUs of another machine.", d.CPUs)
			d.CPUs = ""
		case cmp.Or(wishes.Ranks, d.Ranks) != d.Ranks || cmp.Or(wishes.Threads, d.Threads) != d.Threads:
			d.notef("--cpus %s is left out, because it was chosen for other ranks and threads.", d.CPUs)
			d.CPUs = ""
		}
	}
	if d.Kernel != "" && wishes.Kernel == "" && !slices.Contains(here.Catalog.Kernels, d.Kernel) {
		d.notef("--kernel %s is left out, because this CPU cannot run it.", d.Kernel)
		d.Kernel = ""
	}
	var kept, dropped []string
	for name := range strings.SplitSeq(d.Transport, ",") {
		switch {
		case name == shared.Hybrid, d.Transport == shared.SharedMemory && here.Cluster: // auto is that wherever it can be had
		case slices.Contains(here.Catalog.Transports, name):
			kept = append(kept, name)
		case name != "":
			dropped = append(dropped, name)
		}
	}
	if d.Transport = cmp.Or(strings.Join(kept, ","), shared.Auto); dropped != nil && wishes.Transport == "" {
		d.notef("The transport %s is left out, because flopdeck does not have it here.", strings.Join(dropped, ","))
	}
}

// displaces holds the options of the result that must go if the user gives another.
var displaces = map[string][]string{
	"msglog": {"msgsize"}, "msgsize": {"msglog"}, "benchmarks": {"include", "exclude"}, "n": {"global-n"},
	"algorithm": {"inst"}, "tune": {"tune-time", "nb", "grid"},
}

// boundToRanks holds the options that suit one number of ranks only.
var boundToRanks = []string{"grid", "hpcc-grid", "r", "map", "global-n"}

func (d *draft) grant(wishes Wishes) {
	if wishes.Ranks != 0 && wishes.Ranks != d.Ranks {
		d.changeRanks(wishes)
	}
	d.Threads, d.Repeat, d.CPUs = cmp.Or(wishes.Threads, d.Threads), cmp.Or(wishes.Repeat, d.Repeat), cmp.Or(wishes.CPUs, d.CPUs)
	d.Kernel, d.Transport, d.Preset = cmp.Or(wishes.Kernel, d.Kernel), cmp.Or(wishes.Transport, d.Transport), cmp.Or(wishes.Preset, d.Preset)
	d.Link = cmp.Or(wishes.Link, d.Link)
	d.Watts, d.Interface = wishes.Watts, wishes.Interface // the model's are those of another system
	d.Duration = wishes.Duration                          // the work of a burn-in is that of one round
	d.Profile = wishes.Profile || d.Profile && !wishes.NoProfile
	d.Trace, d.TraceEvents = wishes.Trace, wishes.TraceEvents
	if wishes.HPL != nil {
		d.HPL, d.Preset = wishes.HPL, wishes.Preset
	}
	for name := range wishes.Options {
		for _, other := range displaces[name] {
			delete(d.Options, other)
		}
	}
	maps.Copy(d.Options, wishes.Options)
	if d.HPL != nil && wishes.HPL == nil {
		d.moveOptionsIntoInput()
	}
}

func (d *draft) changeRanks(wishes Wishes) {
	d.Ranks = wishes.Ranks
	for _, name := range boundToRanks {
		if d.Options[name] != "" && wishes.Options[name] == "" {
			d.notef("--%s %s is left out, because it was for another number of ranks.", name, d.Options[name])
			delete(d.Options, name)
		}
	}
	if d.HPL != nil && wishes.Options["grid"] == "" && d.Ranks > 0 && d.Ranks <= math.MaxInt32 { // any other number is refused later
		grid := shared.SquarestGrid(d.Ranks)
		d.Options["grid"] = fmt.Sprintf("%dx%d", grid.P, grid.Q)
		d.notef("HPL's grid is %d x %d, to suit %s.", grid.P, grid.Q, shared.Count(d.Ranks, "rank"))
	}
}
