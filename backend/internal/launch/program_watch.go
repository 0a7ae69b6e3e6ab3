package launch

// This file is the owner's side of a program. Its ranks may join late or never, so it is their
// processes' ends that end the run, and the seats that show a host to be alive.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// running is what the owner knows of a program.
type running struct {
	*relay
	job       ranks.Job
	processes []process
	// started and drained count the processes that have come so far.
	started, drained int
	// failed lists the ranks that failed by themselves, in the order in which that was heard.
	failed      []int
	unstartable error
}

type process struct {
	drained        bool
	failure, panic string
}

// runProgram supervises the ranks of a program once they have been ordered.
func (s *Session) runProgram(ctx context.Context, job ranks.Job) error {
	p := &running{relay: s.startRelay(), job: job, processes: make([]process, len(s.ranks))}
	s.program = p
	// After Ctrl-C, what is left of the output gets only a moment.
	ending, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastWords+2*parting, giveUp) })()

	err := s.await(ctx, func() bool { return p.drained == len(s.ranks) })
	interrupted := ctx.Err() != nil
	if err != nil {
		if s.owner.LastCall() == nil {
			s.collect(ending, job.Spec.Trace)
		}
		s.stopProgram(ending)
	}
	s.finishSensing(ctx, err == nil)
	s.program = &running{} // whatever comes now is too late
	p.close(ending)
	switch {
	case p.unstartable != nil:
		return UnstartableError{p.unstartable}
	case p.failed != nil && interrupted: // a launcher may pass its signal to the ranks too
		return ctx.Err()
	case p.failed != nil:
		return s.failures(p)
	case err == nil && slices.ContainsFunc(s.ranks, func(r rank) bool { return r.joined && !r.done }):
		s.Say("Warning: a rank ended without calling comm.Finish, so its last messages and its profile may be lost.")
	}
	return cmp.Or(err, p.failure())
}

// stopProgram ends the ranks, and takes the rest of their output from the seats that still answer.
func (s *Session) stopProgram(ctx context.Context) {
	for i := range s.seats {
		s.program.order(i, programOrder{Stop: true})
	}
	s.watch(ctx, func() bool {
		return !slices.ContainsFunc(s.ranks, func(r rank) bool {
			return !s.program.processes[r.number].drained && r.seat.trouble == "" && r.seat.silence < mostSilence/2
		})
	})
}

func (s *Session) failures(p *running) error {
	var lines []string
	for _, number := range p.failed {
		how := p.processes[number].failure
		if line := p.processes[number].panic; line != "" {
			how += ", after " + line
		}
		lines = append(lines, fmt.Sprintf("%s failed: %s", &s.ranks[number], how))
	}
	return errors.New(abridge(lines))
}

func (s *Session) hearOfProgram(t *seat, n programNews) {
	p := s.program
	if p == nil || n.Rank < 0 || n.Rank >= len(p.processes) {
		return
	}
	r, its := &s.ranks[n.Rank], &p.processes[n.Rank]
	switch {
	case n.PID != 0:
		if r.pid, p.started = n.PID, p.started+1; p.started == len(s.ranks) {
			s.announceProgram()
		}
	case n.Unstartable != "":
		its.drained, p.unstartable = true, cmp.Or(p.unstartable, s.onHost(t, n.Unstartable))
		s.fail(died, p.unstartable)
	case n.Hungry:
		go p.feed(t.number)
	case n.Exit != nil:
		if r.dead, its.failure = true, n.Exit.Failure; its.failure != "" {
			p.failed = append(p.failed, n.Rank)
			s.fail(died, r.errorf("failed: %s", its.failure))
		}
	case n.Drained != nil:
		its.drained, its.panic, p.drained = true, n.Drained.Panic, p.drained+1
		fallthrough
	default:
		p.pieces <- piece{n, t.number} // the seats' windows leave room for it
	}
}

func (s *Session) onHost(t *seat, problem string) error {
	if s.Route.Name == LocalRoute {
		return errors.New(problem)
	}
	return fmt.Errorf("on host %s, %s", t.host(), problem)
}

// checkProgramFound returns an error if a host that is to have ranks lacks the program.
func (s *Session) checkProgramFound() error {
	var lines []string
	for i := range s.seats {
		if t := &s.seats[i]; t.span.Count > 0 && t.hello.NoProgram != "" {
			lines = append(lines, s.onHost(t, t.hello.NoProgram).Error())
		}
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("%s\nflopdeck does not copy it: put it at the same path on every host, or in a folder that they share", abridge(slices.Compact(lines)))
}

// announceProgram gives the run its plan, which rank 0 cannot be relied on for.
func (s *Session) announceProgram() {
	job := &s.program.job
	plan := &shared.Plan{Notes: job.Notes, Runtime: shared.Runtime{Transport: job.Spec.Transport, Cores: min(len(s.ranks), job.Layout.Cores)}}
	for i := range s.ranks {
		plan.Ranks = append(plan.Ranks, shared.Rank{Host: s.ranks[i].host, PID: s.ranks[i].pid, CPU: -1})
	}
	s.observe(ranks.Report{Event: &shared.Event{Planned: plan}})
}

// checkProgram is the check of each tick while it runs.
func (s *Session) checkProgram() {
	if s.program.relay == nil {
		return
	}
	if err := s.program.failure(); err != nil {
		s.fail(died, err)
	}
	for i := range s.seats {
		t := &s.seats[i]
		if t.silence++; t.silence > mostSilence && t.span.Count > 0 {
			s.fail(stall, s.ranks[t.span.First].errorf("is lost: its host has been silent for %s, so it is frozen or its link is cut", time.Duration(mostSilence)*tick))
		} else if t.silence >= overdue && t.silence%2 == 0 {
			s.owner.ProbeSeat(i)
		}
	}
	for i := range s.ranks {
		r := &s.ranks[i]
		switch r.silence++; {
		case !r.joined || r.dead: // one that has finished is found dead by a probe
		case r.silence > mostSilence:
			s.fail(stall, s.silent(r))
		case r.silence >= overdue && r.silence%2 == 0:
			s.probe(r)
		}
	}
	if err := cmp.Or(desertion(s.ranks), diagnose(s.ranks)); err != nil {
		s.fail(stall, err)
	}
}

// desertion returns an error if a rank has left while another waits for it.
func desertion(all []rank) error {
	left := func(r rank) bool { return r.dead && !r.done }
	first := slices.IndexFunc(all, left)
	if first < 0 {
		return nil
	}
	stuck := !slices.ContainsFunc(all, func(r rank) bool { return !r.dead && !r.slept(deadlockSleep) })
	for i := range all {
		r, deserter, call := &all[i], &all[first], "comm.Finish"
		awaited := slices.IndexFunc(r.wait.peers, func(peer int) bool { return peer >= 0 && peer < len(all) && left(all[peer]) })
		switch {
		case r.dead || !r.joined:
			continue
		case !deserter.joined:
			return fmt.Errorf("%s ended without calling comm.Join, where %s waits for it", deserter, r)
		case r.done:
		case awaited >= 0 && r.slept(0):
			deserter = &all[r.wait.peers[awaited]]
			fallthrough
		case stuck:
			call, _, _ = strings.Cut(r.lastCall, " ")
		default:
			continue
		}
		return fmt.Errorf("%s ended without calling comm.Finish, while %s waits in %s", deserter, r, call)
	}
	return nil
}
