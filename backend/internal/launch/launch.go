// Package launch starts the ranks of a job as child processes, and supervises them to the end.
package launch

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/ranks"
)

const (
	// grace is how long a failure waits for its cause to show. A rank's death breaks its peers'
	// links, and Ctrl-C reaches the ranks as soon as it reaches us.
	grace = 200 * time.Millisecond
	// lastWords is how long the end of a run waits for a rank that does not answer.
	lastWords = 1500 * time.Millisecond
	// mostSilence is the seconds without a heartbeat after which a rank counts as frozen.
	mostSilence = 60
)

// Run runs a job and passes on the ranks' reports. When it returns, no rank is left.
// It returns nil if all finished, and the context's error if that ended first.
func Run(ctx context.Context, job ranks.Job, observe func(ranks.Report)) error {
	secret := ranks.Secret(rand.Text())
	bus, err := startBus(secret)
	if err != nil {
		return err
	}
	defer bus.WaitForShutdown()
	defer bus.Shutdown()
	owner, err := ranks.Host(bus.ClientURL(), secret, job)
	if err != nil {
		return err
	}
	defer owner.Close()

	alive, kill := context.WithCancel(context.WithoutCancel(ctx))
	var waiting sync.WaitGroup
	defer waiting.Wait()
	defer kill() // finished ranks too: they hold nothing that the system does not free
	s := supervisor{reports: owner.Reports, exits: make(chan *process, job.Spec.Ranks), observe: observe}
	for rank := range job.Spec.Ranks {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		p, err := start(alive, ranks.Ticket{Rank: rank, Size: job.Spec.Ranks, URL: bus.ClientURL(), Secret: secret})
		if err != nil {
			return err
		}
		s.processes = append(s.processes, p)
		waiting.Go(func() {
			_ = p.cmd.Wait() // its state says how it ended
			s.exits <- p
		})
	}
	if err = s.supervise(ctx); err != nil && owner.LastCall() == nil {
		s.collect()
	}
	return err
}

type supervisor struct {
	processes []*process
	reports   <-chan ranks.Report
	exits     chan *process
	observe   func(ranks.Report)

	finished, flushed, exited int
	failure                   error
}

func (s *supervisor) supervise(ctx context.Context) error {
	// Counting ticks, not reading the clock, keeps a suspended job from looking frozen when it resumes.
	check := time.NewTicker(time.Second)
	defer check.Stop()
	var giveUp <-chan time.Time
	for s.finished < len(s.processes) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			return s.failure
		case report := <-s.reports:
			s.take(report)
		case p := <-s.exits:
			if s.exited++; s.exited == 1 {
				s.failure = p.errorf("died: %s\n%s", p.cmd.ProcessState, p.output)
			}
		case <-check.C:
			for _, p := range s.processes {
				if p.silence++; p.silence > mostSilence && s.failure == nil {
					s.failure = p.errorf("has sent no heartbeat for %d s", mostSilence)
				}
			}
		}
		if s.failure != nil && giveUp == nil {
			giveUp = time.After(grace)
		}
	}
	return nil
}

// collect takes what the living ranks have recorded since their last heartbeat, and their profiles.
func (s *supervisor) collect() {
	for deadline := time.After(lastWords); s.flushed+s.exited < len(s.processes); {
		select {
		case report := <-s.reports:
			s.take(report)
		case <-s.exits:
			s.exited++
		case <-deadline:
			return
		}
	}
}

func (s *supervisor) take(report ranks.Report) {
	p := s.processes[report.Rank]
	switch p.silence = 0; {
	case report.Heartbeat != nil:
		p.lastCall = report.Heartbeat.Call
	case report.Done:
		s.finished++
	case report.Flushed:
		s.flushed++
	case report.Failure != "" && s.failure == nil:
		s.failure = p.errorf("failed: %s", report.Failure)
	}
	s.observe(report)
}
