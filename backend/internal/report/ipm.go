package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

// ipmVersion returns that of the IPM that measured, or that which our own layouts follow. A page states none.
func ipmVersion(r *shared.Result) string {
	if !r.FromText() {
		return "2.0.6"
	}
	_, version, _ := strings.Cut(r.Origin.Tool, " ")
	return shared.Printable(version)
}

func isOldIPM(r *shared.Result) bool { return strings.HasPrefix(ipmVersion(r), "0.") }

// banner is IPM's full banner, being written: the job, and then each region.
type banner struct {
	page
	sums *ipmsums.Sums
	// old asks for the layout of IPM 0.9.
	old bool
	// printed marks sums that were read as they are, and so keep every digit and row.
	printed bool
}

func (p page) ipmBanner() {
	b := banner{p, ipmsums.Of(p.Result), isOldIPM(p.Result), len(p.Profiles) == 0}
	width := 67
	if b.old {
		width = 79
	}
	title := strings.TrimSuffix("##IPMv"+ipmVersion(p.Result), "v")
	p.linef("%s%s\n#", title, strings.Repeat("#", max(width-len(title), 2)))
	b.head()
	b.scope(&b.sums.Job)
	for _, region := range b.sums.Regions {
		p.rule("#", width)
		heading := fmt.Sprintf("# %-10s:'%s'", "region", shared.Printable(region.Label))
		if b.old {
			heading = "# region  : " + shared.Printable(region.Label)
		}
		if !region.Ranks.IsZero() && (b.old || b.printed) {
			heading += "       [ntasks] = " + b.count(region.Ranks)
		}
		p.lines(heading)
		b.scope(region)
	}
	p.rule("#", width)
}

// real prints as IPM does, but with every digit that was read.
func (b banner) real(v shared.Value) string {
	text := b.fixed(v)
	if b.old && v.IsNumber() {
		text = g(v.Float())
	}
	if x, _ := strconv.ParseFloat(text, 64); b.printed && v.IsNumber() && x != v.Float() {
		return strconv.FormatFloat(v.Float(), 'g', 10, 64)
	}
	return text
}

func (banner) fixed(v shared.Value) string { return decimals(v, 2) }
func (banner) count(v shared.Value) string { return decimals(v, 0) }

// fields writes a line of the head: one or two names with their values. It leaves out those without one.
func (b banner) fields(name, value, name2, value2 string) {
	one, two := "# %-10s: %s", "# %-10s: %-26s %-10s: %s"
	if b.old {
		one, two = "# %-8s: %s", "# %-8s: %-30s %-10s: %s"
	}
	switch value, value2 = shared.Printable(value), shared.Printable(value2); {
	case value != "" && value2 != "":
		b.linef(two, name, value, name2, value2)
	case value != "":
		b.linef(one, shared.Printable(name), value)
	case value2 != "":
		b.linef(one, name2, value2)
	}
}

