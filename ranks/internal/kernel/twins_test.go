package kernel_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// source makes the arguments of one call. Two with the same seed make the same.
type source struct {
	*rand.Rand
	tb    testing.TB
	atEnd bool
}

func (r source) size(low, high int) int { return low + r.IntN(high-low+1) }

func (r source) flag() bool { return r.IntN(2) == 0 }

// real returns a small multiple of a half. Sums and products of those are exact, so twins must
// agree to the bit however they order or fuse them.
func (r source) real() float64 { return float64(r.size(-8, 8)) / 2 }

func (r source) reals(n int) []float64 {
	x := mem.As[float64](guarded(r.tb, 8*n, r.atEnd))
	for i := range x {
		x[i] = r.real()
	}
	return x
}

func (r source) words(n int) []uint64 {
	x := mem.As[uint64](guarded(r.tb, 8*n, r.atEnd))
	for i := range x {
		x[i] = r.Uint64()
	}
	return x
}

func (r source) order(n int) []uint32 {
	x := mem.As[uint32](guarded(r.tb, 4*n, r.atEnd))
	for i, row := range r.Perm(n) {
		x[i] = uint32(row)
	}
	return x
}

// nan returns a quiet NaN or a signalling one, which some instructions treat differently.
func (r source) nan() float64 { return math.Float64frombits(0x7ff<<52 | 1<<r.size(50, 51)) }

// matrix ends with its last element, and its stride leaves a multiple of gap between the columns.
func (r source) matrix(rows, cols, gap int) (data []float64, stride int) {
	stride = rows + gap*r.IntN(4)
	return r.reals(max(0, (cols-1)*stride+rows)), stride
}

func complexes(x []float64) []complex128 { return mem.As[complex128](mem.Bytes(x)) }

// halves returns words as reals that hold them exactly.
func halves(words ...uint64) (x []float64) {
	for _, word := range words {
		x = append(x, float64(word>>32), float64(uint32(word)))
	}
	return x
}

// A call runs one kernel of a set on random arguments, and returns all that it may have written.
type call func(*kernel.Set, source) []float64

func pack(r source, packer kernel.Packer, width int) []float64 {
	strips, depth := r.size(0, 4), r.size(1, 20)
	src, stride := r.matrix(strips*width, depth, 1)
	step := width * r.size(1, 3)
	size := step*depth + r.IntN(5)
	dst := r.reals(max(0, (strips-1)*size+(depth-1)*step+width))
	packer(dst, size, step, src, stride, strips, depth)
	return dst
}

func transpose(r source, f func(dst []float64, dstStride int, src []float64, srcStride, rows, cols int)) []float64 {
	rows, cols := 4*r.size(0, 6), 4*r.size(0, 6)
	src, srcStride := r.matrix(rows, cols, 1)
	dst, dstStride := r.matrix(cols, rows, 1)
	f(dst, dstStride, src, srcStride, rows, cols)
	return dst
}

func elementwise(r source, f kernel.Elementwise) []float64 {
	n, streaming := r.size(0, 150), r.flag()
	room := n
	if streaming {
		room = (n + 7) &^ 7
	}
	dst, x, y := r.reals(room), r.reals(n), r.reals(n)
	switch r.IntN(3) {
	case 0:
		x = dst
	case 1:
		y = dst
	}
	f(dst[:n], r.real(), x, y, streaming)
	return dst
}

func update(r source, f func(table, streams []uint64, shift, rounds int)) []float64 {
	table, streams := r.words(1<<r.IntN(9)), r.words(1<<r.IntN(8))
	f(table, streams, r.IntN(64), r.size(0, 9))
	return halves(slices.Concat(table, streams)...)
}

