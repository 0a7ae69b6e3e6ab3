package check

import (
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

const (
	// mostInTable is how many hosts get names and numbers, in place of a chart.
	mostInTable = 12
	// mostInChart bounds the chart, which holds a value for every pair.
	mostInChart = 2048
)

// heatSteps are the shares of the median bandwidth below which a cell gets one shade darker.
var heatSteps = []float64{0.9, 0.75, 0.6, 0.4}

// heatMap shows the bandwidth from each host to each other.
type heatMap struct {
	app.Compo
	Hosts          []string
	Tests, Doubted shared.Table
}

// way is a direction of a link, by the numbers of its hosts.
type way struct{ from, to int }

// read returns the best MB/s of each way that has a score, and the findings of those that stand out.
func (h *heatMap) read() (rates map[way]float64, found map[way]findings.Finding) {
	numbers, rates, found := map[string]int{}, map[way]float64{}, map[way]findings.Finding{}
	for i, host := range h.Hosts {
		numbers[host] = i
	}
	each := func(t *shared.Table, use func(c shared.Case, w way, column string)) {
		for _, c := range t.Cases {
			a, knowsA := numbers[text(t, c, "host")]
			if b, knowsB := numbers[text(t, c, "peerHost")]; knowsA && knowsB {
				use(c, way{a, b}, "out")
				use(c, way{b, a}, "back")
			}
		}
	}
	each(&h.Tests, func(c shared.Case, w way, column string) {
		if rate := h.Tests.Value(c, column).Float(); c.Verdict == shared.Failed {
			found[w] = findings.Wrong
		} else if rate > rates[w] {
			rates[w] = rate
		}
	})
	for w := range found {
		delete(rates, w)
	}
	each(&h.Doubted, func(c shared.Case, w way, _ string) { found[w] = findings.Finding(text(&h.Doubted, c, "finding")) })
	return rates, found
}

func (h *heatMap) Render() app.UI {
	var drawn app.UI
	about := "MB/s from the host of a row to that of a column. Darker is slower, and ✕ marks a bad link."
	switch rates, found := h.read(); {
	case len(h.Hosts) <= mostInTable:
		drawn = h.table(rates, found)
	case len(h.Hosts) <= mostInChart:
		drawn = h.chart(rates, found)
		about = "The time that a megabyte takes between hosts, which are numbered from 0. Darker is slower, a ring marks a bad link, and an empty place was not tested."
	default:
		about = "There are too many hosts to draw. The tables under Findings and Links have the links."
	}
	return app.Div().Class("check-links").Body(app.H3().Text("Links"), app.P().Class("about").Text(about), drawn)
}

func (h *heatMap) table(rates map[way]float64, found map[way]findings.Finding) app.UI {
	sorted := []float64{0}
	for _, rate := range rates {
		sorted = append(sorted, rate)
	}
	slices.Sort(sorted)
	median, head := sorted[len(sorted)/2], []app.UI{app.Td()}
	var rows []app.UI
	for from, host := range h.Hosts {
		head = append(head, app.Th().Scope("col").Title("%s", host).Body(app.Span().Text(host)))
		cells := []app.UI{app.Th().Scope("row").Title("%s", host).Text(host)}
		for to := range h.Hosts {
			cells = append(cells, heatCell(rates[way{from, to}], median, found[way{from, to}]))
		}
		rows = append(rows, app.Tr().Body(cells...))
	}
	return app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("check-heat").Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...)))
}

func heatCell(rate, median float64, finding findings.Finding) app.UI {
	cell, label := app.Td(), ""
	if rate > 0 {
		heat := 0
		for heat < len(heatSteps) && rate < heatSteps[heat]*median {
			heat++
		}
		digits := 0
		if rate < 100 {
			digits = 1
		}
		cell, label = cell.Class("heat-"+strconv.Itoa(heat)), strconv.FormatFloat(rate, 'f', digits, 64)
	}
	if finding != "" {
		tone, sign := look(finding)
		cell, label = cell.Class("marked-"+tone).Title("%s", finding), sign+" "+label
	}
	return cell.Text(label)
}

func (h *heatMap) chart(rates map[way]float64, found map[way]findings.Finding) app.UI {
	n := len(h.Hosts)
	m := chart.Matrix{Title: "Links", Size: n, Values: make([]float64, n*n), Unit: "ms/MB", Row: "From host", Column: "To host"}
	for w, rate := range rates {
		m.Values[w.from*n+w.to] = 1000 / rate
	}
	for w, finding := range found {
		if finding.Blamed() {
			m.Ringed = append(m.Ringed, w.from*n+w.to)
		}
	}
	slices.Sort(m.Ringed)
	m.Blank = "not tested"
	m.Describe = func(from, to int) string { return h.Hosts[from] + " to " + h.Hosts[to] }
	return m.Draw("links-" + strconv.Itoa(len(h.Tests.Cases)))
}
