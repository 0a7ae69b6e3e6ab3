package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/like"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// The limits on fetching a run from another server.
const (
	fetchTimeout = time.Minute
	mostFetched  = 256 << 20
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
	id, namesRun := compare.RunID(name)
	_, statErr := os.Stat(name)
	isLink := strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
	var err error
	if namesRun && statErr != nil {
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

// fetchRun reads the export of the run whose page or JSON is at a link.
func fetchRun(ctx context.Context, link, id string) (*importer.File, error) {
	address, err := url.Parse(link)
	if err != nil {
		return nil, err
	}
	root, _, _ := strings.Cut(address.Path, "/runs/"+id)
	address.Path, address.RawQuery, address.Fragment = path.Join("/", strings.TrimSuffix(root, "/api"), "api/runs", id), "format=json", ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: fetchTimeout}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("the server cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	tooLarge := fmt.Errorf("the run is larger than %s, the most that is fetched; save it and give the file", shared.Bytes(mostFetched))
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errors.New("that server has no such run; it may have been deleted")
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %s", response.Status)
	case response.ContentLength > mostFetched:
		return nil, tooLarge
	}
	file, err := importer.Read("", http.MaxBytesReader(nil, response.Body, mostFetched))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, tooLarge
	} else if err != nil {
		return nil, fmt.Errorf("the server's answer cannot be read: %w", err)
	}
	return file, nil
}

// spec returns the spec that repeats the model, with those flags of the typed one that were given. It says what it leaves out.
func (m *model) spec(typed shared.Spec, given func(flag string) bool) (shared.Spec, error) {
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
	spec, notes, err := like.Spec(m.result, wishes, like.Machine{Host: machine.System().Host, Catalog: ranks.Catalog(capacity)})
	if err != nil {
		return spec, fmt.Errorf("%s cannot be repeated: %w", m.name, err)
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
	fmt.Fprintf(os.Stderr, "Repeating it as: %s%s\n", spec.Command(), inputSummary(spec.HPL))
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
func (a *app) compareWith(cmd *cobra.Command, s *store.Store, m *model, result *shared.Result, flags runFlags) error {
	ctx := context.WithoutCancel(cmd.Context())
	if m.file != nil {
		if err := s.Import(ctx, m.file.Text, m.file.Runs); err != nil {
			return fmt.Errorf("storing %s: %w", m.name, err)
		}
	}
	out, format := cmd.OutOrStdout(), flags.format
	if format != "text" && format != "markdown" {
		out, format = os.Stderr, "text"
	}
	write, err := report.FindComparison(format)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(out); err != nil {
		return err
	}
	q := compare.Query{Runs: []string{m.result.ID, result.ID}}
	defer a.printComparisonLink(ctx, s, q)
	return write(out, compare.New([]*shared.Result{withoutNames(m.result, flags.anonymous), withoutNames(result, flags.anonymous)}, 0))
}
