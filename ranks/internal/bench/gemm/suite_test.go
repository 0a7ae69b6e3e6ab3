package gemm

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

func TestDefaultGridsAreElementals(t *testing.T) {
	for ranks, rows := range map[int]int{1: 1, 2: 1, 3: 1, 4: 2, 5: 5, 6: 2, 7: 7, 8: 2, 9: 3, 10: 5, 12: 3, 16: 4, 18: 6} {
		for _, options := range []map[string]string{nil, {"r": "0"}} {
			got, err := gridFor(bench.Request{Spec: shared.Spec{Ranks: ranks, Options: options}})
			if err != nil || got != (shared.Grid{P: rows, Q: ranks / rows}) {
				t.Errorf("%d ranks get %v, %v; want %d rows", ranks, got, err, rows)
			}
		}
	}
}
