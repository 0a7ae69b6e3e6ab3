//go:build trial

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// tinySpecs are runs of a fraction of a second.
var tinySpecs = []shared.Spec{
	{Suite: "dgemm", Options: map[string]string{"n": "60"}},
	{Suite: "stream", Options: map[string]string{"n": "20000"}},
	{Suite: "hpl", Options: map[string]string{"n": "120", "nb": "16"}},
	{Suite: "ptrans", Options: map[string]string{"n": "80"}},
	{Suite: "fft", Options: map[string]string{"n": "1024"}},
	{Suite: "randomaccess", Options: map[string]string{"n": "1024"}},
	{Suite: "gemm", Options: map[string]string{"m": "60", "n": "50", "k": "40", "nb": "16"}},
	{Suite: "imb", Options: map[string]string{"benchmarks": "PingPong,Allreduce", "msglog": "2:4", "iter": "10"}},
	{Suite: "bandwidth", Options: map[string]string{"start": "1000", "end": "3000", "step": "1000", "roundtrips": "5"}},
	{Suite: "imbalance", Options: map[string]string{"n": "200"}},
}

// soakFault is what is done to a run.
type soakFault string

const (
	noFault        soakFault = ""
	cancelOverHTTP soakFault = "cancels over HTTP"
	killRank       soakFault = "kill -9 of a rank"
	killServer     soakFault = "kill -9 of the server"
	killTerminal   soakFault = "kill -9 of a terminal's run"
	interruptByKey soakFault = "Ctrl-C in a terminal"
)

// soakEndings holds the status that each fault leads to, and the exit status of a terminal that it hits.
var soakEndings = map[soakFault]struct {
	status shared.Status
	exit   int
}{
	noFault: {shared.Finished, 0}, cancelOverHTTP: {shared.Cancelled, 130}, interruptByKey: {shared.Cancelled, 130},
	killRank: {shared.Aborted, 1}, killServer: {shared.Interrupted, 0}, killTerminal: {shared.Interrupted, -1},
}

// soakStages are the points of a run after which a fault may come. From the third on, it has ranks.
var soakStages = []func(*shared.Result) bool{
	func(*shared.Result) bool { return true },
	func(r *shared.Result) bool { return !r.Started.IsZero() },
	func(r *shared.Result) bool { return len(r.Ranks) > 0 },
	func(r *shared.Result) bool { return len(r.Sections) > 0 && r.Sections[0].Done() },
}

// soakRun is one run, and what is to befall it.
type soakRun struct {
	*soak
	spec         shared.Spec
	fromTerminal bool
	fault        soakFault
	stage        int
	delay        time.Duration
	visits       []soakVisit

	id       string
	terminal *started
}

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func drawRun(s *soak, killing bool) *soakRun {
	oneIn := func(n int) bool { return s.random.IntN(n) == 0 }
	r := &soakRun{soak: s, spec: oneOf(s.random, tinySpecs...), fromTerminal: !killing && oneIn(5)}
	spec := &r.spec
	spec.Ranks, spec.Transport = oneOf(s.random, 2, 2, 2, 3), oneOf(s.random, shared.SharedMemory, shared.TCP, shared.NATS)
	if spec.Suite == "bandwidth" { // it pairs them
		spec.Ranks = 2
	}
	if spec.Profile, spec.Trace = oneIn(3), oneIn(4); spec.Trace {
		spec.TraceEvents = 5000
	}
	if oneIn(8) {
		spec.Link = "latency=20us,bandwidth=10Gbit/s"
	}
	switch {
	case killing:
		r.fault = killServer
	case !oneIn(3):
	case r.fromTerminal:
		r.fault = oneOf(s.random, cancelOverHTTP, killRank, killTerminal, interruptByKey)
	default:
		r.fault = oneOf(s.random, cancelOverHTTP, killRank)
	}
	r.stage, r.delay = s.random.IntN(len(soakStages)), time.Duration(s.random.IntN(100))*time.Millisecond
	switch {
	case r.fault == killRank:
		r.stage = max(r.stage, 2)
	case oneIn(12):
		spec.Transport, spec.Sweep = "", &shared.Sweep{Over: "transport", Values: "shm,tcp"}
	}
	// Most runs with a fault would go on for an hour, so it must end them. The others race it.
	if r.fault != noFault && spec.Sweep == nil && !oneIn(4) {
		spec.Duration = time.Hour.Seconds()
	}
	for range s.random.IntN(6) {
		r.visits = append(r.visits, drawVisit(s.random))
	}
	return r
}

