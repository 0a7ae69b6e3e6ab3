// Package profile shows where the ranks' time went, as IPM's page does.
package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// summary is all that the page shows of the calls within one scope. It is made in one pass over them.
type summary struct {
	scope string
	ranks []rankSum
	// total sums the ranks' usage.
	total shared.Usage
	// calls has an entry for each name, and events one for each name and size. Both go by falling time.
	calls, events []shared.Calls
	longest       longestCalls
	traffic       traffic
}

// rankSum is one rank's part of a summary.
type rankSum struct {
	shared.Usage
	rank, memory int
	// times holds the seconds in each call, by its name.
	times    map[string]float64
	counters map[string]int
}

// callSums adds up calls by name and size.
type callSums map[callKind]*shared.Calls

type callKind struct {
	name   string
	bucket int
}

// summarise sums the regions within a scope, for a job of size ranks.
func summarise(profiles []shared.Profile, size int, scope string) *summary {
	s := &summary{scope: scope, traffic: newTraffic(size)}
	events, calls := callSums{}, callSums{}
	for i := range profiles {
		p := &profiles[i]
		sum := rankSum{rank: p.Rank, memory: p.Memory, times: map[string]float64{}, counters: map[string]int{}}
		for j := range p.Regions {
			region := &p.Regions[j]
			if !region.Within(scope) {
				continue
			}
			sum.Add(region)
			s.total.Add(region)
			for name, count := range region.Counters {
				sum.counters[name] += count
			}
			for k := range region.Calls {
				c := &region.Calls[k]
				sum.times[c.Name] += c.Total
				events.add(callKind{c.Name, c.Bucket}, c)
				s.traffic.add(p.Rank, c)
				s.longest.add(p.Rank, region.Label, c)
			}
		}
		s.ranks = append(s.ranks, sum)
	}
	s.events = events.byFallingTime()
	for i := range s.events {
		calls.add(callKind{name: s.events[i].Name}, &s.events[i])
	}
	s.calls = calls.byFallingTime()
	s.longest.trim()
	return s
}

func (sums callSums) add(kind callKind, c *shared.Calls) {
	sum := sums[kind]
	if sum == nil {
		sum = &shared.Calls{Name: kind.name, Bucket: kind.bucket, Peer: -1, Min: c.Min}
		sums[kind] = sum
	}
	sum.Count, sum.Bytes, sum.Total = sum.Count+c.Count, sum.Bytes+c.Bytes, sum.Total+c.Total
	sum.Min, sum.Max = min(sum.Min, c.Min), max(sum.Max, c.Max)
}

func (sums callSums) byFallingTime() (calls []shared.Calls) {
	for sum := range maps.Values(sums) {
		calls = append(calls, *sum)
	}
	slices.SortFunc(calls, func(a, b shared.Calls) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Bucket, b.Bucket))
	})
	return calls
}

// wallclock returns the time of the rank that took longest.
func (s *summary) wallclock() (seconds float64) {
	for _, r := range s.ranks {
		seconds = max(seconds, r.Wall)
	}
	return seconds
}

// percent is 0 for a part of nothing.
func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return 100 * part / whole
}

func row(values ...shared.Value) shared.Case { return shared.Case{Values: values} }
