// Package predict fits a latency and a bandwidth to a ping-pong, predicts other work from them, and then measures that.
package predict

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

// Suite is the predict suite.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "predict", Title: "Predict",
		About: "Fits latency and bandwidth to a ping-pong, predicts the collectives, SUMMA and HPL from them, and measures how far off that is.",
		Options: []shared.Option{
			{Name: "bytes", Label: "Longest message", About: "The bytes of the longest message, from 1024 to 2^26. By default it suits the link."},
			{Name: "n", Label: "Order", About: "The order of the largest matrices, from 256. By default it suits the link."},
		},
	},
	Plan: plan,
}

const (
	leastBytes, mostBytes = 1 << 10, 1 << 26
	leastOrder, mostOrder = 4 * model.Block, 1 << 20
	mostTrials            = 7
)

// experiment is what the steps of one run share.
type experiment struct {
	bytes, order int
	// patience is the seconds that the trials of one case may take together.
	patience float64
	// expected comes from the calibration. It sizes the work, and is in no prediction that is shown.
	expected model.Machine
	// fitted is set by the first step, from the ping-pong and the local product alone.
	fitted model.Machine
}

func plan(r bench.Request) (bench.Plan, error) {
	m := r.Machine
	if m.Ranks < 2 {
		return bench.Plan{}, errors.New("predict needs at least 2 ranks; --np 4 works on any machine")
	}
	threads := float64(max(1, m.RankThreads))
	x := &experiment{patience: r.Budget() / 800, expected: model.Machine{
		Latency: m.Latency, Bandwidth: m.Bandwidth, Flops: m.Flops * threads, Ranks: m.Ranks, Sharing: max(1, float64(m.Ranks)*threads/float64(m.Cores)),
	}}
	var err error
	if x.bytes, err = r.Size("bytes", x.suitedBytes()); err != nil {
		return bench.Plan{}, err
	}
	if x.order, err = r.Size("n", x.suitedOrder(r)); err != nil {
		return bench.Plan{}, err
	}
	switch {
	case x.bytes < leastBytes || x.bytes > mostBytes:
		return bench.Plan{}, fmt.Errorf("--bytes must be from %d to 2^26, not %d", leastBytes, x.bytes)
	case x.order < leastOrder || x.order > mostOrder:
		return bench.Plan{}, fmt.Errorf("--n must be from %d to 2^20, not %d", leastOrder, x.order)
	}
	p := bench.Plan{
		ByPreset: r.Options["bytes"] == "" || r.Options["n"] == "",
		Groups:   []shared.Group{fitGroup, broadcastGroup, collectivesGroup, summaGroup, hplGroup},
		Steps: slices.Concat([]bench.Step{x.fitStep()}, x.collectiveSteps(), []bench.Step{
			x.matrixStep(model.SUMMA(), summaGroup, multiply), x.matrixStep(model.HPL(), hplGroup, solve),
		}),
	}
	if m.Link.IsZero() && m.HostCount() == 1 {
		p.Notes = append(p.Notes, "Within one host a message is a copy that a core makes, which the model describes only roughly. "+
			"With --link latency=1ms,bandwidth=20MB/s the ranks behave like a cluster.")
	}
	if !r.Fits(p) {
		return p, r.TooLarge("predict", p, "give a smaller --n or --bytes")
	}
	return p, nil
}

// suitedBytes returns a power of two that takes far longer than the latency, and no longer than it need.
func (x *experiment) suitedBytes() int {
	bytes := max(10*x.expected.Latency, x.patience/2) * x.expected.Bandwidth
	return min(max(1<<int(max(0, math.Log2(bytes))), leastBytes), 4<<20)
}

// suitedOrder returns the largest for which SUMMA and HPL are quick, and whose quarter is whole panels.
func (x *experiment) suitedOrder(r bench.Request) int {
	return leastOrder * max(1, bench.Largest(mostOrder/leastOrder, func(units int) bool {
		n := float64(units * leastOrder)
		return matrixBytes(n) < float64(r.Machine.Memory)/4 &&
			model.SUMMA().Predict(x.expected, n).Total() < 12*x.patience && model.HPL().Predict(x.expected, n).Total() < 24*x.patience
	}))
}

// trials returns how often a case of so many seconds is run. The best time counts, as noise only adds to it.
func (x *experiment) trials(seconds float64) int {
	least := 3
	switch {
	case seconds > 20*x.patience:
		least = 1
	case seconds > 2*x.patience:
		least = 2
	}
	return max(least, int(min(x.patience/seconds, mostTrials)))
}
