// Package model predicts times from three numbers: the latency α of a message, the time β to send a byte
// and the time γ of a flop. A rank sends one message and receives one at a time, and latencies overlap.
//
// It serves the predict suite in the ranks, which measures the three, and the dashboard, where a reader can change them.
package model

import (
	"math"
)

// Machine is what a prediction knows.
type Machine struct {
	// Latency is in seconds, Bandwidth in bytes per second, and Flops is the rate of a rank that has its cores to itself.
	Latency, Bandwidth, Flops float64
	Ranks                     int
	// Sharing is how many ranks take turns on a core, and at least 1.
	Sharing float64
}

// cost counts what lies on the longest chain of steps that wait for one another.
type cost struct{ messages, bytes, flops float64 }

// Time is a prediction in seconds, by its cause.
type Time struct{ Latency, Bandwidth, Compute float64 }

// Total returns the predicted time.
func (t Time) Total() float64 { return t.Latency + t.Bandwidth + t.Compute }

// Work is an operation by one algorithm.
type Work struct {
	// Operation and Algorithm are named as the communicator names them.
	Operation, Algorithm string
	// Formula is the time in the symbols of [Symbols].
	Formula string
	cost    func(p int, n float64) cost
}

// Symbols explains those that all formulas have.
const Symbols = "α is the latency, β the time to send a byte and γ that of a flop, times the ranks that share a core; " +
	"p counts the ranks, and lg is the base-2 logarithm, rounded up."

// Predict returns the time of the work for a size: the bytes of a collective, or the order of the matrices.
func (w Work) Predict(m Machine, size float64) Time {
	c := w.cost(m.Ranks, size)
	if m.Ranks == 1 {
		c.messages, c.bytes = 0, 0
	}
	return Time{c.messages * m.Latency, c.bytes / m.Bandwidth, c.flops * m.Sharing / m.Flops}
}

// Error returns how far a prediction is above a measurement, in percent of that.
func Error(predicted, measured float64) float64 { return 100 * (predicted - measured) / measured }

func lg(p int) float64 { return math.Ceil(math.Log2(float64(p))) }

// others returns the share of p blocks that other ranks hold.
func others(p int) float64 { return float64(p-1) / float64(p) }
