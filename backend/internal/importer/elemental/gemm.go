// Package elemental reads the log of Elemental's Gemm example.
package elemental

import (
	"regexp"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Gemm is the log of the example, or of the test that it became.
var Gemm = source.Format{Name: "Elemental's Gemm log", Begins: begins, Read: read}

var (
	gridLine  = regexp.MustCompile(`^(?:grid\s+is|g:)\s+(\d{1,6})\s*x\s*(\d{1,6})$`)
	firstLine = regexp.MustCompile(`^(?:Sequential:\s+\S+\s+secs|\[MC,\*\s*\]\s+AllGather:)`)
)

func isGrid(line string) bool { return line[0] == 'g' && gridLine.MatchString(line) }

func begins(line string) bool {
	return isGrid(line) || (line[0] == 'S' || line[0] == '[') && firstLine.MatchString(line)
}

// wording takes out what the versions spell differently: "T secs (R MB/s) for3", "T secs, R MB/s for 3" and "T secs and G GFlops".
var wording = strings.NewReplacer("(", " ", ")", " ", " and ", " ", "for", "for ", "* ]", "*]", "* ,", "*,", "seconds", "secs")

// The keys without a prefix are those of a panel.
var rules = sheet.Rules{
	sheet.NewRule("Sequential: # secs # *", "Gemm_SequentialTime", "Gemm_SequentialGflops"),
	sheet.NewRule("Root waited for # secs", "Gemm_RootWait"),
	sheet.NewRule("Populate root node: # secs", "Gemm_Populate"),
	sheet.NewRule("Spread from root: # secs", "Gemm_Spread"),
	sheet.NewRule("[MC,*] AllGather: # secs # MB/s for % x % local", "gatherA", "gatherARate", "Gemm_LocalRows", "width"),
	sheet.NewRule("[*,MR] AllGather: # secs # MB/s for % x % local", "gatherB", "gatherBRate", "width", "Gemm_LocalCols"),
	sheet.NewRule("Local gemm: # secs # * for % x % x % product", "multiply", "multiplyRate", "Gemm_LocalRows", "Gemm_LocalCols", "width"),
	sheet.NewRule("Distributed Gemm: # secs", "Gemm_time"),
	sheet.NewRule("Gathered to root: # secs", "Gemm_Gather"),
	sheet.NewRule("Check of * scaled residual # * *", "Gemm_Residual"),
}

// phases are the columns of a panel's times, in the order of its lines.
var phases = []string{"gatherA", "gatherB", "multiply"}

// product is one multiplication of a log.
type product struct {
	*sheet.Sheet
	panel *sheet.Row
	// phase is that of the panel's latest line.
	phase   int
	verdict shared.Verdict
}

// log is what follows one grid line. The test that the example became multiplies in several types.
type log struct {
	*source.Run
	grid shared.Grid
	// count is that of the products so far. Of those, first is kept, and third, which is the test's float64 one.
	count                 int
	first, third, current *product
}

func read(run *source.Run) {
	l := &log{Run: run}
	l.next()
	for line := range run.Lines(func(line string) bool { return begins(line) && !isGrid(line) && l.current.verdict == "" }) {
		if found := gridLine.FindStringSubmatch(line.Text); found != nil {
			if l.grid = (shared.Grid{P: source.Int(found[1]).Int(), Q: source.Int(found[2]).Int()}); l.grid.P*l.grid.Q > source.MostRanks {
				l.grid = shared.Grid{}
				run.Skip(line, "no machine has so many ranks")
			}
		} else if l.current.verdict == "" {
			l.read(line)
		} else if !l.current.Caveat(line.Text) {
			break
		}
	}
	if n := l.current.Numbers; n["Gemm_time"].IsZero() {
		run.CutOff("before the time of the distributed product")
	} else if !n["Gemm_Spread"].IsZero() && n["Gemm_Gather"].IsZero() {
		run.CutOff("before the product is gathered")
	}
	p := l.first
	if l.third != nil {
		p = l.third
		run.Notef("The log holds %d products, as Elemental's test makes one in each type. This is the third, which is in float64.", l.count)
	} else if l.count > 1 {
		run.Notef("The log holds %d products. This is the first.", l.count)
	}
	p.finish(l.grid)
}

func (l *log) next() {
	l.current = &product{Sheet: sheet.New(l.Run)}
	if l.count++; l.count == 1 {
		l.first = l.current
	} else if l.count == 3 {
		l.third = l.current
	}
}

func (l *log) read(line source.Line) {
	words, numbers := sheet.Words(wording.Replace(line.Text)), sheet.Numbers{}
	matches, damaged := rules.Apply(words, numbers.Set)
	for _, n := range numbers {
		damaged = damaged || n.Float() < 0
	}
	if damaged {
		l.Skip(line, sheet.Damaged)
	}
	if damaged || !matches {
		return
	}
	closing := !numbers["Gemm_Gather"].IsZero() || !numbers["Gemm_Residual"].IsZero()
	if !l.current.Numbers["Gemm_time"].IsZero() && !closing {
		l.next()
	}
	l.current.take(line, numbers)
	if !numbers["Gemm_Residual"].IsZero() {
		l.current.judge(strings.TrimSuffix(words[2], ":"), words[7])
	}
}

func (p *product) take(line source.Line, numbers sheet.Numbers) {
	for phase, key := range phases {
		if numbers[key].IsZero() {
			continue
		}
		if p.panel == nil || phase <= p.phase {
			p.panel = p.AddRow("panels", line)
			p.panel.Set("panel", sheet.Int(len(p.Rows["panels"])))
		}
		p.phase = phase
	}
	for key, n := range numbers {
		if strings.HasPrefix(key, "Gemm_") {
			p.Set(key, n)
		} else {
			p.panel.Set(key, n)
		}
	}
}

// judge reads the check that flopdeck adds. Elemental makes none.
func (p *product) judge(algorithm, word string) {
	const threshold = 16
	p.Set("Gemm_Algorithm", sheet.Number{Value: shared.Text(algorithm)})
	residual := p.Numbers["Gemm_Residual"]
	switch {
	case strings.HasPrefix(word, "F") || !(residual.Float() < threshold):
		p.verdict = shared.Failed
		p.Notef("The product failed its check: its scaled residual is %s, against a threshold of %d.", residual, threshold)
	default:
		p.verdict = shared.Passed
	}
}
