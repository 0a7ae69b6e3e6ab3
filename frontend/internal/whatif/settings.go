package whatif

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared/model"
)

// The sliders, in the order in which an address lists their values.
const (
	network = iota
	latency
	bandwidth
	nodes
	compute
	size
	sliderCount
)

// settings holds the number of nodes, and a factor for each of the rest.
type settings [sliderCount]float64

// A slider stops only at round values, so that the keyboard and the mouse reach the same ones.
type slider struct {
	name, label, above, below string
	stops                     []float64
}

func sliders(ranks int) [sliderCount]slider {
	factors := []float64{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}
	counts := []float64{float64(ranks), 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}
	slices.Sort(counts)
	return [sliderCount]slider{
		network:   {"network", "Whole network", "faster", "slower", factors},
		latency:   {"latency", "Latency alone", "shorter", "longer", factors},
		bandwidth: {"bandwidth", "Bandwidth alone", "higher", "lower", factors},
		nodes:     {name: "nodes", label: "Nodes", stops: slices.Compact(counts)},
		compute:   {"compute", "Compute rate", "faster", "slower", factors},
		size:      {"size", "Problem size", "larger", "smaller", factors[6:]},
	}
}

func asMeasured(ranks int) settings {
	return settings{network: 1, latency: 1, bandwidth: 1, nodes: float64(ranks), compute: 1, size: 1}
}

// readSettings takes from an address the values at which the sliders stop.
func readSettings(text string, ranks int) settings {
	s, values := asMeasured(ranks), strings.SplitN(text, "_", sliderCount)
	for i, slider := range sliders(ranks) {
		if i < len(values) {
			if x, _ := strconv.ParseFloat(values[i], 64); slices.Contains(slider.stops, x) {
				s[i] = x
			}
		}
	}
	return s
}

func (s settings) String() string {
	var values []string
	for _, x := range s {
		values = append(values, plain(x))
	}
	return strings.Join(values, "_")
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// imagine returns the machine that the settings make of a measured one. Its nodes share no cores.
func (s settings) imagine(m model.Machine) model.Machine {
	return model.Machine{
		Latency: m.Latency / s[network] / s[latency], Bandwidth: m.Bandwidth * s[network] * s[bandwidth],
		Flops: m.Flops * s[compute], Ranks: int(s[nodes]), Sharing: 1,
	}
}

// says puts a slider's value into words.
func (s slider) says(x float64) string {
	switch {
	case s.above == "":
		return plain(x)
	case x > 1:
		return plain(x) + "× " + s.above
	case x < 1:
		return plain(math.Round(1/x)) + "× " + s.below
	}
	return "as measured"
}
