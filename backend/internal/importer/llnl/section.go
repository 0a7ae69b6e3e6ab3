package llnl

import (
	"slices"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

const prefix = "Bandwidth_"

var ours = sync.OnceValue(func() shared.Plan {
	return source.Blank(shared.Spec{Suite: "bandwidth", Transport: shared.SharedMemory})
})

// build fills the result from what was read.
func (r *reader) build() {
	s := ours().Sections[0]
	s.Tables = slices.Clone(s.Tables)
	overall, pairs := s.Table("overall"), s.Table("pairs")
	for _, b := range r.blocks {
		r.check(b)
		var transport shared.Value
		if b.transport != "" {
			transport = shared.Text(b.transport)
		}
		var verdict shared.Verdict
		for _, pair := range b.pairs {
			c := pair.asCase(transport, b.size, shared.Text(pair.pair))
			pairs.Cases, verdict = append(pairs.Cases, c), verdict.And(c.Verdict)
		}
		if s.Verdict = s.Verdict.And(verdict); b.overall != nil {
			b.overall.failed = verdict == shared.Failed
			overall.Cases = append(overall.Cases, b.overall.asCase(transport, b.size))
		}
	}
	if len(overall.Cases)+len(pairs.Cases) == 0 {
		return
	}
	r.describe()
	s.Figures = r.figures(s.Figures, overall)
	bysize.Trim(&s)
	r.Groups, r.Sections = slices.Clone(ours().Groups), []shared.Section{s}
	r.remarks.Apply(r.Result)
	r.faults.Note(r.Run, "row")
}

func (r *rates) asCase(naming ...shared.Value) (c shared.Case) {
	if c.Values = slices.Concat(naming, r.values[:]); r.failed {
		c.Verdict = shared.Failed
	}
	return c
}

// figures fills the declared ones, of which the first is the score over shared memory.
func (r *reader) figures(declared []shared.Figure, overall *shared.Table) (figures []shared.Figure) {
	transports := r.transports
	if transports == nil {
		transports = []string{""}
	}
	for _, transport := range transports {
		score := declared[0]
		label, _, _ := strings.Cut(score.Label, ", ")
		if score.Key, score.Label = prefix+"MBs", label; transport != "" {
			score.Key, score.Label = prefix+transport+"_MBs", label+", "+transport
		}
		score.Value, _ = bysize.NewCurve(overall, "avg", func(c shared.Case) bool { return overall.Value(c, "transport").String() == transport }).Peak()
		figures = append(figures, score)
	}
	for _, f := range declared[1:] {
		if f.Value = r.settings[strings.TrimPrefix(f.Key, prefix)]; f.Key == prefix+"Ranks" && r.Spec.Ranks > 0 {
			f.Value = shared.Int(r.Spec.Ranks)
		}
		figures = append(figures, f)
	}
	return figures
}

// describe fills the spec and the system.
func (r *reader) describe() {
	r.Origin.Tool, r.Spec.Suite, r.Spec.Transport = "LLNL mpi_bandwidth", "bandwidth", strings.Join(r.transports, ",")
	r.Spec.Options, r.Runtime.Transport = map[string]string{}, r.Spec.Transport
	if n := len(r.blocks); len(r.settings) == 0 && r.transports == nil { // without the header, the sizes show what was run
		r.Spec.Options["start"], r.Spec.Options["end"] = r.blocks[0].size.String(), r.blocks[n-1].size.String()
		if n > 1 {
			r.Spec.Options["step"] = shared.Int(r.blocks[1].size.Int() - r.blocks[0].size.Int()).String()
		}
	}
	for name, value := range r.settings {
		if value.IsNumber() {
			r.Spec.Options[strings.ToLower(name)] = value.String()
		}
	}
	if r.System.Host = r.hosts[0]; r.Spec.Ranks <= 2*len(r.hosts) { // a few may be missing
		for task := range r.Spec.Ranks {
			r.Ranks = append(r.Ranks, shared.Rank{Host: r.hosts[task], CPU: -1})
		}
	}
	distinct := map[string]bool{}
	for _, host := range r.hosts {
		distinct[host] = true
	}
	if len(r.hosts) == r.Spec.Ranks && len(distinct) > 0 {
		r.State("Number of hosts", shared.Int(len(distinct)).String())
	}
	if r.Runtime.Tick > 0 {
		r.State("Clock resolution", shared.Real(r.Runtime.Tick).String()+" s")
	}
}

// check recomputes a size's overall averages, and looks at the order of each line's rates.
func (r *reader) check(b *block) {
	lines := slices.Clip(b.pairs)
	if b.overall != nil {
		lines = append(lines, *b.overall)
	}
	for _, line := range lines {
		if best, average, worst := line.values[0], line.values[1], line.values[2]; !bysize.InOrder(worst, average, best) {
			r.faults.AddAt(line.line, "the average of %.2f MB/s is not between the worst of %.2f and the best of %.2f", average.Float(), worst.Float(), best.Float())
		}
		if line.failed {
			r.faults.AddAt(line.line, "a pair failed its check: it received a wrong byte")
		}
	}
	if b.overall == nil || len(b.pairs) == 0 || len(b.pairs) != r.Spec.Ranks/2 {
		return
	}
	for i, name := range []string{"best", "average", "worst"} {
		mean := 0.0
		for _, pair := range b.pairs {
			mean += pair.values[i].Float() / float64(len(b.pairs))
		}
		if printed := b.overall.values[i]; !bysize.Agrees(printed, mean-bysize.Rounding, mean+bysize.Rounding) {
			r.faults.AddAt(b.overall.line, "the overall %s is %.2f MB/s, but the mean over the pairs is %.2f", name, printed.Float(), mean)
			return
		}
	}
}
