package classroom

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

// run is what the board shows of a run, and what lies behind that. Its room's lock guards it.
type run struct {
	room.Run
	started time.Time
	// These are by rank. Steps counts the reports so far.
	members   []*student
	steps     []int
	residuals []float64
	// longest is the most seconds that any rank gives for the product.
	longest float64
}

func newRun(number int, product room.Product, members []*student) *run {
	rows, cols := product.PictureSize()
	r := &run{
		Run:     room.Run{Number: number, Product: product, Status: shared.Running, Picture: make([]byte, rows*cols)},
		started: time.Now(), members: members, steps: make([]int, len(members)), residuals: make([]float64, len(members)),
	}
	for _, s := range members {
		r.Devices = append(r.Devices, room.Device{Student: s.ID, Name: s.Name})
	}
	return r
}

func (r *run) blockStep() int { return firstPanelStep + r.Product.Panels() }

func (r *run) done(rank int) bool { return r.steps[rank] > r.blockStep() }

func (r *run) complete() bool { return slices.Min(r.steps) > r.blockStep() }

// fault is why a run was aborted: what some ranks did, and what their device said of it.
type fault struct {
	ranks      []int
	what, said string
}

func (f *fault) describe(name func(rank int) string) string {
	const mostNamed = 5
	var names []string
	for _, rank := range f.ranks[:min(len(f.ranks), mostNamed)] {
		names = append(names, name(rank))
	}
	if more := len(f.ranks) - mostNamed; more > 0 {
		names[mostNamed-1] += " and " + strconv.Itoa(more) + " more"
	}
	return strings.Join(names, ", ") + " " + f.what
}

// overdue names the ranks that are furthest behind.
func (r *run) overdue(limit time.Duration) *fault {
	f, least := &fault{what: "had done the least when the limit of " + shared.Duration(limit.Seconds()) + " was reached"}, slices.Min(r.steps)
	for rank, steps := range r.steps {
		if steps == least {
			f.ranks = append(f.ranks, rank)
		}
	}
	return f
}

func (r *run) conclude(status shared.Status, cause *fault) {
	if r.Status = status; cause != nil {
		r.Error = cause.describe(func(rank int) string { return fmt.Sprintf("%s (rank %d)", r.Devices[rank].Name, rank) })
		if cause.said != "" {
			r.Error += ": " + cause.said
		}
	}
	if status != shared.Finished {
		return
	}
	for _, d := range r.Devices {
		r.Verdict = r.Verdict.And(d.Verdict)
	}
	// A time of about nothing is a clock that did not tick, or a lie.
	if gflops := r.Product.Flops() / r.longest / 1e9; r.Verdict == shared.Passed && gflops <= mostGflops*float64(len(r.Devices)) {
		r.Seconds, r.Gflops = rounded(r.longest), rounded(gflops)
	}
}
