package accept

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// mostNamed is the number of keys that a message lists.
const mostNamed = 8

// reading is a figure with the state of the section that measures it.
type reading struct {
	*shared.Figure
	done, failed bool
}

// readings returns the figures of a run, each key once.
func readings(r *shared.Result) (all []reading) {
	done, passed, seen := true, true, map[string]bool{}
	add := func(f *shared.Figure, done, failed bool) {
		if !seen[f.Key] {
			seen[f.Key], all = true, append(all, reading{f, done, failed})
		}
	}
	for i := range r.Sections {
		s := &r.Sections[i]
		done, passed = done && s.Done(), passed && s.Verdict.And(shared.Passed) == shared.Passed
		for j := range s.Figures {
			add(&s.Figures[j], s.Done(), s.Verdict == shared.Failed || s.Figures[j].Verdict == shared.Failed)
		}
	}
	// HPCC's Summary has these keys beside the figures.
	stated := func(key, unit string, v shared.Value) {
		add(&shared.Figure{Key: key, Unit: unit, Value: v}, done, false)
	}
	stated("Success", "", shared.Int(map[bool]int{true: 1}[passed]))
	stated("CommWorldProcs", "", shared.Int(r.Spec.Ranks))
	stated("MPI_Wtick", "s", shared.Real(r.Runtime.Tick))
	if r.Section("Constants") != nil {
		stated("VersionMajor", "", shared.Int(1))
		stated("VersionMinor", "", shared.Int(5))
		stated("VersionMicro", "", shared.Int(0))
		stated("VersionRelease", "", shared.Text("f"))
		stated("LANG", "", shared.Text("Go"))
	}
	return all
}

// lookUp returns the one figure that a key or a label names. A closer way of naming wins over a looser one.
func lookUp(name string, all []reading, spec shared.Spec) (*shared.Figure, error) {
	bare := func(text, joint string) string {
		for transport := range strings.SplitSeq(spec.Transport, ",") {
			text = strings.Replace(text, joint+transport, "", 1)
		}
		return text
	}
	for _, names := range []func(reading) bool{
		func(f reading) bool { return f.Key == name },
		func(f reading) bool { return strings.EqualFold(f.Key, name) },
		func(f reading) bool { return strings.EqualFold(f.Label, name) },
		func(f reading) bool {
			return strings.EqualFold(bare(f.Key, "_"), name) || strings.EqualFold(bare(f.Label, ", "), name)
		},
	} {
		switch found := slices.DeleteFunc(slices.Clone(all), func(f reading) bool { return !names(f) }); {
		case len(found) == 1:
			return found[0].Figure, nil
		case len(found) > 1:
			return nil, fmt.Errorf("%q names %d figures; write one of their keys: %s", name, len(found), listKeys(found))
		}
	}
	return nil, unknown(name, all, spec)
}

func unknown(name string, all []reading, spec shared.Spec) error {
	// Scores come first, and so win a tie.
	scores := slices.DeleteFunc(slices.Clone(all), func(f reading) bool { return f.Better == "" })
	var names []string
	owners := map[string]reading{}
	for _, f := range slices.Concat(scores, all) {
		for _, name := range []string{f.Key, f.Label} {
			if _, taken := owners[name]; name != "" && !taken {
				names, owners[name] = append(names, name), f
			}
		}
	}
	nearest := owners[shared.Nearest(name, names)]
	hint := nearest.Key
	if nearest.Unit != "" {
		hint += inUnit(nearest.Unit)
	}
	if len(scores) > 0 {
		hint += ". Its scores are " + listKeys(scores)
	}
	return fmt.Errorf("a run of %s on %s has no figure %q; the nearest is %s", spec.Suite, shared.Count(spec.Ranks, "rank"), name, hint)
}

func listKeys(figures []reading) string {
	var keys []string
	for _, f := range figures[:min(len(figures), mostNamed)] {
		keys = append(keys, f.Key)
	}
	if len(figures) > mostNamed {
		keys = append(keys, fmt.Sprintf("and %d more", len(figures)-mostNamed))
	}
	return strings.Join(keys, ", ")
}
