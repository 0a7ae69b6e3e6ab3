package comm_test

import (
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/comm"
)

// Each rank adds up every nth number, and a reduction adds up the ranks. Any number of them gives the same sum.
func Example() {
	world := comm.Join()
	defer comm.Finish()

	sum := []int{0}
	for i := 1 + world.Rank(); i <= 100; i += world.Size() {
		sum[0] += i
	}
	if comm.Reduce(world, sum, sum, comm.Sum, 0); world.Rank() == 0 {
		fmt.Println(sum[0])
	}
	// Output: 5050
}
