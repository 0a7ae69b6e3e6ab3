//go:build trial

package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	soakRuns = flag.Int("runs", 200, "number of runs in the soak")
	soakSeed = flag.Uint64("seed", 1, "seed of the soak's runs, faults and viewers")
)

const (
	// soakUsers is how many submit runs at once, so that most runs have to queue.
	soakUsers = 4
	// soakPatience bounds every wait, a run's in the queue too.
	soakPatience = 5 * time.Minute
)

// soak is one store, its server, and all that its viewers have seen.
type soak struct {
	user
	random *rand.Rand

	// life is held for writing while the server is killed and started again, so that no request goes to a port that it has given up.
	life       sync.RWMutex
	server     *daemon
	url, token string
	restarts   int

	mu sync.Mutex
	// seen holds each finished section as a viewer got it, by its run and its name.
	seen map[string]map[string]json.RawMessage
	// frozen holds the connections of the viewers who have stopped reading.
	frozen []io.Closer
	tally  map[string]int
}

func TestSoak(t *testing.T) {
	if *soakRuns < 20 {
		t.Fatal("-runs must be at least 20")
	}
	s := &soak{user: newUser(t), random: rand.New(rand.NewPCG(*soakSeed, 0)), seen: map[string]map[string]json.RawMessage{}, tally: map[string]int{}}
	s.env = []string{"PATH="} // so that the server compiles no dashboard
	began := time.Now()
	s.startServer()

	// A restart would hide a leak, so the server is killed only in the first fifth. The second warms it up.
	fifth := *soakRuns / 5
	s.play(fifth, true)
	s.play(fifth, false)
	s.hangUpFrozen()
	samples := []idleSample{s.sample(2 * fifth)}
	for _, upTo := range []int{3 * fifth, 4 * fifth, *soakRuns} {
		if s.play(upTo-samples[len(samples)-1].runs, false); upTo < *soakRuns {
			s.hangUpFrozen() // the last ones are for the server to find, which takes half a minute
		}
		samples = append(samples, s.sample(upTo))
	}
	s.hangUpFrozen()
	s.expectNoGrowth(samples)
	s.expectNothingLost()
	s.expectSoundStore()

	var counts strings.Builder
	for _, what := range slices.Sorted(maps.Keys(s.tally)) {
		fmt.Fprintf(&counts, "\n%6d %s", s.tally[what], what)
	}
	t.Logf("%d runs with seed %d in %s:%s", *soakRuns, *soakSeed, time.Since(began).Round(time.Second), &counts)
}

func TestSoakCrowds(t *testing.T) {
	for name, place := range map[string]func(user, int) user{
		"one queue":  func(u user, _ int) user { return u },
		"own queues": withOwnQueue,
		"own hosts": func(u user, number int) user {
			needsRoot(u.t, "to give each process a host name")
			return withOwnQueue(u, number).via("unshare", "--uts", "sh", "-c", fmt.Sprintf(`hostname node%d && exec "$0" "$@"`, number))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for range max(1, *soakRuns/50) {
				expectCrowdKept(t, place)
			}
		})
	}
}

// play draws so many runs, and returns when they and their viewers are done.
func (s *soak) play(count int, killing bool) {
	runs := make(chan *soakRun, count)
	for i := range count {
		runs <- drawRun(s, killing && i%5 == 2)
	}
	close(runs)
	var users sync.WaitGroup
	for range soakUsers {
		users.Go(func() {
			for r := range runs {
				if err := r.play(); err != nil {
					s.t.Errorf("%s, run %s with the fault %q: %v", r.spec.Command(), r.id, r.fault, err)
					return
				}
			}
		})
	}
	if users.Wait(); s.t.Failed() {
		s.t.FailNow()
	}
}

func (s *soak) startServer() {
	started := s.serve()
	s.server, s.url, s.token = started.process, started.url, started.token
}

func (s *soak) killServer() error {
	s.life.Lock()
	defer s.life.Unlock()
	if err := s.server.Process.Signal(os.Kill); err != nil {
		return fmt.Errorf("the server has ended by itself: %w", err)
	}
	<-s.server.over
	s.restarts++
	s.startServer()
	return nil
}

func (s *soak) restartsSoFar() int {
	s.life.RLock()
	defer s.life.RUnlock()
	return s.restarts
}

// soakClient keeps no connection, which would count against an idle server.
var soakClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: soakPatience}

// ask sends a request such as "GET /api/runs" as the owner. It decodes the answer unless into is nil.
func (s *soak) ask(request string, body []byte, into any) error {
	s.life.RLock()
	defer s.life.RUnlock()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Authorization", "Bearer "+s.token)
	response, err := soakClient.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s: %s %.500s", request, response.Status, answer)
	}
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally[what]++
}
