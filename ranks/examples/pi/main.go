// Pi computes π as the area under 4/(1+x²) from 0 to 1. Each rank adds up some of the
// strips, and one reduction adds up the ranks.
//
//	go build ./ranks/examples/pi
//	flopdeck exec --np 4 --profile ./pi -strips 1000000000
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/flopdeck/flopdeck/ranks/comm"
)

func main() {
	strips := flag.Int("strips", 100_000_000, "number of strips")
	if flag.Parse(); *strips < 1 {
		log.Fatal("-strips must be at least 1")
	}

	world := comm.Join()
	defer comm.Finish()
	start := comm.Clock()

	// The strips are dealt like cards, so no rank has more than one above another.
	comm.Phase("integrate")
	width, area := 1/float64(*strips), 0.0
	for i := world.Rank(); i < *strips; i += world.Size() {
		x := (float64(i) + 0.5) * width // the middle of strip i
		area += 4 / (1 + x*x) * width
	}

	// Every rank calls Reduce, and the root alone gets the sum. Rounding depends on the
	// order of the additions, so the last digits change with the number of ranks.
	comm.Phase("reduce")
	const root = 0
	pi := make([]float64, 1)
	comm.Reduce(world, []float64{area}, pi, comm.Sum, root)

	if world.Rank() == root {
		fmt.Printf("pi is about %.15f, which is off by %.1e.\n", pi[0], math.Abs(pi[0]-math.Pi))
		fmt.Printf("That took %v.\n", (comm.Clock() - start).Round(time.Microsecond))
	}
}
