package report

import (
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// bandwidth writes the layout of LLNL's test, once for each transport.
func (p page) bandwidth(s *shared.Section) {
	rates := func(c cells) (best, average, worst float64) { return c.real("best"), c.real("avg"), c.real("worst") }
	count, pairs, transport := s.Value("Bandwidth_Ranks").Int()/2, casesOf(s, "pairs"), ""
	for i, overall := range casesOf(s, "overall") {
		if len(pairs) < (i+1)*count {
			break // the run was cut off here
		}
		if overall.text("transport") != transport {
			transport = overall.text("transport")
			p.bandwidthHeader(s, transport, count)
		}
		p.linef("***Message size: %8d *** best  /  avg  / worst (MB/sec)", overall.int("bytes"))
		for task, c := range pairs[i*count:][:count] {
			best, average, worst := rates(c)
			p.linef("   task pair: %4d - %4d:    %.2f / %.2f / %.2f ", task, task+count, best, average, worst)
			if c.Verdict == shared.Failed {
				p.lines("   FAILED: that pair received a wrong byte")
			}
		}
		best, average, worst := rates(overall)
		p.linef("   OVERALL AVERAGES:          %.2f / %.2f / %.2f \n", best, average, worst)
	}
	p.caveats("", *s)
}

func (p page) bandwidthHeader(s *shared.Section, transport string, pairs int) {
	const width = 60
	if p.lines(""); strings.Contains(p.Spec.Transport, ",") {
		p.linef("Transport: %s", transport)
	}
	p.lines("******************** MPI Bandwidth Test ********************")
	p.linef("Message start size= %s bytes\nMessage finish size= %s bytes", s.Value("Bandwidth_Start"), s.Value("Bandwidth_End"))
	p.linef("Incremented by %s bytes per iteration\nRoundtrips per iteration= %s", s.Value("Bandwidth_Step"), s.Value("Bandwidth_Roundtrips"))
	p.linef("MPI_Wtick resolution = %e", p.Runtime.Tick)
	p.rule("*", width)
	for task := range 2 * pairs {
		p.linef("task %4d is on %s partner=%4d", task, p.Ranks[task].Host, (task+pairs)%(2*pairs))
	}
	p.rule("*", width)
}
