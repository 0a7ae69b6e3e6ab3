package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// mostHosts is the number of hosts that the header names.
const mostHosts = 4

// jobSize returns the number of ranks, with or without a profile.
func jobSize(r *shared.Result) int {
	return max(r.Spec.Ranks, len(r.Ranks), r.Profiles[len(r.Profiles)-1].Rank+1)
}

// gaps says what the profiles lack, or nothing if they are whole.
func gaps(r *shared.Result) string {
	var sentences []string
	switch {
	case !slices.ContainsFunc(r.Profiles, func(p shared.Profile) bool { return !p.Complete }):
	case r.Status.Ended():
		sentences = append(sentences, "The run was cut short, so this is what the ranks had reported until then.")
	default:
		sentences = append(sentences, "This is the profile so far. It grows every few seconds.")
	}
	if size := jobSize(r); len(r.Profiles) < size {
		sentences = append(sentences, fmt.Sprintf("Only %d of %d ranks have sent a profile, and the sums leave out the others.", len(r.Profiles), size))
	}
	return strings.Join(sentences, " ")
}

// host sums up the profiled ranks on one machine.
type host struct {
	name          string
	tasks, memory int
}

func hosts(r *shared.Result) (all []host) {
	for i := range r.Profiles {
		p, name := &r.Profiles[i], r.System.Host
		if p.Rank < len(r.Ranks) {
			name = r.Ranks[p.Rank].Host
		}
		n := slices.IndexFunc(all, func(h host) bool { return h.name == name })
		if n < 0 {
			n, all = len(all), append(all, host{name: name})
		}
		all[n].tasks++
		all[n].memory += p.Memory
	}
	return all
}

func hostTable(r *shared.Result) shared.Table {
	t := shared.Table{Columns: []shared.Column{{Key: "host", Label: "Host"}, {Key: "tasks", Label: "Tasks"}, {Key: "memory", Label: "Memory", Unit: "GiB"}}}
	for _, h := range hosts(r) {
		t.Cases = append(t.Cases, row(shared.Text(h.name), shared.Int(h.tasks), shared.Real(float64(h.memory)/(1<<30))))
	}
	return t
}

// header returns the rows at the head of IPM's page.
func header(r *shared.Result, s *summary) []shared.Fact {
	var names []string
	var memory int
	for _, h := range hosts(r) {
		names, memory = append(names, h.name), memory+h.memory
	}
	tasks := fmt.Sprintf("%d on %s", jobSize(r), shared.Count(len(names), "host"))
	if len(names) > mostHosts {
		names = append(names[:mostHosts], "…")
	}
	start, stop := span(r.Profiles)
	if !r.Status.Ended() {
		stop = time.Time{}
	}
	facts := []shared.Fact{
		{Label: "Wallclock", Value: shared.Round(s.wallclock()) + " s", About: "The time that the slowest rank spent in this scope."},
		{Label: "%comm", Value: fmt.Sprintf("%.2f %%", percent(s.total.MPI, s.total.Wall)), About: "The share of all ranks' time in this scope that they spent inside calls, waiting included."},
		{Label: "MPI calls", Value: strconv.Itoa(s.total.Calls), About: "The calls of all ranks in this scope. The messages inside a collective are not counted."},
		{Label: "Tasks", Value: tasks, About: "The number of ranks in the job."},
		{Label: "Hosts", Value: strings.Join(names, ", "), About: "The machines that the ranks ran on."},
		{Label: "Total memory", Value: shared.Bytes(memory), About: "The sum of the ranks' peak resident sizes over the whole job."},
		{Label: "State", Value: string(r.Status), About: "Where the run stands."},
		{Label: "Start", Value: clock(start), About: "When the first rank began its profile."},
		{Label: "Stop", Value: clock(stop), About: "When the last profile ends."},
		{Label: "User", Value: r.System.User, About: "The account that ran the job."},
		{Label: "Group", Value: r.System.Group, About: "That account's primary group."},
	}
	if s.scope != "" {
		exits := strconv.FormatFloat(float64(s.total.Exits)/float64(len(s.ranks)), 'g', 8, 64)
		facts = append(facts, shared.Fact{Label: "Exits", Value: exits, About: "How often a rank left the regions of this scope, on average."})
	}
	return facts
}

// span returns when the first profile starts and the last one ends.
func span(profiles []shared.Profile) (start, stop time.Time) {
	for i := range profiles {
		p := &profiles[i]
		end := p.Start
		for _, region := range p.Regions {
			end = end.Add(time.Duration(region.Wall * float64(time.Second)))
		}
		if i == 0 || p.Start.Before(start) {
			start = p.Start
		}
		if end.After(stop) {
			stop = end
		}
	}
	return start, stop
}

func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2 Jan 2006, 15:04:05")
}

// scopeName says what a scope holds, among all that there are.
func scopeName(scope string, all []string) string {
	switch {
	case scope == shared.NoRegion:
		return scope + " (outside every benchmark)"
	case slices.ContainsFunc(all, func(other string) bool { return strings.HasPrefix(other, scope+".") }):
		return scope + " with its phases"
	default:
		return cmp.Or(scope, "The whole job")
	}
}
