package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

// ErrNoProfile says that a format needs what the run was not asked to record.
var ErrNoProfile = errors.New("this run has no profile; add --profile when you start a run")

// writeIPMLog writes IPM's XML log. Its usual reader, ipm_parse, matches lines with patterns, so
// the order of the attributes and every space matter, and encoding/xml cannot write it.
func writeIPMLog(w io.Writer, r *shared.Result) error {
	switch {
	case len(r.Profiles) > 0:
	case r.FromText():
		return noRanksError{}
	case !r.Spec.Profile:
		return ErrNoProfile
	default:
		return errors.New("no rank of this run has sent its profile")
	}
	l := ipmLog{page: page{bufio.NewWriter(w), r}, job: r.Job(), labels: r.RegionLabels(), ids: map[string]int{}}
	for id, label := range l.labels {
		l.ids[label] = id
	}
	if l.hosts = len(l.job.Hosts); r.Value("IPM_hosts").IsNumber() { // a log may lack some ranks
		l.hosts = r.Value("IPM_hosts").Int()
	}
	l.lines(`<?xml version="1.0" encoding="iso-8859-1"?>`, "<ipm_job_profile>")
	for _, profile := range l.tasks() {
		l.task(&profile)
	}
	l.lines("</ipm_job_profile>")
	return l.Flush()
}

// noRanksError is [ErrNoProfile] for an imported text, which cannot be run again with a flag.
type noRanksError struct{}

func (noRanksError) Error() string {
	return "this run was imported without the profiles of its ranks, which IPM's XML log is made of"
}
func (noRanksError) Is(target error) bool { return target == ErrNoProfile }

// ipmLog is a log being written.
type ipmLog struct {
	page
	job    shared.Job
	hosts  int
	labels []string
	ids    map[string]int
}

// The most ranks and regions that a run of ours can have. An imported result may claim any number.
const mostOwnRanks, mostOwnRegions = 1024, 256

// tasks adds the ranks of our own run that died before they sent anything, since ipm_parse wants them all.
func (l ipmLog) tasks() []shared.Profile {
	if l.FromText() || l.Spec.Ranks > mostOwnRanks || len(l.Profiles) >= l.Spec.Ranks {
		return l.Profiles
	}
	tasks := make([]shared.Profile, l.Spec.Ranks)
	for rank := range tasks {
		tasks[rank] = shared.Profile{Rank: rank, Start: l.job.Start}
		if i := slices.IndexFunc(l.Profiles, func(p shared.Profile) bool { return p.Rank == rank }); i >= 0 {
			tasks[rank] = l.Profiles[i]
		}
	}
	return tasks
}

// regions adds those that a rank never entered, since ipm_parse numbers regions by their order.
func (l ipmLog) regions(p *shared.Profile) []shared.Region {
	if len(l.labels) > mostOwnRegions {
		return p.Regions
	}
	regions := make([]shared.Region, len(l.labels))
	for id, label := range l.labels {
		regions[id].Label = label
	}
	for _, r := range p.Regions {
		regions[l.ids[r.Label]] = r
	}
	return regions
}

// escape makes text safe in XML, in ASCII alone so that the declared encoding holds.
func escape(text string) string {
	var markup, ascii strings.Builder
	_ = xml.EscapeText(&markup, []byte(text)) // a Builder does not fail
	for _, r := range markup.String() {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&ascii, "&#%d;", r)
		} else {
			ascii.WriteRune(r)
		}
	}
	return ascii.String()
}

// wallTime puts a nanosecond for a time of zero, because ipm_parse divides by wall times.
func wallTime(seconds float64) float64 { return cmp.Or(seconds, 1e-9) }

// unix returns the seconds since 1970, or IPM's 0 for no date.
func unix(t time.Time) float64 { return float64(max(t.UnixMicro(), 0)) / 1e6 }

