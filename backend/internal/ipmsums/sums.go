// Package ipmsums holds what IPM's banner says of a job: sums over its ranks. They are read from a banner
// or a page, or worked out from profiles, and a result keeps them as a section.
package ipmsums

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// GB is IPM's unit of memory in bytes.
const GB = 1 << 30

// The labels of what an imported run states.
const (
	Command    = "Command"
	Executable = "Executable"
	JobID      = "Job ID"
	Code       = "Code"
	State      = "State"
	// Region is stated by a page that shows one region only.
	Region = "Region"
	// Machine is IPM's word for the architecture and the system, such as x86_64_Linux.
	Machine = "Operating System"
)

// The names of the spreads that have a meaning here. They are those of IPM 2's banner.
const (
	Wall   = "wallclock"
	User   = "user"
	System = "system"
	MPI    = "MPI"
	Comm   = "%wall MPI"
	Count  = "#calls MPI"
	Memory = "mem [GB]"
	GFlops = "gflop/sec"
	Exits  = "entries"
)

// OldNames holds what IPM 0.9 and ipm_parse call the spreads whose names have changed.
var OldNames = map[string]string{MPI: "mpi", Comm: "%comm", Memory: "gbytes"}

// Sums is a job. Any value in it may be absent.
type Sums struct {
	Wallclock, Comm, MPI, Calls, Memory, GFlops shared.Value
	// Reported counts the ranks that are in the sums, if those are not all.
	Ranks, Reported, Hosts shared.Value
	// Others holds the rest of the head, such as %i/o.
	Others []shared.Statement
	// Caveats hold for every score, and CommCaveats for Comm alone.
	Caveats, CommCaveats []shared.Caveat
	Job                  Scope
	Regions              []*Scope
}

// Scope is the whole job or one region.
type Scope struct {
	Label   string
	Ranks   shared.Value
	Spreads []Spread
	// Calls has a row for each name, and Events one for each name and size.
	Calls, Events []Call
}

// Spread says how a quantity lies over the ranks.
type Spread struct {
	Name                  string
	Total, Mean, Min, Max shared.Value
}

// Call sums up calls over the ranks. Only an event has Size, Min and Max. OfMPI and OfWall are percentages.
type Call struct {
	Name                                       string
	Size, Count, Time, Min, Max, OfMPI, OfWall shared.Value
}

// Spread returns the one with a name, whose values are absent if there is none.
func (s *Scope) Spread(name string) Spread {
	if i := slices.IndexFunc(s.Spreads, func(s Spread) bool { return s.Name == name }); i >= 0 {
		return s.Spreads[i]
	}
	return Spread{}
}

// Of returns the sums of a result: those that it keeps, and what its profiles add up to.
func Of(r *shared.Result) *Sums {
	section := r.Section(Section)
	if section == nil && len(r.Profiles) == 0 {
		return &Sums{}
	} else if section == nil {
		return FromProfiles(r)
	}
	s := fromSection(section)
	if len(r.Profiles) > 0 {
		whole := FromProfiles(r)
		s.Job, s.Regions = whole.Job, whole.Regions
	}
	return s
}