var calls = map[string]call{
	"Multiply": func(s *kernel.Set, r source) []float64 {
		tiles, k, beta := r.size(0, 3), r.size(0, 100), []float64{0, 1, r.real()}[r.IntN(3)]
		c, stride := r.matrix(s.MR, max(1, tiles*s.NR), 1)
		if beta == 0 && tiles > 0 {
			c[r.IntN(s.MR)+r.IntN(tiles*s.NR)*stride] = r.nan() // must not be read
		}
		s.Multiply(tiles, k, r.real(), r.reals(s.MR*k), r.reals(tiles*k*s.NR), beta, c, stride)
		return c
	},
	"Solve": func(s *kernel.Set, r source) []float64 {
		x := r.reals(s.MR * s.NR)
		s.Solve(x, r.reals(s.NR*s.NR))
		return x
	},
	"SwapRows": func(s *kernel.Set, r source) []float64 {
		count, top := r.size(0, 20), r.size(0, 5)
		column, pivots := r.reals(top+count+r.IntN(9)), r.order(count)
		for i := range pivots {
			pivots[i] = uint32(r.size(top+i, len(column)-1))
		}
		s.SwapRows(column, top, pivots, r.reals(len(column)))
		return column
	},
	"PackMR":       func(s *kernel.Set, r source) []float64 { return pack(r, s.PackMR, s.MR) },
	"PackNR":       func(s *kernel.Set, r source) []float64 { return pack(r, s.PackNR, s.NR) },
	"Transpose":    func(s *kernel.Set, r source) []float64 { return transpose(r, s.Transpose) },
	"TransposeAdd": func(s *kernel.Set, r source) []float64 { return transpose(r, s.TransposeAdd) },
	"Copy":         func(s *kernel.Set, r source) []float64 { return elementwise(r, s.Copy) },
	"Scale":        func(s *kernel.Set, r source) []float64 { return elementwise(r, s.Scale) },
	"Add":          func(s *kernel.Set, r source) []float64 { return elementwise(r, s.Add) },
	"Triad":        func(s *kernel.Set, r source) []float64 { return elementwise(r, s.Triad) },
	"AddFloat32": func(s *kernel.Set, r source) []float64 {
		n := r.size(0, 150)
		singles := func() []float32 {
			x := mem.As[float32](guarded(r.tb, 4*n, r.atEnd))
			for i := range x {
				x[i] = float32(r.real())
			}
			return x
		}
		dst, sums := singles(), make([]float64, n)
		s.AddFloat32(dst, singles(), singles())
		for i, x := range dst {
			sums[i] = float64(x)
		}
		return sums
	},
	"MaxAbs": func(s *kernel.Set, r source) []float64 {
		x := r.reals(r.size(0, 150))
		if len(x) > 0 {
			x[r.IntN(len(x))], x[r.IntN(len(x))] = 100*r.real(), r.nan()
		}
		return []float64{s.MaxAbs(x)}
	},
	"Radix2": func(s *kernel.Set, r source) []float64 {
		half := r.size(1, 9)
		rows := r.reals(2 * half * kernel.RowSize)
		s.Radix2(rows, half)
		return rows
	},
	"Radix4": func(s *kernel.Set, r source) []float64 {
		blocks, quarter := r.size(1, 5), r.size(1, 5)
		rows := r.reals(4 * blocks * quarter * kernel.RowSize)
		s.Radix4(rows, blocks, quarter, complexes(r.reals(6*blocks)))
		return rows
	},
	"GatherRows": func(s *kernel.Set, r source) []float64 {
		count := r.size(1, 20)
		src, stride := r.matrix(kernel.RowSize, count, 2)
		rows := r.reals(count * kernel.RowSize)
		s.GatherRows(rows, complexes(src), stride/2, count)
		return rows
	},
	"ScatterRows": func(s *kernel.Set, r source) []float64 {
		count := r.size(1, 20)
		dst, stride := r.matrix(kernel.RowSize, count, 8)
		s.ScatterRows(complexes(dst), stride/2, r.reals(count*kernel.RowSize), r.order(count), r.flag())
		return dst
	},
	"TwiddleTranspose": func(s *kernel.Set, r source) []float64 {
		const tile = kernel.Lanes * kernel.RowSize
		tiles := r.size(1, 4)
		dst, stride := r.matrix(tile, tiles, 8)
		s.TwiddleTranspose(dst, stride, r.reals(tiles*tile), r.order(tiles*kernel.Lanes), r.reals(tile), r.reals(tiles*kernel.RowSize), r.flag())
		return dst
	},
	"UpdatePolynomial": func(s *kernel.Set, r source) []float64 { return update(r, s.UpdatePolynomial) },
	"UpdateLCG":        func(s *kernel.Set, r source) []float64 { return update(r, s.UpdateLCG) },
	"ApplyUpdates": func(s *kernel.Set, r source) []float64 {
		const mask = 255
		first, shift := r.IntN(128), r.IntN(57)
		table, values := r.words(r.size(1, 128)), r.words(r.size(0, 150))
		for i := range values {
			values[i] = values[i]&^(mask<<shift) | uint64(first+r.IntN(len(table)))<<shift
		}
		s.ApplyUpdates(table, values, shift, mask, uint64(first))
		return halves(table...)
	},
}

func compareWithTwin(t *testing.T, set *kernel.Set, name string) {
	t.Run(name, func(t *testing.T) {
		for seed := range uint64(200) {
			result := func(s *kernel.Set, atEnd bool) []float64 {
				return calls[name](s, source{rand.New(rand.NewPCG(seed, 1)), t, atEnd})
			}
			want := result(kernel.Portable(set.MR, set.NR), true)
			for _, atEnd := range []bool{false, true} {
				if got := result(set, atEnd); !slices.Equal(got, want) {
					t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
				}
			}
		}
	})
}

// For the portable set, this shows that the calls stay within their buffers.
func TestKernelsEqualTheirTwins(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
		for name := range calls {
			compareWithTwin(t, set, name)
		}
	})
}

func TestEveryAssemblyKernelHasATestAndABenchmark(t *testing.T) {
	for _, set := range kernel.All() {
		portable := reflect.ValueOf(*kernel.Portable(set.MR, set.NR))
		for field, value := range reflect.ValueOf(*set).Fields() {
			if value.Kind() != reflect.Func || value.Pointer() == portable.FieldByIndex(field.Index).Pointer() {
				continue
			}
			if calls[field.Name] == nil {
				t.Errorf("%s of %s has no entry in calls", field.Name, set.Name)
			}
			if workloads[field.Name] == nil {
				t.Errorf("%s of %s has no entry in workloads", field.Name, set.Name)
			}
		}
	}
}

func TestTheWidePackersNeedOnlyAVX2(t *testing.T) {
	widest := kernel.All()[0]
	if widest.Runnable || !kernel.Best().Vector {
		t.Skip("only a CPU with AVX2 and without AVX-512 needs this test")
	}
	compareWithTwin(t, widest, "PackMR")
	compareWithTwin(t, widest, "PackNR")
}
