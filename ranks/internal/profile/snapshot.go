package profile

import (
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/shared"
)

// Snapshot returns the profile so far, as if the current region ended now.
func (r *Recorder) Snapshot() *shared.Profile {
	entries := r.entries[:r.used.Load()] // first, so that all their regions are in the list
	r.mu.Lock()
	list := slices.Clone(r.list)
	list[r.current].add(r.entered, r.read(r.Now()))
	list[r.current].exits++
	r.mu.Unlock()

	p := &shared.Profile{Start: r.start, Memory: host.PeakMemory(), NoCounters: r.counters.missing}
	for _, region := range list {
		described := shared.Region{Label: region.label(), Exits: region.exits, Wall: region.wall.Seconds(), User: region.user, System: region.system}
		if len(r.counters.events) > 0 {
			described.Counters = map[string]int{}
		}
		for i, e := range r.counters.events {
			described.Counters[e.name] = max(0, region.counts[i])
		}
		p.Regions = append(p.Regions, described)
	}
	for i := range entries {
		e := &entries[i]
		region, call, bucket, peer := e.key.parts()
		if count := int(e.count.Load()); count > 0 {
			p.Regions[region].Calls = append(p.Regions[region].Calls, shared.Calls{
				Name: r.names[call], Bucket: bucketSize(bucket), Bytes: int(e.bytes.Load()), Peer: peer, Count: count,
				Total: seconds(e.total.Load()), Min: seconds(e.min.Load()), Max: seconds(e.max.Load()),
			})
		}
	}
	return p
}

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) / float64(time.Second) }
