package shared

import (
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
	// Regions do not nest or overlap, so together they make the whole. The first is [NoRegion].
	Regions []Region `json:"regions"`
	// NoCounters says why the regions have no hardware counters, if they have none.
	NoCounters string `json:"noCounters,omitempty"`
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
	// Bucket is the size in bytes, rounded down to its three highest bits. Bytes is the exact sum.
	Bucket int `json:"bucket"`
	Bytes  int `json:"bytes,omitempty"`
	// Peer is the destination, source or root as a rank of the job, or -1 if the call has none.
	Peer  int     `json:"peer"`
	Count int     `json:"count"`
	Total float64 `json:"total"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

// Sends reports whether the calls carried their bytes to their peer, outside any collective.
func (c *Calls) Sends() bool {
	return c.Name == "MPI_Send" || c.Name == "MPI_Isend" || c.Name == "MPI_Sendrecv"
}

// Usage is the sum of some of a rank's regions.
type Usage struct {
	Wall, User, System float64
	// MPI is the time inside communicator calls, and Calls their number.
	MPI          float64
	Calls, Exits int
}

// Usage sums the regions within a scope.
func (p *Profile) Usage(scope string) (u Usage) {
	for i := range p.Regions {
		if r := &p.Regions[i]; r.Within(scope) {
			u.Add(r)
		}
	}
	return u
}

// Add adds a region to the sum.
func (u *Usage) Add(r *Region) {
	u.Wall, u.User, u.System, u.Exits = u.Wall+r.Wall, u.User+r.User, u.System+r.System, u.Exits+r.Exits
	for i := range r.Calls {
		u.MPI, u.Calls = u.MPI+r.Calls[i].Total, u.Calls+r.Calls[i].Count
	}
}
