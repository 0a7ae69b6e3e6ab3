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
	"unicode"

	"github.com/flopdeck/flopdeck/shared"
)

// ErrNoProfile says that a format needs what the run was not asked to record.
var ErrNoProfile = errors.New("this run has no profile; add --profile when you start a run")

// writeIPMLog writes IPM's XML log. Its usual reader, ipm_parse, matches lines with patterns, so
// the order of the attributes and every space matter, and encoding/xml cannot write it.
func writeIPMLog(w io.Writer, r *shared.Result) error {
	if !r.Spec.Profile {
		return ErrNoProfile
	}
	if len(r.Profiles) == 0 {
		return errors.New("no rank of this run has sent its profile")
	}
	p, j, labels := page{bufio.NewWriter(w), r}, jobOf(r), regionLabels(r.Profiles)
	p.lines(`<?xml version="1.0" encoding="iso-8859-1"?>`, "<ipm_job_profile>")
	for rank := range r.Spec.Ranks {
		// Every task must be there, also one that died before it sent anything.
		profile := &shared.Profile{Rank: rank, Start: j.start}
		if i := slices.IndexFunc(r.Profiles, func(p shared.Profile) bool { return p.Rank == rank }); i >= 0 {
			profile = &r.Profiles[i]
		}
		p.ipmTask(profile, j, labels)
	}
	p.lines("</ipm_job_profile>")
	return p.Flush()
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

// leastWall stands for a time of zero, because ipm_parse divides by wall times.
const leastWall = 1e-9

func (p page) ipmTask(profile *shared.Profile, j job, labels []string) {
	u, rank, machine := profile.Usage(""), rankOf(p.Result, profile), escape(p.System.Architecture)
	p.linef(`<task ipm_version="%s" cookie="nocookie" mpi_rank="%d" mpi_size="%d" stamp_init="%.6f" stamp_final="%.6f" username="%s" allocationname="%s" flags="0" pid="%d" >`,
		ipmVersion, profile.Rank, p.Spec.Ranks, float64(profile.Start.UnixMicro())/1e6, float64(stopOf(profile).UnixMicro())/1e6,
		escape(cmp.Or(p.System.User, "unknown")), escape(cmp.Or(p.System.Group, "unknown")), rank.PID)
	// The run's ID is the right to read it, so the log gets only enough of it to tell jobs apart.
	p.linef(`<job nhosts="%d" ntasks="%d" start="%d" final="%d" cookie="nocookie" code="flopdeck" >%.8s</job>`, j.hosts, p.Spec.Ranks, j.start.Unix(), j.stop.Unix(), p.ID)
	p.linef(`<host mach_name="%s" mach_info="%s_%s" >%s</host>`, machine, machine, escape(strings.ReplaceAll(p.System.OS, " ", "_")), escape(rank.Host))
	p.linef(`<perf wtime="%.5e" utime="%.5e" stime="%.5e" mtime="%.5e" gflop="%.5e" gbyte="%.5e" ></perf>`,
		max(u.Wall, leastWall), u.User, u.System, u.MPI, 0.0, float64(profile.Memory)/ipmGB)
	p.linef(`<cmdline realpath="flopdeck" md5sum="0" >%s</cmdline>`, escape(p.Spec.Command()))
	p.linef(`<regions n="%d" >`, len(labels))
	keys := 0
	for id, label := range labels {
		p.ipmRegion(regionOf(profile, label), id)
		keys += len(regionOf(profile, label).Calls)
	}
	p.linef("</regions>\n"+`<hash nlog="%d" nkey="%d" >`, u.Calls, keys)
	for id, label := range labels {
		for i, c := range regionOf(profile, label).Calls {
			p.linef(`<hent key="%016X%016X" call="%s" bytes="%d" orank="%d" region="%d" callsite="0" count="%d" tid="0" >%.4e %.4e %.4e</hent>`,
				id, i, escape(c.Name), c.Bucket, max(c.Peer, 0), id, c.Count, c.Total, c.Min, c.Max)
		}
	}
	p.lines("</hash>", "</task>")
}

func (p page) ipmRegion(r *shared.Region, id int) {
	var u shared.Usage
	u.Add(r)
	p.linef(`<region label="%s" nexits="%d" wtime="%.5e" utime="%.5e" stime="%.5e" mtime="%.5e" id="%d" >`,
		escape(r.Label), r.Exits, max(r.Wall, leastWall), r.User, r.System, u.MPI, id)
	if len(r.Counters) > 0 {
		p.linef(`<hpm api="perf_event" ncounter="%d" eventset="0" gflop="%.5e" >`, len(r.Counters), 0.0)
		for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
			p.linef(`<counter name="%s" > %d </counter>`, escape(name), r.Counters[name])
		}
		p.lines("</hpm>")
	}
	totals := byCall{}
	totals.add(r)
	for _, c := range totals.sorted() {
		p.linef(`<func name="%s" count="%d" bytes="%.4e" > %.4e </func>`, escape(c.Name), c.Count, float64(c.Bytes), c.Total)
	}
	p.lines("</region>")
}
