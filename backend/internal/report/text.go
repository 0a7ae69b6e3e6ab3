package report

import (
	"bufio"
	"io"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

const gemmSection, bandwidthSection = "Gemm", "Bandwidth"

// layouts holds the sections that have a layout of their own outside HPCC's frame.
var layouts = map[string]func(page, *shared.Section){
	gemmSection: page.gemm, bandwidthSection: page.bandwidth, tuningSection: page.tuning,
	findings.NodeSection: page.checkTests, findings.LinkSection: page.checkTests, findings.Section: page.checkFindings,
}

func writeText(w io.Writer, r *shared.Result) error {
	p := page{bufio.NewWriter(w), r}
	if p.hasOwnLayout() {
		p.printable("Run by flopdeck (%s)", r.System.Version)
	}
	switch {
	case r.Spec.Sweep != nil: // the suite's own layout is for its points
		if s := r.Section(shared.SweepSection); s != nil {
			p.plain(s)
		}
		return p.Flush()
	case r.Spec.Suite == "hpl" && r.Section("HPL") != nil:
		p.hpl(r.Section("HPL"), xhpl)
	case r.Spec.Suite == shared.Exec && len(r.Profiles) == 0: // the banner has the command too
		p.printable("%s: %s", r.Command(), r.Status)
	case r.Spec.Suite == "predict":
		p.predictions()
	case p.hasHPCC():
		p.hpcc()
	}
	firstIMB := slices.IndexFunc(r.Sections, func(s shared.Section) bool { return isIMB(&s) })
	for i := range r.Sections {
		s := &r.Sections[i]
		switch layout := layouts[s.Name]; {
		case i == firstIMB:
			p.imb()
		case isIMB(s), r.Spec.Suite == "ipm": // written with the first of IMB's, or in IPM's banner
		case r.Spec.Suite == "predict": // written above
		case isOSU(s):
			p.osu(s)
		case layout != nil:
			layout(p, s)
		case s.Done() && hpccBodies[s.Name] == nil && s.Name != constantsSection:
			p.plain(s)
		}
	}
	p.repeats()
	if len(r.Profiles) > 0 || r.Spec.Suite == "ipm" {
		p.ipmBanner()
	}
	return p.Flush()
}

// hasOwnLayout reports whether the report has figures, and no original tool's layout, whose scripts a further line could upset.
func (p page) hasOwnLayout() bool {
	original := func(s shared.Section) bool {
		return hpccBodies[s.Name] != nil || isIMB(&s) || s.Name == gemmSection || s.Name == bandwidthSection
	}
	return !p.FromText() && len(p.Sections) > 0 && !slices.ContainsFunc(p.Sections, original)
}
