package roofline

import (
	"slices"
	"strconv"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

var cacheGroup = shared.Group{
	Title: "Caches",
	About: "One thread works on ever more data, while the others wait. Each time that the data outgrows a cache, bandwidth falls and latency rises.",
}

const (
	smallestSet, largestSet = 4 << 10, 1 << 36
	setsTable               = "sizes"
)

// workingSets returns the powers of two and the sizes halfway between them, and ends on largest.
func workingSets(largest int) (sets []int) {
	for size := smallestSet; size < largest; size += bench.PowerOfTwo(size) / 2 {
		sets = append(sets, size)
	}
	return append(sets, largest)
}

func cacheCharts(markers []shared.Marker) []shared.Chart {
	return []shared.Chart{
		{Kind: shared.Lines, Title: "Bandwidth", X: "bytes", Y: []string{"bandwidth"}, LogX: true, Markers: markers},
		{Kind: shared.Lines, Title: "Latency", X: "bytes", Y: []string{"latency"}, LogX: true, LogY: true, Markers: markers},
	}
}

func cacheSection(largest int) shared.Section {
	f := bench.Figures{Group: cacheGroup.Title}
	f.Add("Caches_NearBandwidth", "Bandwidth in cache", "GB/s", "The best of any working set.", bench.Higher)
	f.Add("Caches_FarBandwidth", "Bandwidth from memory", "GB/s", "One thread's, with ordinary stores, on the largest working set.", bench.Higher)
	f.Add("Caches_NearLatency", "Latency in cache", "ns", "The best of any working set.", bench.Lower)
	f.Add("Caches_FarLatency", "Memory latency", "ns", "A load that needs the one before, on the largest working set.", bench.Lower, bench.Headline)
	f.Add("Caches_MaxBytes", "Largest working set", "B", "Where the sweep ends.", bench.IsInt(largest), bench.Detail)
	return shared.Section{Name: "Caches", Figures: f.List, Tables: []shared.Table{{
		Key: setsTable, Title: "Working sets", Group: cacheGroup.Title,
		About: "Bandwidth is that of a = b + q·c, counted as 24 bytes an element. Latency is that of following pointers through all " +
			"cache lines in a random order. L1, L2 and L3 are the sizes that the CPU reports; other cores may share the last.",
		Columns: []shared.Column{
			{Key: "bytes", Label: "Working set", Unit: "B"},
			{Key: "bandwidth", Label: "Bandwidth", Unit: "GB/s", Better: shared.Higher}, {Key: "latency", Label: "Latency", Unit: "ns", Better: shared.Lower},
			{Key: "level", Label: "Fits in"},
		},
		Charts: cacheCharts(nil),
	}}}
}

func cacheStep(m bench.Machine, largest int) bench.Step {
	sets := workingSets(largest)
	step := bench.Step{
		Section: cacheSection(largest), Computes: true, Uncrowded: true, Caveats: m.LocalCacheCaveat(float64(largest), 1),
		Bytes: probeBytes(largest), AllBytes: probeBytes(largest),
	}
	for _, size := range sets {
		step.Section.Expected += probeSeconds(m, size)
	}
	step.Run = func(e *bench.Env) {
		if e.World.Rank() != 0 {
			return
		}
		var bandwidths, latencies []float64
		table, p, markers, done := e.Record(setsTable, len(sets)), newProbe(e.Arena, e.Kernels, largest), cacheMarkers(e.Nodes), 0.0
		for _, size := range sets {
			bandwidth, summed := p.bandwidth(size)
			p.link(size)
			latency, arrived := p.latency()
			verdict := bench.Verdict(summed && arrived)
			e.Judge(verdict)
			table.Add(verdict, shared.Int(size), shared.Real(bandwidth), shared.Real(latency), level(markers, size))
			bandwidths, latencies, done = append(bandwidths, bandwidth), append(latencies, latency), done+probeSeconds(m, size)
			e.Live.Advance(done / step.Section.Expected)
		}
		e.SetReal("Caches_NearBandwidth", slices.Max(bandwidths))
		e.SetReal("Caches_FarBandwidth", bandwidths[len(sets)-1])
		e.SetReal("Caches_NearLatency", slices.Min(latencies))
		e.SetReal("Caches_FarLatency", latencies[len(sets)-1])
		e.Plot(setsTable, cacheCharts(markers)...)
	}
	return step
}

// cacheMarkers returns the caches of the first rank's host.
func cacheMarkers(nodes []shared.Node) (markers []shared.Marker) {
	if len(nodes) == 0 {
		return nil
	}
	for i, size := range nodes[0].System.Caches {
		markers = append(markers, shared.Marker{Label: "L" + strconv.Itoa(i+1), X: float64(size)})
	}
	return markers
}

// level names the first cache that has room for a working set.
func level(markers []shared.Marker, size int) shared.Value {
	if len(markers) == 0 {
		return shared.Text("unknown")
	}
	for _, m := range markers {
		if float64(size) <= m.X {
			return shared.Text(m.Label + ", " + shared.Bytes(int(m.X)))
		}
	}
	return shared.Text("memory")
}
