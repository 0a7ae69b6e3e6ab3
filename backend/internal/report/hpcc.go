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
// An imported run gets the lines that it has the figures for.
func (p page) hpcc() {
	const width = 72
	version, sections := p.hpccVersion(), p.hpccSections()
	if version != "" {
		p.rule("#", width)
		p.lines("This is the DARPA/DOE HPC Challenge Benchmark version " + version)
		p.reimplemented()
		p.saidLine("Compiled on %s", "Compiled on")
	}
	p.ownCaveats(sections...)
	if version != "" {
		p.lines("")
		p.currentTime(p.Started)
		if p.System.Host != "" {
			p.linef("Hostname: '%s'", shared.Printable(p.System.Host))
		}
		p.rule("#", width)
		p.hplEcho(inHPCC)
	}
	success, last := true, p.Started
	for i := range sections {
		s := &sections[i]
		if success = success && s.Done() && s.Verdict.And(shared.Passed) == shared.Passed; p.hasBody(s) {
			p.linef("Begin of %s section.", s.Name)
			hpccBodies[s.Name](p, s)
			p.currentTime(s.Finished)
			p.linef("End of %s section.", s.Name)
			last = s.Finished
		}
	}
	p.summary(version, success)
	if version != "" && (!p.FromText() || p.said("HPCC Success") != "") {
		p.rule("#", width)
		p.lines("End of HPC Challenge tests.")
		p.currentTime(last)
		p.rule("#", width)
	}
}

// hpccVersion returns that of the banner, or "" for a run that has none.
func (p page) hpccVersion() string {
	if p.FromText() || p.Section(constantsSection) == nil {
		return p.said("HPCC version")
	}
	return "1.5.0 October 2012"
}

func (p page) currentTime(t time.Time) {
	if !p.FromText() || !p.Started.IsZero() { // or else the time is that of the import
		p.linef("Current time (%d) is %s\n", t.Unix(), ctime(t))
	}
}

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
	if mode == "Star" || p.rankCount() == 1 {
		l.detail(p, s, mode)
	}
	p.figuresLine("Node(s) with error %.0f", s.Value(s.Name+"_Failures"))
	if mode == "Single" {
		p.figuresLine("Node selected %.0f", s.Value(s.Name+"_Rank"))
	}
	for _, score := range l.scores {
		f := s.Figure(s.Name + score[0])
		switch {
		case f == nil:
		case mode == "Single":
			p.figuresLine("Single %s %.6f", score[2], f.Value)
		default:
			lowest, highest := s.Value(f.Key+"_Min").Float(), s.Value(f.Key+"_Max").Float()
			if !p.FromText() {
				lowest, highest = f.Value.Float(), f.Value.Float()
			}
			for _, v := range f.PerRank {
				lowest, highest = min(lowest, v.Float()), max(highest, v.Float())
			}
			p.figuresLine("Minimum %s %.6f", score[1], lowest)
			p.figuresLine("Average %s %.6f", score[1], f.Value)
			p.figuresLine("Maximum %s %.6f", score[1], highest)
		}
	}
}

// own returns the reader of a section's figures, by the end of their keys.
func own(s *shared.Section) func(key string) float64 {
	return func(key string) float64 { return s.Value(s.Name + key).Float() }
}

// rankCount returns the ranks of the run. An imported text does not say where they ran, and 0 stands for unknown.
func (p page) rankCount() int {
	if p.FromText() {
		return p.Spec.Ranks
	}
	return len(p.Ranks)
}

// hasBody reports whether a section holds more than the Summary gives.
func (p page) hasBody(s *shared.Section) bool {
	if !p.FromText() {
		return s.Done()
	}
	return !s.Started.IsZero() || len(s.Tables) > 0 || len(s.Figures) == 0 ||
		s.Figure(s.Name+"_Failures") != nil || s.Figure(s.Name+"_CPUTime") != nil || s.Figure(s.Name+"_Time") != nil
}