func (r *soakRun) play() error {
	restarts := r.restartsSoFar()
	if err := r.submit(); err != nil {
		return err
	}
	var (
		others   sync.WaitGroup
		problems = make([]error, len(r.visits)+1)
	)
	for i, v := range r.visits {
		others.Go(func() { problems[i+1] = v.pay(r.soak, r.id) })
	}
	var result shared.Result
	err := r.witness(r.id, &result, func() bool { return result.Status.Ended() || soakStages[r.stage](&result) })
	if rankList := result.Ranks; err == nil && !result.Status.Ended() {
		others.Go(func() { problems[0] = r.strike(rankList) })
		err = r.witness(r.id, &result, func() bool { return result.Status.Ended() })
	}
	if others.Wait(); err != nil {
		return fmt.Errorf("it is still %s: %w", result.Status, errors.Join(append(problems, err)...))
	}
	return errors.Join(append(problems, r.judge(&result, r.restartsSoFar() > restarts))...)
}

func (r *soakRun) submit() error {
	if !r.fromTerminal {
		var created struct{ ID string }
		body, _ := json.Marshal(r.spec)
		err := r.ask("POST /api/runs", body, &created)
		r.id = created.ID
		return err
	}
	r.terminal = r.start(strings.Fields(r.spec.Command())[1:]...)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if found := regexp.MustCompile(`/runs/(\w+)\n`).FindStringSubmatch(r.terminal.stderr.String()); found != nil {
			r.id = found[1]
			return nil
		}
	}
	return fmt.Errorf("the terminal shows no link:\n%s", r.terminal.stderr.String())
}

func (r *soakRun) strike(ranks []shared.Rank) error {
	if r.fault == noFault {
		return nil
	}
	time.Sleep(r.delay)
	r.count("faults: " + string(r.fault))
	switch r.fault {
	case cancelOverHTTP:
		return r.ask("POST /api/runs/"+r.id+"/cancel", nil, nil)
	case killServer:
		return r.killServer()
	case killTerminal:
		return r.terminal.Process.Kill()
	case interruptByKey:
		return r.terminal.Process.Signal(os.Interrupt)
	}
	// The handle comes first, so that a number that has been given out again cannot lead to a stranger.
	pid := ranks[int(r.delay.Milliseconds())%len(ranks)].PID
	if rank, err := os.FindProcess(pid); err == nil {
		defer func() { _ = rank.Release() }()
		if r.owns(pid) {
			_ = rank.Kill() // it may just have ended
		}
	}
	return nil
}

// owns reports whether a process stems from the soak.
func (s *soak) owns(pid int) bool {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environment, []byte("FLOPDECK_DATA="+s.data+"\x00"))
}

// judge returns an error unless the way in which the run ended follows from what was done to it.
func (r *soakRun) judge(result *shared.Result, serverKilled bool) error {
	fitting := []shared.Status{soakEndings[r.fault].status}
	if r.spec.Duration == 0 {
		fitting = append(fitting, shared.Finished)
	}
	if serverKilled && !r.fromTerminal {
		fitting = append(fitting, shared.Interrupted)
	}
	r.count("runs: " + string(result.Status))
	for what, is := range map[string]bool{
		"from a terminal": r.fromTerminal, "sweeps": r.spec.Sweep != nil, "profiled": r.spec.Profile, "traced": r.spec.Trace, "under a link": r.spec.Link != "",
	} {
		if is {
			r.count("of the runs: " + what)
		}
	}
	if !slices.Contains(fitting, result.Status) || result.Verdict == shared.Failed {
		return fmt.Errorf("it is %s and %q, want one of %v: %s", result.Status, result.Verdict, fitting, result.Error)
	}
	if result.Status == shared.Finished && slices.ContainsFunc(result.Sections, func(s shared.Section) bool { return !s.Done() }) {
		return errors.New("it has finished without one of its sections")
	}
	if r.fromTerminal {
		got := r.terminal.wait()
		late := result.Status == shared.Finished && (got.status == 0 || got.status == -1 && r.fault != noFault) // a signal may come after the end
		if got.status != soakEndings[r.fault].exit && !late {
			return fmt.Errorf("it is %s, and its terminal exited with %d:\n%s", result.Status, got.status, got.stderr)
		}
	}
	return nil
}
