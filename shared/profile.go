package shared

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Profile is where one rank's time went, as IPM records it. Times are in seconds.
type Profile struct {
	Rank  int       `json:"rank"`
	Start time.Time `json:"start"`
	// Complete is false while the rank runs, and stays so if the run was cut short.
	Complete bool `json:"complete"`
	// Memory is the peak resident size in bytes.
	Memory int `json:"memory"`
	// Regions do not nest or overlap, so together with Rest they make the whole. The first is [NoRegion].
	Regions []Region `json:"regions"`
	// NoCounters says why the regions have no hardware counters, if they have none.
	NoCounters string `json:"noCounters,omitempty"`
	// Rest is what an imported log counts for the rank, but for none of its regions, such as the time before MPI_Init returns.
	Rest Usage `json:"rest,omitzero"`
	// GFlops is the rate in GFlop/s that an imported log states.
	GFlops float64 `json:"gflops,omitempty"`
}

// NoRegion is the label of the time outside every benchmark.
const NoRegion = "ipm_noregion"

// Region is a phase of a benchmark, labelled like "HPL.update", or the rest of it, labelled like "HPL".
type Region struct {
	Label  string  `json:"label"`
	Exits  int     `json:"exits"`
	Wall   float64 `json:"wall"`
	User   float64 `json:"user"`
	System float64 `json:"system"`
	// Counters holds the hardware's counts of events on the compute thread, by name.
	Counters map[string]int `json:"counters,omitempty"`
	Calls    []Calls        `json:"calls,omitempty"`
	// Unlisted is the MPI time that an imported log states beyond that of Calls.
	Unlisted float64 `json:"unlisted,omitempty"`
}

// Within reports whether the region belongs to a scope: the empty one for the whole job, a benchmark
// with all its phases, or one phase.
func (r *Region) Within(scope string) bool {
	return scope == "" || r.Label == scope || strings.HasPrefix(r.Label, scope+".")
}

// Calls sums up the calls of one kind, size and peer.
type Calls struct {
	// Name is MPI's, such as MPI_Send.
	Name string `json:"name"`
	// Bucket is the size in bytes, rounded down to its three highest bits, or [AnySize]. Bytes is the exact sum.
	Bucket int `json:"bucket"`
	Bytes  int `json:"bytes,omitempty"`
	// Peer is the destination, source or root as a rank of the job, or -1 if the call has none.
	Peer  int     `json:"peer"`
	Count int     `json:"count"`
	Total float64 `json:"total"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

// AnySize is the bucket of imported calls of which only sums are known. Their Min and Max mean nothing.
const AnySize = -1

// Detail returns the bucket and the seconds of the shortest and the longest call, which are absent for [AnySize].
func (c *Calls) Detail() (bucket, shortest, longest Value) {
	if c.Bucket == AnySize {
		return Value{}, Value{}, Value{}
	}
	return Int(c.Bucket), Real(c.Min), Real(c.Max)
}

// Sends reports whether the calls carried their bytes to their peer, outside any collective.
func (c *Calls) Sends() bool {
	switch c.Name {
	case "MPI_Send", "MPI_Bsend", "MPI_Rsend", "MPI_Ssend", "MPI_Isend", "MPI_Ibsend", "MPI_Irsend", "MPI_Issend", "MPI_Sendrecv", "MPI_Sendrecv_replace":
		return true
	}
	return false
}

// CallSums adds up calls by name, bucket and peer.
type CallSums map[callKind]*Calls

type callKind struct {
	name         string
	bucket, peer int
}

// Add counts calls as if they had a bucket and a peer. [AnySize] and -1 so merge all of a name.
func (sums CallSums) Add(c *Calls, bucket, peer int) {
	kind := callKind{c.Name, bucket, peer}
	sum := sums[kind]
	if sum == nil {
		sum = &Calls{Name: c.Name, Bucket: bucket, Peer: peer, Min: c.Min}
		sums[kind] = sum
	}
	sum.Count, sum.Bytes, sum.Total = sum.Count+c.Count, sum.Bytes+c.Bytes, sum.Total+c.Total
	if sum.Min, sum.Max = min(sum.Min, c.Min), max(sum.Max, c.Max); bucket == AnySize {
		sum.Min, sum.Max = 0, 0
	}
}

// Sorted returns the sums by falling time.
func (sums CallSums) Sorted() []Calls {
	calls := slices.Grow([]Calls(nil), len(sums))
	for _, sum := range sums {
		calls = append(calls, *sum)
	}
	slices.SortFunc(calls, func(a, b Calls) int {
		if order := cmp.Compare(b.Total, a.Total); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Bucket, b.Bucket), cmp.Compare(a.Peer, b.Peer))
	})
	return calls
}

// Usage is the sum of some of a rank's regions.
type Usage struct {
	Wall   float64 `json:"wall"`
	User   float64 `json:"user"`
	System float64 `json:"system"`
	// MPI is the time inside communicator calls, and Calls their number.
	MPI   float64 `json:"mpi"`
	Calls int     `json:"calls,omitempty"`
	Exits int     `json:"exits,omitempty"`
}

// Usage sums the regions within a scope.
func (p *Profile) Usage(scope string) (u Usage) {
	if scope == "" {
		u = p.Rest
	}
	for i := range p.Regions {
		if r := &p.Regions[i]; r.Within(scope) {
			u.Add(r)
		}
	}
	return u
}

// Stop returns when the profile ends.
func (p *Profile) Stop() time.Time {
	return p.Start.Add(time.Duration(p.Usage("").Wall * float64(time.Second)))
}

// Add adds a region to the sum.
func (u *Usage) Add(r *Region) {
	*u = u.Plus(Usage{Wall: r.Wall, User: r.User, System: r.System, MPI: r.Unlisted, Exits: r.Exits})
	for i := range r.Calls {
		u.MPI, u.Calls = u.MPI+r.Calls[i].Total, u.Calls+r.Calls[i].Count
	}
}

// Plus returns the sum of two.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Wall + v.Wall, u.User + v.User, u.System + v.System, u.MPI + v.MPI, u.Calls + v.Calls, u.Exits + v.Exits}
}
