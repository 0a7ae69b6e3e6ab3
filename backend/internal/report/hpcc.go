package report

import (
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// constantsSection has the Summary's fixed values. Only a run of all seven tests has it.
const constantsSection = "Constants"

// hpccBodies holds what stands between the Begin and the End of each section of hpccoutf.txt.
var hpccBodies = map[string]func(page, *shared.Section){
	"MPIRandomAccess": page.globalRandomAccess, "MPIRandomAccess_LCG": page.globalRandomAccess,
	"StarRandomAccess": localRandomAccess.write, "StarRandomAccess_LCG": localRandomAccess.write,
	"SingleRandomAccess": localRandomAccess.write, "SingleRandomAccess_LCG": localRandomAccess.write,
	"PTRANS":    page.ptrans,
	"StarDGEMM": localDGEMM.write, "SingleDGEMM": localDGEMM.write,
	"StarSTREAM": localSTREAM.write, "SingleSTREAM": localSTREAM.write,
	"MPIFFT": page.globalFFT, "StarFFT": localFFT.write, "SingleFFT": localFFT.write,
	"LatencyBandwidth": page.latencyBandwidth,
	"HPL":              func(p page, s *shared.Section) { p.hpl(s, inHPCC) },
}

func (p page) hpccSections() []shared.Section {
	return slices.DeleteFunc(slices.Clone(p.Sections), func(s shared.Section) bool { return hpccBodies[s.Name] == nil })
}

func (p page) hasHPCC() bool { return len(p.hpccSections()) > 0 }

// hpcc writes hpccoutf.txt. A test that ran alone gets its sections and its part of the Summary only.
func (p page) hpcc() {
	const width = 72
	whole, sections := p.Section(constantsSection) != nil, p.hpccSections()
	if whole {
		p.rule("#", width)
		p.lines("This is the DARPA/DOE HPC Challenge Benchmark version 1.5.0 October 2012")
		p.reimplemented()
	}
	p.caveats("", sections...)
	if whole {
		p.lines("")
		p.currentTime(p.Started)
		p.linef("Hostname: '%s'", p.System.Host)
		p.rule("#", width)
		p.hplEcho(inHPCC)
	}
	success, last := true, p.Started
	for i := range sections {
		s := &sections[i]
		if success = success && s.Done() && s.Verdict.And(shared.Passed) == shared.Passed; s.Done() {
			p.linef("Begin of %s section.", s.Name)
			hpccBodies[s.Name](p, s)
			p.currentTime(s.Finished)
			p.linef("End of %s section.", s.Name)
			last = s.Finished
		}
	}
	p.summary(whole, success)
	if whole {
		p.rule("#", width)
		p.lines("End of HPC Challenge tests.")
		p.currentTime(last)
		p.rule("#", width)
	}
}

func (p page) currentTime(t time.Time) { p.linef("Current time (%d) is %s\n", t.Unix(), ctime(t)) }

// localLayout is that of a test with Star and Single modes.
type localLayout struct {
	// detail writes one rank's own lines.
	detail func(p page, s *shared.Section, mode string)
	// scores holds the end of each score's key, and its words in Star and in Single mode.
	scores [][3]string
}

func (l localLayout) write(p page, s *shared.Section) {
	mode := "Single"
	if strings.HasPrefix(s.Name, "Star") {
		mode = "Star"
	}
	if mode == "Star" || len(p.Ranks) == 1 {
		l.detail(p, s, mode)
	}
	p.linef("Node(s) with error %d", s.Value(s.Name+"_Failures").Int())
	if mode == "Single" {
		p.linef("Node selected %d", s.Value(s.Name+"_Rank").Int())
	}
	for _, score := range l.scores {
		f := s.Figure(s.Name + score[0])
		if mode == "Single" {
			p.linef("Single %s %.6f", score[2], f.Value.Float())
			continue
		}
		lowest, highest := f.Value.Float(), f.Value.Float()
		for _, v := range f.PerRank {
			lowest, highest = min(lowest, v.Float()), max(highest, v.Float())
		}
		p.linef("Minimum %[1]s %.6[2]f\nAverage %[1]s %.6[3]f\nMaximum %[1]s %.6[4]f", score[1], lowest, f.Value.Float(), highest)
	}
}

// own returns the reader of a section's figures, by the end of their keys.
func own(s *shared.Section) func(key string) float64 {
	return func(key string) float64 { return s.Value(s.Name + key).Float() }
}
