package shared

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Job is the head of a profile: what ran, when and where.
type Job struct {
	Command string
	// Start and Stop are zero if no profile has a date.
	Start, Stop time.Time
	Hosts       []JobHost
	// Memory is the sum of the ranks' peaks in bytes.
	Memory int
}

// JobHost sums up the profiled ranks on one machine.
type JobHost struct {
	Name          string
	Ranks, Memory int
}

// Job returns the head of the result's profiles.
func (r *Result) Job() Job {
	j, hosts := Job{Command: r.Spec.Command()}, map[string]int{}
	if r.FromText() {
		j.Command = r.Stated("Command")
	}
	for i := range r.Profiles {
		p := &r.Profiles[i]
		name := r.RankOf(p).Host
		n, seen := hosts[name]
		if !seen {
			n, hosts[name], j.Hosts = len(j.Hosts), len(j.Hosts), append(j.Hosts, JobHost{Name: name})
		}
		j.Hosts[n].Ranks, j.Hosts[n].Memory, j.Memory = j.Hosts[n].Ranks+1, j.Hosts[n].Memory+p.Memory, j.Memory+p.Memory
		if p.Start.IsZero() {
			continue
		}
		if j.Start.IsZero() || p.Start.Before(j.Start) {
			j.Start = p.Start
		}
		if stop := p.Stop(); stop.After(j.Stop) {
			j.Stop = stop
		}
	}
	return j
}

// RankOf says where a profile was taken. Of a run that ended before its plan, it knows only the owner's host.
func (r *Result) RankOf(p *Profile) Rank {
	switch {
	case p.Rank >= 0 && p.Rank < len(r.Ranks):
		return r.Ranks[p.Rank]
	case r.FromText():
		return Rank{}
	}
	return Rank{Host: r.System.Host}
}

// RegionLabels returns the labels of all ranks' regions in the order in which they were first entered,
// with each benchmark's phases together. Not every rank enters every phase.
func (r *Result) RegionLabels() (labels []string) {
	seen, first := map[string]bool{}, map[string]int{}
	benchmark := func(label string) string {
		name, _, _ := strings.Cut(label, ".")
		return name
	}
	for i := range r.Profiles {
		for j := range r.Profiles[i].Regions {
			if label := r.Profiles[i].Regions[j].Label; !seen[label] {
				seen[label], labels = true, append(labels, label)
				first[benchmark(label)] = cmp.Or(first[benchmark(label)], len(labels))
			}
		}
	}
	slices.SortStableFunc(labels, func(a, b string) int { return first[benchmark(a)] - first[benchmark(b)] })
	return labels
}
