package osu

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/shared"
)

const datatypeKey = "datatype"

var verdicts = map[string]shared.Verdict{"Pass": shared.Passed, "Fail": shared.Failed}

// build fills the result from what was read.
func (r *reader) build() {
	program := programOf(r.test)
	if r.Spec = (shared.Spec{Suite: "osu", Ranks: 2 * r.pairs}); hasTwoRanks(program) {
		r.Spec.Ranks = 2
	}
	group := shared.Group{Title: "OSU " + program, About: "A table of the OSU Micro-Benchmarks whose text does not name its test."}
	if r.test != "" {
		group.About = "The " + r.test + " test of the OSU Micro-Benchmarks."
	}
	t := shared.Table{
		Key: "sizes", Title: "osu_" + program, Group: group.Title, About: "Each row is a mean over the iterations of one size.",
		Columns: append([]shared.Column{{Key: datatypeKey, Label: "Datatype"}}, r.columns...), Charts: charts(),
	}
	if t.Has("bandwidth") {
		t.About += " MB is 10^6 bytes."
	}
	s := shared.Section{Name: "OSU_" + program}
	several := slices.ContainsFunc(r.rows, func(other row) bool { return other.datatype != r.rows[0].datatype })
	for _, row := range r.rows {
		c := shared.Case{Values: append([]shared.Value{{}}, row.values...)}
		if several && row.datatype != "" {
			c.Values[0] = shared.Text(row.datatype)
		}
		c.Verdict = verdicts[t.Value(c, validationKey).String()]
		r.check(row.line.Number, &t, c)
		t.Cases, s.Verdict = append(t.Cases, c), s.Verdict.And(c.Verdict)
	}
	s.Figures, s.Tables = scores(s.Name, &t), []shared.Table{t}
	bysize.Trim(&s)
	r.Groups, r.Sections = []shared.Group{group}, []shared.Section{s}
	r.faults.Note(r.Run, "row")
}

// charts returns those of every test. The ones whose columns a table lacks are dropped.
func charts() []shared.Chart {
	chart := func(title string, y ...string) shared.Chart {
		return shared.Chart{Kind: shared.Lines, Title: title, X: sizeKey, Y: y, LogX: true, LogY: true, Split: []string{datatypeKey}}
	}
	latency, overlap := chart("Latency", "latency", "p50_tail_lat", "p90_tail_lat", "p95_tail_lat", "p99_tail_lat"), chart("Overlap", "overlap")
	latency.Low, latency.High, overlap.LogY = "min_latency", "max_latency", false
	return []shared.Chart{latency, chart("Time", "pure_comm", "overall"), chart("Bandwidth", "bandwidth"), chart("Message rate", "messages"), overlap}
}

// scores come from the rows of the first datatype.
func scores(section string, t *shared.Table) (figures []shared.Figure) {
	curve := func(key string) bysize.Curve {
		return bysize.NewCurve(t, key, func(c shared.Case) bool { return c.Values[0] == t.Cases[0].Values[0] })
	}
	add := func(key, label, unit, about string, better shared.Direction, value shared.Value) {
		if label = t.Title + " " + label; strings.HasSuffix(label, "latency latency") {
			label = t.Title
		}
		figures = append(figures, shared.Figure{
			Key: section + "_" + key, Label: label, Unit: unit, About: about, Group: t.Group, Better: better, Value: value, Headline: unit != "B",
		})
	}
	about, latency := "The mean time", curve("latency")
	if len(latency) == 0 {
		about, latency = "The mean time without computation beside it", curve("pure_comm")
	}
	if t.Has(sizeKey) {
		about += ", for the smallest size: " + shared.Bytes(t.Value(t.Cases[0], sizeKey).Int())
	}
	add("Latency", "latency", "µs", about+".", shared.Lower, latency.First())
	peak, halfSize := curve("bandwidth").Peak()
	add("Bandwidth", "peak bandwidth", "MB/s", "The highest bandwidth of any size.", shared.Higher, peak)
	add("HalfSize", "half-bandwidth size", "B", "The smallest size that reached half of the peak bandwidth.", shared.Lower, halfSize)
	rate, _ := curve("messages").Peak()
	add("MessageRate", "peak message rate", "1/s", "The most messages in a second of any size, over all pairs.", shared.Higher, rate)
	return figures
}

// check recomputes what follows from the other columns of a row.
func (r *reader) check(line int, t *shared.Table, c shared.Case) {
	value := func(key string) shared.Value { return t.Value(c, key) }
	megabytes, rate := value(sizeKey).Float()/1e6, value("messages").Float()
	if !bysize.Agrees(value("bandwidth"), megabytes*(rate-bysize.Rounding), megabytes*(rate+bysize.Rounding)) {
		r.faults.AddAt(line, "the bandwidth is %.2f MB/s, but the size and the message rate give %.2f", value("bandwidth").Float(), megabytes*rate)
	}
	for _, keys := range [][3]string{{"min_latency", "latency", "max_latency"}, {"min_comm", "pure_comm", "max_comm"}} {
		if least, average, greatest := value(keys[0]), value(keys[1]), value(keys[2]); !bysize.InOrder(least, average, greatest) {
			r.faults.AddAt(line, "the average of %.2f µs is not between the least of %.2f and the greatest of %.2f", average.Float(), least.Float(), greatest.Float())
		}
	}
	if value("overlap").Float() > 100 {
		r.faults.AddAt(line, "the overlap of %.2f%% is above 100%%", value("overlap").Float())
	}
	if c.Verdict == shared.Failed {
		r.faults.AddAt(line, "the validation failed: wrong data was received")
	}
}
