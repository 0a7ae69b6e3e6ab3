// Ring passes a token from rank to rank, and times how long one hop takes.
//
//	go build ./ranks/examples/ring
//	flopdeck exec --np 4 ./ring -laps 1000
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/flopdeck/flopdeck/ranks/comm"
)

func main() {
	laps := flag.Int("laps", 100, "times that the token goes round")
	if flag.Parse(); *laps < 1 {
		log.Fatal("-laps must be at least 1")
	}

	// Every rank runs this same program, and only its number tells it apart.
	world := comm.Join()
	defer comm.Finish()
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size

	// The token counts its hops: each rank adds one as it passes it on.
	const tag = 0
	token := []int{0}
	start := comm.Clock()
	for range *laps {
		if rank == 0 {
			// Somebody must send first. If all began by receiving, all would wait for ever.
			// Sendrecv also works if rank 0 is its own neighbour.
			comm.Sendrecv(world, []int{token[0] + 1}, next, token, previous, tag)
		} else {
			comm.Recv(world, token, previous, tag)
			token[0]++
			comm.Send(world, token, next, tag)
		}
	}
	elapsed := comm.Clock() - start

	if rank == 0 {
		fmt.Printf("The token made %d hops in %d laps of a ring of %d.\n", token[0], *laps, size)
		fmt.Printf("A hop took %v.\n", elapsed/time.Duration(token[0]))
	}
}
