package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	imbPrefix   = "IMB_"
	imbTableKey = "times"
)

func isIMB(s *shared.Section) bool { return strings.HasPrefix(s.Name, imbPrefix) }

// imb writes a report as IMB-MPI1 does for each transport. It does so at the first of IMB's sections, for all.
func (p page) imb(at *shared.Section) {
	sections := slices.DeleteFunc(slices.Clone(p.Sections), func(s shared.Section) bool { return !isIMB(&s) })
	if at.Name != sections[0].Name || p.Spec.Suite != "imb" && casesOf(at, imbTableKey) == nil {
		return
	}
	for i, transport := range strings.Split(p.Spec.Transport, ",") {
		if i > 0 || p.Spec.Suite != "imb" {
			p.lines("")
		}
		p.imbHeader(sections, transport)
		for j := range sections {
			p.imbTables(&sections[j], transport)
		}
		if sections[len(sections)-1].Done() {
			p.lines("", "", "# All processes entering MPI_Finalize", "")
		}
	}
}

func (p page) imbRule(dashes int) { p.lines("#" + strings.Repeat("-", dashes)) }

func (p page) imbHeader(sections []shared.Section, transport string) {
	p.imbRule(64)
	p.lines("#    flopdeck, after the Intel(R) MPI Benchmarks 2021.11, MPI-1 part")
	p.imbRule(64)
	for _, fact := range [][2]string{
		{"Date", ctime(cmp.Or(sections[0].Started, p.Started, p.Created))}, {"Machine", p.System.Architecture},
		{"System", p.System.OS}, {"Release", p.System.OSKernel}, {"Version", "flopdeck " + p.System.Version},
		{"MPI Version", "none (flopdeck's own communicator)"}, {"MPI Thread Environment", ""}, {"Transport", transport},
	} {
		p.linef("# %-22s: %s", fact[0], fact[1])
	}
	p.lines("", "", "# Calling sequence was: ", "", "# "+p.Spec.Command()+" ", "")

	if first := &sections[0]; p.Spec.Options["msgsize"] == "" {
		p.linef("# Minimum message length in bytes:   %s", first.Value(first.Name+"_MinBytes"))
		p.linef("# Maximum message length in bytes:   %s", first.Value(first.Name+"_MaxBytes"))
	} else {
		p.lines("# Message lengths were user defined")
	}
	p.lines("#")
	p.linef("# %-31s:   MPI_%s ", "MPI_Datatype", strings.ToUpper(cmp.Or(p.Spec.Options["data_type"], "byte")))
	p.linef("# %-31s:   MPI_%s ", "MPI_Datatype for reductions", strings.ToUpper(cmp.Or(p.Spec.Options["red_data_type"], "float")))
	p.linef("# %-31s:   MPI_SUM  ", "MPI_Op")
	p.lines("# ", "# ")
	p.caveats("# ", sections...)

	p.lines("", "# List of Benchmarks to run:", "")
	for i := range sections {
		p.lines("# " + strings.TrimPrefix(sections[i].Name, imbPrefix))
	}
}
