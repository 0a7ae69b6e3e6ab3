package elemental

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

var declared = sync.OnceValue(func() shared.Plan {
	return source.Blank(shared.Spec{Suite: "gemm", Options: map[string]string{"k": "1000"}})
})

// finish derives the sizes and the rate, which the log does not state, and gives the run its section.
func (p *product) finish(grid shared.Grid) {
	if len(p.Numbers) == 0 {
		return
	}
	p.Origin.Tool, p.Spec.Suite, p.Spec.Ranks, p.Spec.Options = "Elemental", "gemm", grid.P*grid.Q, map[string]string{}
	if p.verdict != "" {
		p.Origin.Tool = "flopdeck"
	}
	if p.Spec.Ranks > 0 {
		p.Set("Gemm_GridRows", sheet.Int(grid.P))
		p.Set("Gemm_GridCols", sheet.Int(grid.Q))
	}
	time, flops := p.Numbers["Gemm_time"].Float(), 1e9*p.Numbers["Gemm_SequentialGflops"].Float()*p.Numbers["Gemm_SequentialTime"].Float()
	if panels := p.Rows["panels"]; len(panels) > 0 {
		p.Set("Gemm_Algorithm", sheet.Number{Value: shared.Text("stationary-c")})
		flops = p.deriveSizes(panels, grid, flops)
		p.checkPanels(panels)
	} else if time > 0 {
		p.Spec.Options["inst"] = "false"
	}
	if rate := flops / time / 1e9; rate > 0 && !math.IsInf(rate, 0) {
		p.Set("Gemm_Gflops", sheet.Number{Value: shared.Real(rate)})
	}
	for option, key := range map[string]string{"m": "Gemm_m", "n": "Gemm_n", "k": "Gemm_k", "nb": "Gemm_nb", "r": "Gemm_GridRows"} {
		if n := p.Numbers[key]; !n.IsZero() {
			p.Spec.Options[option] = n.String()
		}
	}
	if algorithm := p.Numbers["Gemm_Algorithm"]; !algorithm.IsZero() && p.Spec.Options["inst"] != "" {
		p.Spec.Options["algorithm"] = algorithm.String()
	}
	section := p.Fill(declared().Sections[0])
	section.Verdict = p.verdict
	p.Sections = []shared.Section{section}
	p.ShowGroups(declared().Groups)
}

// deriveSizes sets m, n, k and nb, and returns the product's flops. It is given those that the sequential rate implies.
func (p *product) deriveSizes(panels []*sheet.Row, grid shared.Grid, flops float64) float64 {
	k, nb := 0.0, 0
	for _, panel := range panels {
		k, nb = k+panel.Numbers["width"].Float(), max(nb, panel.Numbers["width"].Int())
	}
	if p.Spec.Options["nb"] = strconv.Itoa(nb); len(panels) > 1 { // a single panel may be narrower than nb
		p.Set("Gemm_nb", sheet.Int(nb))
	}
	finished := !p.Numbers["Gemm_time"].IsZero()
	if finished {
		p.Set("Gemm_k", sheet.Number{Value: shared.Real(k)}.Whole())
	}
	rows, cols := p.Numbers["Gemm_LocalRows"].Int(), p.Numbers["Gemm_LocalCols"].Int()
	const longestSide = 1 << 31
	if !finished || p.Spec.Ranks == 0 || min(rows, cols) < 1 || max(rows, cols) > longestSide {
		return flops
	}
	m, n, fits := shapeFor(rows, cols, grid, flops/2/k)
	switch {
	case fits:
	case flops > 0:
		p.Notef("The sequential rate of %s GFlop/s does not follow from its time and the panels, whose sizes add up to a product of %d x %d x %.0f: those come to %s GFlop/s.",
			p.Numbers["Gemm_SequentialGflops"], m, n, k, shared.Round(2*float64(m)*float64(n)*k/1e9/p.Numbers["Gemm_SequentialTime"].Float()))
	case p.Spec.Ranks > 1:
		p.Notef("The log has no sequential rate to tell m and n exactly; they are taken to divide evenly over the grid.")
	}
	p.Set("Gemm_m", sheet.Int(m))
	p.Set("Gemm_n", sheet.Int(n))
	return 2 * float64(m) * float64(n) * k
}

// shapeFor returns the m and n of which rank 0 holds so many rows and columns, and whose product is an area.
// Where several fit, it prefers a square, and then the most even split. If none does, it returns the even split.
func shapeFor(rows, cols int, grid shared.Grid, area float64) (m, n int, fits bool) {
	const rounding, mostTried = 1.1e-5, 4096 // the area is the product of two numbers with six digits
	m, n = rows*grid.P, cols*grid.Q
	mostM, mostN := m, n
	for tryM := mostM; tryM > mostM-min(grid.P, mostTried); tryM-- {
		tryN := min(math.Round(area/float64(tryM)), float64(mostN))
		if tryN > float64(mostN-grid.Q) && math.Abs(float64(tryM)*tryN/area-1) < rounding && (!fits || tryM == int(tryN)) {
			m, n, fits = tryM, int(tryN), true
		}
	}
	return m, n, fits
}

// checkPanels recomputes the rates of the panels, and adds up their times.
func (p *product) checkPanels(panels []*sheet.Row) {
	rows, cols := p.Numbers["Gemm_LocalRows"].Float(), p.Numbers["Gemm_LocalCols"].Float()
	// The rate of a gather gives away the size of an element.
	first := panels[0].Numbers
	sizes := slices.DeleteFunc([]float64{8, 4, 16}, func(bytes float64) bool {
		return sheet.Misfits(first["gatherARate"], bytes*rows*first["width"].Float()/1e6, first["gatherA"]) ||
			sheet.Misfits(first["gatherBRate"], bytes*cols*first["width"].Float()/1e6, first["gatherB"])
	})
	bytes := cmp.Or(append(sizes, 8)...)
	if bytes != 8 {
		p.Notef("The rates of the gathers follow from elements of %g bytes, so this product is not in float64.", bytes)
	}
	var misfits []*sheet.Row
	total := 0.0
	for _, panel := range panels {
		width, fits := panel.Numbers["width"].Float(), true
		for i, work := range []float64{bytes * rows * width / 1e6, bytes * width * cols / 1e6, 2 * rows * cols * width / 1e9} {
			if time := panel.Numbers[phases[i]]; !time.IsZero() {
				total, fits = total+time.Low(), fits && !sheet.Misfits(panel.Numbers[phases[i]+"Rate"], work, time)
			}
		}
		if !fits {
			misfits = append(misfits, panel)
		}
	}
	if len(misfits) > 0 {
		p.Notef("A rate of the panel that starts at line %d does not follow from its sizes and time.%s", misfits[0].Line, source.Others(len(misfits), "panel"))
	}
	if time := p.Numbers["Gemm_time"]; total > time.High() {
		p.Notef("The panels take %s s in all, which is more than the %s s of the distributed product.", shared.Round(total), time)
	}
}