// affix puts a value into a format, unless it is empty.
func affix(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (b banner) head() {
	r, job := b.Result, b.Job()
	host, state, gflops := r.System.Host, r.Stated(ipmsums.State), b.real(b.sums.GFlops)
	if !b.printed {
		host = job.Hosts[0].Name
	}
	if r.FromText() {
		job.Start, job.Stop = r.Started, r.Ended
	} else {
		gflops = "0.00" // as in IPM without a counter of flops
	}
	if r.Status != shared.Finished {
		state = fmt.Sprintf("%s, with what %s had recorded", r.Status, shared.Count(len(r.Profiles), "rank"))
	} else if state == "" && b.sums.Reported.IsNumber() {
		state = fmt.Sprintf("incomplete, with what %s had recorded", shared.Count(b.sums.Reported.Int(), "rank"))
	}
	tasks := affix("%s"+affix(" on %s nodes", b.count(b.sums.Hosts)), b.count(b.sums.Ranks))
	if b.old {
		const layout = "01/02/06/15:04:05"
		if job.Command != "" && !strings.Contains(state, " ") {
			job.Command, state = job.Command+affix(" (%s)", state), ""
		}
		b.fields("command", job.Command, "", "")
		b.fields("host", host+affix("/%s", r.Stated(ipmsums.Machine)), "mpi_tasks", tasks)
		b.fields("start", date(job.Start, layout), "wallclock", affix("%s sec", b.real(b.sums.Wallclock)))
		b.fields("stop", date(job.Stop, layout), "%comm", b.fixed(b.sums.Comm))
		b.fields("gbytes", affix("%s total", b.real(b.sums.Memory)), "gflop/sec", affix("%s total", gflops))
	} else {
		b.fields("command", job.Command, "", "")
		b.fields("start", date(job.Start, time.ANSIC), "host", host)
		b.fields("stop", date(job.Stop, time.ANSIC), "wallclock", b.real(b.sums.Wallclock))
		b.fields("mpi_tasks", tasks, "%comm", b.real(b.sums.Comm))
		b.fields("mem [GB]", b.real(b.sums.Memory), "gflop/sec", gflops)
	}
	for _, other := range b.sums.Others {
		b.fields(other.Label, other.Value, "", "")
	}
	b.fields("scope", r.Stated(ipmsums.Region), "", "")
	b.fields("state", state, "", "")
}

func date(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(layout)
}

func (b banner) scope(s *ipmsums.Scope) {
	if len(s.Spreads) > 0 && b.old {
		b.oldSpreads(s.Spreads)
	} else if len(s.Spreads) > 0 {
		b.spreads(s.Spreads)
	}
	withMPI := b.old || b.printed && slices.ContainsFunc(s.Calls, func(c ipmsums.Call) bool { return !c.OfMPI.IsZero() })
	switch {
	case len(s.Calls) == 0 && b.printed:
	case withMPI:
		b.lines("#", "#                            [time]       [calls]        <%mpi>      <%wall>")
	default:
		b.lines("#", "#                             [time]        [count]        <%wall>")
	}
	for _, c := range s.Calls {
		name, seconds, count, wall := shared.Printable(c.Name), dash(b.real(c.Time)), dash(b.count(c.Count)), dash(b.fixed(c.OfWall))
		if withMPI {
			b.linef("# %-20s %12s %13s %13s %12s", name, seconds, count, dash(b.fixed(c.OfMPI)), wall)
		} else {
			b.linef("# %-20s    %10s     %10s     %10s", name, seconds, count, wall)
		}
	}
	if len(s.Events) > 0 { // IPM has these on its page alone
		const layout = "# %-20s %10s %12s %13s %10s %10s %7s %7s"
		b.lines("#")
		b.linef(layout, "", "[size]", "[count]", "[time]", "min", "max", "<%mpi>", "<%wall>")
		for _, e := range s.Events {
			b.linef(layout, shared.Printable(e.Name), dash(b.count(e.Size)), dash(b.count(e.Count)), dash(b.real(e.Time)),
				dash(b.real(e.Min)), dash(b.real(e.Max)), dash(b.fixed(e.OfMPI)), dash(b.fixed(e.OfWall)))
		}
	}
	b.lines("#")
}

// spreads writes IPM 2's rows, in which "%wall MPI" is the row MPI under the heading %wall.
func (b banner) spreads(spreads []ipmsums.Spread) {
	b.lines("#", "#           :       [total]        <avg>          min          max")
	last := ""
	for _, s := range spreads {
		if !b.printed && !slices.Contains([]string{ipmsums.Wall, ipmsums.MPI, ipmsums.Comm, ipmsums.Count, ipmsums.Memory}, s.Name) {
			continue
		}
		name, format, end := shared.Printable(s.Name), b.real, " "
		heading, module, _ := strings.Cut(name, " ")
		if heading == "%wall" || heading == "#calls" {
			if name = "  " + module; heading != last {
				b.linef("# %-10s:", heading)
			}
		}
		if last = heading; heading == "#calls" {
			format, end = b.count, ""
		}
		b.linef("# %-10s: %13s %12s %12s %12s%s", name, format(s.Total), dash(format(s.Mean)), dash(format(s.Min)), dash(format(s.Max)), end)
	}
}

func (b banner) oldSpreads(spreads []ipmsums.Spread) {
	b.lines("#", "#                           [total]         <avg>           min           max")
	for _, s := range spreads {
		if s.Name != ipmsums.Count || b.printed {
			b.linef("# %-20s %13s %13s %13s %13s", cmp.Or(ipmsums.OldNames[s.Name], shared.Printable(s.Name)),
				b.real(s.Total), dash(b.real(s.Mean)), dash(b.real(s.Min)), dash(b.real(s.Max)))
		}
	}
}
