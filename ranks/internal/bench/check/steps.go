package check

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

const (
	// retestTime bounds the retests of nodes, and again those of links, under the quick preset.
	retestTime = 75 * time.Second
	// linksTogether is few enough links that they do not crowd one another out of a switch's uplink.
	linksTogether = 8
)

func (t *test) nodeStep() bench.Step {
	step := bench.Step{Section: t.nodeSection(), Computes: true, Once: true, Run: t.testNodes}
	step.Uncrowded = t.inTurn && slices.Max(t.ranks)*t.machine.RankThreads <= t.cores()
	for _, ranks := range t.ranks {
		bytes, seconds := t.cost(ranks)
		step.Bytes, step.AllBytes = max(step.Bytes, bytes), step.AllBytes+bytes*float64(ranks)
		if t.inTurn {
			seconds += step.Section.Expected
		}
		step.Section.Expected = max(step.Section.Expected, seconds)
	}
	return step
}

func (t *test) linkStep() bench.Step {
	step := bench.Step{Section: linkSection(), Bytes: 2 * blockBytes, AllBytes: float64(2 * blockBytes * len(t.ranks)), Once: true, Run: t.testLinks}
	turns := roundCount(len(t.ranks), t.inTurn)
	if t.inTurn {
		turns, step.Uncrowded = t.linkCount(), t.machine.Cores >= 2
	}
	step.Section.Expected = float64(turns*t.linkMs) / 1000
	return step
}

func (t *test) findingsStep() bench.Step {
	return bench.Step{Section: t.findingsSection(), Once: true, Run: func(e *bench.Env) {
		if e.World.Rank() == 0 {
			t.conclude(e)
		}
	}}
}

// examiner returns one that measures through a crew, and records so many first tests and their retests as they come.
func (t *test) examiner(e *bench.Env, c *crew, count, together int, row func(string, pair, reading) []shared.Value) examiner {
	// Beyond this room a retest still counts, but is not listed.
	room := count + 2*mostRetests*min(count, 100)
	table, done, firstRetest := e.Record(findings.Measurements, room), 0, time.Time{}
	if t.inTurn {
		together = 1
	}
	return examiner{
		threshold: t.threshold, together: together,
		late: func() bool {
			if firstRetest.IsZero() {
				firstRetest = clock.Now()
			}
			return clock.Since(firstRetest).Seconds() > max(t.patience*retestTime.Seconds(), 2*mostRetests*t.longestTest())
		},
		measure: func(purpose string, pairs []pair) (readings []reading) {
			atOnce := len(pairs)
			if t.inTurn {
				atOnce = 1
			}
			for some := range slices.Chunk(pairs, atOnce) {
				for i, r := range c.measure(some) {
					if readings, done = append(readings, r), done+1; done <= room {
						table.Add(bench.Verdict(!r.failed()), row(purpose, some[i], r)...)
					}
				}
				e.Live.Advance(float64(done) / float64(count))
			}
			return readings
		},
	}
}

// longestTest returns the expected seconds of a node's or a link's test, which the user's sizes may make long.
func (t *test) longestTest() float64 {
	_, seconds := t.cost(slices.Max(t.ranks))
	return max(seconds, float64(t.linkMs)/1000)
}

func (t *test) name(host int) shared.Value { return shared.Text(t.described[host].Name) }

func (t *test) testNodes(e *bench.Env) {
	n, c := t.newNode(e), newCrew(e, t.hosts)
	if c == nil {
		for n.agree(false) {
			n.measure()
		}
		return
	}
	c.work = func(int) reading {
		n.agree(true)
		return n.measure()
	}
	c.serve(func() {
		t.describe(e.Nodes)
		t.nodes = t.examiner(e, c, len(t.ranks), len(t.ranks), func(purpose string, p pair, r reading) []shared.Value {
			return append([]shared.Value{t.name(p[0]), shared.Text(purpose)}, nodeScores(r)...)
		}).nodes(t.described)
		t.sumUpNodes(e)
	})
	n.agree(false)
}

// describe keeps the nodes, with numbers for those that the run has no names for.
func (t *test) describe(nodes []shared.Node) {
	t.described = make([]shared.Node, len(t.ranks))
	copy(t.described, nodes)
	for host := range t.described {
		node := &t.described[host]
		if node.Ranks = t.ranks[host]; node.Name == "" {
			node.Name = "host" + strconv.Itoa(host)
		}
	}
}

func (t *test) testLinks(e *bench.Env) {
	c := newCrew(e, t.hosts)
	if c == nil {
		return
	}
	c.work = newWire(c.Comm, e.Arena, float64(t.linkMs)/1000).measure
	c.serve(func() {
		rounds := tournament(len(t.ranks), roundCount(len(t.ranks), t.inTurn), rand.New(rand.NewPCG(rand.Uint64(), 0)))
		t.links = t.examiner(e, c, t.linkCount(), linksTogether, func(purpose string, p pair, r reading) []shared.Value {
			return append([]shared.Value{t.name(p[0]), t.name(p[1]), shared.Text(purpose)}, linkScores(r)...)
		}).links(t.described, t.nodes, rounds)
		t.sumUpLinks(e)
	})
}
