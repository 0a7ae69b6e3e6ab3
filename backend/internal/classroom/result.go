package classroom

import (
	"context"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

const transportName = "relay"

var (
	group = shared.Group{
		Title: "The room", About: "Each student's browser was a rank. They timed messages and a product of their own, and then multiplied two matrices together with SUMMA.",
	}
	inBrowsers = shared.Caveat{
		Label: "browsers",
		About: "The ranks were browsers. They ran the portable kernel as WebAssembly on one thread, timed themselves, and sent every message through the server. Their hardware can do far more.",
	}
)

// save stores a run that has ended, and returns its ID.
func save(ctx context.Context, s *store.Store, ranks int, events []shared.Event) (string, error) {
	// The server's own hardware explains nothing.
	system := shared.System{Host: "browsers", OS: "web browsers", OSKernel: "unknown", Architecture: "wasm", Version: machine.Build()}
	stored, err := s.Create(ctx, shared.Spec{Suite: "classroom", Ranks: ranks, Transport: transportName}, system)
	if err != nil {
		return "", err
	}
	defer stored.Release()
	var result shared.Result
	result.Apply(stored.Created)
	for _, e := range events {
		result.Apply(e)
	}
	if _, err := stored.Append(ctx, events, result.Summary()); err != nil {
		return "", err
	}
	return result.ID, nil
}

// events tells of a run that has ended. Names stand only where those of hosts do, so that redact finds them all.
func (r *run) events(cause *fault) []shared.Event {
	now, section, ending := time.Now(), r.section(), shared.Ending{Status: r.Status}
	if cause != nil {
		ending.Error = cause.describe(func(rank int) string { return "rank " + strconv.Itoa(rank) })
	}
	if section.Started = r.started; r.Status == shared.Finished {
		section.Finished = now
	}
	plan := shared.Plan{
		Runtime: shared.Runtime{Transport: transportName, TransportNote: "over websockets through the server", Kernel: "portable Go"},
		Groups:  []shared.Group{group}, Sections: []shared.Section{{Name: section.Name}},
	}
	for _, d := range r.Devices {
		plan.Ranks = append(plan.Ranks, shared.Rank{Host: d.Name, CPU: -1})
	}
	return []shared.Event{
		{Time: r.started, Routed: &shared.Routing{Route: shared.RoomRoute}}, {Time: r.started, Started: true}, {Time: r.started, Planned: &plan},
		{Time: now, Section: &section}, {Time: now, Ended: &ending},
	}
}

func (r *run) section() shared.Section {
	p, s := r.Product, shared.Section{Name: "Room", Verdict: r.Verdict, Tables: []shared.Table{r.table()}}
	plain := func(key, label, unit, about string, value shared.Value) {
		s.Figures = append(s.Figures, shared.Figure{Key: "Room_" + key, Label: label, Unit: unit, About: about, Group: group.Title, Value: value})
	}
	score := func(key, label, unit, about string, better shared.Direction, of func(room.Device) float64) {
		plain(key, label, unit, about, shared.Value{})
		f := &s.Figures[len(s.Figures)-1]
		f.Better, f.Verdict, f.Caveats, f.Headline = better, r.Verdict, []shared.Caveat{inBrowsers}, true
		switch {
		case r.Status != shared.Finished:
		case of == nil:
			f.Value = known(r.Gflops)
		default:
			var all []float64
			for _, d := range r.Devices {
				all, f.PerRank = append(all, of(d)), append(f.PerRank, known(of(d)))
			}
			f.Value = known(stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(all)), nil))
		}
	}
	score("Gflops", "SUMMA, all together", "GFlop/s", "The rate of the room's product, with all its messages.", shared.Higher, nil)
	score("DeviceGflops", "One device alone", "GFlop/s", "The median rate of a product of order 256 that each device made on its own.",
		shared.Higher, func(d room.Device) float64 { return d.Gflops })
	score("Latency", "Latency", "ms", "The median time of 8 bytes from one device to the next.",
		shared.Lower, func(d room.Device) float64 { return d.Latency })
	score("Bandwidth", "Bandwidth", "MB/s", "The median rate of 32 KiB from one device to the next, while the other pairs did the same.",
		shared.Higher, func(d room.Device) float64 { return d.Bandwidth })
	var residual shared.Value
	if r.Status == shared.Finished {
		residual = shared.Real(slices.Max(r.residuals))
	}
	plain("time", "SUMMA time", "s", "From barrier to barrier, on the device that took longest.", known(r.Seconds))
	plain("Residual", "Residual", "", "The largest scaled error that the server found in any block, which must stay below 16.", residual)
	plain("n", "n", "", "The rows and the columns of C.", shared.Int(p.N))
	plain("k", "k", "", "The columns of A, and the rows of B.", shared.Int(p.K))
	plain("nb", "Panel width", "", "How much of a matrix is exchanged in one step.", shared.Int(p.NB))
	plain("GridRows", "Grid rows", "", "The rows of the process grid.", shared.Int(p.P))
	plain("GridCols", "Grid columns", "", "The columns of the process grid.", shared.Int(p.Q))
	return s
}

func (r *run) table() shared.Table {
	t := shared.Table{
		Key: "devices", Title: "Devices", Group: group.Title, About: "Ranks fill the grid row by row. Each timed its messages to the next.",
		Columns: []shared.Column{
			{Key: "rank", Label: "Rank"}, {Key: "host", Label: "Student"},
			{Key: "rate", Label: "Alone", Unit: "GFlop/s", Better: shared.Higher},
			{Key: "latency", Label: "Latency", Unit: "ms", Better: shared.Lower},
			{Key: "bandwidth", Label: "Bandwidth", Unit: "MB/s", Better: shared.Higher},
		},
	}
	for rank, d := range r.Devices {
		values := []shared.Value{shared.Int(rank), shared.Text(d.Name), known(d.Gflops), known(d.Latency), known(d.Bandwidth)}
		t.Cases = append(t.Cases, shared.Case{Values: values, Verdict: d.Verdict})
	}
	return t
}

// known turns the board's 0 into an absent value.
func known(x float64) shared.Value {
	if x == 0 {
		return shared.Value{}
	}
	return shared.Real(x)
}
