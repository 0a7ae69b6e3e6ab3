package sweep

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// sample is the rate of all of so many workers together.
type sample struct {
	workers, rate float64
	crowded       bool
}

// law is a fitted model of scaling. For a fixed problem it is Amdahl's: the time on p workers is f + (1-f)/p of that on one.
// For a problem that grows with them it is Gustafson's: the rate is f + (1-f)·p of that of one.
type law struct {
	weak bool
	// serial is f, and single the rate of one worker.
	serial, single float64
	// Samples that are superlinear would need an f below 0, and those that slow down one above 1. It then stops at that bound.
	superlinear, slowing bool
}

func (l law) speedUp(workers float64) float64 {
	if l.weak {
		return l.serial + (1-l.serial)*workers
	}
	return 1 / (l.serial + (1-l.serial)/workers)
}

func (l law) rate(workers float64) float64 { return l.single * l.speedUp(workers) }

// fit needs samples at two or more counts of workers. Either law is a straight line, in rate against workers
// or in their reciprocals. It minimises relative errors, or the slowest samples would decide alone.
func fit(samples []sample, weak bool) law {
	var xs, ys, weights []float64
	for _, s := range samples {
		x, y := s.workers, s.rate/samples[0].rate
		if !weak {
			x, y = 1/x, 1/y
		}
		xs, ys, weights = append(xs, x), append(ys, y), append(weights, 1/(y*y))
	}
	// Gonum takes weights for counts, and divides by their sum less one.
	floats.Scale(1/floats.Min(weights), weights)
	serial, parallel := stat.LinearRegression(xs, ys, weights, false)
	l := law{weak: weak, superlinear: serial < 0, slowing: parallel < 0}
	switch {
	case l.superlinear:
		_, parallel = stat.LinearRegression(xs, ys, weights, true)
		serial = 0
	case l.slowing:
		serial, parallel = stat.Mean(ys, weights), 0
	}
	if l.serial, l.single = serial/(serial+parallel), samples[0].rate/(serial+parallel); weak {
		l.single = samples[0].rate * (serial + parallel)
	}
	return l
}
