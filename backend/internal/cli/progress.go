package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/flopdeck/flopdeck/shared"
)

const barSteps = 1000

// progressView tells a person how a run is going: with a line for each section, and with bars on a terminal.
type progressView struct {
	out, plain io.Writer
	terminal   bool
	link       string
	warned     bool // of a baseline that did other work

	bars         *mpb.Progress
	section, run *mpb.Bar
	latest       atomic.Pointer[shared.Progress]
}

func newProgressView(out *os.File, id, link string) *progressView {
	v := &progressView{out: out, plain: out, terminal: term.IsTerminal(int(out.Fd())), link: link}
	v.printf("Run %s\n%s\n", id, link)
	return v
}

func (v *progressView) printf(format string, args ...any) { _, _ = fmt.Fprintf(v.out, format, args...) }

func (v *progressView) update(r *shared.Result, e shared.Event) {
	switch {
	case e.Planned != nil:
		v.printf("%s", shared.Count(len(r.Ranks), "rank"))
		if r.Spec.Threads > 1 {
			v.printf(" of %d threads", r.Spec.Threads)
		}
		if len(r.Nodes) > 1 {
			v.printf(" on %d hosts", len(r.Nodes))
		}
		if r.Spec.Link != "" {
			v.printf(" on an emulated link (%s)", r.Spec.EmulatedLink())
		}
		v.printf(" over %s with the %s kernels.\nExpect about %s", r.Runtime.Transport, r.Runtime.Kernel, shared.Duration(max(1, r.Length())))
		if r.Bytes > 0 {
			v.printf(", and %s of data (up to %s a rank)", shared.Bytes(r.Bytes), shared.Bytes(r.BytesPerRank))
		}
		v.printf(".\n")
		for _, note := range r.Notes {
			v.printf("%s\n", note)
		}
		if v.terminal {
			v.startBars(r.Length())
		}
	case e.Section != nil && (e.Section.Verdict != "" || len(e.Section.Tables) > 0):
		v.printf("  %-24s %-9s %6.1f s\n", e.Section.Name, cmp.Or(e.Section.Verdict, "done"), e.Section.Finished.Sub(e.Section.Started).Seconds())
	case e.Rounds != nil && e.Rounds.Latest != nil:
		v.printf("%s\n", roundLine(r, e.Rounds.Latest))
	case e.Judged != nil && len(e.Judged.Differences) > 0 && !v.warned:
		v.warned = true
		v.printf("%s\n", shared.Printable(e.Judged.Warning()))
	case e.Progress != nil && v.bars != nil:
		v.latest.Store(e.Progress)
		v.section.SetCurrent(int64(barSteps * e.Progress.SectionDone))
		v.run.SetCurrent(int64(barSteps * e.Progress.Done))
	}
}

func (v *progressView) startBars(expected float64) {
	v.latest.Store(&shared.Progress{Section: "starting", SecondsLeft: expected})
	v.bars = mpb.New(mpb.WithOutput(v.plain), mpb.WithWidth(36), mpb.WithRefreshRate(500*time.Millisecond))
	v.out = v.bars // lines then appear above the bars
	add := func(name, note func(*shared.Progress) string) *mpb.Bar {
		text := func(f func(*shared.Progress) string) decor.Decorator {
			return decor.Any(func(decor.Statistics) string { return f(v.latest.Load()) })
		}
		// One step more than is ever set keeps a bar from completing.
		return v.bars.AddBar(barSteps+1, mpb.PrependDecorators(text(func(p *shared.Progress) string { return fmt.Sprintf("  %-24s", name(p)) })),
			mpb.AppendDecorators(text(note)))
	}
	v.section = add(func(p *shared.Progress) string { return p.Section }, func(*shared.Progress) string { return "" })
	v.run = add(func(*shared.Progress) string { return "whole run" }, func(p *shared.Progress) string { return shared.Duration(p.SecondsLeft) + " left" })
}

// close takes the bars off the screen.
func (v *progressView) close() {
	if v.bars != nil {
		v.section.Abort(true)
		v.run.Abort(true)
		v.bars.Wait()
		v.out = v.plain
	}
}

// conclude follows the report with the figures that most people came for.
func (v *progressView) conclude(r *shared.Result) {
	sayTraceGaps(r)
	headlines := slices.Concat(r.Summary().Headlines, r.PerWatt)
	if len(headlines) == 0 {
		printJudgement(v.out, r)
		return
	}
	table := tabwriter.NewWriter(v.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table)
	for _, f := range headlines {
		number, unit := f.Score()
		note := string(f.Verdict)
		for _, c := range f.Caveats {
			note += "; " + c.Label
		}
		_, _ = fmt.Fprintf(table, "  %s\t%9s %s\t%s\n", f.Label, number, unit, note)
	}
	_ = table.Flush()
	v.sensors(r)
	printJudgement(v.out, r)
	v.printf("\n%s\n", v.link)
}

// sensors follows the headlines with what the sensors add to them.
func (v *progressView) sensors(r *shared.Result) {
	lines := []string{r.Sensors.ThrottledHosts(), r.PerWattGaps()}
	for _, f := range r.PerWatt {
		lines = append(lines, f.Label+": "+f.About)
	}
	gap := "\n"
	for _, line := range lines {
		if line != "" {
			v.printf("%s%s\n", gap, line)
			gap = ""
		}
	}
}
