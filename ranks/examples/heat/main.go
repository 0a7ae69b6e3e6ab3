// Heat follows the temperature of a square plate whose top edge is held at 100 degrees, and the other
// three at 0. In each step, every cell takes the mean of its four neighbours.
//
// Each rank owns a band of rows, and keeps a copy of the row above it and of the row below: its halo.
//
//	go build ./ranks/examples/heat
//	flopdeck exec --np 4 --profile ./heat -n 512 -steps 2000
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/flopdeck/flopdeck/ranks/comm"
)

func main() {
	n := flag.Int("n", 256, "cells along each side")
	steps := flag.Int("steps", 1000, "number of steps")
	if flag.Parse(); *n < 1 {
		log.Fatal("-n must be at least 1")
	}

	world := comm.Join()
	defer comm.Finish()
	rank, bands := world.Rank(), min(world.Size(), *n) // ranks beyond the bands have no rows
	rows, above, below := 0, comm.Nobody, comm.Nobody
	if rank < bands {
		rows = (rank+1)*(*n)/bands - rank*(*n)/bands
		if rank > 0 {
			above = rank - 1
		}
		if rank < bands-1 {
			below = rank + 1
		}
	}

	// Rows 1 to rows are this rank's own. Rows 0 and rows+1 are the halo, or an edge of the plate.
	now, next := newBand(rows, *n, rank == 0), newBand(rows, *n, rank == 0)
	const up, down = 0, 1 // tags
	for range *steps {
		comm.Phase("halo")
		comm.Sendrecv(world, now[1], above, now[rows+1], below, up)
		comm.Sendrecv(world, now[rows], below, now[0], above, down)

		comm.Phase("stencil")
		for i := 1; i <= rows; i++ {
			for j := 1; j <= *n; j++ {
				next[i][j] = (now[i-1][j] + now[i+1][j] + now[i][j-1] + now[i][j+1]) / 4
			}
		}
		now, next = next, now
	}

	comm.Phase("sum")
	sum := []float64{0}
	for _, row := range now[1 : rows+1] {
		for _, degrees := range row {
			sum[0] += degrees
		}
	}
	comm.Reduce(world, sum, sum, comm.Sum, 0)
	if rank == 0 {
		fmt.Printf("After %d steps the mean temperature is %.9f degrees.\n", *steps, sum[0]/float64(*n)/float64(*n))
	}
}

// newBand returns cold rows of n cells, with a border of one cell all round.
func newBand(rows, n int, hotTop bool) [][]float64 {
	band := make([][]float64, rows+2)
	for i := range band {
		band[i] = make([]float64, n+2)
	}
	for j := 1; hotTop && j <= n; j++ {
		band[0][j] = 100
	}
	return band
}
