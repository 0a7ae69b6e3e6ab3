package ipm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

const logStart = "<ipm_job_profile"

func beginsLog(line string) bool {
	return strings.HasPrefix(line, logStart) || strings.HasPrefix(line, "<task ipm_version") ||
		strings.HasPrefix(line, "<?xml") && strings.Contains(line[:min(len(line), 200)], logStart)
}

// log is an XML log, being read.
type log struct {
	*source.Run
	source.Faults
	// task is the one that is open, and where holds the hosts of those that were kept.
	task   *task
	where  map[int]shared.Rank
	labels map[string]bool
	hosts  shared.Value
	// described is set once a task has given what all of them repeat.
	described, ended bool
}

func readLog(run *source.Run) {
	l, tags := &log{Run: run, where: map[int]shared.Rank{}, labels: map[string]bool{}}, scanner{run: run}
	l.Origin.Tool, l.Spec = "IPM", shared.Spec{Suite: suite, Profile: true}
	for line := range run.Lines(func(line string) bool {
		return line[0] == '<' && !strings.HasPrefix(line, "<?xml") && !strings.HasPrefix(line, logStart)
	}) {
		if tags.scan(line, l.take); l.ended {
			break
		}
	}
	switch {
	case l.task != nil && !l.ended:
		run.CutOff(fmt.Sprintf("inside rank %d", l.task.Rank))
	case !l.ended && len(l.Profiles) < l.Spec.Ranks:
		run.CutOff("between two ranks")
	}
	l.closeTask(l.ended)
	if l.Note(run, "place"); len(l.Profiles) > 0 {
		l.finish()
	}
}

func (l *log) take(t *tag) {
	switch t.name {
	case "task":
		if l.task != nil {
			l.Addf("Rank %d has no end in the log, so some of its calls may be missing.", l.task.Rank)
		}
		l.closeTask(false)
		l.openTask(t)
	case "/task":
		l.closeTask(true)
	case "/ipm_job_profile":
		l.ended = true
	default:
		if l.task == nil {
			return
		}
		if !l.described {
			l.describe(t)
		}
		if why := l.task.take(t); why != "" {
			l.Skip(t.line, why)
		}
	}
}

func (l *log) openTask(t *tag) {
	rank, ok := whole(t.get("mpi_rank"))
	if _, again := l.where[rank]; !ok || rank >= source.MostRanks {
		l.Skip(t.line, "its task has no rank; so was the rest of that task")
		return
	} else if again {
		l.Skip(t.line, "its rank was there before; so was the rest of that task")
		return
	}
	l.task = newTask(l, rank)
	l.task.where.PID, _ = whole(t.get("pid"))
	const year3000 = 32503680000
	if stamp, _ := number(t.get("stamp_init")); stamp > 0 && stamp < year3000 {
		l.task.Start = time.UnixMicro(int64(stamp*1e6 + 0.5))
	}
	if size, ok := whole(t.get("mpi_size")); ok && size <= source.MostRanks {
		if l.Spec.Ranks > 0 && size != l.Spec.Ranks {
			l.Addf("Rank %d gives the job %d ranks, and an earlier one gives it %d.", rank, size, l.Spec.Ranks)
		}
		l.Spec.Ranks = cmp.Or(l.Spec.Ranks, size)
	}
	if !l.described {
		l.Origin.Tool, l.Origin.Stated = strings.TrimSpace("IPM "+short(t.get("ipm_version"))), nil
		l.System.User, l.System.Group = known(t.get("username")), known(cmp.Or(t.get("allocationname"), t.get("groupname")))
	}
}

// describe takes what an element says of the whole job.
func (l *log) describe(t *tag) {
	switch t.name {
	case "job":
		l.hosts = wholeValue(t.get("nhosts"))
		l.State(ipmsums.JobID, known(t.text))
		l.State(ipmsums.Code, known(t.get("code")))
	case "host":
		l.System.Architecture = t.get("mach_name")
		l.System.OS = strings.TrimPrefix(t.get("mach_info"), l.System.Architecture+"_")
		l.State(ipmsums.Machine, strings.Trim(t.get("mach_info"), "_"))
	case "cmdline":
		l.State(ipmsums.Command, t.text)
		l.State(ipmsums.Executable, known(t.get("realpath")))
	}
}

func (l *log) closeTask(complete bool) {
	t := l.task
	if l.task = nil; t == nil {
		return
	}
	switch {
	case !t.timed && complete:
		l.Addf("Rank %d is left out, because the log lacks its times.", t.Rank)
	case !t.timed:
	case t.whole.Wall == placeholderWall && len(t.entries) == 0: // flopdeck's, for a rank that sent nothing
	default:
		t.Complete = complete
		l.Profiles, l.where[t.Rank], l.described = append(l.Profiles, t.profile()), t.where, true
	}
}

func (l *log) finish() {
	slices.SortFunc(l.Profiles, func(a, b shared.Profile) int { return a.Rank - b.Rank })
	present, last := len(l.Profiles), l.Profiles[len(l.Profiles)-1].Rank
	if last >= l.Spec.Ranks && l.Spec.Ranks > 0 {
		l.Notef("The log has a rank %d, but gives the job only %s.", last, shared.Count(l.Spec.Ranks, "rank"))
	}
	l.Spec.Ranks = max(l.Spec.Ranks, last+1)
	// Ranks has a place for the missing ones too, so it stops where they far outnumber the others.
	l.Ranks = make([]shared.Rank, min(last+1, 16*present+4096))
	for rank := range l.Ranks {
		l.Ranks[rank] = shared.Rank{Host: l.where[rank].Host, PID: l.where[rank].PID, CPU: -1}
	}
	job, sums := l.Job(), ipmsums.FromProfiles(l.Result)
	l.System.Host, l.Started, l.Ended = l.where[l.Profiles[0].Rank].Host, job.Start, job.Stop
	if present < l.Spec.Ranks {
		l.Notef("The log has only %d of the job's %d ranks. The sums leave out the others.", present, l.Spec.Ranks)
		sums.Caveats, sums.Hosts = []shared.Caveat{someRanks}, l.hosts
	}
	shrink(l.Run, sums)
	sums.Fill(l.Result)
}

var someRanks = shared.Caveat{Label: "ranks missing", About: "Some ranks of the job are not in this figure."}
