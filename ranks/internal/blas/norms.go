package blas

import "math"

// These are plain Go, for checks. A NaN in the data makes the norm NaN, so that it cannot pass.

// NormInf returns the largest magnitude in x.
func NormInf(x []float64) (norm float64) {
	for _, v := range x {
		norm = max(norm, math.Abs(v))
	}
	return norm
}

// AbsSums returns the sum of the magnitudes in each row and in each column.
func (m Matrix) AbsSums() (rows, cols []float64) {
	rows, cols = make([]float64, m.Rows), make([]float64, m.Cols)
	for j := range cols {
		sum := 0.0
		for i, v := range m.Col(j) {
			rows[i] += math.Abs(v)
			sum += math.Abs(v)
		}
		cols[j] = sum
	}
	return rows, cols
}

// NormInf returns the largest sum of the magnitudes in a row.
func (m Matrix) NormInf() float64 {
	rows, _ := m.AbsSums()
	return NormInf(rows)
}
