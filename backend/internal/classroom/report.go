package classroom

import (
	"encoding/json"
	"math"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

// No browser comes near these, so a report beyond them is made up.
const (
	mostGflops   = 1000
	shortestTrip = 1e-6
	// clockSlack is how far a device's clock may run ahead of the server's, in seconds.
	clockSlack     = 1
	longestFailure = 120
)

// A rank's reports, in their order. Each panel is a step, and the block is the last.
const (
	shortStep = iota
	longStep
	soloStep
	firstPanelStep
)

// hear takes a student's report.
func (r *Room) hear(s *student, message []byte) {
	var report room.Report
	err := json.Unmarshal(message, &report)
	residual := r.check(s, &report)

	r.mu.Lock()
	defer r.mu.Unlock()
	rank, member := r.rankOf(s)
	switch {
	case err != nil:
		r.dismiss(s, nonsense)
	case report.Ready:
		s.Ready = true
	case !member || report.Run != r.run.Number: // a sign of life, or late
	case report.Failure != "":
		r.run.Devices[rank].Gone = "failed"
		r.end(shared.Aborted, &fault{[]int{rank}, "failed", shared.Shorten(tidyName(report.Failure), longestFailure)})
	case !r.run.record(rank, &report, residual):
		r.dismiss(s, nonsense)
	case r.run.complete():
		r.end(shared.Finished, nil)
	default:
		r.changed = true
	}
}

// check returns the residual of a report's sums, if they are due. That takes milliseconds, in which frames must flow.
func (r *Room) check(s *student, report *room.Report) float64 {
	r.mu.Lock()
	rank, member := r.rankOf(s)
	if !member || report.Run != r.run.Number || report.Ready {
		r.mu.Unlock()
		return math.NaN()
	}
	product, step, last := r.run.Product, r.run.steps[rank], r.run.blockStep()
	r.mu.Unlock()
	switch step {
	case soloStep:
		return product.Solo().Residual(0, report.Sums)
	case last:
		return product.Residual(rank, report.Sums)
	}
	return math.NaN()
}

// record reports false unless the report is the one that is due, and plausible.
func (r *run) record(rank int, report *room.Report, residual float64) bool {
	device, p := &r.Devices[rank], r.Product
	plausible := func(t *room.Timing, shortest float64) bool {
		return t != nil && t.Count > 0 && t.Each() >= shortest && t.Seconds <= time.Since(r.started).Seconds()+clockSlack
	}
	switch step := r.steps[rank]; {
	case step == shortStep && plausible(report.Short, shortestTrip):
		device.Latency = rounded(1e3 * report.Short.Each())
	case step == longStep && plausible(report.Long, shortestTrip):
		device.Bandwidth = rounded(room.LongMessage / report.Long.Each() / 1e6)
	case step == soloStep && plausible(report.Solo, p.Solo().Flops()/1e9/mostGflops):
		if r.judge(rank, residual) {
			device.Gflops = rounded(p.Solo().Flops() / report.Solo.Each() / 1e9)
		}
	case step >= firstPanelStep && step < r.blockStep() && report.Panel == device.Panels+1 && r.paint(rank, report.Tile):
		device.Panels++
	case step == r.blockStep() && plausible(report.Block, 0) && report.Block.Count == 1:
		r.longest = max(r.longest, report.Block.Seconds)
		if r.judge(rank, residual) {
			device.Verdict = device.Verdict.And(shared.Passed)
		}
	default:
		return false
	}
	r.steps[rank]++
	return true
}

func (r *run) judge(rank int, residual float64) (passed bool) {
	r.residuals[rank] = max(r.residuals[rank], residual)
	if passed = residual < room.Threshold; !passed {
		r.Devices[rank].Verdict, r.Devices[rank].Gflops = shared.Failed, 0
	}
	return passed
}

// paint puts a tile into the picture, if it has the right size.
func (r *run) paint(rank int, shades []byte) bool {
	tile := r.Product.Tile(rank)
	if len(shades) != tile.Rows*tile.Cols {
		return false
	}
	_, width := r.Product.PictureSize()
	for i := range tile.Rows {
		copy(r.Picture[(tile.Top+i)*width+tile.Left:], shades[i*tile.Cols:][:tile.Cols])
	}
	return true
}

// rounded keeps four digits, which is more than a browser's clock can tell, and makes the board short.
func rounded(x float64) float64 {
	scale := math.Pow10(3 - int(math.Floor(math.Log10(x))))
	return math.Round(x*scale) / scale
}
