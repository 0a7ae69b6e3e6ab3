package kernel_test

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// elements makes a vector or a table too large for most caches.
const elements = 1 << 25

func BenchmarkStream(b *testing.B) {
	var arena mem.Arena
	defer arena.Release()
	dst, x, y := mem.Make[float64](&arena, elements), mem.Make[float64](&arena, elements), mem.Make[float64](&arena, elements)
	kerneltest.Each(b, func(b *testing.B, set *kernel.Set) {
		for _, op := range []struct {
			name  string
			run   kernel.Elementwise
			bytes int64
		}{{"Copy", set.Copy, 16}, {"Scale", set.Scale, 16}, {"Add", set.Add, 24}, {"Triad", set.Triad, 24}} {
			b.Run(op.name, func(b *testing.B) {
				b.SetBytes(op.bytes * elements)
				for b.Loop() {
					op.run(dst, 0.42, x, y, true)
				}
			})
		}
	})
}

func BenchmarkRandomAccess(b *testing.B) {
	const streams, batch = 128, 1024
	var arena mem.Arena
	defer arena.Release()
	table, values, v := mem.Make[uint64](&arena, elements), make([]uint64, batch), uint64(1)
	draw := func() {
		for i := range values {
			v = kernel.NextLCG(v)
			values[i] = v
		}
	}
	kerneltest.Each(b, func(b *testing.B, set *kernel.Set) {
		for _, op := range []struct {
			name string
			run  func()
		}{
			{"Polynomial", func() { set.UpdatePolynomial(table, values[:streams], 0, batch/streams) }},
			{"LCG", func() { set.UpdateLCG(table, values[:streams], 39, batch/streams) }},
			{"DrawAndApply", func() { draw(); set.ApplyUpdates(table, values, 39, elements-1, 0) }},
		} {
			b.Run(op.name, func(b *testing.B) {
				draw()
				for b.Loop() {
					op.run()
				}
				b.ReportMetric(batch*float64(b.N)/b.Elapsed().Seconds()/1e9, "GUP/s")
			})
		}
	})
}
