package model

import "github.com/flopdeck/flopdeck/shared"

// The figures of the predict suite that describe its machine and its sizes.
const (
	LatencyKey   = "Predict_Latency"   // µs
	BandwidthKey = "Predict_Bandwidth" // MB/s
	GflopsKey    = "Predict_Gflops"
	SharingKey   = "Predict_Sharing"
	BytesKey     = "Predict_MaxBytes"
	OrderKey     = "Predict_N"
)

// CasesTable is the key of each table that holds predictions beside measurements.
const CasesTable = "predictions"

// Fitted returns the machine that a run of the predict suite has measured, if it has.
func Fitted(r *shared.Result) (m Machine, known bool) {
	if f := r.Figure(LatencyKey); f == nil || f.Verdict != shared.Passed {
		return m, false
	}
	m = Machine{
		Latency: r.Value(LatencyKey).Float() / 1e6, Bandwidth: r.Value(BandwidthKey).Float() * 1e6, Flops: r.Value(GflopsKey).Float() * 1e9,
		Ranks: r.Spec.Ranks, Sharing: r.Value(SharingKey).Float(),
	}
	return m, m.Latency >= 0 && m.Bandwidth > 0 && m.Flops > 0 && m.Ranks > 0 && m.Sharing >= 1
}

// Measured returns the last case of a work that passed its check in a run, which is its largest.
func Measured(r *shared.Result, w Work) (size, seconds float64, found bool) {
	for i := range r.Sections {
		t := r.Sections[i].Table(CasesTable)
		if t == nil {
			continue
		}
		for _, c := range t.Cases {
			if c.Verdict == shared.Passed && t.Value(c, "operation").String() == w.Operation && t.Value(c, "algorithm").String() == w.Algorithm {
				size, seconds = t.Value(c, "size").Float(), t.Value(c, "measured").Float()/1e3
			}
		}
	}
	return size, seconds, size > 0 && seconds > 0
}
