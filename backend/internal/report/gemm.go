package report

import "github.com/flopdeck/flopdeck/shared"

// gemm writes the lines of Elemental's example, and then the check that it lacks.
func (p page) gemm(s *shared.Section) {
	if !s.Done() {
		return
	}
	value := func(key string) string { return s.Value("Gemm_" + key).Digits(6) }
	p.linef("grid is %s x %s", value("GridRows"), value("GridCols"))
	p.linef("Sequential: %s secs (%s GFlop/s)", value("SequentialTime"), value("SequentialGflops"))
	p.linef("Root waited for %s seconds", value("RootWait"))
	p.linef("Populate root node: %s secs", value("Populate"))
	p.linef("Spread from root: %s secs", value("Spread"))
	rows, cols := value("LocalRows"), value("LocalCols")
	for _, c := range casesOf(s, "panels") {
		width := c.int("width")
		p.linef("[MC,* ] AllGather: %s secs (%s MB/s) for %s x %d local matrix", g(c.real("gatherA")), g(c.real("gatherARate")), rows, width)
		p.linef("[* ,MR] AllGather: %s secs (%s MB/s) for %d x %s local matrix", g(c.real("gatherB")), g(c.real("gatherBRate")), width, cols)
		p.linef("Local gemm: %s secs (%s GFlop/s) for %s x %s x %d product", g(c.real("multiply")), g(c.real("multiplyRate")), rows, cols, width)
	}
	p.linef("Distributed Gemm: %s secs", value("time"))
	p.linef("Gathered to root: %s secs", value("Gather"))
	p.linef("Check of %s: scaled residual %s ...... %s", value("Algorithm"), value("Residual"), verdictWord(s.Verdict))
	p.caveats("", *s)
}
