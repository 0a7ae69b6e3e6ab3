package report

import (
	"slices"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// checkTests writes the figures of the nodes or the links. A run that ended before its findings also gets their tests.
func (p page) checkTests(s *shared.Section) {
	if s.Done() {
		scores := *s
		scores.Figures = slices.DeleteFunc(slices.Clone(s.Figures), func(f shared.Figure) bool { return f.Detail })
		p.plain(&scores)
		if s.Name == findings.NodeSection {
			p.printable("  Sizes: --dgemm-n %s --stream-n %s --hpl-n %s", s.Value("Check_DGEMM_N"), s.Value("Check_STREAM_VectorSize"), s.Value("Check_HPL_N"))
		}
		p.lines("")
	}
	if last := p.Section(findings.Section); last == nil || !last.Done() {
		p.compactTable(findings.Table(&p.Plan, s.Name, findings.Measurements))
	}
}

// checkFindings writes the ranking, and ends with the hosts to leave out.
func (p page) checkFindings(s *shared.Section) {
	if !s.Done() {
		return
	}
	ranking, links := findings.Table(&p.Plan, s.Name, findings.Ranking), findings.Table(&p.Plan, s.Name, findings.DoubtedLinks)
	p.compactTable(ranking)
	p.compactTable(links)
	for _, note := range p.Notes {
		p.printable("%s", note)
	}
	p.printable("%s", findings.Verdict(s))
	all, ends := findings.Excluded(&ranking)
	if ends != nil {
		p.printable("Either end of a bad link may be left out; the list below has %s.", compressed(ends))
	}
	if all == nil {
		p.lines("Nothing to exclude.")
	} else {
		p.printable("--exclude=%s", compressed(all))
	}
}

// compressed lists hosts as Slurm does, with node9 before node10.
func compressed(hosts []string) string {
	return hostlist.Compress(slices.SortedFunc(slices.Values(hosts), shared.CompareHosts))
}
