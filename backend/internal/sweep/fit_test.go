package sweep

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// drawn returns rates at two to eight counts of workers, which need not start at 1.
func drawn(random *rand.Rand, rate func(workers float64) float64) (samples []sample) {
	workers := 0.0
	for range 2 + random.IntN(7) {
		workers += float64(1 + random.IntN(16))
		samples = append(samples, sample{workers: workers, rate: rate(workers)})
	}
	return samples
}

func TestTheFitRecoversTheLawThatMadeItsSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		weak, f, single := i%2 == 1, random.Float64(), math.Pow(10, 12*random.Float64()-6)
		samples := drawn(random, func(p float64) float64 {
			if weak {
				return single * (p - f*(p-1))
			}
			return single * p / (1 + f*(p-1))
		})
		if got := fit(samples, weak); !near(got.serial, f, 1e-6) || !near(got.single/single, 1, 1e-6) {
			t.Fatalf("f = %g and a rate of %g are fitted as %+v from %v", f, single, got, samples)
		}
	}
}

func TestNoLawNearbyFitsAnyRatesBetter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 2000 {
		weak, power := i%2 == 1, 3*random.Float64()-1
		samples := drawn(random, func(p float64) float64 { return math.Pow(p, power) * math.Exp(random.NormFloat64()/2) })
		misfit := func(l law) (sum float64) {
			for _, s := range samples {
				ratio := l.rate(s.workers) / s.rate
				if !weak { // Amdahl's law is one of times
					ratio = 1 / ratio
				}
				sum += (ratio - 1) * (ratio - 1)
			}
			return sum
		}
		got := fit(samples, weak)
		if !(got.serial >= 0 && got.serial <= 1 && got.single > 0) {
			t.Fatalf("%v are fitted as %+v", samples, got)
		}
		for range 20 {
			other := law{weak: weak, serial: min(1, max(0, got.serial+random.NormFloat64()/100)), single: got.single * (1 + random.NormFloat64()/100)}
			if misfit(other) < misfit(got)-1e-9 {
				t.Fatalf("%+v fits %v better than %+v", other, samples, got)
			}
		}
	}
}

func TestTheFitSaysWhatItMeans(t *testing.T) {
	for remark, want := range map[string]struct {
		samples []sample
		serial  float64
		fitted  int
	}{
		"leaves out the points":  {[]sample{{1, 10, false}, {2, 16, false}, {4, 3, true}}, 0.25, 2},
		"Two points":             {[]sample{{1, 10, false}, {2, 16, false}}, 0.25, 2},
		"not a serial part":      {[]sample{{2, 16, false}, {3, 20, true}, {5, 25, true}}, 0.25, 3},
		"which was not measured": {[]sample{{2, 16, false}, {3, 20, false}, {5, 25, false}}, 0.25, 3},
		"above the ideal":        {[]sample{{1, 10, false}, {2, 25, false}, {4, 60, false}}, 0, 3},
		"were slower":            {[]sample{{1, 10, false}, {2, 8, false}, {4, 5, false}}, 1, 3},
		"needs two points":       {[]sample{{1, 10, false}}, 0, 0},
	} {
		c := newScaling(want.samples, false)
		if said := strings.Join(c.remarks("rank"), " "); !strings.Contains(said, remark) || !near(c.law.serial, want.serial, 1e-9) || len(c.fitted) != want.fitted {
			t.Errorf("%v give f = %g from %d points, and %q; want %g from %d, and %q", want.samples, c.law.serial, len(c.fitted), said, want.serial, want.fitted, remark)
		}
	}
}
