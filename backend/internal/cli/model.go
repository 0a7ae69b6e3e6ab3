package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/like"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

var errNoModel = errors.New("there is no such file, and no such run in this store; flopdeck list shows those")

// model is the result that --like or --baseline names.
type model struct {
	result *shared.Result
	// name is what the user typed after the flag.
	flag, name string
	// file is set if the result is not in the store yet.
	file *importer.File
}

// findModel takes an ID, a link or the name of a file.
func findModel(ctx context.Context, s *store.Store, flag, name string) (*model, error) {
	m := &model{flag: flag, name: name}
	_, statErr := os.Stat(name)
	isLink := strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
	id, namesRun := compare.RunID(name)
	var err error
	if statErr != nil {
		if id, err = wholeID(ctx, s, name); err != nil {
			return nil, err
		}
		if m.result, err = s.Result(ctx, id); !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
	}
	switch {
	case isLink && namesRun:
		m.file, err = fetchRun(ctx, name, id)
	case isLink:
		err = errors.New("the link of a run ends in /runs/ID")
	case name != "-" && errors.Is(statErr, fs.ErrNotExist):
		return nil, usage(fmt.Errorf("--%s %s: %w", flag, name, errNoModel))
	default:
		m.file, err = readFile(name)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, usage(fmt.Errorf("--%s %s: %s", flag, name, shared.Printable(err.Error())))
	case len(m.file.Runs) > 1:
		return nil, usage(fmt.Errorf("--%s %s: it holds %d runs; flopdeck import prints their IDs, of which --%[1]s takes one", flag, name, len(m.file.Runs)))
	}
	m.result = m.file.Runs[0]
	return m, nil
}

// spec returns the spec that repeats the model, with those flags of the typed one that were given. It says what it leaves out.
func (m *model) spec(typed shared.Spec, given func(flag string) bool, route launch.Route) (shared.Spec, error) {
	typed.Ranks = cmp.Or(typed.Ranks, m.ranksOn(route))
	wishes := like.Wishes{Spec: typed, NoProfile: given("profile") && !typed.Profile}
	if !given("threads") {
		wishes.Threads = 0
	}
	if !given("repeat") {
		wishes.Repeat = 0
	}
	if !given("kernel") {
		wishes.Kernel = ""
	}
	if !given("transport") {
		wishes.Transport = ""
	}
	capacity, err := machine.Capacity()
	if err != nil {
		return typed, err
	}
	spec, notes, err := like.Spec(m.result, wishes, like.Machine{Host: machine.System().Host, Catalog: ranks.Catalog(capacity), Cluster: route.Name != launch.LocalRoute})
	if err != nil {
		return spec, fmt.Errorf("%s cannot be repeated: %w", m.name, err)
	}
	if hosts := hostsFlagOf(m.result); hosts != "" && route.Name == launch.LocalRoute {
		sayf("This run is on this machine alone. To run where that one did, add%s.", hosts)
	}
	for _, note := range notes {
		say(note)
	}
	sayf("Repeating it as: %s%s", spec.Command(), inputSummary(spec.HPL))
	return spec, nil
}

// ranksOn returns the ranks with which to repeat the model on other hosts, or 0 on this one alone.
func (m *model) ranksOn(route launch.Route) int {
	r, seats := m.result, len(route.Seats)
	switch {
	case route.Start == nil: // a launcher has chosen already
		return seats
	case route.Name == launch.LocalRoute:
		return 0
	case r.Spec.Suite == "check" && len(r.Nodes) > 0 && len(r.Nodes) != seats: // its work is that of each node, and none may be left out
		return max(1, r.Spec.Ranks/len(r.Nodes)) * seats
	}
	return r.Spec.Ranks
}

func inputSummary(in *shared.HPLInput) string {
	if in == nil {
		return ""
	}
	var grids []string
	for _, g := range in.Grids {
		grids = append(grids, fmt.Sprintf("%dx%d", g.P, g.Q))
	}
	return strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprintf(", with an input of N %v, NB %v and grid %v", in.N, in.NB, grids))
}

// refusal adds to a remedy how to apply it.
func (m *model) refusal(err error, spec shared.Spec) error {
	return fmt.Errorf("%w\nFlags override what is repeated, as in: flopdeck run %s --%s %s --np 2 --preset quick\nflopdeck run %[2]s --help lists them", err, spec.Suite, m.flag, m.name)
}

// compareWith stores the model if it is new, and prints how a run compares with it. A report for programs stays alone on standard output.
func (a *app) compareWith(s *store.Store, r *request, m *model, result *shared.Result) error {
	ctx := context.WithoutCancel(r.cmd.Context())
	if m.file != nil {
		if err := s.Import(ctx, m.file.Text, m.file.Runs); err != nil {
			return fmt.Errorf("storing %s: %w", m.name, err)
		}
	}
	out, format := r.cmd.OutOrStdout(), r.format.Name
	if format != "text" && format != "markdown" {
		out, format = os.Stderr, "text"
	}
	if _, err := fmt.Fprintln(out); err != nil {
		return err
	}
	q := compare.Query{Runs: []string{m.result.ID, result.ID}}
	return a.writeComparison(ctx, s, out, format, q, []*shared.Result{withoutNames(m.result, r.anonymous), withoutNames(result, r.anonymous)})
}