func (l ipmLog) task(profile *shared.Profile) {
	u, rank, machine := profile.Usage(""), l.RankOf(profile), escape(l.System.Architecture)
	// The run's ID is the right to read it, so the log gets only enough of it to tell jobs apart.
	id, code, path, gflop := fmt.Sprintf("%.8s", l.ID), "flopdeck", "flopdeck", profile.GFlops
	if l.FromText() {
		stated := func(label string) string { return cmp.Or(l.Stated(label), "unknown") }
		id, code, path = stated(ipmsums.JobID), stated(ipmsums.Code), stated(ipmsums.Executable)
	}
	if isOldIPM(l.Result) { // a count, not a rate
		gflop *= u.Wall
	}
	l.linef(`<task ipm_version="%s" cookie="nocookie" mpi_rank="%d" mpi_size="%d" stamp_init="%.6f" stamp_final="%.6f" username="%s" allocationname="%s" flags="0" pid="%d" >`,
		escape(ipmVersion(l.Result)), profile.Rank, l.Spec.Ranks, unix(profile.Start), unix(profile.Stop()),
		escape(cmp.Or(l.System.User, "unknown")), escape(cmp.Or(l.System.Group, "unknown")), rank.PID)
	l.linef(`<job nhosts="%d" ntasks="%d" start="%d" final="%d" cookie="nocookie" code="%s" >%s</job>`,
		l.hosts, l.Spec.Ranks, int(unix(l.job.Start)), int(unix(l.job.Stop)), escape(code), escape(id))
	l.linef(`<host mach_name="%s" mach_info="%s_%s" >%s</host>`, machine, machine, escape(strings.ReplaceAll(l.System.OS, " ", "_")), escape(rank.Host))
	l.linef(`<perf wtime="%.5e" utime="%.5e" stime="%.5e" mtime="%.5e" gflop="%.5e" gbyte="%.5e" ></perf>`,
		wallTime(u.Wall), u.User, u.System, u.MPI, gflop, float64(profile.Memory)/ipmsums.GB)
	l.linef(`<cmdline realpath="%s" md5sum="0" >%s</cmdline>`, escape(path), escape(l.job.Command))
	regions := l.regions(profile)
	l.linef(`<regions n="%d" >`, len(regions))
	for i := range regions {
		l.region(&regions[i])
	}
	l.lines("</regions>")
	l.hash(regions)
	l.lines("</task>")
}

func (l ipmLog) region(r *shared.Region) {
	var u shared.Usage
	u.Add(r)
	l.linef(`<region label="%s" nexits="%d" wtime="%.5e" utime="%.5e" stime="%.5e" mtime="%.5e" id="%d" >`,
		escape(r.Label), r.Exits, wallTime(r.Wall), r.User, r.System, u.MPI, l.ids[r.Label])
	if len(r.Counters) > 0 {
		api := "perf_event"
		if l.FromText() {
			api = "PAPI"
		}
		l.linef(`<hpm api="%s" ncounter="%d" eventset="0" gflop="%.5e" >`, api, len(r.Counters), 0.0)
		for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
			l.linef(`<counter name="%s" > %d </counter>`, escape(name), r.Counters[name])
		}
		l.lines("</hpm>")
	}
	totals := shared.CallSums{}
	for i := range r.Calls {
		totals.Add(&r.Calls[i], shared.AnySize, -1)
	}
	for _, c := range totals.Sorted() {
		l.linef(`<func name="%s" count="%d" bytes="%.4e" > %.4e </func>`, escape(c.Name), c.Count, float64(c.Bytes), c.Total)
	}
	l.lines("</region>")
}

// hash writes the records that have a size. An imported log without any stays terse.
func (l ipmLog) hash(regions []shared.Region) {
	var entries []string
	calls := 0
	for _, r := range regions {
		for i, c := range r.Calls {
			if id := l.ids[r.Label]; c.Bucket != shared.AnySize {
				peer := max(c.Peer, 0)
				if c.Sends() { // 0 would put a send without a known destination on the map
					peer = c.Peer
				}
				calls += c.Count
				entries = append(entries, fmt.Sprintf(`<hent key="%016X%016X" call="%s" bytes="%d" orank="%d" region="%d" callsite="0" count="%d" tid="0" >%.4e %.4e %.4e</hent>`,
					id, i, escape(c.Name), c.Bucket, peer, id, c.Count, c.Total, c.Min, c.Max))
			}
		}
	}
	if len(entries) > 0 || !l.FromText() {
		l.linef(`<hash nlog="%d" nkey="%d" >`, calls, len(entries))
		l.lines(append(entries, "</hash>")...)
	}
}
