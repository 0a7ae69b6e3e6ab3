//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func vectorSets() []*Set { return []*Set{avx512(), avx2()} }

func avx2() *Set {
	s := Portable(12, 4)
	s.Name, s.Vector, s.MostFlops = "AVX2", true, 16
	s.Runnable = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2
	s.Multiply, s.Solve, s.PackMR, s.PackNR, s.SwapRows = multiplyAVX2, solveAVX2, pack12AVX2, pack4AVX2, swapRowsAMD64
	s.Transpose, s.TransposeAdd = transposeAVX2, transposeAddAVX2
	s.Copy, s.Scale, s.Add, s.Triad = copyAVX2, scaleAVX2, addAVX2, triadAVX2
	s.AddFloat32, s.MaxAbs = addFloat32AVX2, maxAbsAVX2
	s.Radix2, s.Radix4 = radix2AVX2, radix4AVX2
	s.GatherRows, s.ScatterRows, s.TwiddleTranspose = gatherRowsAVX2, scatterRowsAVX2, twiddleTransposeAVX2
	s.UpdatePolynomial, s.UpdateLCG, s.ApplyUpdates = updatePolynomialAMD64, updateLCGAMD64, applyUpdatesAMD64
	return s
}

func avx512() *Set {
	s := avx2()
	s.Name, s.Runnable = "AVX-512", s.Runnable && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
	s.MR, s.NR, s.KC, s.MostFlops = 24, 8, 384, 32
	s.NC = blockColumns(s.MR, s.KC)
	s.Multiply, s.Solve, s.PackMR, s.PackNR = multiplyAVX512, solveAVX512, pack24AVX2, pack8AVX2
	s.Copy, s.Scale, s.Add, s.Triad, s.MaxAbs = copyAVX512, scaleAVX512, addAVX512, triadAVX512, maxAbsAVX512
	s.Radix2, s.Radix4 = radix2AVX512, radix4AVX512
	return s
}
