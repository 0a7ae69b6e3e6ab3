package ipm

import (
	"maps"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// rounding is the share by which the log's five digits can put a sum off.
const rounding = 2e-4

func minus(u, v shared.Usage) shared.Usage {
	return shared.Usage{Wall: u.Wall - v.Wall, User: u.User - v.User, System: u.System - v.System, MPI: u.MPI - v.MPI, Exits: u.Exits}
}

// profile turns the task into regions that do not overlap, and whose sum is what the log gives for the rank.
func (t *task) profile() shared.Profile {
	for _, r := range t.regions { // outer ones first, while the inner ones are still whole
		r.leaveOutInner()
	}
	t.mendNoRegion()
	slices.SortStableFunc(t.regions, func(a, b *region) int { return a.order() - b.order() })
	p, places := t.Profile, map[string]int{}
	for _, r := range t.regions {
		calls := t.calls(r)
		if r.Wall == placeholderWall && r.Exits+len(calls) == 0 {
			continue
		}
		n, seen := places[r.label]
		if !seen {
			n, places[r.label], p.Regions = len(p.Regions), len(p.Regions), append(p.Regions, shared.Region{Label: r.label, Counters: r.counters})
		}
		kept := &p.Regions[n]
		kept.Exits, kept.Wall, kept.User, kept.System = kept.Exits+r.Exits, kept.Wall+r.Wall, kept.User+r.User, kept.System+r.System
		kept.Calls, kept.Unlisted = append(kept.Calls, calls...), kept.Unlisted+t.unlisted(r, calls)
	}
	if len(t.entries) > 0 {
		t.log.Addf("Rank %d has hash entries for a region %d that it does not list. They are left out.", t.Rank, slices.Min(slices.Collect(maps.Keys(t.entries))))
	}
	p.Rest = minus(t.whole, p.Usage(""))
	switch w := t.whole; {
	case w.Wall <= 0 || w.MPI < 0:
		t.log.Addf("Rank %d has an impossible time: %.6g s in all and %.6g s in MPI.", t.Rank, w.Wall, w.MPI)
	case w.MPI > w.Wall*(1+rounding):
		t.log.Addf("Rank %d spent %.6g s in MPI, which is more than its wall time of %.6g s.", t.Rank, w.MPI, w.Wall)
	case p.Rest.Wall < -rounding*w.Wall:
		t.log.Addf("The regions of rank %d add up to %.6g s, which is more than its wall time of %.6g s.", t.Rank, w.Wall-p.Rest.Wall, w.Wall)
	case t.Complete && len(p.Regions) > 0 && t.differs(p.Rest.MPI):
		t.log.Addf("The regions of rank %d add up to %.6g s in MPI, but its MPI time is %.6g s.", t.Rank, w.MPI-p.Rest.MPI, w.MPI)
	}
	return p
}

// differs reports whether a difference between MPI times is more than rounding.
func (t *task) differs(seconds float64) bool {
	return math.Abs(seconds) > rounding*math.Abs(t.whole.MPI)+1e-6
}

// order puts ipm_noregion first, though IPM 2 writes it last.
func (r *region) order() int {
	if r.label == shared.NoRegion {
		return 0
	}
	return 1
}

// leaveOutInner makes a region what the ones inside it leave over.
func (r *region) leaveOutInner() {
	inclusive, listed := r.MPI, 0.0
	for _, c := range r.funcs {
		listed += c.Total
	}
	for _, inner := range r.inner {
		r.Usage = minus(r.Usage, inner.Usage)
		for name, count := range inner.counters {
			if outer, has := r.counters[name]; has {
				r.counters[name] = outer - count
			}
		}
	}
	// Whether the calls include those of the inner regions shows in their time.
	if len(r.inner) > 0 && math.Abs(listed-inclusive) < math.Abs(listed-r.MPI) {
		for _, inner := range r.inner {
			for name, c := range inner.funcs {
				if own := r.funcs[name]; own.Count > c.Count {
					r.funcs[name] = shared.Calls{Name: name, Count: own.Count - c.Count, Bytes: max(own.Bytes-c.Bytes, 0), Total: max(own.Total-c.Total, 0)}
				} else {
					delete(r.funcs, name)
				}
			}
		}
	}
}

// mendNoRegion undoes a fault of IPM, which takes the other regions from 0 in place of the rank's time.
func (t *task) mendNoRegion() {
	rest := t.whole
	var none *region
	for _, r := range t.regions {
		if r.label == shared.NoRegion && r.Wall < 0 && none == nil {
			none = r
			continue
		}
		if rest = minus(rest, r.Usage); r.Wall < -rounding*t.whole.Wall || r.MPI < 0 && t.differs(r.MPI) {
			t.log.Addf("Region %s of rank %d has a negative time: %.6g s in all and %.6g s in MPI.", r.label, t.Rank, r.Wall, r.MPI)
		}
	}
	if none != nil {
		t.log.Addf("The log gives ipm_noregion a negative time, a known fault of IPM: %.6g s on rank %d. It is shown with what the other regions leave of the rank's time, %.6g s.",
			none.Wall, t.Rank, rest.Wall)
		rest.Exits = none.Exits
		none.Usage = rest
		maps.DeleteFunc(none.counters, func(_ string, count int) bool { return count < 0 })
	}
}

// calls returns a region's hash entries, and a record without a size for the calls that those do not cover.
func (t *task) calls(r *region) []shared.Calls {
	calls, covered := t.entries[r.id].Sorted(), map[string]shared.Calls{}
	delete(t.entries, r.id)
	for _, c := range calls {
		sum := covered[c.Name]
		covered[c.Name] = shared.Calls{Count: sum.Count + c.Count, Bytes: sum.Bytes + c.Bytes, Total: sum.Total + c.Total}
		if c.Total < 0 || c.Min < 0 {
			t.log.Addf("Rank %d has a negative time for %s: %.5g s.", t.Rank, c.Name, min(c.Total, c.Min))
		}
	}
	for i := range calls {
		// flopdeck's own log has the exact bytes of a name, which lie up to a quarter above its buckets'.
		f, sum := r.funcs[calls[i].Name], covered[calls[i].Name]
		if scale := float64(f.Bytes) / float64(sum.Bytes); f.Count == sum.Count && scale > 1 && scale <= 1.25 {
			calls[i].Bytes = int(math.Round(scale * float64(calls[i].Bytes)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.funcs)) {
		f, sum := r.funcs[name], covered[name]
		if f.Total < 0 && sum.Count == 0 {
			t.log.Addf("Rank %d has a negative time for %s: %.5g s.", t.Rank, name, f.Total)
		}
		switch {
		case f.Count > sum.Count:
			if len(covered) > 0 && t.Complete {
				t.log.Addf("The hash of rank %d has %d calls of %s in %s, which counts %d.", t.Rank, sum.Count, name, r.label, f.Count)
			}
			calls = append(calls, shared.Calls{
				Name: name, Bucket: shared.AnySize, Peer: -1, Count: f.Count - sum.Count, Bytes: max(f.Bytes-sum.Bytes, 0), Total: f.Total - sum.Total,
			})
		case f.Count < sum.Count:
			t.log.Addf("The hash of rank %d has %d calls of %s in %s, which counts %d.", t.Rank, sum.Count, name, r.label, f.Count)
		case t.differs(f.Total - sum.Total):
			t.log.Addf("The hash of rank %d has %.5g s of %s in %s, which gives it %.5g s.", t.Rank, sum.Total, name, r.label, f.Total)
		}
	}
	return calls
}

// unlisted returns the MPI time that the log gives a region beyond that of its calls.
func (t *task) unlisted(r *region, calls []shared.Calls) float64 {
	var listed shared.Usage
	listed.Add(&shared.Region{Calls: calls})
	if !t.differs(r.MPI - listed.MPI) {
		return 0
	}
	if t.Complete {
		t.log.Addf("The calls of rank %d in %s add up to %.5g s, but its MPI time there is %.5g s.", t.Rank, r.label, listed.MPI, r.MPI)
	}
	return r.MPI - listed.MPI
}
