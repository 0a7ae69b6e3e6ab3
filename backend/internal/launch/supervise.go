package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// overdue is the ticks after which a heartbeat is late.
	overdue = 4
	// lastWords is how long the end of a run waits for a rank that does not answer.
	lastWords = time.Second
	// lastTraces takes its place when the ranks have traces to send.
	lastTraces = 20 * time.Second
)

// rank is what the owner knows of one.
type rank struct {
	number int
	seat   *seat
	host   string
	pid    int

	joined, done, flushed, dead bool
	silence                     int // ticks since its last word
	lastCall                    string
	wait                        wait
}

func (r *rank) String() string {
	if r.pid == 0 {
		return fmt.Sprintf("rank %d (host %s)", r.number, r.host)
	}
	return fmt.Sprintf("rank %d (host %s, process ID %d)", r.number, r.host, r.pid)
}

// errorf returns an error that names the rank, and what it was last heard doing.
func (r *rank) errorf(format string, args ...any) error {
	name := r.String()
	if r.lastCall != "" {
		name = fmt.Sprintf("%s, last seen after %s,", name, r.lastCall)
	} else if !r.done {
		name += ", before its first call,"
	}
	return fmt.Errorf("%s %s", name, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// Run runs the job that [Session.Arrange] gave, and passes on the ranks' reports.
// It returns nil if all finished, and the context's error if that ended first.
func (s *Session) Run(ctx context.Context, job ranks.Job, observe func(ranks.Report)) error {
	s.observe, s.quiet, s.ranks = observe, 0, make([]rank, job.Spec.Ranks)
	if s.Route.Name == LocalRoute && job.Spec.EmulatedLink() != (shared.Link{}) && len(job.Layout.Crowded) > 0 {
		defer keepAwake()()
	}
	s.owner.Serve(job)
	for i := range s.seats {
		t := &s.seats[i]
		for number := t.span.First; number < t.span.First+t.span.Count; number++ {
			s.ranks[number] = rank{number: number, seat: t, host: job.Nodes[job.Layout.Hosts[number]].Name}
			if s.Route.Start == nil {
				s.ranks[number].pid = t.hello.PID
			}
		}
		if err := s.owner.Order(i, order{Run: &t.span}); err != nil {
			return err
		}
	}
	if err := s.startSensing(job); err != nil {
		return err
	}
	if s.Route.Program != nil {
		return s.runProgram(ctx, job)
	}
	next := 0 // all ranks before it are done
	err := s.await(ctx, func() bool {
		for next < len(s.ranks) && s.ranks[next].done {
			next++
		}
		return next == len(s.ranks)
	})
	if err != nil && s.owner.LastCall() == nil {
		s.collect(context.WithoutCancel(ctx), job.Spec.Trace)
	}
	s.finishSensing(ctx, err == nil)
	if s.fault != nil && s.fault.weight >= vanished && s.Route.Start == nil && errors.Is(err, s.fault.error) {
		return cmp.Or(s.deaths(), err)
	}
	return err
}

// deaths names the ranks of a launcher that has answered one death by killing more. It returns nil if only one has died.
// The embedded server knows the order in which their connections closed.
func (s *Session) deaths() error {
	dead := slices.DeleteFunc(slices.Clone(s.ranks), func(r rank) bool { return !r.dead })
	if len(dead) < 2 || s.bus == nil {
		return nil
	}
	closed, stopped := &server.Connz{}, map[string]time.Time{}
	if list, err := s.bus.Connz(&server.ConnzOptions{State: server.ConnClosed, Limit: 4 * len(s.ranks)}); err == nil {
		closed = list
	}
	for _, c := range closed.Conns {
		stopped[c.Name] = *c.Stop
	}
	stop := func(r rank) time.Time { return stopped["flopdeck rank "+strconv.Itoa(r.number)] }
	slices.SortStableFunc(dead, func(a, b rank) int { return stop(a).Compare(stop(b)) })
	lines := []string{dead[0].errorf("died: its connection was the first to close").Error()}
	for _, r := range dead[1:] {
		lines = append(lines, "  "+r.errorf("died too").Error())
	}
	return errors.New(abridge(lines))
}

// collect takes what the living ranks have recorded since their last heartbeat, and their profiles and traces.
func (s *Session) collect(ctx context.Context, traced bool) {
	patience := lastWords
	if traced {
		patience = lastTraces
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.watch(ctx, func() bool {
		return !slices.ContainsFunc(s.ranks, func(r rank) bool {
			return r.joined && !r.flushed && !r.dead && r.silence < mostSilence/2
		})
	})
}

func (s *Session) hearRank(report ranks.Report) {
	r := &s.ranks[report.Rank]
	if report.Gone {
		s.rankVanished(r)
		return
	}
	switch r.silence = 0; {
	case report.Joined:
		r.joined, s.quiet = true, 0
		r.done, r.dead = false, r.dead && s.program == nil // a script may run one program after another
	case report.Heartbeat != nil:
		r.lastCall = report.Heartbeat.Call
		r.wait.update(report)
	case report.Done:
		r.done = true
	case report.Flushed:
		r.flushed = true
	case report.Failure != "":
		s.fail(complaint, r.errorf("failed: %s", report.Failure))
	}
	s.markSensors(report.Event)
	s.observe(report)
}

func (s *Session) hearOfChild(c child) {
	if c.Rank < 0 || c.Rank >= len(s.ranks) {
		return
	}
	r := &s.ranks[c.Rank]
	if r.pid = c.PID; c.Ending == "" {
		s.quiet = 0
		return
	}
	r.dead = true
	s.fail(died, r.errorf("died: %s", c.Ending))
}

func (s *Session) rankVanished(r *rank) {
	if r.dead = true; s.program != nil { // its seat says how it ended
		return
	}
	if s.Route.Bus.URL != "" {
		s.fail(vanished, r.errorf("died, or has lost its server in the NATS cluster: its connection has closed"))
		return
	}
	s.fail(vanished, r.errorf("died: its connection has closed"))
}

// probeAll looks for a dead rank, which would explain another's failure.
func (s *Session) probeAll() {
	for i := range s.ranks {
		s.probe(&s.ranks[i])
	}
}

func (s *Session) probe(r *rank) {
	if s.program != nil && r.joined { // it has a process apart from its seat's
		s.owner.ProbeSeat(r.seat.number)
	}
	if r.joined {
		s.owner.ProbeRank(r.number)
	} else if r.seat != nil && r.number == r.seat.span.First {
		s.owner.ProbeSeat(r.seat.number)
	}
}

// checkRanks is the check of each tick while they run.
func (s *Session) checkRanks() {
	if s.program != nil {
		s.checkProgram()
		return
	}
	for i := range s.seats {
		s.seats[i].silence++
	}
	for i := range s.ranks {
		r := &s.ranks[i]
		// Many ranks on few cores start slowly, but one after the other.
		if r.silence++; r.silence > mostSilence && (r.joined || s.quiet > mostSilence) {
			s.fail(stall, s.silent(r))
		} else if r.silence >= overdue && r.silence%2 == 0 {
			s.probe(r)
		}
		if r.silence == mostSilence*3/4 {
			s.owner.ProbeSeat(r.seat.number)
		}
	}
	if err := diagnose(s.ranks); err != nil {
		s.fail(stall, err)
	}
}

// silent tells a frozen rank from a lost host by whether anything else on the host still speaks.
func (s *Session) silent(r *rank) error {
	what := fmt.Sprintf("has sent no heartbeat for %s", time.Duration(mostSilence)*tick)
	if !r.joined {
		what = fmt.Sprintf("has not joined within %s", time.Duration(mostSilence)*tick)
	}
	speaks := func(other rank) bool { return other.host == r.host && other.joined && other.silence < mostSilence/2 }
	if r.seat.silence < mostSilence/2 || slices.ContainsFunc(s.ranks, speaks) {
		return r.errorf("%s, though its host answers: it is frozen", what)
	}
	return r.errorf("%s, and nothing else on its host answers: it is frozen, or the link to the host is cut", what)
}
