package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	ipmVersion = "2.0.6"
	ipmGB      = 1 << 30
)

// regionLabels returns the labels of all ranks' regions in the order in which they were first entered,
// with each benchmark's phases together. Not every rank enters every phase.
func regionLabels(profiles []shared.Profile) []string {
	var labels []string
	first := map[string]int{}
	for i := range profiles {
		for _, r := range profiles[i].Regions {
			if _, seen := first[r.Label]; !seen {
				first[r.Label], labels = len(labels), append(labels, r.Label)
			}
		}
	}
	benchmark := func(label string) int {
		name, _, _ := strings.Cut(label, ".")
		return first[name]
	}
	slices.SortStableFunc(labels, func(a, b string) int { return benchmark(a) - benchmark(b) })
	return labels
}

// regionOf returns an empty region if the rank never entered it.
func regionOf(p *shared.Profile, label string) *shared.Region {
	if i := slices.IndexFunc(p.Regions, func(r shared.Region) bool { return r.Label == label }); i >= 0 {
		return &p.Regions[i]
	}
	return &shared.Region{Label: label}
}

// byCall adds a region's calls to totals that are kept by name, and lists those by falling time.
type byCall map[string]shared.Calls

func (totals byCall) add(r *shared.Region) {
	for _, c := range r.Calls {
		sum := totals[c.Name]
		totals[c.Name] = shared.Calls{Name: c.Name, Count: sum.Count + c.Count, Bytes: sum.Bytes + c.Bytes, Total: sum.Total + c.Total}
	}
}

func (totals byCall) sorted() []shared.Calls {
	return slices.SortedFunc(maps.Values(totals), func(a, b shared.Calls) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
}

// job holds the head of a profile.
type job struct {
	start, stop       time.Time
	hosts             int
	longest, comm, gb float64
}

func jobOf(r *shared.Result) job {
	j, hosts := job{start: r.Profiles[0].Start}, map[string]bool{}
	var wall, mpi float64
	for i := range r.Profiles {
		p := &r.Profiles[i]
		u := p.Usage("")
		if p.Start.Before(j.start) {
			j.start = p.Start
		}
		if stop := stopOf(p); stop.After(j.stop) {
			j.stop = stop
		}
		hosts[hostOf(r, p)], wall, mpi = true, wall+u.Wall, mpi+u.MPI
		j.longest, j.gb = max(j.longest, u.Wall), j.gb+float64(p.Memory)/ipmGB
	}
	j.hosts, j.comm = len(hosts), percent(mpi, wall)
	return j
}

func stopOf(p *shared.Profile) time.Time {
	return p.Start.Add(time.Duration(p.Usage("").Wall * float64(time.Second)))
}

// rankOf knows only the owner's host for a run that ended before its plan.
func rankOf(r *shared.Result, p *shared.Profile) shared.Rank {
	if p.Rank < len(r.Ranks) {
		return r.Ranks[p.Rank]
	}
	return shared.Rank{Host: r.System.Host}
}

func hostOf(r *shared.Result, p *shared.Profile) string { return rankOf(r, p).Host }

func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * part / whole
}

// ipmBanner writes IPM's full banner: the job, and then each region.
func (p page) ipmBanner() {
	j := jobOf(p.Result)
	field := func(name, value, name2, value2 string) {
		p.linef("# %-10s: %-26s %-10s: %s", name, value, name2, value2)
	}
	p.linef("##IPMv%s%s\n#\n# %-10s: %s", ipmVersion, strings.Repeat("#", 56), "command", p.Spec.Command())
	field("start", ctime(j.start), "host", hostOf(p.Result, &p.Profiles[0]))
	field("stop", ctime(j.stop), "wallclock", fmt.Sprintf("%.2f", j.longest))
	field("mpi_tasks", fmt.Sprintf("%d on %d nodes", p.Spec.Ranks, j.hosts), "%comm", fmt.Sprintf("%.2f", j.comm))
	field("mem [GB]", fmt.Sprintf("%.2f", j.gb), "gflop/sec", "0.00") // as in IPM without a counter of flops
	if p.Status != shared.Finished {
		p.linef("# %-10s: %s, with what %s had recorded", "state", p.Status, shared.Count(len(p.Profiles), "rank"))
	}
	p.ipmStatistics("")
	for _, label := range regionLabels(p.Profiles) {
		p.linef("%s\n# %-10s:'%s'", strings.Repeat("#", 67), "region", label)
		p.ipmStatistics(label)
	}
	p.rule("#", 67)
}

// ipmStatistics writes the tables of one region, or of the whole job for the empty label.
func (p page) ipmStatistics(label string) {
	var wall, mpi, share, calls, memory []float64
	totals, allWall := byCall{}, 0.0
	for i := range p.Profiles {
		var u shared.Usage
		for k := range p.Profiles[i].Regions {
			if r := &p.Profiles[i].Regions[k]; label == "" || r.Label == label {
				u.Add(r)
				totals.add(r)
			}
		}
		wall, mpi, share, calls = append(wall, u.Wall), append(mpi, u.MPI), append(share, percent(u.MPI, u.Wall)), append(calls, float64(u.Calls))
		memory, allWall = append(memory, float64(p.Profiles[i].Memory)/ipmGB), allWall+u.Wall
	}
	row := func(name string, values []float64, decimals int, withTotal bool) {
		sum := 0.0
		for _, v := range values {
			sum += v
		}
		total := ""
		if withTotal {
			total = fmt.Sprintf("%.*f", decimals, sum)
		}
		p.linef("# %-10s: %13s %12.*f %12.*f %12.*f%s", name, total,
			decimals, sum/float64(len(values)), decimals, slices.Min(values), decimals, slices.Max(values), " "[:min(decimals, 1)])
	}
	p.lines("#", "#           :       [total]        <avg>          min          max")
	row("wallclock", wall, 2, true)
	row("MPI", mpi, 2, true)
	p.lines("# %wall     :")
	row("  MPI", share, 2, false)
	p.lines("# #calls    :")
	row("  MPI", calls, 0, true)
	if label == "" { // a peak belongs to the process
		row("mem [GB]", memory, 2, true)
	}
	p.lines("#", "#                             [time]        [count]        <%wall>")
	for _, c := range totals.sorted() {
		p.linef("# %-20s    %10.2f     %10d     %10.2f", c.Name, c.Total, c.Count, percent(c.Total, allWall))
	}
	p.lines("#")
}
