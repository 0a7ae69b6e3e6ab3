//go:build trial

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/flopdeck/flopdeck/shared"
)

// idleSample is what the server holds while it has no run and no viewer.
type idleSample struct {
	runs   int
	values []float64 // of the soakGauges
}

type serverStatus struct{ Viewers, Goroutines, HeapBytes int }

// A gauge may end above its first value by its slack, which stands for caches that fill and not for a leak.
var soakGauges = []struct {
	name  string
	slack float64
	read  func(*soak, serverStatus) float64
}{
	{"goroutines", 0, func(_ *soak, status serverStatus) float64 { return float64(status.Goroutines) }},
	{"descriptors", 0, func(s *soak, _ serverStatus) float64 {
		return countFiles(fmt.Sprintf("/proc/%d/fd", s.server.Process.Pid))
	}},
	{"processes", 0, func(s *soak, _ serverStatus) float64 { return s.countProcesses() }},
	{"files", 0, func(s *soak, _ serverStatus) float64 { return countFiles(s.data) + countFiles(s.temp) }},
	{"threads", 8, func(s *soak, _ serverStatus) float64 {
		return countFiles(fmt.Sprintf("/proc/%d/task", s.server.Process.Pid))
	}},
	{"heap MB", 0.25, func(_ *soak, status serverStatus) float64 { return float64(status.HeapBytes) / 1e6 }},
	{"private MB", 4, func(s *soak, _ serverStatus) float64 { return megabytes(s.server.Process.Pid, "Anonymous") }},
}

func countFiles(folder string) float64 {
	entries, _ := os.ReadDir(folder)
	return float64(len(entries))
}

// countProcesses finds the server, the orphans of earlier ones, and children that have not been collected.
func (s *soak) countProcesses() (count float64) {
	all, err := process.Processes()
	if err != nil {
		s.t.Fatal(err)
	}
	for _, p := range all {
		if parent, _ := p.Ppid(); int(parent) == s.server.Process.Pid || s.owns(int(p.Pid)) {
			count++
		}
	}
	return count
}

// sample waits until all runs and viewers are gone. It takes the least of some readings, since the last of their work may still be ending.
func (s *soak) sample(runs int) idleSample {
	var status serverStatus
	mustAsk := func(request string, into any) {
		if err := s.ask(request, nil, into); err != nil {
			s.t.Fatal(err)
		}
	}
	eventually(s.t, "the server has no viewer", func() bool {
		time.Sleep(200 * time.Millisecond)
		mustAsk("GET /api/status", &status)
		return status.Viewers == 0
	})
	for _, state := range []shared.Status{shared.Queued, shared.Running} { // a sweep's points are among them
		var left []shared.Summary
		if mustAsk("GET /api/runs?status="+string(state), &left); len(left) > 0 {
			s.t.Fatalf("run %s is still %s", left[0].ID, state)
		}
	}
	readings := make([][]float64, len(soakGauges))
	for range 10 {
		time.Sleep(200 * time.Millisecond)
		mustAsk("GET /api/status", &status)
		for i, g := range soakGauges {
			readings[i] = append(readings[i], g.read(s, status))
		}
	}
	sample := idleSample{runs: runs}
	for _, values := range readings {
		sample.values = append(sample.values, slices.Min(values))
	}
	return sample
}

func (s *soak) expectNoGrowth(samples []idleSample) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "idle after run\t")
	for _, sample := range samples {
		fmt.Fprintf(table, "%d\t", sample.runs)
	}
	for i, g := range soakGauges {
		fmt.Fprintf(table, "\n%s\t", g.name)
		for _, sample := range samples {
			fmt.Fprintf(table, "%.3g\t", sample.values[i])
		}
		if first, last := samples[0].values[i], samples[len(samples)-1].values[i]; last > first+g.slack || first == 0 {
			s.t.Errorf("%s went from %.3g to %.3g", g.name, first, last)
		}
		if g.name == "processes" && samples[0].values[i] != 1 {
			s.t.Errorf("%g processes are left beside the server", samples[0].values[i]-1)
		}
	}
	fmt.Fprintln(table)
	_ = table.Flush()
	stored, err := os.Stat(filepath.Join(s.data, "flopdeck.db"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Logf("the store has %.1f MB\n%s", float64(stored.Size())/1e6, &text)
}
