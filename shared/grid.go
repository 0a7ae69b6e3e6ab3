package shared

import "math"

// Grid is the shape of a process grid: P rows by Q columns.
type Grid struct {
	P int `json:"p"`
	Q int `json:"q"`
}

// SquarestGrid returns the squarest grid of so many ranks that has no more rows than columns. There must be at least one.
func SquarestGrid(ranks int) Grid {
	rows := int(math.Sqrt(float64(ranks)))
	for ranks%rows != 0 {
		rows--
	}
	return Grid{P: rows, Q: ranks / rows}
}
