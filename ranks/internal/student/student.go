// Package student is what a student's device computes as a rank of a room: ping-pong, a product of its own,
// and its part of the room's product.
package student

import (
	"fmt"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/relay"
	"github.com/flopdeck/flopdeck/shared/room"
)

// Browsers round their clocks to as much as a millisecond, so whatever is timed is repeated for a while.
const (
	shortestTiming = 50 * time.Millisecond
	usualTiming    = 400 * time.Millisecond
)

// Run does a job, and reports each step or why it failed.
func Run(job room.Job, socket relay.Socket, report func(room.Report)) {
	r := rank{Job: job, report: func(news room.Report) {
		news.Run = job.Run
		report(news)
	}}
	defer func() {
		if problem := recover(); problem != nil {
			r.report(room.Report{Failure: fmt.Sprint(problem)})
		}
	}()
	size := job.Product.Ranks()
	link := relay.New(socket, job.Run, size)
	r.world = comm.World(p2p.New(link, job.Rank, size, p2p.Options{}), &comm.Monitor{})
	if size == 1 {
		r.pingSelf(link)
	} else {
		r.pingPong()
	}
	r.solo()
	r.multiply()
}

type rank struct {
	room.Job
	world  *comm.Comm
	report func(room.Report)
}

// repeat times some work for the usual time, or until it has been done often enough.
func repeat(enough int, work func()) (timing room.Timing) {
	for start := time.Now(); ; {
		work()
		timing.Count++
		if taken := time.Since(start); taken >= usualTiming || timing.Count >= enough && taken >= shortestTiming {
			timing.Seconds = taken.Seconds()
			return timing
		}
	}
}
