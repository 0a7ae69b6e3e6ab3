package check

import (
	"maps"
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
	// mostInChart is how many hosts get a row each. More are drawn in so many blocks, since their links are a thin sample.
	mostInChart, blocks = 64, 32
)

// heatSteps are the shares of the median bandwidth below which a cell gets one shade stronger.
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
	rates, found := h.read()
	frame := func(about string, drawn app.UI) app.UI {
		return app.Div().Class("check-links").Body(app.H3().Text("Links"), app.P().Class("about").Text(about), drawn)
	}
	const key = " Bluer is slower, a ring marks a bad link, and an empty place was not tested."
	switch n := len(h.Hosts); {
	case n <= mostInTable:
		return frame("MB/s from the host of a row to that of a column. Bluer is slower, and ✕ marks a bad link.", h.table(rates, found))
	case n <= mostInChart:
		return frame("The time that a megabyte takes between two hosts."+key, h.chart(rates, found, 1, "host"))
	default:
		block := (n + blocks - 1) / blocks
		return frame("The longest time that a megabyte takes between two blocks of "+shared.Count(block, "host")+"."+key, h.chart(rates, found, block, "block"))
	}
}

func (h *heatMap) table(rates map[way]float64, found map[way]findings.Finding) app.UI {
	median, head := 0.0, []app.UI{app.Td()}
	if len(rates) > 0 {
		median = slices.Sorted(maps.Values(rates))[len(rates)/2]
	}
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

// chart has a row and a column for each block of so many hosts.
func (h *heatMap) chart(rates map[way]float64, found map[way]findings.Finding, block int, noun string) app.UI {
	n := (len(h.Hosts) + block - 1) / block
	m := chart.Matrix{Title: "Links", Size: n, Values: make([]float64, n*n), Unit: "ms/MB", Row: "From " + noun, Column: "To " + noun, Blank: "not tested"}
	place := func(w way) int { return w.from/block*n + w.to/block }
	for w, rate := range rates {
		m.Values[place(w)] = max(m.Values[place(w)], 1000/rate)
	}
	for w, finding := range found {
		if finding.Blamed() {
			m.Ringed = append(m.Ringed, place(w))
		}
	}
	slices.Sort(m.Ringed)
	name := func(i int) string {
		if block == 1 {
			return h.Hosts[i]
		}
		return h.Hosts[i*block] + " … " + h.Hosts[min((i+1)*block, len(h.Hosts))-1]
	}
	m.Describe = func(from, to int) string { return name(from) + " to " + name(to) }
	return m.Draw("links-" + strconv.Itoa(len(h.Tests.Cases)))
}
