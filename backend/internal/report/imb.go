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
	imbLastLine = "All processes entering MPI_Finalize"
)

func isIMB(s *shared.Section) bool { return strings.HasPrefix(s.Name, imbPrefix) }

// imbName returns the name of a section's benchmark, or nothing if an imported text gave none.
func imbName(s *shared.Section) string {
	name := strings.TrimPrefix(s.Name, imbPrefix)
	if t := s.Table(imbTableKey); t != nil {
		name = cmp.Or(t.Title, name)
	}
	if name == "Unnamed" {
		return ""
	}
	return shared.Printable(name)
}

// imb writes all of IMB's sections, in a report as IMB-MPI1's for each transport.
func (p page) imb() {
	const mostTransports = 8
	sections := slices.DeleteFunc(slices.Clone(p.Sections), func(s shared.Section) bool { return !isIMB(&s) })
	alone := strings.HasPrefix(p.Spec.Suite, "imb")
	if !alone && casesOf(&sections[0], imbTableKey) == nil {
		return
	}
	for i, transport := range strings.SplitN(p.Spec.Transport, ",", mostTransports) {
		if i > 0 || !alone {
			p.lines("")
		}
		if !p.FromText() || p.said("Title") != "" {
			p.imbHeader(sections, transport)
		}
		for j := range sections {
			p.imbTables(&sections[j], transport)
		}
		if !p.FromText() && sections[len(sections)-1].Done() || p.said("Last line") != "" {
			p.lines("", "", "# "+imbLastLine, "")
		}
	}
}

func (p page) imbRule(dashes int) { p.lines("#" + strings.Repeat("-", max(0, dashes))) }

// imbFacts returns what the header says, by its labels. Of an imported run, that is only what its text said.
func (p page) imbFacts(first *shared.Section) map[string]string {
	facts := map[string]string{}
	if p.FromText() {
		for _, s := range p.Origin.Stated {
			facts[s.Label] = s.Value
		}
		if !p.Started.IsZero() {
			facts["Date"] = ctime(p.Started)
		}
		return facts
	}
	facts = map[string]string{
		"Title": "flopdeck, after the Intel(R) MPI Benchmarks 2021.11, MPI-1 part", "Date": ctime(cmp.Or(first.Started, p.Started, p.Created)),
		"Machine": p.System.Architecture, "System": p.System.OS, "Release": p.System.OSKernel, "Version": "flopdeck " + p.System.Version,
		"MPI Version": "none (flopdeck's own communicator)", "MPI Thread Environment": "", "Command": p.Spec.Command(),
		"MPI_Datatype":                "MPI_" + strings.ToUpper(cmp.Or(p.Spec.Options["data_type"], "byte")),
		"MPI_Datatype for reductions": "MPI_" + strings.ToUpper(cmp.Or(p.Spec.Options["red_data_type"], "float")),
		"MPI_Op":                      "MPI_SUM ",
	}
	if p.Spec.Options["msgsize"] != "" {
		facts["Message lengths"] = "user defined"
	}
	return facts
}

func (p page) imbHeader(sections []shared.Section, transport string) {
	first := &sections[0]
	facts := p.imbFacts(first)
	if transport != "" {
		facts["Transport"] = transport
	}
	write := func(format string, labels ...string) {
		for _, label := range labels {
			if value, known := facts[label]; known {
				p.linef(format, label, shared.Printable(value))
			}
		}
	}
	p.imbRule(64)
	p.lines("#    " + shared.Printable(facts["Title"]))
	p.imbRule(64)
	write("# %-22s: %s", "Date", "Machine", "System", "Release", "Version", "MPI Version", "MPI Thread Environment", "Transport")
	if p.lines(""); facts["Command"] != "" {
		p.lines("", "# Calling sequence was: ", "", "# "+shared.Printable(facts["Command"])+" ", "")
	}

	if facts["Message lengths"] != "" {
		p.lines("# Message lengths were user defined")
	} else if least, most := first.Value(first.Name+"_MinBytes"), first.Value(first.Name+"_MaxBytes"); least.IsNumber() && most.IsNumber() {
		p.linef("# Minimum message length in bytes:   %s", least)
		p.linef("# Maximum message length in bytes:   %s", most)
	}
	p.lines("#")
	write("# %-31s:   %s ", "MPI_Datatype", "MPI_Datatype for reductions", "MPI_Op")
	if p.lines("# ", "# "); transport != "" { // only flopdeck's own reports have caveats
		p.caveats("# ", sections...)
	}

	p.lines("", "# List of Benchmarks to run:", "")
	for i := range sections {
		if name := imbName(&sections[i]); name != "" {
			p.lines("# " + name)
		}
	}
}
